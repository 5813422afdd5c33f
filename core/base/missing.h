/* Pixels whose colour is not known: transparent, not finite, or outside the image. */
#pragma once

#include "base/arena.h"

/* Sets `weight` to 1 where a pixel of `pixels` is known and 0 where it is missing, and returns how
 * many are missing. A plane after the `colours` is alpha. */
size_t mrf_missing_find(const MrfImage *pixels, int colours, const MrfImage *weight);

/* Gives each pixel of weight 0 the mean of its known neighbours, working inwards ring by ring.
 * What it held is never read. With nothing known, all is 0. */
bool mrf_missing_fill(const MrfImage *pixels, const MrfImage *weight, MrfArena *scratch,
                      GError **error);

/* The index inside 0 .. length - 1 that mirroring at both ends maps `index` to. */
static inline int mrf_mirror(int index, int length)
{
    if (index >= 0 && index < length)
        return index;
    const int period = MAX(2 * length - 2, 1);
    index = ABS(index) % period;
    return index < length ? index : period - index;
}

/* Fills `to` with the rectangle of `from` at (x, y), mirrored where it lies outside. */
void mrf_image_copy_mirrored(const MrfImage *to, const MrfImage *from, int x, int y);
