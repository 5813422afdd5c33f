#include "base/colour.h"

static const float third = 0.577350269f; /* 1 / sqrt 3 */
static const float half = 0.707106781f;
static const float sixth = 0.408248290f;

static void row_to_opponent(float *restrict a, float *restrict b, float *restrict c, int width)
{
    for (int x = 0; x < width; x++) {
        const float red = a[x], green = b[x], blue = c[x];
        a[x] = (red + green + blue) * third;
        b[x] = (red - blue) * half;
        c[x] = ((red - green) + (blue - green)) * sixth;
    }
}

static void row_from_opponent(float *restrict a, float *restrict b, float *restrict c, int width)
{
    for (int x = 0; x < width; x++) {
        const float luma = a[x] * third, warm = b[x] * half, magenta = c[x] * sixth;
        a[x] = luma + warm + magenta;
        b[x] = luma - 2 * magenta;
        c[x] = luma - warm + magenta;
    }
}

static void convert(const MrfImage *to, const MrfImage *from,
                    void (*convert_row)(float *, float *, float *, int))
{
    for (int y = 0; y < to->height; y++) {
        const MrfRect line = {0, y, to->width, 1};
        const MrfImage row = mrf_image_crop(to, line);
        const MrfImage original = mrf_image_crop(from, line);
        if (row.data != original.data)
            mrf_image_copy(&row, &original);
        if (to->planes >= 3)
            convert_row(row.data, mrf_image_row(&row, 1, 0), mrf_image_row(&row, 2, 0), row.width);
    }
}

void mrf_colour_to_opponent(const MrfImage *to, const MrfImage *from)
{
    convert(to, from, row_to_opponent);
}

void mrf_colour_from_opponent(const MrfImage *to, const MrfImage *from)
{
    convert(to, from, row_from_opponent);
}
