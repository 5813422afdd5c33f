#include "models/sfoe/planes.h"

#include "base/missing.h"
#include "models/sfoe/weights.h"

enum { MARGIN = 12, SCALE = MRF_SFOE_COARSE_SCALE };

bool mrf_planes_new(MrfArena *arena, MrfImage *planes, int width, int height, int count,
                    GError **error)
{
    MrfImage whole;
    if (!mrf_arena_image(arena, &whole, width + 2 * MARGIN, height + 2 * MARGIN, count, error))
        return false;
    *planes = mrf_image_crop(&whole, (MrfRect){MARGIN, MARGIN, width, height});
    return true;
}

MrfImage mrf_planes_with_margin(const MrfImage *planes)
{
    return mrf_image_crop(planes, mrf_rect_grow(mrf_image_bounds(planes), MARGIN));
}

/* The i-th index of the margins on both sides of `length`. */
static int outside(int i, int length)
{
    return i < MARGIN ? i - MARGIN : length + i - MARGIN;
}

void mrf_planes_mirror(const MrfImage *planes, MrfRect rect)
{
    const int first = rect.x == 0 ? 0 : MARGIN;
    const int end = rect.x + rect.width == planes->width ? 2 * MARGIN : MARGIN;
    int columns[2 * MARGIN];
    for (int i = 0; i < 2 * MARGIN; i++)
        columns[i] = mrf_mirror(outside(i, planes->width), planes->width);
    for (int plane = 0; plane < planes->planes; plane++) {
        for (int y = rect.y; y < rect.y + rect.height; y++) {
            float *row = mrf_image_row(planes, plane, y);
            for (int i = first; i < end; i++)
                row[outside(i, planes->width)] = row[columns[i]];
        }
        for (int i = rect.y == 0 ? 0 : MARGIN;
             i < (rect.y + rect.height == planes->height ? 2 * MARGIN : MARGIN); i++) {
            const int y = outside(i, planes->height);
            memcpy(mrf_image_row(planes, plane, y) - MARGIN,
                   mrf_image_row(planes, plane, mrf_mirror(y, planes->height)) - MARGIN,
                   (planes->width + 2 * MARGIN) * sizeof(float));
        }
    }
}

void mrf_planes_mirror_adjoint(const MrfImage *planes)
{
    for (int plane = 0; plane < planes->planes; plane++) {
        for (int i = 0; i < 2 * MARGIN; i++) {
            const int y = outside(i, planes->height);
            float *restrict image = mrf_image_row(planes, plane, y);
            float *restrict row = mrf_image_row(planes, plane, mrf_mirror(y, planes->height));
            for (int x = -MARGIN; x < planes->width + MARGIN; x++) {
                row[x] += image[x];
                image[x] = 0;
            }
        }
        for (int y = 0; y < planes->height; y++) {
            float *row = mrf_image_row(planes, plane, y);
            for (int i = 0; i < 2 * MARGIN; i++) {
                const int x = outside(i, planes->width);
                row[mrf_mirror(x, planes->width)] += row[x];
                row[x] = 0;
            }
        }
    }
}

void mrf_planes_shrink(const MrfImage *coarse, const MrfImage *fine)
{
    const ptrdiff_t stride = fine->row_stride;
    for (int plane = 0; plane < coarse->planes; plane++)
        for (int y = 0; y < coarse->height; y++) {
            const float *restrict in = mrf_image_row(fine, plane, y * SCALE);
            float *restrict out = mrf_image_row(coarse, plane, y);
            for (int x = 0; x < coarse->width; x++, in += SCALE) {
                float sums[SCALE];
                for (int i = 0; i < SCALE; i++)
                    sums[i] = (in[i] + in[i + stride]) + (in[i + 2 * stride] + in[i + 3 * stride]);
                out[x] = ((sums[0] + sums[2]) + (sums[1] + sums[3])) / (SCALE * SCALE);
            }
        }
}

/* Fine pixel 4 i + 2 + k lies this far from coarse pixel i to pixel i + 1. */
static const float phases[SCALE] = {0.125f, 0.375f, 0.625f, 0.875f};

static int coarse_before(int fine)
{
    return (fine + SCALE / 2) / SCALE - 1;
}

static float phase_of(int fine)
{
    return phases[(fine + SCALE / 2) % SCALE];
}

void mrf_planes_add_enlarged(const MrfImage *fine, const MrfImage *base, const MrfImage *coarse,
                             MrfRect rect)
{
    const int last = coarse_before(rect.x + rect.width - 1);
    for (int plane = 0; plane < fine->planes; plane++)
        for (int y = rect.y; y < rect.y + rect.height; y++) {
            const float *above = mrf_image_row(coarse, plane, coarse_before(y));
            const float *below = above + coarse->row_stride;
            const float down = phase_of(y);
            const float *restrict in = mrf_image_row(base, plane, y) + SCALE / 2;
            float *restrict out = mrf_image_row(fine, plane, y) + SCALE / 2;
            for (int i = coarse_before(rect.x); i <= last; i++) {
                const float left = above[i] + down * (below[i] - above[i]);
                const float right = above[i + 1] + down * (below[i + 1] - above[i + 1]);
                for (int k = 0; k < SCALE; k++)
                    out[SCALE * i + k] = in[SCALE * i + k] + left + phases[k] * (right - left);
            }
        }
}

void mrf_planes_enlarge_adjoint(const MrfImage *coarse, const MrfImage *fine)
{
    for (int plane = 0; plane < fine->planes; plane++)
        for (int y = 0; y < fine->height; y++) {
            float *above = mrf_image_row(coarse, plane, coarse_before(y));
            float *below = above + coarse->row_stride;
            const float down = phase_of(y);
            const float *in = mrf_image_row(fine, plane, y);
            for (int x = 0; x < fine->width; x++) {
                const int i = coarse_before(x);
                const float right = in[x] * phase_of(x);
                above[i] += (1 - down) * (in[x] - right);
                above[i + 1] += (1 - down) * right;
                below[i] += down * (in[x] - right);
                below[i + 1] += down * right;
            }
        }
}
