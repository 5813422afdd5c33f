/* The Gaussian solver's passes over grids. */
#pragma once

#include "base/kernels.h"
#include "base/parallel.h"
#include "inference/gaussian/grid.h"

typedef struct {
    const MrfGaussianField *field;
    const MrfImage *mean, *next;
    float damping;
} MrfGaussianSweep;

/* For one channel with the information matrix J: out = source + weight observed - J x. With
 * `damping`, out is instead x plus that share of a Jacobi step. NULL `source` or `observed` is 0.
 */
typedef struct {
    const MrfImage *weight, *links;
    float stiffness, damping;
    const float *source, *observed, *x;
    float *out;
} MrfGaussianResidual;

typedef struct {
    const MrfGaussianField *field;
    const MrfGaussianMarginals *marginals;
    float stiffness;
} MrfGaussianReweighting;

typedef struct {
    MrfRowsFunc sweep;        /* MrfGaussianSweep */
    MrfRowsFunc residual;     /* MrfGaussianResidual */
    MrfRowsFunc correlations; /* MrfGaussianReweighting */
    MrfRowsFunc deviations;   /* the same; writes `spare` */
    /* These run over whole rows with their margins, so `count` is a multiple of any vector. */
    double (*dot)(const float *a, const float *b, ptrdiff_t count);
    /* to = keep to + factor from. Returns the largest magnitude in factor from. */
    float (*blend)(float *to, float keep, const float *from, float factor, ptrdiff_t count);
} MrfGaussianKernels;

MRF_DECLARE_KERNELS(MrfGaussianKernels, mrf_gaussian_kernels)
