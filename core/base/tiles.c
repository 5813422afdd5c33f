#include "base/tiles.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"

enum { SMALL_TILE = 400, PROGRESS_INTERVAL = 50 * G_TIME_SPAN_MILLISECOND };

typedef struct Run Run;

/* A tile between its read and its write. */
typedef struct {
    Run *run;
    MrfRect rect;
    MrfTile tile;
    MrfArena *pixels;
    double fraction; /* under the run's lock, like `done` */
    bool done;
} Slot;

/* Tiles are numbered row by row, and tile i lives in slot i % slot_count. */
struct Run {
    const MrfTiling *tiling;
    const MrfSource *source;
    const MrfSink *sink;
    const MrfContext *context;
    MrfRect region;
    int tile_width, tile_height, first_column, first_row, columns, count;
    Slot *slots;
    int slot_count;
    int written; /* the calling thread's */

    GMutex lock;
    GCond changed;
    int read, started;
    bool stop;
    GError *error;
};

/* Tiles of nearly equal size keep the threads equally busy. */
static int even_side(int length, int size)
{
    const int count = (length + size - 1) / size;
    return mrf_round_up((length + count - 1) / count, MRF_MAX_LANES);
}

MrfRect mrf_tiles_first(const MrfSource *source, int size)
{
    /* Large tiles waste less on their halos, but a small image must still make several. */
    const double side = sqrt((double)source->width * source->height);
    size = MIN(size, MAX((int)(side / 3), SMALL_TILE));
    return (MrfRect){0, 0, even_side(source->width, size), even_side(source->height, size)};
}

static void plan(Run *run)
{
    const MrfRect region = run->region;
    const MrfRect first = mrf_tiles_first(run->source, run->tiling->size);
    run->tile_width = first.width;
    run->tile_height = first.height;
    run->first_column = region.x / run->tile_width;
    run->first_row = region.y / run->tile_height;
    run->columns = (region.x + region.width - 1) / run->tile_width - run->first_column + 1;
    const int rows = (region.y + region.height - 1) / run->tile_height - run->first_row + 1;
    run->count = run->columns * rows;
}

static bool read_tile(const Run *run, int index, GError **error)
{
    const MrfTiling *tiling = run->tiling;
    const MrfRect bounds = mrf_source_bounds(run->source);
    const MrfRect cell = {(run->first_column + index % run->columns) * run->tile_width,
                          (run->first_row + index / run->columns) * run->tile_height,
                          run->tile_width, run->tile_height};
    Slot *slot = &run->slots[index % run->slot_count];
    slot->rect = mrf_rect_intersect(cell, tiling->align ? run->region : bounds);

    MrfRect area = mrf_rect_intersect(mrf_rect_grow(slot->rect, tiling->halo), bounds);
    if (tiling->align)
        area = mrf_rect_align(area, tiling->align);
    MrfTile *tile = &slot->tile;
    tile->area = area;
    tile->wanted = mrf_rect_within(slot->rect, area);
    mrf_arena_reset(slot->pixels, 0);
    return mrf_arena_image(slot->pixels, &tile->input, area.width, area.height,
                           mrf_source_planes(run->source), error) &&
           mrf_arena_image(slot->pixels, &tile->output, slot->rect.width, slot->rect.height,
                           tiling->output_planes, error) &&
           run->source->read(run->source->data, area, &tile->input, error);
}

static bool write_tile(const Run *run, const Slot *slot, GError **error)
{
    const MrfRect rect = mrf_rect_intersect(slot->rect, run->region);
    const MrfImage pixels = mrf_image_crop(&slot->tile.output, mrf_rect_within(rect, slot->rect));
    return run->sink->write(run->sink->data, rect, &pixels, error);
}

static bool note_progress(void *data, double fraction)
{
    Slot *slot = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&slot->run->lock);
    slot->fraction = fraction;
    return !slot->run->stop;
}

/* With the lock held. The first error is the one reported. */
static void stop_run(Run *run, GError *error)
{
    if (run->stop)
        g_clear_error(&error);
    else
        run->error = error;
    run->stop = true;
    g_cond_broadcast(&run->changed);
}

static void work(Run *run)
{
    g_autoptr(MrfArena) scratch = mrf_arena_new();
    MrfContext context = {
        .threads = 1, .level = run->context->level, .progress = note_progress, .progress_span = 1};
    g_mutex_lock(&run->lock);
    while (!run->stop) {
        if (run->started == run->read) {
            g_cond_wait(&run->changed, &run->lock);
            continue;
        }
        Slot *slot = &run->slots[run->started++ % run->slot_count];
        g_mutex_unlock(&run->lock);

        GError *error = NULL;
        context.progress_data = slot;
        slot->tile.context = &context;
        slot->tile.scratch = scratch;
        mrf_arena_reset(scratch, 0);
        const bool ok = run->tiling->process(run->tiling->data, &slot->tile, &error);

        g_mutex_lock(&run->lock);
        slot->done = true;
        slot->fraction = 1;
        g_cond_broadcast(&run->changed);
        if (!ok)
            stop_run(run, error);
    }
    g_mutex_unlock(&run->lock);
}

/* The calling thread's part: all reading, writing and reporting. */
static void feed(Run *run)
{
    g_mutex_lock(&run->lock);
    while (!run->stop && run->written < run->count) {
        Slot *oldest = &run->slots[run->written % run->slot_count];
        const bool reading = run->read < MIN(run->count, run->written + run->slot_count);
        if (!reading && !oldest->done)
            g_cond_wait_until(&run->changed, &run->lock,
                              g_get_monotonic_time() + PROGRESS_INTERVAL);
        if (run->stop)
            break;
        const bool writing = !reading && oldest->done;
        double progress = run->written;
        for (int i = 0; i < run->slot_count; i++)
            progress += run->slots[i].fraction;
        g_mutex_unlock(&run->lock);

        GError *error = NULL;
        const bool ok = (!reading || read_tile(run, run->read, &error)) &&
                        (!writing || write_tile(run, oldest, &error)) &&
                        (reading || mrf_context_step(run->context, progress / run->count, &error));

        g_mutex_lock(&run->lock);
        if (!ok) {
            stop_run(run, error);
        } else if (reading) {
            run->read++;
            g_cond_broadcast(&run->changed);
        } else if (writing) {
            run->written++;
            oldest->done = false;
            oldest->fraction = 0;
        }
    }
    stop_run(run, NULL);
    g_mutex_unlock(&run->lock);
}

static void work_share(void *data, G_GNUC_UNUSED int index, G_GNUC_UNUSED int thread)
{
    work(data);
}

static void *run_workers(void *data)
{
    Run *run = data;
    mrf_parallel_for(run->context, MIN(run->context->threads, run->count), work_share, run);
    return NULL;
}

bool mrf_tiles_run(const MrfTiling *tiling, const MrfSource *source, MrfRect region,
                   const MrfSink *sink, const MrfContext *context, GError **error)
{
    Run run = {.tiling = tiling, .source = source, .sink = sink, .context = context};
    run.region = mrf_rect_intersect(region, mrf_source_bounds(source));
    if (mrf_rect_is_empty(run.region))
        return true;
    plan(&run);
    /* A tile for each thread, and as many again that are being read or wait for their turn. */
    run.slot_count = MIN(2 * context->threads + 1, run.count);
    run.slots = g_new0(Slot, run.slot_count);
    for (int i = 0; i < run.slot_count; i++)
        run.slots[i] = (Slot){.run = &run, .pixels = mrf_arena_new()};
    g_mutex_init(&run.lock);
    g_cond_init(&run.changed);

    GThread *workers = g_thread_try_new("mrf-tiles", run_workers, &run, &run.error);
    if (workers) {
        feed(&run);
        g_thread_join(workers);
    }

    g_cond_clear(&run.changed);
    g_mutex_clear(&run.lock);
    for (int i = 0; i < run.slot_count; i++)
        mrf_arena_free(run.slots[i].pixels);
    g_free(run.slots);
    if (!run.error)
        return true;
    g_propagate_error(error, run.error);
    return false;
}
