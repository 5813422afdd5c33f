core_suites += {'inpaint': files('hole.c', 'methods.c', 'patches.c', 'suite.c')}
