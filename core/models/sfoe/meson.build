core_sources += files(
  'forward.c', 'network.c', 'planes.c', 'round.c', 'shipped.c', 'weights.c',
  'train/backward.c', 'train/batch.c', 'train/optimiser.c')
kernel_sources += files('cliques.c', 'train/adjoints.c')
trainers += {'mrf-train-sfoe': files('train/main.c', 'train/samples.c')}

# Generated C, which is not held to the project's warnings.
sfoe_weights = static_library('sfoe-weights',
  import('gnome').compile_resources('sfoe-weights', 'weights/weights.gresource.xml',
    source_dir: 'weights', c_name: 'mrf_sfoe'),
  dependencies: core_deps, override_options: ['warning_level=0', 'werror=false'])
