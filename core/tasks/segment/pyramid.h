/* A picture at every size that is cut. */
#pragma once

#include <stdint.h>

#include "mrf/context.h"
#include "mrf/noise.h"
#include "mrf/stream.h"

enum { MRF_MAX_LEVELS = 20 };

typedef struct {
    MrfImage pixels; /* finite colours, without alpha */
    uint8_t *labels; /* row by row */
    double shrink;   /* how many of the picture's pixels one of these spans */
    MrfNoise noise;
    float contrast; /* the mean squared gap between neighbours' features, without the noise */
} MrfPyramidLevel;

typedef struct {
    MrfPyramidLevel levels[MRF_MAX_LEVELS]; /* the picture itself first */
    int count;
    bool *missing; /* of the picture's pixels, row by row; NULL when none is */
    /* What multiplies each opponent channel to give the features that colours are compared by.
     * It brings dim and bright pictures to one scale. */
    float gains[3];
    float low, high; /* features see no value beyond these, so the sun does not flatten all else */
    float mixing[3][3]; /* each opponent channel's share of red, green and blue */
} MrfPyramid;

bool mrf_pyramid_init(MrfPyramid *pyramid, const MrfSource *source, const MrfContext *context,
                      GError **error);
void mrf_pyramid_clear(MrfPyramid *pyramid);

static inline const MrfPyramidLevel *mrf_pyramid_top(const MrfPyramid *pyramid)
{
    return &pyramid->levels[pyramid->count - 1];
}

static inline uint8_t *mrf_level_labels(const MrfPyramidLevel *level, int x, int y)
{
    return level->labels + (size_t)y * level->pixels.width + x;
}

/* The pixels of `level` that lie under `rect` of another. */
MrfRect mrf_pyramid_rect(const MrfPyramidLevel *from, const MrfPyramidLevel *level, MrfRect rect);

/* What noise adds to the contrast. */
float mrf_pyramid_noise_gap(const MrfPyramid *pyramid, const MrfPyramidLevel *level);

static inline float mrf_pyramid_limit(const MrfPyramid *pyramid, float value)
{
    return CLAMP(value, pyramid->low, pyramid->high);
}

/* One pixel's features, as they are observed. Those of grey are 0 after the first. */
static inline void mrf_pyramid_features(const MrfPyramid *pyramid, const MrfPyramidLevel *level,
                                        int x, int y, float features[3])
{
    for (int c = 0; c < 3; c++) {
        features[c] = 0;
        for (int plane = 0; plane < level->pixels.planes; plane++)
            features[c] += pyramid->mixing[c][plane] *
                           mrf_pyramid_limit(pyramid, mrf_image_row(&level->pixels, plane, y)[x]);
        features[c] *= pyramid->gains[c];
    }
}
