common_sources = files(
  'call.c',
  'drawable.c',
  'format.c',
  'host.c',
  'layers.c',
  'output.c',
  'procedure.c',
  'tiles.c',
)
