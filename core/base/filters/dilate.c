#include "base/filters/dilate.h"

#include <math.h>

static void raise_to(float *restrict row, const float *restrict other, int count)
{
    for (int x = 0; x < count; x++)
        row[x] = MAX(row[x], other[x]);
}

/* A disc is a stack of rows, which widen towards its middle. */
bool mrf_dilate(const MrfImage *to, const MrfImage *from, int radius, MrfArena *scratch,
                GError **error)
{
    const unsigned mark = mrf_arena_mark(scratch);
    const int width = from->width;
    MrfImage widened;
    if (!mrf_arena_image(scratch, &widened, width, from->height, 1, error))
        return false;
    mrf_image_copy(&widened, from);
    mrf_image_fill(to, 0);
    for (int dy = radius, reached = 0; dy >= 0; dy--) {
        const int half_width = MIN((int)sqrt(radius * (radius + 1) - dy * dy), width - 1);
        for (int y = 0; y < from->height; y++) {
            const float *row = mrf_image_row(from, 0, y);
            float *wide = mrf_image_row(&widened, 0, y);
            for (int dx = reached + 1; dx <= half_width; dx++) {
                raise_to(wide, row + dx, width - dx);
                raise_to(wide + dx, row, width - dx);
            }
            if (y >= dy)
                raise_to(mrf_image_row(to, 0, y - dy), wide, width);
            if (y + dy < from->height)
                raise_to(mrf_image_row(to, 0, y + dy), wide, width);
        }
        reached = half_width;
    }
    mrf_arena_reset(scratch, mark);
    return true;
}
