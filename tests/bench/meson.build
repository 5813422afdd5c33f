if get_option('plugins')
  executable('mrf-bench-pixels', 'pixels.c', dependencies: common_dep)
endif

openblas = dependency('openblas', required: false, disabler: true, include_type: 'system')
executable('mrf-bench-matrix', 'matrix.c', dependencies: [mrf_internal_dep, openblas])

executable('mrf-bench-flow', 'flow.c', dependencies: training_dep)
subdir('segment')
