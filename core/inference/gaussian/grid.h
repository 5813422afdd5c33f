/* Inference in place, for models that solve one field again and again. Every image here, those of
 * the field too, is a grid: an image with zeros all round it, so that kernels need no borders.
 * Links that leave the image are 0. */
#pragma once

#include "inference/gaussian/field.h"

/* A zeroed grid. Grids of one width have one row stride. */
bool mrf_grid_new(MrfArena *arena, MrfImage *grid, int width, int height, int planes,
                  GError **error);

/* How far apart in memory the ends of a link are. */
static inline ptrdiff_t mrf_grid_step(const MrfImage *grid, int link)
{
    return mrf_link_offsets[link].y * grid->row_stride + mrf_link_offsets[link].x;
}

/* The pixels at which a link starts. */
static inline MrfRect mrf_link_starts(const MrfImage *image, int link)
{
    const MrfOffset offset = mrf_link_offsets[link];
    return (MrfRect){MAX(-offset.x, 0), 0, image->width - ABS(offset.x), image->height - offset.y};
}

/* Damped Jacobi sweeps on the means of 1 or 3 channels. Each reaches only as far as the
 * links. It exchanges `mean` and `spare`, which is of the same shape. */
void mrf_gaussian_sweep(const MrfGaussianField *field, MrfImage *mean, MrfImage *spare, int sweeps,
                        float damping, const MrfContext *context);

/* The tree-reweighted marginals of one channel (Lin and Fisher, equation 17). */
typedef struct {
    MrfImage deviation, spare;
    MrfImage correlation; /* a plane for each offset */
    /* The chance that a link is in a random spanning tree. 1 is exact if the graph is a tree. */
    float appearance;
} MrfGaussianMarginals;

/* Uncorrelated marginals, with the appearance that is uniform over the field's links. */
bool mrf_gaussian_marginals_init(MrfGaussianMarginals *marginals, const MrfGaussianField *field,
                                 MrfArena *arena, GError **error);

/* Alternates equations 19 and 18. Neither lowers equation 17. */
void mrf_gaussian_marginals_update(MrfGaussianMarginals *marginals, const MrfGaussianField *field,
                                   int channel, int iterations, const MrfContext *context);
