/* One offset of non-local means. */
#pragma once

#include "base/kernels.h"
#include "mrf/image.h"

enum { MRF_NLMEANS_PATCH = 2 }; /* the radius */

/* All images have one shape, with no gap between rows, and a margin that is not wanted. */
typedef struct {
    MrfImage pixels, weight;
    MrfImage sums;     /* of the weighted differences in each channel, then of the weights */
    MrfImage scratch;  /* two planes */
    float distance[3]; /* what multiplies each channel's squared difference */
    float taps[MRF_NLMEANS_PATCH + 1];
    float allowance; /* the distance that noise alone explains */
    int top, bottom; /* the wanted rows */
} MrfNlmeans;

typedef struct {
    /* Adds the pixels at this offset, and at its opposite, to the sums. `dy` is not negative. */
    void (*add_offset)(const MrfNlmeans *job, int dx, int dy, float nearness);
} MrfNlmeansKernels;

MRF_DECLARE_KERNELS(MrfNlmeansKernels, mrf_nlmeans_kernels)
