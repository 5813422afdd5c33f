/* The 8x8 DCT, in whose bands a noise spectrum is stated. */
#pragma once

#include <glib.h>
#include <math.h>

enum { MRF_BAND_SIDE = 8 };

/* The orthonormal basis function of one frequency, at one position. */
static inline float mrf_band_wave(int frequency, int position)
{
    return (float)(cos(G_PI * (position + 0.5) * frequency / MRF_BAND_SIDE) *
                   sqrt((frequency ? 2.0 : 1.0) / MRF_BAND_SIDE));
}

/* The 64 by 64 matrices that take a block to its bands and back: [pixel][band] and [band][pixel].
 */
const float *mrf_bands_by_pixel(void);
const float *mrf_bands_by_band(void);
