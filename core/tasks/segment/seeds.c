#include "tasks/segment/seeds.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "tasks/segment/strokes.h"

enum { SHADES = 16 * 16 * 16 };

/* Inks nearer than this, in RGB from 0 to 1, are one colour. */
static const float near_colour = 0.19f;

/* The inks that agree in the top four bits of each channel. */
typedef struct {
    MrfInk ink;
    int64_t area;
    int64_t bordered; /* of the area, what meets another shade */
} Shade;

static int shade_of(MrfInk ink)
{
    return (int)((ink >> 12 & 0xf00) | (ink >> 8 & 0xf0) | (ink >> 4 & 0xf));
}

static bool is_bordered(const MrfStrokes *strokes, MrfRun run, int y)
{
    const int middle = (run.start + run.end) / 2;
    const MrfInk around[] = {
        mrf_strokes_at(strokes, run.start - 1, y), mrf_strokes_at(strokes, run.end, y),
        mrf_strokes_at(strokes, middle, y - 1), mrf_strokes_at(strokes, middle, y + 1)};
    for (size_t i = 0; i < G_N_ELEMENTS(around); i++)
        if (around[i] && shade_of(around[i]) != shade_of(run.ink))
            return true;
    return false;
}

static int larger_first(const void *a, const void *b)
{
    const Shade *first = a;
    const Shade *second = b;
    if (first->area != second->area)
        return first->area > second->area ? -1 : 1;
    return shade_of(first->ink) - shade_of(second->ink);
}

static Shade *count_shades(const MrfStrokes *strokes)
{
    Shade *shades = g_new0(Shade, SHADES);
    for (int y = 0; y < strokes->height; y++) {
        int count;
        const MrfRun *runs = mrf_strokes_row(strokes, y, &count);
        for (int i = 0; i < count; i++) {
            Shade *shade = &shades[shade_of(runs[i].ink)];
            const int length = runs[i].end - runs[i].start;
            shade->ink = runs[i].ink;
            shade->area += length;
            shade->bordered += is_bordered(strokes, runs[i], y) ? length : 0;
        }
    }
    qsort(shades, SHADES, sizeof *shades, larger_first);
    return shades;
}

/* From `ink` to the nearest mixture of `a` and `b`. */
static float distance_to_mixture(MrfInk ink, MrfInk a, MrfInk b)
{
    float offset = 0, along = 0, span = 0;
    for (int channel = 0; channel < 3; channel++) {
        const float to_ink = mrf_ink_channel(ink, channel) - mrf_ink_channel(a, channel);
        const float to_b = mrf_ink_channel(b, channel) - mrf_ink_channel(a, channel);
        offset += to_ink * to_ink;
        along += to_ink * to_b;
        span += to_b * to_b;
    }
    const float t = span > 0 ? CLAMP(along / span, 0, 1) : 0;
    return sqrtf(MAX(offset - 2 * t * along + t * t * span, 0));
}

/* Where soft strokes overlap. They mix in linear light, which bends the line between them. */
static bool is_mixture(const Shade *shade, const MrfSeeds *seeds, MrfInk paper)
{
    for (int i = 0; 2 * shade->bordered > shade->area && i < seeds->labels; i++)
        for (int j = paper ? -1 : 0; j < i; j++)
            if (distance_to_mixture(shade->ink, seeds->inks[i], j < 0 ? paper : seeds->inks[j]) <
                2.2f * near_colour)
                return true;
    return false;
}

/* Fills in the label of each shade that has one. */
static bool find_colours(MrfSeeds *seeds, const MrfStrokes *strokes, int8_t *labels, GError **error)
{
    g_autofree Shade *shades = count_shades(strokes);
    for (const Shade *shade = shades; shade < shades + SHADES && shade->area; shade++) {
        int label = 0;
        while (label < seeds->labels && distance_to_mixture(shade->ink, seeds->inks[label],
                                                            seeds->inks[label]) >= near_colour)
            label++;
        if (label == seeds->labels) {
            if (is_mixture(shade, seeds, strokes->paper))
                continue;
            if (label == MRF_MAX_REGIONS) {
                g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT,
                            _("The strokes have more than %d colours. Use one for each region."),
                            MRF_MAX_REGIONS);
                return false;
            }
            seeds->inks[seeds->labels++] = shade->ink;
        }
        labels[shade_of(shade->ink)] = (int8_t)label;
    }
    return true;
}

/* Numbers the labels as they first appear, so that a longer stroke does not reorder the layers. */
static void add_colours(MrfSeeds *seeds, const MrfStrokes *strokes, const int8_t *labels)
{
    const MrfSeeds by_area = *seeds;
    MrfLabelSet sets[MRF_MAX_REGIONS] = {0};
    for (int y = 0, seen = 0; y < strokes->height; y++) {
        int count;
        const MrfRun *runs = mrf_strokes_row(strokes, y, &count);
        for (int i = 0; i < count; i++) {
            const int8_t label = labels[shade_of(runs[i].ink)];
            if (label < 0)
                continue;
            if (!sets[label]) {
                seeds->inks[seen] = by_area.inks[label];
                sets[label] = 1 << seen++;
            }
            mrf_strokes_put(seeds->runs, y, (MrfRun){runs[i].start, runs[i].end, sets[label]});
        }
    }
}

static bool seed_colours(MrfSeeds *seeds, const MrfStrokes *strokes, GError **error)
{
    int8_t labels[SHADES];
    memset(labels, -1, sizeof labels);
    if (strokes && !find_colours(seeds, strokes, labels, error))
        return false;
    if (!strokes || seeds->labels < 2) {
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT,
                            _("Regions by colour need strokes of at least two colours. Paint each "
                              "region, the background too, in a colour of its own."));
        return false;
    }
    add_colours(seeds, strokes, labels);
    return true;
}

static void add_kinds(const MrfSeeds *seeds, const MrfStrokes *strokes)
{
    static const MrfLabelSet sets[MRF_HUES] = {
        [MRF_HUE_BLACK] = 1 << MRF_DISCARD,
        [MRF_HUE_RED] = 1 << MRF_DISCARD,
        [MRF_HUE_WHITE] = 1 << MRF_KEEP,
        [MRF_HUE_GREEN] = 1 << MRF_KEEP,
    };
    for (int y = 0; strokes && y < strokes->height; y++) {
        int count;
        const MrfRun *runs = mrf_strokes_row(strokes, y, &count);
        for (int i = 0; i < count; i++) {
            const MrfRun run = {runs[i].start, runs[i].end, sets[mrf_ink_hue(runs[i].ink)]};
            if (run.ink)
                mrf_strokes_put(seeds->runs, y, run);
        }
    }
}

/* Why an object cannot be cut from these seeds, or NULL. */
static const char *missing_kind(const MrfSeeds *seeds)
{
    int64_t areas[2] = {0};
    for (int y = 0; y < seeds->runs->height; y++) {
        int count;
        const MrfRun *runs = mrf_strokes_row(seeds->runs, y, &count);
        for (int i = 0; i < count; i++)
            areas[runs[i].ink == 1 << MRF_KEEP] += runs[i].end - runs[i].start;
    }
    if (seeds->guess && areas[MRF_DISCARD] == (int64_t)seeds->runs->width * seeds->runs->height)
        return _("Nothing of the layer is selected and free of strokes that discard. Select "
                 "roughly around the object.");
    if (seeds->guess && !areas[MRF_DISCARD])
        return _("The selection covers the whole layer. Select roughly around the object, or paint "
                 "a red or black stroke on what to discard.");
    if (seeds->guess || (areas[MRF_KEEP] && areas[MRF_DISCARD]))
        return NULL;
    if (areas[MRF_DISCARD])
        return _("There is no stroke to keep. Paint on the object in green or white.");
    if (areas[MRF_KEEP])
        return _("There is no stroke to discard. Paint on the background in red or black.");
    return _("There is no stroke to keep and none to discard. Paint on the object in green or "
             "white and on the background in red or black, or select roughly around the object.");
}

bool mrf_seeds_init(MrfSeeds *seeds, const MrfStrokes *strokes, const MrfStrokes *outside,
                    MrfRegions regions, GError **error)
{
    const MrfStrokes *any = strokes ? strokes : outside;
    *seeds = (MrfSeeds){.runs = mrf_strokes_new(any ? any->width : 0, any ? any->height : 0)};
    if (regions == MRF_REGIONS_COLOURS)
        return seed_colours(seeds, strokes, error);
    *seeds = (MrfSeeds){seeds->runs, 2, {MRF_INK_RED, MRF_INK_GREEN}, outside != NULL};
    add_kinds(seeds, outside);
    add_kinds(seeds, strokes);
    const char *missing = missing_kind(seeds);
    if (missing)
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT, missing);
    return !missing;
}

void mrf_seeds_clear(MrfSeeds *seeds)
{
    g_clear_pointer(&seeds->runs, mrf_strokes_free);
}

void mrf_seeds_draw(const MrfSeeds *seeds, int width, int height, MrfRect rect, MrfLabelSet *sets)
{
    const MrfStrokes *all = seeds->runs;
    memset(sets, 0, (size_t)rect.width * rect.height * sizeof *sets);
    for (int y = (int)((int64_t)rect.y * all->height / height); y < all->height; y++) {
        const int row = mrf_rescale(y, all->height, height) - rect.y;
        if (row >= rect.height)
            break;
        int count;
        const MrfRun *runs = mrf_strokes_row(all, y, &count);
        for (int i = 0; row >= 0 && i < count; i++) {
            const int start = MAX(mrf_rescale(runs[i].start, all->width, width) - rect.x, 0);
            const int last = mrf_rescale(runs[i].end - 1, all->width, width) - rect.x;
            for (int x = start; x <= MIN(last, rect.width - 1); x++)
                sets[(size_t)row * rect.width + x] |= (MrfLabelSet)runs[i].ink;
        }
    }
}
