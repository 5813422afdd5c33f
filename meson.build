project('gimp-mrf', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'])

cc = meson.get_compiler('c')

add_project_arguments(
  cc.get_supported_arguments(
    '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat=2', '-Wundef',
    '-Wwrite-strings', '-Wpointer-arith', '-Wfloat-conversion', '-fno-math-errno',
    '-fno-trapping-math'),
  '-DGETTEXT_PACKAGE="gimp-mrf"',
  '-DMRF_VERSION="@0@"'.format(meson.project_version()),
  language: 'c')

subdir('core')
if get_option('plugins')
  subdir('plugins')
endif
subdir('tests')
