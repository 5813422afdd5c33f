core_sources += files('directions.c', 'frames.c', 'settings.c', 'window.c')
