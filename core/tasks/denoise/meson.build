core_sources += files('denoise.c', 'settings.c')
