/* Observation switches for a model that has none of its own: which pixels to detach.
 * Images are in opponent colours. */
#pragma once

#include "base/arena.h"
#include "base/kernels.h"
#include "mrf/noise.h"

/* How many pixels away a value can change either decision. */
enum { MRF_OUTLIER_REACH = 8 };

/* Zeroes the weight of each pixel that is more likely one of the noise's shots than not. */
bool mrf_detach_shots(const MrfImage *pixels, const MrfImage *weight, const MrfNoise *noise,
                      MrfLevel level, MrfArena *scratch, GError **error);

/* Gives its neighbours' mean to each lone pixel that stands far out from flat surroundings. What
 * came through a lens, such as a star, spills into its neighbours and stays. Returns how many. */
int mrf_mend_hot_pixels(const MrfImage *pixels, const MrfImage *weight, const MrfNoise *noise,
                        MrfLevel level);

typedef struct {
    MrfImage pixels, attached; /* with a border of one pixel around them */
    float variance;            /* of the noise in an attached pixel */
    float unexplained;         /* the share of the neighbours' variance that their mean leaves */
    float white;               /* in luma */
    /* A shot's probability density, over an attached pixel's prior probability. */
    float if_extreme, if_grey, if_any;
} MrfShotModel;

typedef struct {
    /* One mean-field update of a row's probabilities of being attached. */
    void (*update_row)(float *attached, const MrfShotModel *model, int y);
    /* The first x from `x` on where luma lies more than `gap` beyond all four neighbours, or
     * at least the width less 2. The row has two more above and below it. */
    int (*next_peak)(const MrfImage *pixels, int x, int y, float gap);
} MrfOutlierKernels;

MRF_DECLARE_KERNELS(MrfOutlierKernels, mrf_outlier_kernels)
