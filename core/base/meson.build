core_sources += files(
  'arena.c', 'colour.c', 'context.c', 'image.c', 'memory.c', 'missing.c', 'parallel.c', 'random.c',
  'settings.c', 'stream.c', 'tiles.c')
kernel_sources += files('matrix.c')
