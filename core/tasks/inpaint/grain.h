/* Grain for a smooth fill, which would otherwise stand out in a noisy picture. */
#pragma once

#include "models/patches/patches.h"
#include "mrf/noise.h"

/* The noise of the known pixels. */
bool mrf_grain_measure(const MrfPartialImage *image, MrfNoise *noise, MrfArena *scratch,
                       const MrfContext *context, GError **error);

/* Adds noise of that spectrum, times `amount`, to the colours of the pixels that are not known. */
bool mrf_grain_add(const MrfPartialImage *image, const MrfNoise *noise, float amount, uint64_t seed,
                   MrfArena *scratch, GError **error);
