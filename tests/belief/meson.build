core_suites += {
  'bp': files('bp.c', 'reference.c'),
  'experts': files('experts.c'),
}

executable('mrf-bench-bp', 'speed.c', 'reference.c', dependencies: training_dep)
