#include "tasks/segment/colours.h"

#include <math.h>

#include "base/filters/blur.h"
#include "base/memory.h"

enum {
    MOST_BINS = 48, /* along an axis */
    MARGIN = 2,     /* empty bins at each end, where unseen colours land */
};

static const float bin_width = 0.036f;

/* Each label may have any of the picture's colours this often, whatever its samples say. */
static const float stray_share = 0.05f;
static const float least_density = 1e-7f;

static int plan_axis(MrfColours *colours, const MrfImage *features, int c)
{
    if (c >= features->planes)
        return 1;
    float low = INFINITY, high = -INFINITY;
    for (int y = 0; y < features->height; y++)
        for (int x = 0; x < features->width; x++) {
            low = MIN(low, mrf_image_row(features, c, y)[x]);
            high = MAX(high, mrf_image_row(features, c, y)[x]);
        }
    const float width = MAX(bin_width, (high - low) / MOST_BINS);
    colours->origin[c] = low - (MARGIN + 0.5f) * width;
    colours->per_feature[c] = 1 / width;
    return (int)((high - low) / width + 0.5f) + 1 + 2 * MARGIN;
}

/* `shares` may be NULL, for all pixels alike. */
static bool estimate_density(const MrfColours *colours, const MrfImage *shares, MrfImage *volume,
                             MrfArena *arena, GError **error)
{
    const MrfImage *all = &colours->all;
    if (!mrf_arena_image(arena, volume, all->width, all->height, all->planes, error))
        return false;
    mrf_image_fill(volume, 0);
    float total = 1e-20f;
    for (int y = 0; y < colours->height; y++)
        for (int x = 0; x < colours->width; x++)
            total += shares ? mrf_image_row(shares, 0, y)[x] : 1;
    for (int y = 0, i = 0; y < colours->height; y++)
        for (int x = 0; x < colours->width; x++, i++)
            volume->data[colours->bins[i]] += (shares ? mrf_image_row(shares, 0, y)[x] : 1) / total;
    return mrf_blur_volume(volume, 1, arena, error);
}

bool mrf_colours_init(MrfColours *colours, const MrfImage *features, MrfArena *arena,
                      GError **error)
{
    *colours = (MrfColours){.width = features->width, .height = features->height};
    int sizes[3];
    for (int c = 0; c < 3; c++)
        sizes[c] = plan_axis(colours, features, c);
    mrf_image_layout(&colours->all, sizes[0], sizes[1], sizes[2]);
    if (!(colours->bins =
              mrf_arena_new_array(arena, int, (size_t)features->width * features->height, error)))
        return false;
    for (int y = 0, i = 0; y < features->height; y++)
        for (int x = 0; x < features->width; x++, i++) {
            float pixel[3] = {0};
            for (int c = 0; c < features->planes; c++)
                pixel[c] = mrf_image_row(features, c, y)[x];
            colours->bins[i] = mrf_colours_bin(colours, pixel);
        }
    return estimate_density(colours, NULL, &colours->all, arena, error);
}

bool mrf_colours_fit(const MrfColours *colours, const MrfImage *shares, MrfImage *volumes,
                     MrfArena *arena, GError **error)
{
    const MrfImage *all = &colours->all;
    for (int label = 0; label < shares->planes; label++) {
        const MrfImage share = mrf_image_planes(shares, label, 1);
        if (!estimate_density(colours, &share, &volumes[label], arena, error))
            return false;
        for (int i = 0; i < all->planes * all->height; i++) {
            const float *any = mrf_image_row(all, i / all->height, i % all->height);
            float *row = mrf_image_row(&volumes[label], i / all->height, i % all->height);
            for (int x = 0; x < all->width; x++)
                row[x] = any[x] > 0 ? -logf(row[x] + stray_share * any[x] + least_density)
                                    : -logf(least_density);
        }
    }
    return true;
}

void mrf_colours_look_up(const MrfColours *colours, const MrfImage *volumes, const MrfImage *costs)
{
    for (int label = 0; label < costs->planes; label++)
        for (int y = 0, i = 0; y < colours->height; y++)
            for (int x = 0; x < colours->width; x++, i++)
                mrf_image_row(costs, label, y)[x] = volumes[label].data[colours->bins[i]];
}
