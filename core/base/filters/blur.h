/* Gaussian blurs of a few pixels. They work in place, mirror the image at its borders, and take
 * back the scratch that they use. */
#pragma once

#include "base/arena.h"

/* Each plane by itself. `sigma` is positive. */
bool mrf_blur(const MrfImage *image, float sigma, MrfArena *scratch, GError **error);

/* Across the planes too, as a volume. */
bool mrf_blur_volume(const MrfImage *image, float sigma, MrfArena *scratch, GError **error);
