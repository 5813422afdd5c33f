/* The steps of a round that are no matrix product. Each works on one row of `count` cliques. */
#pragma once

#include "base/matrix.h"
#include "models/sfoe/weights.h"

/* The inputs and results of one row's switches. Rows of experts are MRF_SFOE_EXPERTS apart. */
typedef struct {
    const MrfSfoeRound *round;
    const float *response, *observed, *evidence;
    float *switches; /* in: the prior's log-odds; out: the posterior that the expert is released */
    float *released; /* what is kept of each response */
} MrfSfoeSwitches;

typedef struct {
    /* Between a plane, from the first clique's corner on, and cliques of 64 pixels. Scatter adds.
     */
    void (*gather)(MrfMatrix cliques, MrfMatrix plane, int count);
    void (*scatter)(MrfMatrix plane, MrfMatrix cliques, int count);
    /* log(1 + response^2 precision), where the precision is the expert's times the clique's. */
    void (*evidence)(float *evidence, const float *response, const float *expert_precision,
                     const float *clique_precision, int count, int experts);
    /* A 3x3 filter for each of `width` channels; beyond the row's ends lie zeros. */
    void (*pool)(float *pooled, const float *const rows[3], const float *filters, int count,
                 int width);
    void (*release)(const MrfSfoeSwitches *row, int count, int experts);
    /* Turns log-odds into probabilities; `count` is a multiple of 16. */
    void (*sigmoid)(float *values, int count);
    /* Adds each clique's value, `values.stride` apart, to a plane under the squared window. */
    void (*spread)(MrfMatrix plane, MrfMatrix values, const float *window, int count);
} MrfSfoeKernels;

MRF_DECLARE_KERNELS(MrfSfoeKernels, mrf_sfoe_kernels)

/* Responses this far above the noise all count the same. */
#define MRF_SFOE_MAX_RATIO 1e6f
