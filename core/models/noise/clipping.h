/* Noise that was cut off at black and white has a mean, which greys shadows and highlights. */
#pragma once

#include "base/kernels.h"
#include "mrf/noise.h"

typedef struct {
    /* Takes that mean out of denoised red, green and blue, or grey, whose rows are padded to whole
     * vectors. The deviations are those near black and near white, before the clipping. */
    void (*undo)(const MrfImage *denoised, float dark_sigma, float bright_sigma);
} MrfClippingKernels;

MRF_DECLARE_KERNELS(MrfClippingKernels, mrf_clipping_kernels)
