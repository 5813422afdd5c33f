if not get_option('plugins')
  subdir_done()
endif

libharness = static_library('mrf-gimp-harness', 'main.c', 'harness.c',
  dependencies: [support_dep, gimp])
gimp_env = {'MRF_SOURCE': meson.project_source_root(), 'MRF_BUILD': meson.project_build_root()}

# Each folder adds Check suites that run inside GIMP (name -> sources; see harness.h), and shell
# scripts (name -> file; see session.sh). Both find the trees in $MRF_SOURCE and $MRF_BUILD.
gimp_suites = {}
gimp_scripts = {'examples': files('examples'), 'install': files('install'),
                'symbols': files('symbols')}
foreach folder : ['denoise', 'inpaint', 'segment', 'frames', 'compare', 'gegl', 'batch', 'matrix']
  subdir(folder)
endforeach

foreach name, sources : gimp_suites
  suite = executable('test-gimp-' + name, sources, link_whole: libharness, link_with: libcommon,
    include_directories: plugins_include, dependencies: [support_dep, gimp])
  test('gimp-' + name, find_program('run-suite'), args: [meson.project_build_root(), suite],
    depends: plugin_programs, env: gimp_env, suite: 'gimp', timeout: 300)
endforeach
foreach name, script : gimp_scripts
  test(name, find_program(script), depends: plugin_programs, env: gimp_env, suite: 'gimp', timeout: 300)
endforeach
