#include "gegl/rendering.h"

#include <glib/gi18n-lib.h>

#include "gegl/pixels.h"

struct MrfRendering {
    MrfPixels pixels;
    bool measured;
    MrfDenoiseSettings measured_with;
    MrfNoise noise;

    bool failed;
    int block_width, block_height, columns;
    bool *done; /* for each block, row by row; NULL before the output is begun */
};

MrfRendering *mrf_rendering_new(GeglBuffer *input, const GeglRectangle *bounds, const Babl *format)
{
    MrfRendering *rendering = g_new0(MrfRendering, 1);
    mrf_pixels_init(&rendering->pixels, input, bounds, format);
    return rendering;
}

void mrf_rendering_free(MrfRendering *rendering)
{
    mrf_pixels_clear(&rendering->pixels);
    g_free(rendering->done);
    g_free(rendering);
}

void mrf_rendering_discard(MrfRendering *rendering)
{
    g_clear_pointer(&rendering->done, g_free);
}

/* GIMP shows GEGL's messages to the user, and leaves other domains' on the console. */
void mrf_rendering_complain(const char *message)
{
    g_log("GEGL", G_LOG_LEVEL_MESSAGE, _("mrf:denoise has changed nothing. %s"), message);
}

static int steps_to_cover(int length, int step)
{
    return (length + step - 1) / step;
}

/* A block has a tile for each thread. */
static void restart(MrfRendering *rendering, const MrfDenoiseSettings *settings, int threads)
{
    const MrfSource *source = &rendering->pixels.source;
    const MrfRect tile = mrf_denoise_first_tile(source, settings);
    const int across = MIN(threads, steps_to_cover(source->width, tile.width));
    rendering->block_width = across * tile.width;
    rendering->block_height = steps_to_cover(threads, across) * tile.height;
    rendering->columns = steps_to_cover(source->width, rendering->block_width);
    const int rows = steps_to_cover(source->height, rendering->block_height);
    rendering->done = g_new0(bool, (size_t)rendering->columns *rows);
    rendering->failed = false;
    mrf_pixels_restart(&rendering->pixels);
}

static bool measure(MrfRendering *rendering, const MrfDenoiseSettings *settings,
                    const MrfContext *context, GError **error)
{
    if (!rendering->measured || !mrf_denoise_measures_alike(settings, &rendering->measured_with))
        rendering->measured = mrf_denoise_measure(&rendering->pixels.source, settings, context,
                                                  &rendering->noise, error);
    rendering->measured_with = *settings;
    return rendering->measured;
}

/* Marks the blocks of one row as done, unless one of them is already. */
static bool claim(const MrfRendering *rendering, int column, int row, int count)
{
    bool *done = &rendering->done[(size_t)row * rendering->columns + column];
    if (memchr(done, true, count))
        return false;
    memset(done, true, count);
    return true;
}

/* In rectangles that are as large as they can be, since threads idle at the end of each. */
static bool compute(MrfRendering *rendering, const MrfDenoiseSettings *settings, MrfRect wanted,
                    const MrfContext *context, GError **error)
{
    const int width = rendering->block_width;
    const int height = rendering->block_height;
    const int right = steps_to_cover(wanted.x + wanted.width, width);
    const int bottom = steps_to_cover(wanted.y + wanted.height, height);
    for (int row = wanted.y / height; row < bottom; row++)
        for (int column = wanted.x / width; column < right; column++) {
            int across = 0, down = 1;
            while (column + across < right && claim(rendering, column + across, row, 1))
                across++;
            while (across && row + down < bottom && claim(rendering, column, row + down, across))
                down++;
            const MrfRect region = {column * width, row * height, across * width, down * height};
            if (across && !mrf_denoise(&rendering->pixels.source, region, settings,
                                       &rendering->noise, &rendering->pixels.sink, context, error))
                return false;
        }
    return true;
}

GeglBuffer *mrf_rendering_get(MrfRendering *rendering, const MrfDenoiseSettings *settings,
                              const GeglRectangle *wanted)
{
    const MrfPixels *pixels = &rendering->pixels;
    if (settings->strength == 0 || settings->sigma == 0)
        return pixels->input;
    int threads = 1;
    g_object_get(gegl_config(), "threads", &threads, NULL);
    const MrfContext context = mrf_context_new(threads);
    if (!rendering->done)
        restart(rendering, settings, context.threads);

    const MrfRect rect =
        mrf_rect_intersect((MrfRect){wanted->x - pixels->bounds.x, wanted->y - pixels->bounds.y,
                                     wanted->width, wanted->height},
                           mrf_source_bounds(&pixels->source));
    g_autoptr(GError) error = NULL;
    if (!rendering->failed && !(measure(rendering, settings, &context, &error) &&
                                compute(rendering, settings, rect, &context, &error))) {
        rendering->failed = true;
        mrf_rendering_complain(error->message);
    }
    return rendering->failed ? pixels->input : pixels->output;
}
