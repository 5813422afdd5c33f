core_sources += files('dilate.c')
core_sources += files('blur.c')
core_sources += files('distance.c')
core_sources += files('shrink.c')
