/* Finding the strokes on a painted layer, or outside a selection. */
#include <glib/gi18n-lib.h>

#include "tasks/segment/strokes.h"

enum {
    STRIP = 128,
    SPINE = 4,     /* a faint stroke's spine is the most opaque at this distance too */
    SAME_INK = 10, /* of 255: a run goes on through smaller changes */
    MOST_RUNS = 2000000,
};

static const float least_opacity = 0.1f;

static bool on_spine(const MrfImage *alpha, int x, int y)
{
    const float here = mrf_image_row(alpha, 0, y)[x];
    for (int step = 1; step <= SPINE; step *= SPINE)
        for (int i = 0; i < 9; i++) {
            const int u = CLAMP(x + (i % 3 - 1) * step, 0, alpha->width - 1);
            const int v = CLAMP(y + (i / 3 - 1) * step, 0, alpha->height - 1);
            if (mrf_image_row(alpha, 0, v)[u] > 1.05f * here)
                return false;
        }
    return true;
}

/* `strip` has the source's planes. */
typedef MrfInk (*InkFunc)(const MrfSource *source, const MrfImage *strip, int x, int y);

static inline MrfInk layer_ink(const MrfSource *layer, const MrfImage *strip, int x, int y)
{
    const float opacity = layer->has_alpha ? mrf_image_row(strip, layer->colours, y)[x] : 1;
    if (!(opacity >= least_opacity))
        return MRF_INK_NONE;
    if (opacity < 0.5f) {
        const MrfImage alpha = mrf_image_planes(strip, layer->colours, 1);
        if (!on_spine(&alpha, x, y))
            return MRF_INK_NONE;
    }
    MrfInk ink = 0xff;
    for (int channel = 0; channel < 3; channel++) {
        const float value = mrf_image_row(strip, MIN(channel, layer->colours - 1), y)[x];
        ink = ink << 8 | (value > 0 ? (MrfInk)(MIN(value, 1) * 255 + 0.5f) : 0);
    }
    return ink;
}

static inline MrfInk outside_ink(G_GNUC_UNUSED const MrfSource *selection, const MrfImage *strip,
                                 int x, int y)
{
    return mrf_image_row(strip, 0, y)[x] >= 0.5f ? MRF_INK_NONE : MRF_INK_BLACK;
}

static inline bool same_ink(MrfInk a, MrfInk b)
{
    for (int shift = 0; a != b && shift < 32; shift += 8)
        if (ABS((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff)) > SAME_INK)
            return false;
    return true;
}

static inline MrfStrokes *read_runs(const MrfSource *source, InkFunc ink_at, GError **error)
{
    g_autoptr(MrfStrokes) strokes = mrf_strokes_new(source->width, source->height);
    g_auto(MrfImage) buffer = {0};
    if (!mrf_image_init(&buffer, source->width, MIN(STRIP + 2 * SPINE, source->height),
                        mrf_source_planes(source), error))
        return NULL;
    for (int top = 0, runs = 0; top < source->height; top += STRIP) {
        const MrfRect rect =
            mrf_rect_intersect(mrf_rect_grow((MrfRect){0, top, source->width, STRIP}, SPINE),
                               mrf_source_bounds(source));
        const MrfImage strip = mrf_image_crop(&buffer, mrf_rect_within(rect, rect));
        if (!source->read(source->data, rect, &strip, error))
            return NULL;
        for (int y = top; y < MIN(top + STRIP, source->height); y++) {
            MrfRun run = {0};
            for (; run.end <= rect.width; run.end++) {
                const MrfInk ink =
                    run.end < rect.width ? ink_at(source, &strip, run.end, y - rect.y) : 0;
                if (same_ink(ink, run.ink))
                    continue;
                if (run.ink) {
                    mrf_strokes_put(strokes, y, run);
                    runs++;
                }
                run = (MrfRun){run.end, run.end, ink};
            }
        }
        if (runs > MOST_RUNS) {
            g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT,
                                _("The strokes have as much detail as a photograph. Paint them on "
                                  "a transparent layer of their own."));
            return NULL;
        }
    }
    return g_steal_pointer(&strokes);
}

/* The black, white or grey that fills most of an opaque layer with two hues or more on it. */
static MrfInk find_paper(const MrfStrokes *strokes)
{
    int64_t areas[MRF_HUES] = {0};
    MrfRun longest[MRF_HUES] = {0};
    int64_t painted = 0;
    for (int y = 0; y < strokes->height; y++) {
        int count;
        const MrfRun *runs = mrf_strokes_row(strokes, y, &count);
        for (int i = 0; i < count; i++) {
            const MrfHue hue = mrf_ink_hue(runs[i].ink);
            const int length = runs[i].end - runs[i].start;
            areas[hue] += length;
            painted += length;
            if (length > longest[hue].end - longest[hue].start)
                longest[hue] = runs[i];
        }
    }
    int hues = 0;
    MrfInk paper = MRF_INK_NONE;
    for (int hue = 0; hue < MRF_HUES; hue++)
        if (hue > MRF_HUE_BLACK && hue < MRF_HUE_WHITE)
            hues += areas[hue] > 0;
        else if (2 * areas[hue] > painted)
            paper = longest[hue].ink;
    return hues >= 2 && painted == (int64_t)strokes->width * strokes->height ? paper : MRF_INK_NONE;
}

MrfStrokes *mrf_strokes_read(const MrfSource *layer, GError **error)
{
    g_autoptr(MrfStrokes) all = read_runs(layer, layer_ink, error);
    const MrfInk paper = all ? find_paper(all) : MRF_INK_NONE;
    if (!paper)
        return g_steal_pointer(&all);
    MrfStrokes *strokes = mrf_strokes_new(all->width, all->height);
    strokes->paper = paper;
    for (int y = 0; y < all->height; y++) {
        int count;
        const MrfRun *runs = mrf_strokes_row(all, y, &count);
        for (int i = 0; i < count; i++)
            if (mrf_ink_hue(runs[i].ink) != mrf_ink_hue(paper))
                mrf_strokes_put(strokes, y, runs[i]);
    }
    return strokes;
}

bool mrf_strokes_look_painted(const MrfStrokes *strokes)
{
    int64_t area = 0, changes = 0;
    for (int y = 0; y < strokes->height; y++) {
        int count;
        const MrfRun *runs = mrf_strokes_row(strokes, y, &count);
        for (int i = 0; i < count; i++) {
            area += runs[i].end - runs[i].start;
            changes += i > 0 && runs[i].start == runs[i - 1].end;
        }
    }
    /* Paper leaves a fringe of several inks beside each stroke. */
    return 2 * area < (int64_t)strokes->width * strokes->height &&
           (strokes->paper || 25 * changes <= area);
}

MrfStrokes *mrf_strokes_outside(const MrfSource *selection, GError **error)
{
    return read_runs(selection, outside_ink, error);
}
