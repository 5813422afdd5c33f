/* Measuring an image's noise. */
#pragma once

#include "models/noise/texture.h"
#include "mrf/context.h"
#include "mrf/stream.h"

/* Measures inside `area`, reading a bounded sample of it however large it is.
 * `flat` promises that the area holds nothing but noise and smooth shading. */
bool mrf_noise_measure(const MrfSource *source, MrfRect area, bool flat, const MrfContext *context,
                       MrfNoise *noise, GError **error);

/* The step before: the floor of the picture's detail, which may be noise or texture. */
bool mrf_noise_measure_floor(const MrfSource *source, MrfRect area, bool flat,
                             const MrfContext *context, MrfNoise *noise, MrfTextureSigns *signs,
                             GError **error);
