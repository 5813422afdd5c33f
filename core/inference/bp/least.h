/* The least lane of a vector, for both files of kernels. */
#pragma once

#include "base/vector.h"

MRF_INLINE float vf_least(vf v)
{
    typedef float quad __attribute__((vector_size(16)));
    typedef int32_t quad_mask __attribute__((vector_size(16)));
    quad parts[MRF_LANES / 4];
    memcpy(parts, &v, sizeof v);
    quad least = parts[0];
    for (int i = 1; i < MRF_LANES / 4; i++) {
        const quad_mask lower = parts[i] < least;
        least = (quad)((lower & (quad_mask)parts[i]) | (~lower & (quad_mask)least));
    }
    const float a = least[0] < least[2] ? least[0] : least[2];
    const float b = least[1] < least[3] ? least[1] : least[3];
    return a < b ? a : b;
}
