/* Strokes as runs, and painting them. */
#include "tasks/segment/strokes.h"

#include <math.h>

MrfStrokes *mrf_strokes_new(int width, int height)
{
    MrfStrokes *strokes = g_new(MrfStrokes, 1);
    *strokes = (MrfStrokes){width, height, g_new0(GArray *, height), MRF_INK_NONE};
    return strokes;
}

MrfStrokes *mrf_strokes_copy(const MrfStrokes *strokes)
{
    MrfStrokes *copy = mrf_strokes_new(strokes->width, strokes->height);
    copy->paper = strokes->paper;
    for (int y = 0; y < strokes->height; y++)
        copy->rows[y] = strokes->rows[y] ? g_array_copy(strokes->rows[y]) : NULL;
    return copy;
}

void mrf_strokes_free(MrfStrokes *strokes)
{
    for (int y = 0; y < strokes->height; y++)
        g_clear_pointer(&strokes->rows[y], g_array_unref);
    g_free(strokes->rows);
    g_free(strokes);
}

const MrfRun *mrf_strokes_row(const MrfStrokes *strokes, int y, int *count)
{
    const GArray *row = strokes->rows[y];
    *count = row ? (int)row->len : 0;
    return row ? (const MrfRun *)row->data : NULL;
}

bool mrf_strokes_is_empty(const MrfStrokes *strokes)
{
    for (int y = 0; y < strokes->height; y++)
        if (strokes->rows[y] && strokes->rows[y]->len)
            return false;
    return true;
}

static int first_ending_after(const MrfRun *runs, int count, int x)
{
    int low = 0;
    for (int high = count; low < high;) {
        const int middle = (low + high) / 2;
        if (runs[middle].end > x)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

MrfInk mrf_strokes_at(const MrfStrokes *strokes, int x, int y)
{
    if (y < 0 || y >= strokes->height)
        return MRF_INK_NONE;
    int count;
    const MrfRun *runs = mrf_strokes_row(strokes, y, &count);
    const int i = first_ending_after(runs, count, x);
    return i < count && runs[i].start <= x ? runs[i].ink : MRF_INK_NONE;
}

void mrf_strokes_put(MrfStrokes *strokes, int y, MrfRun run)
{
    if (!strokes->rows[y])
        strokes->rows[y] = g_array_new(FALSE, FALSE, sizeof(MrfRun));
    int count;
    const MrfRun *runs = mrf_strokes_row(strokes, y, &count);
    const int first = first_ending_after(runs, count, run.start - 1);
    int last = first;
    while (last < count && runs[last].start <= run.end)
        last++;

    /* The runs that it meets are replaced by what sticks out at both ends, and by itself. */
    MrfRun pieces[3] = {{0}, run, {0}};
    if (first < last) {
        pieces[0] = (MrfRun){runs[first].start, run.start, runs[first].ink};
        pieces[2] = (MrfRun){run.end, runs[last - 1].end, runs[last - 1].ink};
        g_array_remove_range(strokes->rows[y], first, last - first);
    }
    int kept = 0;
    for (int i = 0; i < 3; i++) {
        if (!pieces[i].ink || pieces[i].start >= pieces[i].end)
            continue;
        if (kept && pieces[kept - 1].ink == pieces[i].ink && run.ink)
            pieces[kept - 1].end = pieces[i].end;
        else
            pieces[kept++] = pieces[i];
    }
    g_array_insert_vals(strokes->rows[y], first, pieces, kept);
}

void mrf_strokes_paint(MrfStrokes *strokes, MrfPoint from, MrfPoint to, double width, MrfInk ink)
{
    /* The thinnest brush still paints the pixel under it. */
    const double radius = fmax(width, G_SQRT2) / 2;
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    const double length = hypot(dx, dy);
    const int top = (int)CLAMP(fmin(from.y, to.y) - radius, 0, strokes->height);
    const int bottom = (int)CLAMP(fmax(from.y, to.y) + radius + 1, 0, strokes->height);
    for (int y = top; y < bottom; y++) {
        double ends[2] = {INFINITY, -INFINITY};
        for (int side = -1; side <= 1; side += 2) {
            /* The dab that reaches furthest to this side has its tangent point on the row. */
            const double along =
                dy != 0 ? (y + 0.5 - from.y) / dy + side * radius * dx / length / fabs(dy)
                        : side * dx > 0;
            const double t = CLAMP(along, 0, 1);
            const double room = radius * radius - pow(y + 0.5 - from.y - t * dy, 2);
            if (room >= 0)
                ends[side > 0] = from.x + t * dx + side * sqrt(room);
        }
        const MrfRun run = {(int)CLAMP(ceil(ends[0] - 0.5), 0, strokes->width),
                            (int)CLAMP(floor(ends[1] + 0.5), 0, strokes->width), ink};
        if (run.start < run.end)
            mrf_strokes_put(strokes, y, run);
    }
}

static bool read_strokes(void *data, MrfRect rect, const MrfImage *pixels,
                         G_GNUC_UNUSED GError **error)
{
    mrf_image_fill(pixels, 0);
    for (int y = 0; y < rect.height; y++) {
        int count;
        const MrfRun *runs = mrf_strokes_row(data, rect.y + y, &count);
        for (int i = 0; i < count; i++)
            for (int plane = 0; plane < 4; plane++) {
                const float value = plane < 3 ? mrf_ink_channel(runs[i].ink, plane) : 1;
                const int end = MIN(runs[i].end - rect.x, rect.width);
                for (int x = MAX(runs[i].start - rect.x, 0); x < end; x++)
                    mrf_image_row(pixels, plane, y)[x] = value;
            }
    }
    return true;
}

MrfSource mrf_strokes_source(const MrfStrokes *strokes)
{
    return (MrfSource){strokes->width, strokes->height, 3, true, read_strokes, (void *)strokes};
}

MrfHue mrf_ink_hue(MrfInk ink)
{
    const float rgb[] = {mrf_ink_channel(ink, 0), mrf_ink_channel(ink, 1), mrf_ink_channel(ink, 2)};
    const float high = MAX(rgb[0], MAX(rgb[1], rgb[2]));
    const float low = MIN(rgb[0], MIN(rgb[1], rgb[2]));
    if (high - low < 0.15f + 0.1f * high) {
        const float tone = (high + low) / 2;
        return tone < 0.27f ? MRF_HUE_BLACK : tone > 0.73f ? MRF_HUE_WHITE : MRF_HUE_GREY;
    }
    int hue = 0;
    for (int channel = 0; channel < 3; channel++)
        hue |= (rgb[channel] > high - 0.35f * (high - low)) << channel;
    return hue;
}
