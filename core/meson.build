glib = dependency('glib-2.0', version: '>= 2.74', include_type: 'system')
gio = dependency('gio-2.0', include_type: 'system')
core_deps = [glib, gio, cc.find_library('m', required: false), dependency('threads')]
public_include = include_directories('include')
core_include = [public_include, include_directories('.')]

# Each folder adds to these. Kernel sources are compiled once for each vector level, and each
# trainer is a program: name -> sources.
core_sources = []
kernel_sources = []
trainers = {}

foreach folder : [
  'base', 'base/filters',
  'inference/bp', 'inference/gaussian', 'inference/graphcut',
  'models/foe', 'models/motion', 'models/noise', 'models/patches', 'models/potentials',
  'models/sfoe', 'models/switchable',
  'tasks/compare', 'tasks/denoise', 'tasks/frames', 'tasks/inpaint', 'tasks/segment',
  'tasks/denoise/pairwise', 'tasks/denoise/belief',
]
  subdir(folder)
endforeach

vector_levels = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  vector_levels += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mfma'],
  }
endif

kernel_libraries = []
foreach level, flags : vector_levels
  kernel_libraries += static_library('kernels-' + level, kernel_sources,
    c_args: flags + ['-DMRF_KERNEL_LEVEL=' + level, '-ffp-contract=fast'],
    include_directories: core_include, dependencies: core_deps)
endforeach

libmrf = static_library('mrf', core_sources, link_whole: kernel_libraries + sfoe_weights,
  include_directories: core_include, dependencies: core_deps)

# Plug-ins see the public headers only; tests and trainers see every layer.
mrf_dep = declare_dependency(link_with: libmrf, include_directories: public_include,
  dependencies: core_deps)
mrf_internal_dep = declare_dependency(include_directories: core_include, dependencies: mrf_dep)

subdir('models/training')
