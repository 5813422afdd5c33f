#include "base/filters/blur.h"

#include <math.h>

#include "base/missing.h"

static const float reach = 2.4f; /* in deviations */

/* Rows of `lines` are spaced by `step`; line `centre` of the `count` is blurred into `to`. */
static void blur_line(float *restrict to, const float *lines, ptrdiff_t step, int centre, int count,
                      int width, const float *taps, int radius)
{
    const float *restrict middle = lines + centre * step;
    for (int x = 0; x < width; x++)
        to[x] = taps[0] * middle[x];
    for (int i = 1; i <= radius; i++) {
        const float *restrict before = lines + mrf_mirror(centre - i, count) * step;
        const float *restrict after = lines + mrf_mirror(centre + i, count) * step;
        for (int x = 0; x < width; x++)
            to[x] += taps[i] * (before[x] + after[x]);
    }
}

static void make_taps(float *taps, int radius, float sigma)
{
    float sum = -1;
    for (int i = 0; i <= radius; i++) {
        taps[i] = expf((float)(-i * i) / (2 * sigma * sigma));
        sum += 2 * taps[i];
    }
    for (int i = 0; i <= radius; i++)
        taps[i] /= sum;
}

static bool blur(const MrfImage *image, float sigma, bool volume, MrfArena *scratch, GError **error)
{
    const unsigned mark = mrf_arena_mark(scratch);
    const int radius = MAX((int)(reach * sigma + 0.5f), 1);
    const int width = image->width;
    MrfImage copy;
    float *taps = mrf_arena_new_array(scratch, float, 3 * radius + 1 + width, error);
    if (!taps || !mrf_arena_image(scratch, &copy, width, image->height, image->planes, error))
        return false;
    float *line = taps + 2 * radius + 1;
    make_taps(taps, radius, sigma);
    for (int plane = 0; plane < image->planes; plane++)
        for (int y = 0; y < image->height; y++)
            blur_line(mrf_image_row(&copy, plane, y), mrf_image_row(image, 0, y),
                      image->plane_stride, plane, image->planes, width, volume ? taps : &(float){1},
                      volume ? radius : 0);
    for (int plane = 0; plane < image->planes; plane++)
        for (int y = 0; y < image->height; y++) {
            blur_line(line, mrf_image_row(&copy, plane, 0), copy.row_stride, y, image->height,
                      width, taps, radius);
            for (int i = 1; i <= radius; i++) {
                line[-i] = line[mrf_mirror(-i, width)];
                line[width - 1 + i] = line[mrf_mirror(width - 1 + i, width)];
            }
            blur_line(mrf_image_row(image, plane, y), line - radius, 1, radius, 2 * radius + 1,
                      width, taps, radius);
        }
    mrf_arena_reset(scratch, mark);
    return true;
}

bool mrf_blur(const MrfImage *image, float sigma, MrfArena *scratch, GError **error)
{
    return blur(image, sigma, false, scratch, error);
}

bool mrf_blur_volume(const MrfImage *image, float sigma, MrfArena *scratch, GError **error)
{
    return blur(image, sigma, true, scratch, error);
}
