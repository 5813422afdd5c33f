check = dependency('check', required: get_option('tests'), include_type: 'system', disabler: true)
support_include = include_directories('.')
libsupport = static_library('mrf-test-support', 'support/main.c', 'support/pictures.c',
  'support/races.c',
  include_directories: support_include, dependencies: [mrf_internal_dep, check])
wrapped = []
if get_option('b_sanitize') == 'thread'
  foreach name : ['mutex_lock', 'mutex_unlock', 'cond_wait', 'cond_wait_until', 'once_init_enter',
                  'once_init_leave', 'thread_pool_new', 'thread_pool_push']
    wrapped += '-Wl,--wrap=g_' + name
  endforeach
endif
support_dep = declare_dependency(link_with: libsupport, include_directories: support_include,
  link_args: wrapped, dependencies: [mrf_internal_dep, check])

# Each folder adds its Check suites of the core: name -> sources.
core_suites = {}
foreach folder : ['base', 'belief', 'compare', 'denoise', 'frames', 'inpaint', 'pairwise', 'segment']
  subdir(folder)
endforeach

foreach name, sources : core_suites
  test(name, executable('test-' + name, sources, dependencies: support_dep),
    suite: 'core', timeout: 600, env: {'CK_DEFAULT_TIMEOUT': '120'})
endforeach

subdir('fuzz')
subdir('gimp')
subdir('bench')
