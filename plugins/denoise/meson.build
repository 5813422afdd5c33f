plugin_sources += {'denoise': files('dialog.c', 'main.c')}
