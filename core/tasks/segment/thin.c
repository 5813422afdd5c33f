/* Wires, stems and whiskers vanish in the smaller levels, and a band cannot bring them back. So at
 * each level they are traced from the outline, for as long as they plainly have the region's colour
 * and have something else on both sides. */
#include <string.h>

#include "inference/gaussian/field.h"
#include "tasks/segment/segmenter.h"
#include "tasks/segment/strokes.h"

enum {
    SIDE_DISTANCE = 5, /* anything wider showed in the level before */
    LEAST_LENGTH = 16, /* shorter ones are texture */
};

/* How much likelier a thin part's colour is in its region than in the one that it crosses. */
static const float plain_odds = 2.5f;

typedef struct {
    int x, y;
} Pixel;

typedef struct {
    const MrfSegmenter *segmenter;
    const MrfPyramidLevel *level;
    MrfRect rect;
    int label, crossed;
    GArray *trace; /* of Pixel */
} Tracer;

static bool contains(MrfRect rect, int x, int y)
{
    return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

static float odds_at(const Tracer *tracer, int x, int y)
{
    const MrfTerms *terms = &tracer->segmenter->terms;
    const MrfImage *pixels = &tracer->level->pixels;
    float features[3];
    mrf_pyramid_features(&tracer->segmenter->pyramid, tracer->level, CLAMP(x, 0, pixels->width - 1),
                         CLAMP(y, 0, pixels->height - 1), features);
    const int bin = mrf_colours_bin(&terms->colours, features);
    return terms->volumes[tracer->crossed].data[bin] - terms->volumes[tracer->label].data[bin];
}

static bool is_thin_part(const Tracer *tracer, int x, int y)
{
    if (!contains(tracer->rect, x, y) ||
        *mrf_level_labels(tracer->level, x, y) != tracer->crossed ||
        odds_at(tracer, x, y) < plain_odds)
        return false;
    for (int k = 0; k < MRF_LINKS_8; k++) {
        const int dx = SIDE_DISTANCE * mrf_link_offsets[k].x;
        const int dy = SIDE_DISTANCE * mrf_link_offsets[k].y;
        if (odds_at(tracer, x + dx, y + dy) < 0 && odds_at(tracer, x - dx, y - dy) < 0) {
            const MrfStrokes *runs = tracer->segmenter->seeds.runs;
            const MrfImage *pixels = &tracer->level->pixels;
            return !mrf_strokes_at(runs, mrf_rescale(x, pixels->width, runs->width),
                                   mrf_rescale(y, pixels->height, runs->height));
        }
    }
    return false;
}

static void try_pixel(const Tracer *tracer, Pixel pixel)
{
    if (is_thin_part(tracer, pixel.x, pixel.y)) {
        *mrf_level_labels(tracer->level, pixel.x, pixel.y) = (uint8_t)tracer->label;
        g_array_append_val(tracer->trace, pixel);
    }
}

static void follow(Tracer *tracer, Pixel from, Pixel start)
{
    GArray *trace = g_array_set_size(tracer->trace, 0);
    tracer->label = *mrf_level_labels(tracer->level, from.x, from.y);
    tracer->crossed = *mrf_level_labels(tracer->level, start.x, start.y);
    if (tracer->label == tracer->crossed)
        return;
    try_pixel(tracer, start);
    int length = 0;
    for (unsigned head = 0; head < trace->len; head++) {
        const Pixel at = g_array_index(trace, Pixel, head);
        length = MAX(length, MAX(ABS(at.x - start.x), ABS(at.y - start.y)));
        for (int i = 0; i < 9; i++)
            try_pixel(tracer, (Pixel){at.x + i % 3 - 1, at.y + i / 3 - 1});
    }
    for (unsigned i = 0; length < LEAST_LENGTH && i < trace->len; i++) {
        const Pixel at = g_array_index(trace, Pixel, i);
        *mrf_level_labels(tracer->level, at.x, at.y) = (uint8_t)tracer->crossed;
    }
}

/* Where `count` labels differ from those `step` further on, tries both ways. */
static void follow_outlines(Tracer *tracer, int y, int count, Pixel step)
{
    enum { CHUNK = 64 };
    const int left = tracer->rect.x;
    const uint8_t *here = mrf_level_labels(tracer->level, left, y);
    const uint8_t *next = mrf_level_labels(tracer->level, left + step.x, y + step.y);
    for (int start = 0; start < count; start += CHUNK) {
        const int end = MIN(start + CHUNK, count);
        if (memcmp(here + start, next + start, end - start) == 0)
            continue;
        for (int x = left + start; x < left + end; x++) {
            follow(tracer, (Pixel){x, y}, (Pixel){x + step.x, y + step.y});
            follow(tracer, (Pixel){x + step.x, y + step.y}, (Pixel){x, y});
        }
    }
}

void mrf_segment_follow_thin(const MrfSegmenter *segmenter, const MrfPyramidLevel *level,
                             MrfRect rect)
{
    g_autoptr(GArray) trace = g_array_new(FALSE, FALSE, sizeof(Pixel));
    Tracer tracer = {segmenter, level, rect, .trace = trace};
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        follow_outlines(&tracer, y, rect.width - 1, (Pixel){1, 0});
        if (y + 1 < rect.y + rect.height)
            follow_outlines(&tracer, y, rect.width, (Pixel){0, 1});
    }
}
