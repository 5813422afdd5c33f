/* A bounded sample of an image, to measure its noise in. */
#pragma once

#include "mrf/stream.h"

enum { MRF_SAMPLE_MAX_WINDOWS = 64 };

typedef struct {
    int colours, count;
    MrfImage windows[MRF_SAMPLE_MAX_WINDOWS]; /* colours alone; NaN where a pixel is missing */
    size_t pixels;
    float darkest, brightest; /* of all channels */
} MrfSample;

/* A small area is taken whole, and a large one as windows spread over it. */
bool mrf_sample_init(MrfSample *sample, const MrfSource *source, MrfRect area, GError **error);
void mrf_sample_clear(MrfSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfSample, mrf_sample_clear)

/* The value of rank `share` (0 to 1) among `count` > 0 values, which are reordered. */
float mrf_quantile(float *values, size_t count, double share);
