/* Pairwise MRFs with robust potentials, calibrated from the noise. */
#pragma once

#include "models/potentials/range.h"

typedef enum {
    MRF_PAIRWISE_TRUNCATED,
    MRF_PAIRWISE_ENVELOPE, /* Student-t, as the lower envelope of quadratics */
    MRF_PAIRWISE_STUDENT,
} MrfPairwiseKind;

typedef struct {
    MrfPairwiseKind kind;
    int quadratics, labels, iterations;
    bool sum_product;
} MrfPairwiseOptions;

/* The prior of one channel at one noise level. */
typedef struct {
    MrfPairwiseOptions options;
    float step;
    MrfBpPotential potential;
} MrfPairwise;

/* A Student-t's width and alpha, or a truncated Gaussian's width and ceiling. Widths are in units
 * of the noise, and trends as mrf_observation_trend() takes them. */
typedef struct {
    float width, width_trend, height, height_trend;
} MrfPairwiseCalibration;

MrfPairwise mrf_pairwise_new(const MrfPairwiseOptions *options, float sigma, int colours,
                             int channel);

bool mrf_pairwise_denoise(const MrfPairwise *model, const MrfNoisyChannel *channel,
                          MrfArena *scratch, const MrfContext *context, GError **error);

/* Refines the pixels of weight 0 under the Student-t envelope, in place and in opponent colours.
 * They must hold a smooth fill. */
bool mrf_pairwise_fill(const MrfImage *pixels, const MrfImage *weight, MrfArena *scratch,
                       const MrfContext *context, GError **error);
