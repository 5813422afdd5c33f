/* From one level to the next larger: a cut in a narrow band along the outlines (Lombaert, Sun,
 * Grady and Xu). What a pixel of so thin a band becomes depends on its surroundings only, so tiles
 * are cut by themselves. */
#include <math.h>
#include <string.h>

#include "base/filters/interpolate.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "inference/graphcut/potts.h"
#include "tasks/segment/segmenter.h"

enum {
    TILE = 64,
    HALO = 8,
    SIDE = TILE + 2 * HALO,
    BAND = 3, /* pixels to each side of an outline */
};

/* The top level's terms are blurred across the outline, so they only lean on a finer cut. */
static const float coarse_weight = 0.4f, most_coarse_cost = 1;
static const float colour_weight = 0.7f;

typedef struct {
    MrfArena *arena;
    GError *error;
    uint8_t labels[SIDE * SIDE];
    bool movable[SIDE * SIDE];
    MrfLabelSet sets[SIDE * SIDE];
} Worker;

typedef struct {
    const MrfSegmenter *segmenter;
    const MrfPyramidLevel *level;
    MrfRect cut;
    int first_column, columns, first_row;
    MrfContext context; /* for one thread */
    Worker *workers;
} Refinement;

/* The smaller level's labels under `area`, and the strokes' on top. Returns which there are. */
static MrfLabelSet inherit(const Refinement *job, MrfRect area, Worker *worker)
{
    const MrfImage *fine = &job->level->pixels;
    const MrfPyramidLevel *parent = job->level + 1;
    int columns[SIDE];
    for (int x = 0; x < area.width; x++)
        columns[x] = mrf_rescale(area.x + x, fine->width, parent->pixels.width);
    mrf_seeds_draw(&job->segmenter->seeds, fine->width, fine->height, area, worker->sets);
    MrfLabelSet present = 0;
    for (int y = 0, i = 0; y < area.height; y++) {
        const uint8_t *row = mrf_level_labels(
            parent, 0, mrf_rescale(area.y + y, fine->height, parent->pixels.height));
        for (int x = 0; x < area.width; x++, i++) {
            const int seed = mrf_seeds_label(worker->sets[i]);
            worker->labels[i] = seed < 0 ? row[columns[x]] : (uint8_t)seed;
            present |= 1 << worker->labels[i];
        }
    }
    return present;
}

/* Marks the band as movable, and returns the rectangle around it and its fixed neighbours. */
static MrfRect mark_band(Worker *worker, int width, int height)
{
    const MrfRect all = {0, 0, width, height};
    int left = width, top = height, right = 0, bottom = 0;
    memset(worker->movable, false, sizeof worker->movable);
    for (int y = 0, i = 0; y < height; y++)
        for (int x = 0; x < width; x++, i++) {
            const int across = x + 1 < width && worker->labels[i] != worker->labels[i + 1];
            const int down = y + 1 < height && worker->labels[i] != worker->labels[i + width];
            if (!across && !down)
                continue;
            const MrfRect near = mrf_rect_intersect(
                mrf_rect_grow((MrfRect){x, y, 1 + across, 1 + down}, BAND - 1), all);
            for (int v = near.y; v < near.y + near.height; v++)
                memset(&worker->movable[v * width + near.x], true, near.width);
            left = MIN(left, near.x);
            top = MIN(top, near.y);
            right = MAX(right, near.x + near.width);
            bottom = MAX(bottom, near.y + near.height);
        }
    for (int i = 0; i < width * height; i++)
        worker->movable[i] &= mrf_seeds_label(worker->sets[i]) < 0;
    return mrf_rect_intersect(mrf_rect_grow((MrfRect){left, top, right - left, bottom - top}, 2),
                              all);
}

static void crop_bytes(void *bytes, int width, MrfRect rect)
{
    uint8_t *at = bytes;
    for (int y = 0; y < rect.height; y++)
        memmove(at + y * rect.width, at + (rect.y + y) * width + rect.x, rect.width);
}

/* `costs` has a plane for each of the `labels`. */
static void fill_costs(const Refinement *job, MrfRect area, const MrfImage *features,
                       const bool *movable, const uint8_t *labels, const MrfImage *costs)
{
    const MrfTerms *terms = &job->segmenter->terms;
    const float across = (float)terms->costs.width / (float)job->level->pixels.width;
    const float down = (float)terms->costs.height / (float)job->level->pixels.height;
    for (int y = 0, i = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++, i++) {
            if (!movable[i])
                continue;
            float pixel[3] = {0};
            for (int c = 0; c < features->planes; c++)
                pixel[c] = mrf_image_row(features, c, y)[x];
            const int bin = mrf_colours_bin(&terms->colours, pixel);
            const float u = ((float)(area.x + x) + 0.5f) * across - 0.5f;
            const float v = ((float)(area.y + y) + 0.5f) * down - 0.5f;
            float coarse[MRF_MAX_REGIONS], least = INFINITY;
            for (int plane = 0; plane < costs->planes; plane++) {
                coarse[plane] = mrf_interpolate(&terms->costs, labels[plane], u, v);
                least = MIN(least, coarse[plane]);
            }
            for (int plane = 0; plane < costs->planes; plane++)
                mrf_image_row(costs, plane, y)[x] =
                    colour_weight * terms->volumes[labels[plane]].data[bin] +
                    MIN(coarse_weight * (coarse[plane] - least), most_coarse_cost);
        }
}

/* Only the labels that are `present` compete, which nearly always leaves one exact cut. */
static bool cut_band(const Refinement *job, MrfRect area, MrfLabelSet present, Worker *worker)
{
    const MrfSegmenter *segmenter = job->segmenter;
    uint8_t labels[MRF_MAX_REGIONS], planes[MRF_MAX_REGIONS];
    int count = 0;
    for (int label = 0; label < MRF_MAX_REGIONS; label++)
        if (present >> label & 1) {
            planes[label] = (uint8_t)count;
            labels[count++] = (uint8_t)label;
        }
    MrfGraph graph;
    MrfImage costs;
    mrf_arena_reset(worker->arena, 0);
    if (!mrf_graph_init(&graph, &segmenter->pyramid, job->level, area, NULL, &segmenter->settings,
                        worker->arena, &job->context, &worker->error) ||
        !mrf_arena_image(worker->arena, &costs, area.width, area.height, count, &worker->error))
        return false;
    fill_costs(job, area, &graph.features, worker->movable, labels, &costs);
    for (int i = 0; i < area.width * area.height; i++)
        worker->labels[i] = planes[worker->labels[i]];
    if (!mrf_potts_minimise(&(MrfPotts){costs, graph.links, worker->movable}, worker->labels,
                            worker->arena, &worker->error))
        return false;
    for (int i = 0; i < area.width * area.height; i++)
        worker->labels[i] = labels[worker->labels[i]];
    return true;
}

/* Stores the part of `area` that lies in `tile`. */
static void store(const Refinement *job, const uint8_t *labels, MrfRect area, MrfRect tile)
{
    const MrfRect rect = mrf_rect_intersect(area, tile);
    for (int y = rect.y; rect.width > 0 && y < rect.y + rect.height; y++)
        memcpy(mrf_level_labels(job->level, rect.x, y),
               labels + (y - area.y) * area.width + rect.x - area.x, rect.width);
}

static void refine_tile(void *data, int index, int thread)
{
    const Refinement *job = data;
    Worker *worker = &job->workers[thread];
    const MrfRect tile = {(job->first_column + index % job->columns) * TILE,
                          (job->first_row + index / job->columns) * TILE, TILE, TILE};
    const MrfRect area =
        mrf_rect_intersect(mrf_rect_grow(tile, HALO), mrf_image_bounds(&job->level->pixels));
    const MrfLabelSet present = inherit(job, area, worker);
    store(job, worker->labels, area, tile);
    if (worker->error || mrf_seeds_label(present) >= 0 ||
        mrf_rect_is_empty(mrf_rect_intersect(tile, job->cut)))
        return;
    MrfRect band = mark_band(worker, area.width, area.height);
    crop_bytes(worker->labels, area.width, band);
    crop_bytes(worker->movable, area.width, band);
    band.x += area.x;
    band.y += area.y;
    if (!mrf_rect_is_empty(mrf_rect_intersect(band, tile)) && cut_band(job, band, present, worker))
        store(job, worker->labels, band, tile);
}

MrfRect mrf_segment_parent_rect(const MrfPyramidLevel *level, MrfRect rect)
{
    rect = mrf_rect_intersect(rect, mrf_image_bounds(&level->pixels));
    const MrfRect tiles = {rect.x / TILE * TILE, rect.y / TILE * TILE,
                           mrf_round_up(rect.x % TILE + rect.width, TILE),
                           mrf_round_up(rect.y % TILE + rect.height, TILE)};
    return mrf_pyramid_rect(level, level + 1, mrf_rect_grow(tiles, HALO));
}

bool mrf_segment_refine(const MrfSegmenter *segmenter, const MrfPyramidLevel *level, MrfRect rect,
                        MrfRect cut, const MrfContext *context, GError **error)
{
    enum { BATCH = 1024 }; /* tiles between steps of progress */
    g_autofree Worker *workers = g_new0(Worker, context->threads);
    Refinement job = {segmenter,
                      level,
                      cut,
                      .first_column = rect.x / TILE,
                      .context = {.threads = 1, .level = context->level},
                      .workers = workers};
    job.columns = (rect.x + rect.width - 1) / TILE - job.first_column + 1;
    const int end_row = (rect.y + rect.height - 1) / TILE + 1;
    const int batch_rows = 1 + BATCH / job.columns;
    for (int i = 0; i < context->threads; i++)
        workers[i].arena = mrf_arena_new();
    bool ok = true;
    for (job.first_row = rect.y / TILE; ok && job.first_row < end_row;
         job.first_row += batch_rows) {
        const int rows = MIN(batch_rows, end_row - job.first_row);
        mrf_parallel_for(context, rows * job.columns, refine_tile, &job);
        ok = mrf_context_step(context, (double)(job.first_row + rows) / end_row, error);
    }
    for (int i = 0; i < context->threads; i++) {
        mrf_arena_free(workers[i].arena);
        if (ok && workers[i].error) {
            g_propagate_error(error, g_steal_pointer(&workers[i].error));
            ok = false;
        }
        g_clear_error(&workers[i].error);
    }
    return ok;
}
