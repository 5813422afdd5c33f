/* Explains the pixels near an outline as mixtures, in linear light, of the colours that lie deeper
 * on its two sides. */
#pragma once

#include <math.h>

#include "base/arena.h"

/* Part of a picture. The images have one size. */
typedef struct {
    MrfImage pixels;
    MrfImage inside;     /* 1 or 0 */
    MrfImage depth;      /* to the nearest pixel of the other side, which is 1 next to it */
    const bool *missing; /* optional */
    ptrdiff_t missing_stride;
} MrfOutline;

/* Fills `depth` from `inside`. */
void mrf_outline_find_depth(const MrfOutline *outline);

static inline bool mrf_outline_lacks(const MrfOutline *outline, int x, int y)
{
    return outline->missing && outline->missing[y * outline->missing_stride + x];
}

/* In linear light. Returns false for a missing pixel. */
bool mrf_outline_read(const MrfOutline *outline, int x, int y, float pixel[3]);

/* The pixels that lie between this one and the other side; negative outside. */
static inline float mrf_outline_signed_depth(const MrfOutline *outline, int x, int y)
{
    return (mrf_image_row(&outline->depth, 0, y)[x] - 1) *
           (2 * mrf_image_row(&outline->inside, 0, y)[x] - 1);
}

typedef struct {
    int reach;
    int columns, rows;
    struct MrfMixtureCell *cells; /* of `reach` pixels a side */
} MrfMixtures;

/* Learns from the pixels between one and two times `reach` deep. It lives in `arena`. */
bool mrf_mixtures_init(MrfMixtures *mixtures, const MrfOutline *outline, int reach, MrfArena *arena,
                       GError **error);

typedef struct {
    float alpha; /* from 0 to 1 */
    float doubt; /* its standard error, about; infinite where a side has no colour */
    float pixel[3], front[3], back[3]; /* linear */
} MrfMixture;

/* Explains a linear `pixel` at a place and a signed depth in the outline that was learnt from. */
MrfMixture mrf_mixtures_at(const MrfMixtures *mixtures, float x, float y, const float pixel[3],
                           float depth);

/* From 1 to 0, and a half at `half_doubt`. */
static inline float mrf_mixture_trust(const MrfMixture *mixture, float half_doubt)
{
    return CLAMP(1.5f - mixture->doubt / half_doubt, 0, 1);
}

/* From 1 to 0 over the last part of the reach. */
static inline float mrf_reach_fade(float depth, float reach)
{
    return CLAMP(2.5f * (1 - fabsf(depth) / reach), 0, 1);
}

/* The perceptual colour that, at `alpha` over the background, gives the pixel. */
float mrf_mixture_unmix(const MrfMixture *mixture, float alpha, int channel);
