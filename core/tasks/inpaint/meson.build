core_sources += files(
  'fill.c', 'grain.c', 'hole.c', 'inpaint.c', 'pieces.c', 'settings.c', 'window.c',
  'methods/belief.c', 'methods/pairwise.c', 'methods/patches.c', 'methods/switchable_foe.c')
