core_suites += {
  'sfoe-training': files('training.c'),
}
