/* A Gaussian MRF on a grid of pixels, and its means. For each channel c, the energy is half of
 *
 *     sum_i weight_i (x_i - observed_i)^2  +  stiffness_c sum_ik links_ik (x_i - x_(i + k))^2
 *
 * where i + k is the pixel at mrf_link_offsets[k] from pixel i. */
#pragma once

#include "base/arena.h"
#include "mrf/context.h"

/* How many of the offsets give each neighbourhood. */
enum {
    MRF_LINKS_4 = 2,
    MRF_LINKS_8 = 4,
    MRF_LINKS_20 = 10,
};

enum { MRF_MAX_CHANNELS = 4 };

typedef struct {
    int x, y;
} MrfOffset;

static const MrfOffset mrf_link_offsets[MRF_LINKS_20] = {
    {1, 0}, {0, 1}, {1, 1}, {-1, 1}, {2, 0}, {0, 2}, {2, 1}, {-2, 1}, {1, 2}, {-1, 2},
};

typedef struct {
    MrfImage observed; /* finite, even where the weight is 0 */
    MrfImage weight;   /* 0 in a hole; a million times the links holds a pixel fixed */
    /* A plane for each offset, with no negative value. Links that leave the image are ignored.
     * Without data, each pixel has a link of 1 to its 4 neighbours. */
    MrfImage links;
    float stiffness[MRF_MAX_CHANNELS]; /* positive */
    /* Optional, and for mrf_gaussian_solve() only: a force on each value, such as the divergence
     * that Poisson blending asks for. It adds -force_i x_i to the energy. */
    MrfImage force;
} MrfGaussianField;

/* Improves the finite guess in `mean`, which may be `observed` itself, until a step moves no value
 * by more than `tolerance`. It is conjugate gradients with a multigrid preconditioner, so the
 * number of steps hardly depends on the size of a hole. Takes back the scratch that it uses. */
bool mrf_gaussian_solve(const MrfGaussianField *field, const MrfImage *mean, float tolerance,
                        MrfArena *scratch, const MrfContext *context, GError **error);
