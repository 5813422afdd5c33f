/* The gradients of the steps in cliques.h, over `count` cliques that lie one after another.
 * A name that starts with d_ is the loss's gradient by that value. */
#pragma once

#include "models/sfoe/cliques.h"

typedef struct {
    const MrfSfoeRound *round;
    const MrfSfoeRound *d_round; /* added to */
    const float *response, *observed, *evidence, *switches;
    const float *expert_precision, *clique_precision;
    const float *d_released;
    float *d_response, *d_observed, *d_evidence, *d_odds;
    float *d_precision; /* one an expert; added to */
} MrfSfoeAdjoint;

typedef struct {
    /* From d_released to d_response, d_observed, d_evidence and d_odds. */
    void (*release)(const MrfSfoeAdjoint *a, int count, int experts);
    /* Adds d_evidence's share to d_response. */
    void (*evidence)(const MrfSfoeAdjoint *a, int count, int experts);
    /* Zeroes d_hidden where the rectifier was off, and adds its rows to d_bias. */
    void (*rectify)(float *d_hidden, const float *hidden, float *d_bias, int count, int width);
    /* Adds to d_input and d_filters, over a whole grid. */
    void (*pool)(float *d_input, float *d_filters, const float *d_pooled, const float *input,
                 const float *filters, int columns, int rows, int width);
} MrfSfoeAdjointKernels;

MRF_DECLARE_KERNELS(MrfSfoeAdjointKernels, mrf_sfoe_adjoint_kernels)
