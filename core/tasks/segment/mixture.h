/* Explains the pixels near an outline as mixtures, in linear light, of the colours that lie deeper
 * on its two sides. */
#pragma once

#include "base/arena.h"

/* Part of a picture. The images have one size. */
typedef struct {
    MrfImage pixels;
    MrfImage inside;     /* 1 or 0 */
    MrfImage depth;      /* to the nearest pixel of the other side, which is 1 next to it */
    const bool *missing; /* optional */
    ptrdiff_t missing_stride;
} MrfOutline;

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

MrfMixture mrf_mixtures_at(const MrfMixtures *mixtures, const MrfOutline *outline, int x, int y);

/* The perceptual colour that, at `alpha` over the background, gives the pixel. */
float mrf_mixture_unmix(const MrfMixture *mixture, float alpha, int channel);
