plugin_sources += {'compare': files('dialog.c', 'main.c', 'sheet.c')}
