/* Two pictures of one size and a selection, read as one by the tile scheduler. */
#pragma once

#include "base/tiles.h"
#include "mrf/compare.h"

typedef struct {
    MrfImage first, second; /* colours, and alpha where the picture has it */
    MrfImage coverage;
    int colours;
} MrfPair;

typedef struct {
    int halo, output_planes;
    bool (*process)(const MrfPair *pair, const MrfTile *tile, GError **error);
} MrfPairWork;

/* Over the input's box. Its picture is the first, and `second` has the same colours. */
bool mrf_pair_run(const MrfPairWork *work, const MrfCompareInput *input, const MrfSource *second,
                  const MrfSink *sink, const MrfContext *context, GError **error);
