plugin_sources += {'inpaint': files('dialog.c', 'main.c', 'scene.c')}
