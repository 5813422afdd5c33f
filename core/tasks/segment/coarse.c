/* The cut of the whole picture, at the top of its pyramid. */

#include "inference/graphcut/potts.h"
#include "tasks/segment/segmenter.h"

/* Marks a label while regions are being traced. */
enum { ANCHORED = 0x80 };

/* A gap in an object is plainly background above these log-odds, if they hold this many pixels
 * around. Anything smaller is more often a highlight. */
static const float plain_gap = 1;
enum { GAP_RADIUS = 2 };

/* Spreads from the pixels in `queue` to those not yet anchored: of the same label, or of any, which
 * then take theirs. Returns the queue's new length. */
static int anchor(uint8_t *labels, int width, int height, int *queue, int length, bool any)
{
    for (int head = 0; head < length; head++) {
        const int from = queue[head];
        const MrfRect around = mrf_rect_intersect(
            (MrfRect){from % width - 1, from / width - 1, 3, 3}, (MrfRect){0, 0, width, height});
        for (int y = around.y; y < around.y + around.height; y++)
            for (int to = y * width + around.x; to < y * width + around.x + around.width; to++)
                if (!(labels[to] & ANCHORED) && (any || (labels[to] | ANCHORED) == labels[from])) {
                    labels[to] = labels[from];
                    queue[length++] = to;
                }
    }
    return length;
}

static bool is_plain_gap(const MrfImage *costs, int x, int y)
{
    for (int i = 0; i < 9; i++) {
        const int u = CLAMP(x + (i % 3 - 1) * GAP_RADIUS, 0, costs->width - 1);
        const int v = CLAMP(y + (i / 3 - 1) * GAP_RADIUS, 0, costs->height - 1);
        if (mrf_image_row(costs, MRF_KEEP, v)[u] - mrf_image_row(costs, MRF_DISCARD, v)[u] <=
            plain_gap)
            return false;
    }
    return true;
}

/* A region that touches no stroke of its own goes to its neighbours. But the background also comes
 * in from the frame, and shows through gaps where it is plainly itself. */
static void drop_strays(const MrfSegmenter *segmenter, const MrfLabelSet *sets, int *queue)
{
    const MrfImage *costs = &segmenter->terms.costs;
    const int width = costs->width;
    const int height = costs->height;
    const bool object = segmenter->settings.regions == MRF_REGIONS_OBJECT;
    uint8_t *labels = mrf_pyramid_top(&segmenter->pyramid)->labels;
    int length = 0;
    for (int y = 0, i = 0; y < height; y++)
        for (int x = 0; x < width; x++, i++) {
            const bool frame = x == 0 || y == 0 || x == width - 1 || y == height - 1;
            if (sets[i] >> labels[i] & 1 ||
                (object && labels[i] == MRF_DISCARD && (frame || is_plain_gap(costs, x, y)))) {
                labels[i] |= ANCHORED;
                queue[length++] = i;
            }
        }
    length = anchor(labels, width, height, queue, length, false);
    anchor(labels, width, height, queue, length, true);
    for (int i = 0; i < width * height; i++)
        labels[i] &= ~ANCHORED;
}

static void start_labels(const MrfImage *costs, const MrfLabelSet *sets, uint8_t *labels)
{
    for (int y = 0, i = 0; y < costs->height; y++)
        for (int x = 0; x < costs->width; x++, i++) {
            int best = mrf_seeds_label(sets[i]);
            if (best < 0)
                for (int label = best = 0; label < costs->planes; label++)
                    if (mrf_image_row(costs, label, y)[x] < mrf_image_row(costs, best, y)[x])
                        best = label;
            labels[i] = (uint8_t)best;
        }
}

bool mrf_segment_coarse(MrfSegmenter *segmenter, const MrfContext *context, GError **error)
{
    const MrfPyramid *pyramid = &segmenter->pyramid;
    const MrfSegmentSettings *settings = &segmenter->settings;
    const MrfPyramidLevel *top = mrf_pyramid_top(pyramid);
    const MrfRect all = mrf_image_bounds(&top->pixels);
    const size_t pixels = (size_t)all.width * all.height;
    MrfArena *arena = segmenter->arena;
    MrfLabelSet *sets;
    bool *movable;
    int *queue;
    MrfGraph graph;
    if (!(sets = mrf_arena_new_array(arena, MrfLabelSet, pixels, error)) ||
        !(movable = mrf_arena_new_array(arena, bool, pixels, error)) ||
        !(queue = mrf_arena_new_array(arena, int, pixels, error)) ||
        !mrf_graph_init(&graph, pyramid, top, all, NULL, settings, arena, context, error))
        return false;
    mrf_seeds_draw(&segmenter->seeds, all.width, all.height, all, sets);
    for (size_t i = 0; i < pixels; i++)
        movable[i] = mrf_seeds_label(sets[i]) < 0;
    if (!mrf_terms_init(&segmenter->terms, &graph.features, sets, &segmenter->seeds,
                        settings->regions == MRF_REGIONS_OBJECT, arena, context, error))
        return false;
    MrfPotts potts = {segmenter->terms.costs, graph.links, movable};
    start_labels(&potts.costs, sets, top->labels);
    if (!mrf_potts_minimise(&potts, top->labels, arena, error))
        return false;
    drop_strays(segmenter, sets, queue);

    /* The second round learns from the first: the regions' colours, and perhaps the switches. */
    if (!mrf_terms_learn(&segmenter->terms, top->labels, arena, error) ||
        (settings->feedback &&
         !mrf_graph_init(&graph, pyramid, top, all, top->labels, settings, arena, context, error)))
        return false;
    potts.links = graph.links;
    if (!mrf_potts_minimise(&potts, top->labels, arena, error))
        return false;
    drop_strays(segmenter, sets, queue);
    return true;
}
