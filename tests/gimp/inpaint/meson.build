gimp_suites += {'inpaint': files('suite.c')}
