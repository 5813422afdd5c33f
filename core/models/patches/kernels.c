#include "models/patches/kernels.h"

#include "base/vector.h"

enum { ROW = MRF_PATCH_SIDE * MRF_FEATURES };

typedef uint32_t vu __attribute__((vector_size(sizeof(vi))));

static uint32_t distance(const MrfFeatures *target, const MrfFeatures *weights, ptrdiff_t stride,
                         const MrfFeatures *source, ptrdiff_t source_stride, MrfFeatures *gaps)
{
    vu sums = {0};
    vs gap_sums = {0};
    for (int y = 0; y < MRF_PATCH_SIDE; y++) {
        for (int i = 0; i < ROW; i += 2 * MRF_LANES) {
            const vs gap =
                vs_load((const int16_t *)target + i) - vs_load((const int16_t *)source + i);
            const vs weighted = gap * vs_load((const int16_t *)weights + i);
            sums += (vu)vs_dot_pairs(gap, weighted);
            gap_sums += (weighted + MRF_GAP_UNIT / 2) >> MRF_GAP_SHIFT;
        }
        target += stride;
        weights += stride;
        source += source_stride;
    }
    MrfFeatures pixels[2 * MRF_LANES / MRF_FEATURES];
    memcpy(pixels, &gap_sums, sizeof pixels);
    for (size_t i = 1; i < G_N_ELEMENTS(pixels); i++)
        pixels[0] += pixels[i];
    *gaps = pixels[0];
    uint32_t sum = 0;
    for (int i = 0; i < MRF_LANES; i++)
        sum += sums[i];
    return sum;
}

const MrfPatchKernels MRF_KERNELS(mrf_patch_kernels) = {distance};
