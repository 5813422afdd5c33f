core_sources += files('denoise.c', 'settings.c', 'switchable_foe.c')
