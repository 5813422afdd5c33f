core_sources += files('blur.c', 'dilate.c', 'distance.c', 'shrink.c')
