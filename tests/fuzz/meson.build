# Always compiled, so that it keeps up. `.ci/run fuzz` links it to libFuzzer.
if host_machine.system() != 'windows'
  static_library('fuzz', 'parsers.c', '../../plugins/batch/formats.c',
    '../../plugins/batch/names.c', '../../plugins/batch/request.c',
    c_args: '-D_XOPEN_SOURCE=700', include_directories: '../../plugins',
    dependencies: mrf_internal_dep)
endif
