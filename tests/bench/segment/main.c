/* What Script-Fu cannot time. PHOTOGRAPH is a picture, and STROKES one with red and green on grey.
 *
 *     mrf-bench-segment flow PHOTOGRAPH STROKES
 * prints our seconds and libmaxflow's for the top level's cut, and then for a cut at full size.
 *
 *     mrf-bench-segment preview PHOTOGRAPH STROKES
 * prints the seconds from strokes to the cut in a window, with the whole picture in it and at 100%.
 */
#include <stdio.h>

#include "inference/graphcut/potts.h"
#include "libmaxflow.h"
#include "models/training/photos.h"
#include "tasks/segment/segmenter.h"

enum { VIEW_WIDTH = 560, VIEW_HEIGHT = 400 };

typedef struct {
    MrfSegmenter *segmenter;
    MrfStrokes *strokes;
    MrfSegmentSettings settings;
    MrfContext context;
} Case;

static double seconds_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

static bool cut(const Case *c, GError **error)
{
    return mrf_segmenter_cut(c->segmenter, c->strokes, NULL, &c->settings, &c->context, error);
}

/* The top level's costs are spread over the level's pixels. */
static bool build_graph(const Case *c, const MrfPyramidLevel *level, MrfFlowGrid *grid,
                        MrfArena *arena, GError **error)
{
    const MrfImage *top = &c->segmenter->terms.costs;
    const MrfRect all = mrf_image_bounds(&level->pixels);
    const size_t pixels = (size_t)all.width * all.height;
    g_autofree MrfLabelSet *sets = g_new(MrfLabelSet, pixels);
    g_autofree uint8_t *labels = g_new(uint8_t, pixels);
    g_autofree bool *movable = g_new(bool, pixels);
    MrfGraph graph;
    MrfImage costs;
    if (!mrf_graph_init(&graph, &c->segmenter->pyramid, level, all, NULL, &c->settings, arena,
                        &c->context, error) ||
        !mrf_arena_image(arena, &costs, all.width, all.height, 2, error))
        return false;
    mrf_seeds_draw(&c->segmenter->seeds, all.width, all.height, all, sets);
    for (int y = 0, i = 0; y < all.height; y++)
        for (int x = 0; x < all.width; x++, i++) {
            labels[i] = mrf_seeds_label(sets[i]) == MRF_KEEP;
            movable[i] = mrf_seeds_label(sets[i]) < 0;
            for (int label = 0; label < 2; label++)
                mrf_image_row(&costs, label, y)[x] = mrf_image_row(
                    top, label,
                    mrf_rescale(y, all.height, top->height))[mrf_rescale(x, all.width, top->width)];
        }
    return mrf_potts_expansion(&(MrfPotts){costs, graph.links, movable}, labels, MRF_KEEP, grid,
                               arena, error);
}

/* Both solvers start with their memory just written. */
static bool race(const Case *c, const MrfPyramidLevel *level, GError **error)
{
    g_autoptr(MrfArena) arena = mrf_arena_new();
    MrfFlowGrid grid;
    double theirs = 0;
    if (!build_graph(c, level, &grid, arena, error))
        return false;
    const int64_t expected = libmaxflow_solve(&grid, &theirs);
    mrf_flow_solve(&grid);
    mrf_arena_reset(arena, 0);
    if (!build_graph(c, level, &grid, arena, error))
        return false;
    const gint64 start = g_get_monotonic_time();
    const int64_t flow = mrf_flow_solve(&grid);
    printf("%g %g\n", seconds_since(start), theirs);
    if (flow != expected)
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT, "The flows differ.");
    return flow == expected;
}

static bool ignore(G_GNUC_UNUSED void *data, G_GNUC_UNUSED MrfRect rect,
                   G_GNUC_UNUSED const MrfImage *pixels, G_GNUC_UNUSED GError **error)
{
    return true;
}

static bool time_view(const Case *c, MrfRect view, int shrink, GError **error)
{
    const gint64 start = g_get_monotonic_time();
    if (!cut(c, error) || !mrf_segmenter_refine(c->segmenter, view, shrink, &c->context, error) ||
        (shrink == 1 &&
         !mrf_segmenter_matte(c->segmenter, 0, view, &(MrfSink){ignore, NULL}, &c->context, error)))
        return false;
    printf("%g\n", seconds_since(start));
    return true;
}

/* The close view is of the outline's highest point. */
static bool time_previews(const Case *c, GError **error)
{
    const MrfRect all = mrf_image_bounds(&c->segmenter->pyramid.levels[0].pixels);
    int shrink = 1;
    while (2 * shrink * VIEW_WIDTH <= all.width || 2 * shrink * VIEW_HEIGHT <= all.height)
        shrink *= 2;
    if (!time_view(c, all, shrink, error))
        return false;
    int i = 0;
    while (mrf_segmenter_region_at(c->segmenter, i % all.width, i / all.width) < 0)
        i++;
    const MrfRect view = {i % all.width - VIEW_WIDTH / 2, i / all.width - VIEW_HEIGHT / 2,
                          VIEW_WIDTH, VIEW_HEIGHT};
    return time_view(c, mrf_rect_intersect(view, all), 1, error);
}

static bool run(char **arguments, GError **error)
{
    g_auto(MrfImage) photograph = {0};
    g_auto(MrfImage) layer = {0};
    if (!mrf_photo_load(&photograph, arguments[1], 3, error) ||
        !mrf_photo_load(&layer, arguments[2], 3, error))
        return false;
    const MrfSource sources[] = {mrf_source_from_image(&photograph), mrf_source_from_image(&layer)};
    const MrfContext context = mrf_context_new((int)g_get_num_processors());
    g_autoptr(MrfSegmenter) segmenter = mrf_segmenter_new(&sources[0], &context, error);
    g_autoptr(MrfStrokes) strokes = segmenter ? mrf_strokes_read(&sources[1], error) : NULL;
    Case c = {segmenter, strokes, .context = context};
    mrf_settings_reset(mrf_segment_settings, &c.settings);
    if (!strokes || !cut(&c, error))
        return false;
    if (g_str_equal(arguments[0], "preview")) {
        c.settings.clean_colours = false;
        return time_previews(&c, error);
    }
    return race(&c, mrf_pyramid_top(&segmenter->pyramid), error) &&
           race(&c, segmenter->pyramid.levels, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc == 4 && run(argv + 1, &error))
        return 0;
    g_printerr("%s\n", error ? error->message : "Usage: flow|preview PHOTOGRAPH STROKES");
    return 1;
}
