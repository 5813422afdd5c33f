core_sources += files(
  'coarse.c', 'colours.c', 'enclosure.c', 'graph.c', 'hair.c', 'matte.c', 'mixture.c', 'paint.c', 'pyramid.c', 'refine.c',
  'seeds.c', 'segment.c', 'settings.c', 'strokes.c', 'terms.c', 'thin.c')
