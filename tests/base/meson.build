core_suites += {
  'matrix': files('matrix.c'),
  'settings': files('settings.c'),
  'tiles': files('tiles.c'),
}
