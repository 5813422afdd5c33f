/* Grey dilation. */
#pragma once

#include "base/arena.h"

/* Gives each pixel of `to` the largest value of `from` within `radius` + 1/2 of it. `from` is one
 * plane with no negative value; `to` has its size, and is another image. */
bool mrf_dilate(const MrfImage *to, const MrfImage *from, int radius, MrfArena *scratch,
                GError **error);
