/* Convolutions with one expert, over a stretch of a grid (inference/gaussian/grid.h). */
#pragma once

#include <stddef.h>

#include "base/kernels.h"

/* A clique is stored at its centre, or for an even side at the pixel above and left of that. */
typedef struct {
    const float *filter;
    int side;
    ptrdiff_t row_stride, first, end;
} MrfFoeSpan;

typedef struct {
    /* out = mask (filter . x) */
    void (*respond)(const MrfFoeSpan *span, const float *x, const float *mask, float *out);
    /* The same, through the slope of the expert's energy: alpha r / (1 + r^2 / 2). */
    void (*slope)(const MrfFoeSpan *span, const float *x, const float *mask, float alpha,
                  float *out);
    /* The transpose of `respond`, added to `sum`. */
    void (*spread)(const MrfFoeSpan *span, const float *cliques, float *sum);
    /* Adds the derivative of cliques . (filter . x) by each tap to `taps`. */
    void (*correlate)(const MrfFoeSpan *span, const float *cliques, const float *x, float *taps);
} MrfFoeKernels;

MRF_DECLARE_KERNELS(MrfFoeKernels, mrf_foe_kernels)
