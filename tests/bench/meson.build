if get_option('plugins')
  executable('mrf-bench-pixels', 'pixels.c', dependencies: common_dep)
endif
