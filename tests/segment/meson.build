core_suites += {
  'graphcut': files('graphcut.c'),
  'segment-filters': files('filters.c'),
  'segment-strokes': files('strokes.c'),
  'segment': files('segment.c', 'scenes.c', 'solve.c'),
  'segment-matte': files('matte.c', 'scenes.c', 'solve.c'),
}
