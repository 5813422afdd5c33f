core_suites += {
  'default-denoiser': files('default.c'),
  'noise': files('noise.c'),
  'sfoe': files('sfoe.c'),
  'sfoe-training': files('training.c'),
}
