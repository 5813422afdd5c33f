plugin_sources += {'denoise': files('main.c')}
