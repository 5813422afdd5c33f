/* One mean-field round: filter responses, their evidence, the context that neighbouring cliques
 * share, the switches, and the picture that the released responses add up to.
 *
 * Clique (i, j) has its corner at pixel (4 i - 4 - shift_x, 4 j - 4 - shift_y). */
#pragma once

#include "base/arena.h"
#include "models/sfoe/network.h"

/* Values for each clique. It may keep only the last few rows, so that they stay in the cache. */
typedef struct {
    float *data;
    int channels, rows;
    ptrdiff_t pitch;
} MrfField;

bool mrf_field_new(MrfArena *arena, MrfField *field, int columns, int rows, int channels,
                   GError **error);

static inline MrfMatrix mrf_field_row(const MrfField *field, int row)
{
    return (MrfMatrix){field->data + row % field->rows * field->pitch, field->channels};
}

/* The cliques along a side of this many pixels, whatever the shift. */
static inline int mrf_sfoe_grid_length(int pixels)
{
    return (pixels + 2) / MRF_SFOE_STRIDE + 2;
}

/* Images here have mirrored margins (planes.h). */
typedef struct {
    const MrfSfoeNetwork *network;
    int index;
    MrfSfoeNoise noise;
    MrfRect cliques;   /* those to work on; the outermost lack neighbours */
    MrfImage estimate; /* so far */
    MrfImage observed; /* without data in a first round, where it is the estimate */
    MrfImage missing;  /* 1 or 0; only for a model that fills */
    MrfImage result;   /* may be the estimate's neighbour in time, but not the estimate */
    /* These span the whole grid. A first round has no `inherited`; it may be `context` itself. */
    MrfField precision, inherited, context;
    /* These span `cliques`, and mrf_sfoe_round_run() makes them. */
    MrfField estimate_pixels, observed_pixels, missing_pixels, response, observed_response,
        evidence, gathered, pooled, hidden, switches, released;
} MrfSfoePass;

/* Where one plane's cliques of a row of `pass->cliques` start. */
MrfMatrix mrf_sfoe_corner(const MrfSfoePass *pass, const MrfImage *image, int plane, int row);

/* A row of `pass->cliques` in a field that spans the whole grid. */
MrfMatrix mrf_sfoe_grid_row(const MrfSfoePass *pass, const MrfField *field, int row);

/* Zeroes the pixels of `image` that the cliques cover. */
void mrf_sfoe_clear_under(const MrfSfoePass *pass, const MrfImage *image);

/* With `keep`, every row of every field is kept, for the gradient. */
bool mrf_sfoe_round_run(MrfSfoePass *pass, bool keep, MrfArena *arena, GError **error);
