plugin_sources += {'segment': files('brush.c', 'dialog.c', 'inputs.c', 'main.c', 'view.c')}
