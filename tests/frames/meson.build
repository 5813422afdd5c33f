core_suites += {
  'flow': files('flow.c', 'clips.c'),
  'links': files('links.c', 'clips.c'),
  'frames': files('frames.c', 'clips.c'),
}
