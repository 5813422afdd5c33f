/* The opponent colour space that the models work in: luma (R + G + B) / sqrt 3, then
 * (R - B) / sqrt 2 and (R - 2G + B) / sqrt 6. It is orthonormal, so white noise stays as it is,
 * and a grey has exactly no chroma. */
#pragma once

#include "mrf/image.h"

/* Both convert the size of `to`, which may be `from` itself. One plane is copied unchanged. */
void mrf_colour_to_opponent(const MrfImage *to, const MrfImage *from);
void mrf_colour_from_opponent(const MrfImage *to, const MrfImage *from);
