segment_support = files('../../segment/scenes.c', 'stack.c')
gimp_suites += {
  'segment': files('calls.c', 'dialog.c') + segment_support,
  'segment-menu': files('menu.c') + segment_support,
}
