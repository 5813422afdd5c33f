/* Reading an image between its pixels. */
#pragma once

#include "mrf/image.h"

/* Bilinear, with pixels' centres at whole numbers. The border is repeated. */
static inline float mrf_interpolate(const MrfImage *image, int plane, float x, float y)
{
    x = CLAMP(x, 0, (float)image->width - 1);
    y = CLAMP(y, 0, (float)image->height - 1);
    const int left = (int)x;
    const int top = (int)y;
    const int right = MIN(left + 1, image->width - 1);
    const float *upper = mrf_image_row(image, plane, top);
    const float *lower = mrf_image_row(image, plane, MIN(top + 1, image->height - 1));
    const float a = upper[left] + (x - (float)left) * (upper[right] - upper[left]);
    const float b = lower[left] + (x - (float)left) * (lower[right] - lower[left]);
    return a + (y - (float)top) * (b - a);
}
