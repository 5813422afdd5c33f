gimp_suites += {'denoise': files('suite.c', 'calls.c', 'layers.c', 'pixels.c')}
