#include "models/noise/sample.h"

#include <math.h>

#include "base/missing.h"

enum {
    WINDOW = 128, /* GIMP's tiles have this side, so a window costs one transfer */
    WHOLE_PIXELS = MRF_SAMPLE_MAX_WINDOWS * WINDOW * WINDOW / 2,
};

static void mark_missing(MrfSample *sample, MrfImage *window, const MrfImage *known)
{
    const bool any = mrf_missing_find(window, sample->colours, known) > 0;
    window->planes = sample->colours;
    for (int plane = 0; plane < window->planes; plane++)
        for (int y = 0; y < window->height; y++) {
            float *row = mrf_image_row(window, plane, y);
            for (int x = 0; any && x < window->width; x++)
                row[x] = mrf_image_row(known, 0, y)[x] > 0 ? row[x] : NAN;
            for (int x = y % 4; x < window->width; x += 4) {
                sample->darkest = row[x] < sample->darkest ? row[x] : sample->darkest;
                sample->brightest = row[x] > sample->brightest ? row[x] : sample->brightest;
            }
        }
}

/* A window that is mostly missing is left out, unless `scarce`. */
static bool take(MrfSample *sample, const MrfSource *source, MrfRect rect, bool scarce,
                 GError **error)
{
    g_auto(MrfImage) known = {0};
    MrfImage *window = &sample->windows[sample->count++];
    if (!mrf_image_init(window, rect.width, rect.height, mrf_source_planes(source), error) ||
        !mrf_image_init(&known, rect.width, rect.height, 1, error) ||
        !source->read(source->data, rect, window, error))
        return false;
    mark_missing(sample, window, &known);
    size_t pixels = 0;
    for (int y = 0; y < rect.height; y++)
        for (int x = 0; x < rect.width; x++)
            pixels += mrf_image_row(&known, 0, y)[x] > 0;
    if (scarce || pixels >= MIN(256, rect.width * rect.height / 2 + 1u))
        sample->pixels += pixels;
    else
        mrf_image_clear(&sample->windows[--sample->count]);
    return true;
}

static int greatest_divisor(int a, int b)
{
    return b ? greatest_divisor(b, a % b) : a;
}

bool mrf_sample_init(MrfSample *sample, const MrfSource *source, MrfRect area, GError **error)
{
    *sample = (MrfSample){.colours = source->colours, .darkest = INFINITY, .brightest = -INFINITY};
    const double pixels = (double)area.width * area.height;
    if (pixels <= WHOLE_PIXELS)
        return take(sample, source, area, true, error);

    /* Steps of the golden ratio visit every cell once, and the first few are spread evenly. So the
     * visits go on past transparent cells until the sample is full. */
    const int columns = (area.width + WINDOW - 1) / WINDOW;
    const int cells = columns * ((area.height + WINDOW - 1) / WINDOW);
    const double enough = CLAMP(pixels / 8, WHOLE_PIXELS, 2 * WHOLE_PIXELS);
    int step = (int)(cells * 0.618034);
    while (greatest_divisor(cells, step) != 1)
        step++;
    for (int i = 0, cell = cells / 2;
         i < cells && sample->count < MRF_SAMPLE_MAX_WINDOWS && (double)sample->pixels < enough;
         i++, cell = (cell + step) % cells) {
        const MrfRect window = {area.x + cell % columns * WINDOW, area.y + cell / columns * WINDOW,
                                WINDOW, WINDOW};
        if (!take(sample, source, mrf_rect_intersect(window, area), false, error))
            return false;
    }
    return true;
}

void mrf_sample_clear(MrfSample *sample)
{
    for (int i = 0; i < sample->count; i++)
        mrf_image_clear(&sample->windows[i]);
    sample->count = 0;
}

/* Hoare's selection. */
float mrf_quantile(float *values, size_t count, double share)
{
    const ptrdiff_t rank = (ptrdiff_t)(share * (double)(count - 1) + 0.5);
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        const float pivot = values[rank];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (pivot < values[j])
                j--;
            if (i <= j) {
                const float kept = values[i];
                values[i++] = values[j];
                values[j--] = kept;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
    return values[rank];
}
