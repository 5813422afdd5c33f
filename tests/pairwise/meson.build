core_suites += {
  'gaussian': files('gaussian.c'),
  'switchable': files('switchable.c'),
  'methods': files('methods.c'),
}
