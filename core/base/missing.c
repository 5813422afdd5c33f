#include "base/missing.h"

#include <math.h>
#include <string.h>

/* Larger values are no colours, and their squares would overflow. */
static const float largest_colour = 1e12f;

size_t mrf_missing_find(const MrfImage *pixels, int colours, const MrfImage *weight)
{
    const int width = pixels->width;
    size_t missing = 0;
    mrf_image_fill(weight, 1);
    for (int y = 0; y < pixels->height; y++) {
        float *restrict known = mrf_image_row(weight, 0, y);
        for (int plane = 0; plane < pixels->planes; plane++) {
            const float *restrict row = mrf_image_row(pixels, plane, y);
            const float lowest = plane < colours ? -largest_colour : 0;
            for (int x = 0; x < width; x++)
                known[x] = ((row[x] > lowest) & (row[x] < largest_colour)) ? known[x] : 0;
        }
        int count = 0;
        for (int x = 0; x < width; x++)
            count += known[x] == 0;
        missing += count;
    }
    return missing;
}

typedef struct {
    int x, y;
} Point;

enum { UNREACHED = G_MAXINT };

/* `ring` has a border of one pixel that is never known nor reached. */
typedef struct {
    int *ring;
    ptrdiff_t stride;
    Point *queue;
    size_t queued;
} Front;

static void fill_pixel(const MrfImage *pixels, Front *front, Point at)
{
    const int own = front->ring[at.y * front->stride + at.x];
    Point known[8];
    int count = 0;
    for (int y = at.y - 1; y <= at.y + 1; y++)
        for (int x = at.x - 1; x <= at.x + 1; x++) {
            int *ring = &front->ring[y * front->stride + x];
            if (*ring < own) {
                known[count++] = (Point){x, y};
            } else if (*ring == UNREACHED) {
                *ring = own + 1;
                front->queue[front->queued++] = (Point){x, y};
            }
        }
    for (int plane = 0; plane < pixels->planes; plane++) {
        double sum = 0;
        for (int i = 0; i < count; i++)
            sum += mrf_image_row(pixels, plane, known[i].y)[known[i].x];
        mrf_image_row(pixels, plane, at.y)[at.x] = (float)(sum / count);
    }
}

static bool touches_known(const Front *front, int x, int y)
{
    const int *above = &front->ring[(y - 1) * front->stride + x - 1];
    for (int i = 0; i < 9; i++)
        if (above[i / 3 * front->stride + i % 3] == 0)
            return true;
    return false;
}

bool mrf_missing_fill(const MrfImage *pixels, const MrfImage *weight, MrfArena *scratch,
                      GError **error)
{
    const int width = pixels->width;
    const int height = pixels->height;
    const unsigned mark = mrf_arena_mark(scratch);
    Front front = {.stride = width + 2};
    const size_t cells = (size_t)front.stride * (height + 2);
    if (!(front.ring = mrf_arena_new_array(scratch, int, cells, error)) ||
        !(front.queue = mrf_arena_new_array(scratch, Point, cells, error)))
        return false;
    for (size_t i = 0; i < cells; i++)
        front.ring[i] = UNREACHED - 1;
    front.ring += front.stride + 1;

    bool any_known = false;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const bool known = mrf_image_row(weight, 0, y)[x] > 0;
            front.ring[y * front.stride + x] = known ? 0 : UNREACHED;
            any_known |= known;
        }
    if (!any_known)
        mrf_image_fill(pixels, 0);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            if (front.ring[y * front.stride + x] && touches_known(&front, x, y)) {
                front.ring[y * front.stride + x] = 1;
                front.queue[front.queued++] = (Point){x, y};
            }
    for (size_t i = 0; i < front.queued; i++)
        fill_pixel(pixels, &front, front.queue[i]);
    mrf_arena_reset(scratch, mark);
    return true;
}

void mrf_image_copy_mirrored(const MrfImage *to, const MrfImage *from, int x, int y)
{
    const int first = CLAMP(-x, 0, to->width);
    const int end = CLAMP(from->width - x, first, to->width);
    for (int plane = 0; plane < to->planes; plane++)
        for (int row = 0; row < to->height; row++) {
            const float *in = mrf_image_row(from, plane, mrf_mirror(y + row, from->height));
            float *out = mrf_image_row(to, plane, row);
            for (int i = 0; i < first; i++)
                out[i] = in[mrf_mirror(x + i, from->width)];
            if (end > first)
                memcpy(out + first, in + x + first, (end - first) * sizeof(float));
            for (int i = end; i < to->width; i++)
                out[i] = in[mrf_mirror(x + i, from->width)];
        }
}
