core_sources += files(
  'forward.c', 'network.c', 'planes.c', 'round.c', 'weights.c',
  'train/backward.c', 'train/batch.c', 'train/optimiser.c')
kernel_sources += files('cliques.c', 'train/adjoints.c')
