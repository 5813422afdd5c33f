#include "models/noise/clipping.h"

#include "base/vector.h"

/* With m = E[max(x + n, 0)] in deviations of the noise, this is m - x to within 0.01. */
MRF_INLINE vf bias(vf mean)
{
    const vf m = vf_clamp(mean, 0, 8);
    return vf_select(m < 4, vf_exp(0.0776f + m * (0.1102f * m - 2.517f)) - 2.7e-4f, (vf){0});
}

static void undo(const MrfImage *denoised, float dark_sigma, float bright_sigma)
{
    for (int plane = 0; plane < denoised->planes; plane++)
        for (int y = 0; y < denoised->height; y++) {
            float *row = mrf_image_row(denoised, plane, y);
            for (int x = 0; x < denoised->width; x += MRF_LANES) {
                const vf value = vf_load(row + x);
                const vf change = bright_sigma * bias((1 - value) * (1 / bright_sigma)) -
                                  dark_sigma * bias(value * (1 / dark_sigma));
                vf_store(row + x, vf_clamp(value + change, 0, 1));
            }
        }
}

const MrfClippingKernels MRF_KERNELS(mrf_clipping_kernels) = {undo};
