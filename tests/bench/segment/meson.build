# libmaxflow has only a C++ interface.
maxflow = dependency('maxflow', required: false, include_type: 'system')
if maxflow.found() and add_languages('cpp', required: false, native: false)
  executable('mrf-bench-segment', 'main.c', 'libmaxflow.cpp',
    dependencies: [training_dep, maxflow], cpp_args: '-Wno-pedantic')
endif
