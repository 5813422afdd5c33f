core_sources += files(
  'bands.c', 'blocks.c', 'measure.c', 'noise.c', 'outliers.c',
  'sample.c', 'shots.c', 'spectrum.c', 'tones.c')
kernel_sources += files('block_kernels.c', 'outlier_kernels.c')
