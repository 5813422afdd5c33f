/* The tile scheduler. It pulls tiles with their halo from a source, has threads work on them, and
 * pushes the results to a sink in order, so memory follows the tile and not the image. The grid of
 * tiles depends on the size of the source alone. */
#pragma once

#include "base/arena.h"
#include "mrf/context.h"
#include "mrf/stream.h"

typedef struct {
    MrfRect area;   /* where `input` lies in the source: the tile and its halo, cut to the source */
    MrfRect wanted; /* where `output` lies in `input` */
    MrfImage input; /* may be overwritten */
    MrfImage output; /* to fill */
    MrfArena *scratch;
    /* One thread. Long work steps it, to move the progress bar and to learn of a cancel. */
    const MrfContext *context;
} MrfTile;

typedef struct {
    int size; /* the longest side of a tile, without its halo */
    int halo;
    /* For work that sees no further than its halo: the corner of every `area` is a multiple of
     * this, and tiles are cut down to the region. 0 for other work, which gets whole tiles, so that
     * a region still equals that crop of the whole result. */
    int align;
    int output_planes;
    bool (*process)(void *data, const MrfTile *tile, GError **error);
    void *data;
} MrfTiling;

/* The first cell of the grid for a tiling of this `size`. */
MrfRect mrf_tiles_first(const MrfSource *source, int size);

bool mrf_tiles_run(const MrfTiling *tiling, const MrfSource *source, MrfRect region,
                   const MrfSink *sink, const MrfContext *context, GError **error);
