# The command and the helper of its scripts need a POSIX system.
if host_machine.system() == 'windows'
  subdir_done()
endif

plugin_programs += executable('mrf-batch',
  'formats.c', 'main.c', 'names.c', 'plan.c', 'request.c', 'workspace.c',
  c_args: '-D_XOPEN_SOURCE=700', dependencies: common_dep,
  install: true, install_dir: plugin_dir / 'mrf-batch')

install_data('mrf-batch.scm', 'mrf-batch-command.scm', 'mrf-batch-files.scm',
  'mrf-batch-frames.scm', 'mrf-batch-tasks.scm', install_dir: script_dir)
configure_file(input: 'gimp-mrf', output: 'gimp-mrf', install_dir: get_option('bindir'),
  configuration: {'VERSION': meson.project_version()})
install_man('gimp-mrf.1')
