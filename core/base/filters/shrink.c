#include "base/filters/shrink.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"

/* Along one axis, output i is the sum of `taps` inputs from first[i], by their shares. */
typedef struct {
    int taps;
    int *first;
    float *shares;
} Axis;

typedef struct {
    const MrfImage *to, *from;
    Axis across, down;
    MrfImage rows; /* one for each thread */
} Shrink;

static bool plan_axis(Axis *axis, int to, int from, MrfArena *scratch, GError **error)
{
    axis->taps = MIN(from / to + (from % to ? 2 : 0), from);
    if (!(axis->first = mrf_arena_new_array(scratch, int, to, error)) ||
        !(axis->shares = mrf_arena_new_array(scratch, float, (size_t)to * axis->taps, error)))
        return false;
    for (int i = 0; i < to; i++) {
        const double start = (double)i * from / to;
        const double end = (double)(i + 1) * from / to;
        axis->first[i] = MIN((int)start, from - axis->taps);
        for (int tap = 0; tap < axis->taps; tap++) {
            const int at = axis->first[i] + tap;
            const double overlap = fmin(end, at + 1) - fmax(start, at);
            axis->shares[i * axis->taps + tap] = (float)(fmax(overlap, 0) / (end - start));
        }
    }
    return true;
}

static void shrink_row(const Shrink *shrink, int plane, int y, float *restrict sum)
{
    const Axis *down = &shrink->down;
    const Axis *across = &shrink->across;
    const int width = shrink->from->width;
    memset(sum, 0, width * sizeof *sum);
    for (int tap = 0; tap < down->taps; tap++) {
        const float share = down->shares[y * down->taps + tap];
        const float *restrict row = mrf_image_row(shrink->from, plane, down->first[y] + tap);
        for (int x = 0; share > 0 && x < width; x++)
            sum[x] += share * row[x];
    }
    float *restrict to = mrf_image_row(shrink->to, plane, y);
    for (int x = 0; x < shrink->to->width; x++) {
        float value = 0;
        for (int tap = 0; tap < across->taps; tap++)
            value += across->shares[x * across->taps + tap] * sum[across->first[x] + tap];
        to[x] = value;
    }
}

static void shrink_rows(void *data, int top, int bottom, int thread)
{
    const Shrink *shrink = data;
    for (int plane = 0; plane < shrink->to->planes; plane++)
        for (int y = top; y < bottom; y++)
            shrink_row(shrink, plane, y, mrf_image_row(&shrink->rows, 0, thread));
}

bool mrf_shrink(const MrfImage *to, const MrfImage *from, MrfArena *scratch,
                const MrfContext *context, GError **error)
{
    const unsigned mark = mrf_arena_mark(scratch);
    Shrink shrink = {.to = to, .from = from};
    if (!plan_axis(&shrink.across, to->width, from->width, scratch, error) ||
        !plan_axis(&shrink.down, to->height, from->height, scratch, error) ||
        !mrf_arena_image(scratch, &shrink.rows, from->width, context->threads, 1, error))
        return false;
    mrf_parallel_rows(context, to->height, shrink_rows, &shrink);
    mrf_arena_reset(scratch, mark);
    return true;
}
