/* Restricting each pixel's values to a short range, which is what makes belief propagation
 * affordable. */
#pragma once

#include "inference/bp/bp.h"

/* One noisy channel, and what to infer from it. Images have one plane and one size. */
typedef struct {
    MrfImage pixels; /* finite */
    MrfImage weight; /* the precision as a multiple of the noise's; 0 where missing */
    float sigma;
    int colours, channel; /* which opponent channel this is */
    MrfImage estimate;
    MrfImage deviation; /* optional */
} MrfNoisyChannel;

/* Only an odd number of labels lies evenly about a range's centre. Any other would shift the mean.
 */
static inline int mrf_range_labels(int wanted)
{
    return wanted - 1 + wanted % 2;
}

/* The noise as it would be in a grey picture of the same contrast, for mrf_observation_trend(). */
float mrf_range_sigma(float sigma, int colours, int channel);

/* Gives `bp` its images for denoising. The centre of a range moves from the neighbourhood's mean
 * to the observation as the neighbourhood's variance exceeds the noise's. `detail`, which may be
 * NULL, becomes a new image of that share, and of 1 where a pixel is missing. */
bool mrf_range_denoising(MrfBp *bp, const MrfNoisyChannel *channel, MrfImage *detail,
                         MrfArena *arena, GError **error);

/* Gives `bp` its images for refining the holes of `pixels` in place. Known pixels are fixed, and
 * the others are tied to their present values with this deviation. */
bool mrf_range_filling(MrfBp *bp, const MrfImage *pixels, const MrfImage *weight, float deviation,
                       MrfArena *arena, GError **error);

/* Fills one channel in place. `white` is the luma of white. Its scratch is taken back for it. */
typedef bool (*MrfFillChannel)(const MrfImage *pixels, const MrfImage *weight, float white,
                               MrfArena *arena, const MrfContext *context, GError **error);

bool mrf_range_fill_channels(MrfFillChannel fill, const MrfImage *pixels, const MrfImage *weight,
                             MrfArena *scratch, const MrfContext *context, GError **error);
