core_suites += {'graphcut': files('graphcut.c')}
