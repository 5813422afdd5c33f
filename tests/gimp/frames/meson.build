gimp_suites += {'frames': files('suite.c', '../../frames/clips.c')}
