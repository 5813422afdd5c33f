plugin_sources += {'frames': files('dialog.c', 'main.c')}
