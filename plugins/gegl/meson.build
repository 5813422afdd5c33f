# It runs inside GIMP's own process, or without GIMP, so it takes nothing of libgimp.
plugin_programs += shared_module('mrf-denoise',
  'operation.c', 'pixels.c', 'properties.c', 'rendering.c', '../common/format.c',
  name_prefix: '', gnu_symbol_visibility: 'hidden',
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  include_directories: plugins_include,
  dependencies: [mrf_dep, dependency('gegl-0.4', include_type: 'system')],
  install: true, install_dir: get_option('libdir') / 'gegl-0.4')
