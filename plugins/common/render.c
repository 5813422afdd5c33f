#include "common/render.h"

#include <math.h>

enum { BAND_ROWS = 128 };

static float finite_or_0(float value)
{
    return isfinite(value) ? value : 0;
}

static MrfRect shrunk(MrfRect rect, int shrink)
{
    const int x = rect.x / shrink;
    const int y = rect.y / shrink;
    return (MrfRect){x, y, (rect.x + rect.width + shrink - 1) / shrink - x,
                     (rect.y + rect.height + shrink - 1) / shrink - y};
}

/* Row `y` of `pixels` as the preview's plane `plane`. `alpha` is a row too, or NULL for opaque. */
static void premultiply(const MrfImage *pixels, const float *alpha, int plane, int y, float *row)
{
    const float *colour = mrf_image_row(pixels, pixels->planes < 3 ? 0 : plane % 3, y);
    for (int x = 0; x < pixels->width; x++)
        row[x] = (plane < 3 ? finite_or_0(colour[x]) : 1) * (alpha ? finite_or_0(alpha[x]) : 1);
}

static const float *alpha_row(const MrfImage *pixels, int y)
{
    return pixels->planes % 2 ? NULL : mrf_image_row(pixels, pixels->planes - 1, y);
}

/* Adds a full-size row that lies `at` in the region to the means that hold it. */
static void accumulate(const MrfPreviewJob *job, const MrfImage *means, int plane, MrfRect at,
                       const float *row)
{
    const int shrink = job->shrink;
    const int rows = MIN(shrink, job->region.height - at.y / shrink * shrink);
    float *mean = mrf_image_row(means, plane, at.y / shrink);
    for (int cell = at.x / shrink; cell * shrink < at.x + at.width; cell++) {
        const int end = MIN((cell + 1) * shrink, at.x + at.width);
        float sum = 0;
        for (int x = MAX(cell * shrink, at.x); x < end; x++)
            sum += row[x - at.x];
        mean[cell] += sum / (float)(rows * MIN(shrink, job->region.width - cell * shrink));
    }
}

static uint32_t byte_of(float value, float most)
{
    return (uint32_t)(255 * (value > 0 ? MIN(value, most) : 0) + 0.5f);
}

static void store(cairo_surface_t *surface, const MrfImage *pixels, MrfRect rect)
{
    cairo_surface_flush(surface);
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        uint32_t *row = (uint32_t *)(cairo_image_surface_get_data(surface) +
                                     (ptrdiff_t)y * cairo_image_surface_get_stride(surface));
        for (int x = rect.x; x < rect.x + rect.width; x++) {
            const float alpha = CLAMP(mrf_image_row(pixels, 3, y)[x], 0, 1);
            row[x] = byte_of(alpha, 1) << 24;
            for (int plane = 0; plane < 3; plane++)
                row[x] |= byte_of(mrf_image_row(pixels, plane, y)[x], alpha) << (16 - 8 * plane);
        }
    }
    cairo_surface_mark_dirty(surface);
}

static void show(const MrfRender *render, const MrfImage *after, MrfRect rect)
{
    MrfStage *stage = render->stage;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stage->lock);
    store(stage->result.surface, after, rect);
    g_free(stage->status);
    stage->status = g_strdup(render->job.status);
    stage->touched = true;
}

void mrf_picture_paint(const MrfPicture *picture, cairo_t *cairo, cairo_filter_t filter)
{
    if (!picture->surface)
        return;
    const MrfRect region = picture->region;
    cairo_save(cairo);
    cairo_rectangle(cairo, region.x, region.y, region.width, region.height);
    cairo_clip(cairo);
    cairo_translate(cairo, region.x, region.y);
    cairo_scale(cairo, picture->shrink, picture->shrink);
    cairo_set_source_surface(cairo, picture->surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), filter);
    cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
    cairo_paint(cairo);
    cairo_restore(cairo);
}

static MrfPicture picture_of(const MrfPreviewJob *job, const MrfImage *pixels)
{
    const MrfPicture picture = {
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, pixels->width, pixels->height), job->region,
        job->shrink};
    store(picture.surface, pixels, mrf_image_bounds(pixels));
    return picture;
}

/* The last result stays in view until the new one covers it, so that nothing flickers. */
static void keep_result(const MrfPicture *last, const MrfPicture *next)
{
    cairo_t *cairo = cairo_create(next->surface);
    cairo_scale(cairo, 1.0 / next->shrink, 1.0 / next->shrink);
    cairo_translate(cairo, -next->region.x, -next->region.y);
    cairo_set_operator(cairo, CAIRO_OPERATOR_SOURCE);
    mrf_picture_paint(last, cairo, CAIRO_FILTER_NEAREST);
    cairo_destroy(cairo);
}

static bool is_closing(MrfStage *stage)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stage->lock);
    return stage->closing;
}

/* Goes on when the job is out of date, or a long drag would show nothing. */
static bool reduce_source(const MrfRender *render, const MrfImage *before, GError **error)
{
    const MrfPreviewJob *job = &render->job;
    const MrfRect region = job->region;
    g_auto(MrfImage) band = {0};
    if (!mrf_image_init(&band, region.width, BAND_ROWS, mrf_source_planes(job->source), error))
        return false;
    g_autofree float *row = g_new(float, region.width);
    for (int top = 0; top < region.height && !is_closing(render->stage); top += BAND_ROWS) {
        band.height = MIN(BAND_ROWS, region.height - top);
        const MrfRect rect = {region.x, region.y + top, band.width, band.height};
        if (!job->source->read(job->source->data, rect, &band, error))
            return false;
        for (int y = 0; y < band.height; y++)
            for (int plane = 0; plane < 4; plane++) {
                premultiply(&band, alpha_row(&band, y), plane, y, row);
                accumulate(job, before, plane, (MrfRect){0, top + y, band.width, 1}, row);
            }
    }
    return true;
}

static bool load(const MrfRender *render, GError **error)
{
    const MrfPreviewJob *job = &render->job;
    MrfStage *stage = render->stage;
    if (!render->reload && stage->before.data && stage->original.shrink == job->shrink &&
        memcmp(&stage->original.region, &job->region, sizeof(MrfRect)) == 0)
        return true;
    const MrfRect size = shrunk(job->region, job->shrink);
    mrf_image_clear(&stage->before);
    if (!mrf_image_init(&stage->before, size.width, size.height, 4, error) ||
        !reduce_source(render, &stage->before, error)) {
        mrf_image_clear(&stage->before);
        return false;
    }
    const MrfPicture original = picture_of(job, &stage->before);
    const MrfPicture result = picture_of(job, &stage->before);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stage->lock);
    if (!render->reload && render->rendered && stage->result.shrink == job->shrink)
        keep_result(&stage->result, &result);
    cairo_surface_destroy(stage->original.surface);
    cairo_surface_destroy(stage->result.surface);
    stage->original = original;
    stage->result = result;
    stage->touched = true;
    return true;
}

/* Adds what the pixels change to `after`, which needs no sums kept between rectangles. */
static bool write_pixels(void *data, MrfRect given, const MrfImage *all, GError **error)
{
    const MrfRender *render = data;
    const MrfPreviewJob *job = &render->job;
    const MrfRect rect = mrf_rect_intersect(given, job->region);
    if (mrf_rect_is_empty(rect))
        return true;
    const MrfImage pixels = mrf_image_crop(all, mrf_rect_within(rect, given));
    const MrfRect at = mrf_rect_within(rect, job->region);
    g_auto(MrfImage) old = {0};
    g_auto(MrfImage) coverage = {0};
    if (!mrf_image_init(&old, rect.width, rect.height, mrf_source_planes(job->source), error) ||
        !mrf_image_init(&coverage, rect.width, rect.height, 1, error) ||
        !job->source->read(job->source->data, rect, &old, error) ||
        (job->coverage && !job->coverage->read(job->coverage->data, rect, &coverage, error)))
        return false;
    g_autofree float *was = g_new(float, rect.width);
    g_autofree float *now = g_new(float, rect.width);
    for (int y = 0; y < rect.height; y++)
        for (int plane = 0; plane < 4; plane++) {
            const float *alpha = alpha_row(&pixels, y);
            const float *share = mrf_image_row(&coverage, 0, y);
            premultiply(&old, alpha_row(&old, y), plane, y, was);
            premultiply(&pixels, alpha ? alpha : alpha_row(&old, y), plane, y, now);
            for (int x = 0; x < rect.width; x++)
                now[x] = (now[x] - was[x]) * (job->coverage ? share[x] : 1);
            accumulate(job, &job->after, plane, (MrfRect){at.x, at.y + y, at.width, 1}, now);
        }
    show(render, &job->after, shrunk(at, job->shrink));
    return true;
}

static bool note_progress(void *data, double fraction)
{
    MrfStage *stage = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stage->lock);
    stage->fraction = fraction;
    return !stage->cancelled;
}

void mrf_render(MrfRender *render)
{
    MrfPreviewJob *job = &render->job;
    MrfStage *stage = render->stage;
    GError **error = &render->error;
    job->sink = (MrfSink){write_pixels, render};
    job->context.progress = note_progress;
    job->context.progress_data = stage;
    if (!load(render, error) || !render->rendered || !mrf_context_step(&job->context, 0, error) ||
        !mrf_image_init(&job->after, stage->before.width, stage->before.height, 4, error))
        return;
    mrf_image_copy(&job->after, &stage->before);
    if (render->client->render(render->client->data, job, error))
        show(render, &job->after, mrf_image_bounds(&job->after));
    else if (!g_error_matches(*error, MRF_ERROR, MRF_ERROR_CANCELLED))
        show(render, &stage->before, mrf_image_bounds(&stage->before));
    mrf_image_clear(&job->after);
}

void mrf_stage_clear(MrfStage *stage)
{
    cairo_surface_destroy(stage->original.surface);
    cairo_surface_destroy(stage->result.surface);
    mrf_image_clear(&stage->before);
    g_free(stage->status);
    g_mutex_clear(&stage->lock);
}
