gimp_suites += {
  'denoise': files('calls.c', 'console.c', 'dialog.c', 'formats.c', 'layers.c', 'pixels.c', 'suite.c'),
  'menu': files('menu.c', 'suite.c'),
  'papers': files('papers.c', 'suite.c'),
}
gimp_scripts += {'denoise-sessions': files('sessions')}
