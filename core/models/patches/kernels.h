/* The comparison of two patches. It is in integers, so every vector level agrees. */
#pragma once

#include "base/kernels.h"
#include "models/patches/pyramid.h"

enum { MRF_GAP_SHIFT = 4, MRF_GAP_UNIT = 1 << MRF_GAP_SHIFT };

typedef struct {
    /* The weighted sum of squared differences. `gaps` gets the weighted sum of the differences
     * themselves, in units of MRF_GAP_UNIT. Strides are in pixels; `weights` has the target's. */
    uint32_t (*distance)(const MrfFeatures *target, const MrfFeatures *weights, ptrdiff_t stride,
                         const MrfFeatures *source, ptrdiff_t source_stride, MrfFeatures *gaps);
} MrfPatchKernels;

MRF_DECLARE_KERNELS(MrfPatchKernels, mrf_patch_kernels)
