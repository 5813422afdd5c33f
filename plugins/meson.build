gimp = dependency('gimpui-2.0', version: '>= 2.10', include_type: 'system')
plugins_include = include_directories('.')
plugin_dir = get_option('libdir') / 'gimp/2.0/plug-ins'
script_dir = get_option('datadir') / 'gimp/2.0/scripts'

# Loading GTK takes a quarter of a small call's time. On Linux the plug-ins therefore do not link it:
# mrf_dialog_new() loads it, and its functions are bound at their first call. So the plug-ins' code
# may call them, but not take their addresses.
host_dep = gimp
if host_machine.system() == 'linux'
  host_dep = declare_dependency(
    compile_args: ['-fplt', '-DMRF_UI_LIBRARY="libgimpui-2.0.so.0"'],
    link_args: ['-Wl,-z,lazy', '-Wl,--unresolved-symbols=ignore-all', '-Wl,--export-dynamic'],
    dependencies: [gimp.partial_dependency(compile_args: true, includes: true),
                   dependency('gimp-2.0', include_type: 'system')])
endif

subdir('common')
libcommon = static_library('mrf-common', common_sources,
  include_directories: plugins_include, dependencies: [mrf_dep, host_dep])
common_dep = declare_dependency(link_with: libcommon, include_directories: plugins_include,
  dependencies: [mrf_dep, host_dep])

# Each task's folder adds its plug-in: task -> sources. It becomes the program mrf-TASK, with the
# icon icons/TASK.svg.
plugin_sources = {}
foreach folder : ['denoise', 'inpaint', 'segment', 'frames', 'compare']
  subdir(folder)
endforeach

rsvg_convert = find_program('rsvg-convert')
pixbuf_csource = find_program('gdk-pixbuf-csource')
plugin_programs = []
foreach task, sources : plugin_sources
  name = 'mrf-' + task
  png = custom_target(input: '../icons' / task + '.svg', output: name + '-icon.png',
    command: [rsvg_convert, '--width=32', '--height=32', '--output=@OUTPUT@', '@INPUT@'])
  code = custom_target(input: png, output: name + '-icon.c', capture: true,
    command: [pixbuf_csource, '--raw', '--extern', '--name=mrf_icon', '@INPUT@'])
  icon = static_library(name + '-icon', code, c_args: ['-w', '-Dguint8=unsigned char'])
  plugin_programs += executable(name, sources, link_whole: icon, dependencies: common_dep,
    install: true, install_dir: plugin_dir / name)
endforeach

subdir('gegl')
subdir('batch')
