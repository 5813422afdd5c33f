/* The noise of the papers' experiments. */
#include <math.h>

#include "base/random.h"
#include "base/tiles.h"
#include "mrf/compare.h"

enum { TILE_SIZE = 256 };

static void damage_pixel(const MrfCompareSettings *settings, MrfRandom random,
                         const MrfImage *image, int x, int y)
{
    if (settings->damage == MRF_DAMAGE_GAUSSIAN) {
        const float sigma = sqrtf((float)settings->variance);
        for (int colour = 0; colour < image->planes; colour++)
            mrf_image_row(image, colour, y)[x] += sigma * mrf_random_normal(&random);
    } else if (mrf_random_chance(&random, (float)settings->density)) {
        const float grey = mrf_random_uniform(&random);
        for (int colour = 0; colour < image->planes; colour++)
            mrf_image_row(image, colour, y)[x] =
                settings->damage == MRF_DAMAGE_SHOT ? roundf(grey) : grey;
    }
}

static bool damage_tile(void *data, const MrfTile *tile, G_GNUC_UNUSED GError **error)
{
    const MrfCompareSettings *settings = data;
    mrf_image_copy(&tile->output, &tile->input);
    for (int y = 0; y < tile->area.height; y++)
        for (int x = 0; x < tile->area.width; x++) {
            const uint64_t place = (uint64_t)(tile->area.y + y) << 32 | (tile->area.x + x);
            damage_pixel(settings, mrf_random_new(settings->seed, place), &tile->output, x, y);
        }
    return true;
}

bool mrf_compare_damage(const MrfSource *clean, const MrfCompareSettings *settings,
                        const MrfSink *sink, const MrfContext *context, GError **error)
{
    g_return_val_if_fail(settings->damage != MRF_DAMAGE_NONE, false);
    const MrfTiling tiling = {TILE_SIZE, .output_planes = clean->colours, .process = damage_tile,
                              .data = (void *)settings};
    return mrf_tiles_run(&tiling, clean, mrf_source_bounds(clean), sink, context, error);
}
