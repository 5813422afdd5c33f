core_sources += files('damage.c', 'entrants.c', 'pair.c', 'removed.c', 'report.c', 'score.c',
  'settings.c')
