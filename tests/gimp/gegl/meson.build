gimp_suites += {'gegl': files('suite.c', '../denoise/suite.c')}
gimp_scripts += {'gegl-hosts': files('hosts')}
