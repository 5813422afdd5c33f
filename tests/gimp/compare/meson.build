gimp_suites += {'compare': files('suite.c', '../denoise/suite.c')}
gimp_suites += {'compare-menu': files('menu.c', '../denoise/suite.c')}
