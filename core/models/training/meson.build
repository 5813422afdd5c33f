pixbuf = dependency('gdk-pixbuf-2.0', required: get_option('trainers'), include_type: 'system',
  disabler: true)
libtraining = static_library('mrf-training', 'camera.c', 'photos.c',
  dependencies: [mrf_internal_dep, pixbuf])
training_dep = declare_dependency(link_with: libtraining, dependencies: [mrf_internal_dep, pixbuf])

foreach name, sources : trainers
  executable(name, sources, dependencies: training_dep)
endforeach
