core_sources += files('dilate.c')
