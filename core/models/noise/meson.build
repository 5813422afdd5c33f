core_sources += files(
  'bands.c', 'blocks.c', 'measure.c', 'noise.c', 'outliers.c',
  'sample.c', 'shots.c', 'spectrum.c', 'texture.c', 'tones.c')
trainers += {'mrf-train-texture': files('train_texture.c')}
kernel_sources += files('block_kernels.c', 'clipping.c', 'outlier_kernels.c')
