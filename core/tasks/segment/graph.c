#include "tasks/segment/graph.h"

#include <math.h>

#include "base/colour.h"
#include "inference/gaussian/grid.h"
#include "models/switchable/switchable.h"
#include "tasks/segment/weights.h"

/* To a cut, fine texture is noise: this share of the level's contrast is added to the variance
 * of luma and of chroma. */
static const float texture_share[2] = {0.22f, 0.44f};

/* What a link's log-odds lose where the labels differ. The Potts weight itself would switch
 * the first cut's links off for good. */
static const float label_potential = 3;

/* A plain link is exp(-gap * this / contrast). */
static const float contrast_falloff = 1.7f;

bool mrf_graph_gaps(MrfImage *gaps, const MrfImage *image, MrfArena *arena, GError **error)
{
    if (!mrf_arena_image(arena, gaps, image->width, image->height, MRF_LINKS_8, error))
        return false;
    mrf_image_fill(gaps, 0);
    for (int k = 0; k < MRF_LINKS_8; k++) {
        const MrfOffset offset = mrf_link_offsets[k];
        const MrfRect starts = mrf_link_starts(image, k);
        for (int y = 0; y < starts.height; y++)
            for (int plane = 0; plane < image->planes; plane++) {
                float *restrict gap = mrf_image_row(gaps, k, y);
                const float *here = mrf_image_row(image, plane, y);
                const float *next = mrf_image_row(image, plane, y + offset.y) + offset.x;
                for (int x = starts.x; x < starts.x + starts.width; x++)
                    gap[x] += (here[x] - next[x]) * (here[x] - next[x]);
            }
    }
    return true;
}

static void scale_plane(const MrfImage *image, int plane, float factor)
{
    for (int y = 0; y < image->height; y++) {
        float *row = mrf_image_row(image, plane, y);
        for (int x = 0; x < image->width; x++)
            row[x] *= factor;
    }
}

static bool label_odds(MrfImage *odds, const MrfImage *shape, const uint8_t *labels,
                       MrfArena *arena, GError **error)
{
    if (!mrf_arena_image(arena, odds, shape->width, shape->height, MRF_LINKS_8, error))
        return false;
    mrf_image_fill(odds, 0);
    for (int k = 0; k < MRF_LINKS_8; k++) {
        const int step = mrf_link_offsets[k].y * shape->width + mrf_link_offsets[k].x;
        const MrfRect starts = mrf_link_starts(shape, k);
        for (int y = 0; y < starts.height; y++)
            for (int x = starts.x; x < starts.x + starts.width; x++)
                if (labels[y * shape->width + x] != labels[y * shape->width + x + step])
                    mrf_image_row(odds, k, y)[x] = -label_potential / mrf_link_length(k);
    }
    return true;
}

/* Texture tells regions apart, so the features keep the share of the residual that is no noise. */
static void remove_noise(const MrfImage *features, const MrfImage *mean, int channel, float share)
{
    for (int y = 0; y < mean->height; y++) {
        float *restrict row = mrf_image_row(features, channel, y);
        const float *smooth = mrf_image_row(mean, channel, y);
        for (int x = 0; x < mean->width; x++)
            row[x] += share * (smooth[x] - row[x]);
    }
}

static bool infer_switches(MrfGraph *graph, const MrfPyramid *pyramid, const MrfPyramidLevel *level,
                           const uint8_t *labels, MrfArena *arena, const MrfContext *context,
                           GError **error)
{
    const MrfImage *pixels = &graph->features;
    MrfNoise noise = level->noise;
    for (int c = 0; c < noise.colours; c++)
        for (int band = 0; band < MRF_NOISE_BANDS; band++)
            noise.spectrum[c][band] +=
                texture_share[c > 0] * level->contrast / (pyramid->gains[c] * pyramid->gains[c]);
    MrfSwitchable model = {.pixels = *pixels, .noise = &noise};
    MrfSwitchablePosterior posterior = {0};
    const MrfContext quiet = {.threads = context->threads, .level = context->level};
    if (!mrf_arena_image(arena, &posterior.links, pixels->width, pixels->height, MRF_LINKS_8,
                         error) ||
        !mrf_arena_image(arena, &posterior.mean, pixels->width, pixels->height, pixels->planes,
                         error) ||
        (labels && !label_odds(&model.link_odds, pixels, labels, arena, error)) ||
        !mrf_switchable_infer(&model, &posterior, arena, &quiet, error))
        return false;
    graph->links = posterior.links;
    for (int c = 0; c < noise.colours; c++) {
        const float real = mrf_noise_channel_sigma(&level->noise, c);
        const float share = real / mrf_noise_channel_sigma(&noise, c);
        remove_noise(pixels, &posterior.mean, c, noise.shot_density > 0 ? 1 : share * share);
    }
    return true;
}

static bool weigh_by_contrast(MrfGraph *graph, const MrfPyramid *pyramid,
                              const MrfPyramidLevel *level, MrfArena *arena, GError **error)
{
    if (!mrf_graph_gaps(&graph->links, &graph->features, arena, error))
        return false;
    const float mean_gap = level->contrast + mrf_pyramid_noise_gap(pyramid, level);
    for (int k = 0; k < MRF_LINKS_8; k++)
        for (int y = 0; y < graph->links.height; y++) {
            float *row = mrf_image_row(&graph->links, k, y);
            for (int x = 0; x < graph->links.width; x++)
                row[x] = expf(-contrast_falloff / mean_gap * row[x]);
        }
    return true;
}

bool mrf_graph_init(MrfGraph *graph, const MrfPyramid *pyramid, const MrfPyramidLevel *level,
                    MrfRect rect, const uint8_t *labels, const MrfSegmentSettings *settings,
                    MrfArena *arena, const MrfContext *context, GError **error)
{
    const MrfImage pixels = mrf_image_crop(&level->pixels, rect);
    const bool switches = settings->links == MRF_LINKS_SWITCHES;
    if (!mrf_arena_image(arena, &graph->features, rect.width, rect.height, pixels.planes, error))
        return false;
    for (int c = 0; c < pixels.planes; c++)
        for (int y = 0; y < rect.height; y++) {
            float *restrict row = mrf_image_row(&graph->features, c, y);
            for (int x = 0; x < rect.width; x++)
                row[x] = mrf_pyramid_limit(pyramid, mrf_image_row(&pixels, c, y)[x]);
        }
    mrf_colour_to_opponent(&graph->features, &graph->features);
    if (switches && !infer_switches(graph, pyramid, level, labels, arena, context, error))
        return false;
    for (int c = 0; c < pixels.planes; c++)
        scale_plane(&graph->features, c, pyramid->gains[c]);
    if (!switches && !weigh_by_contrast(graph, pyramid, level, arena, error))
        return false;
    const float weight = mrf_segment_weights.links * (level == mrf_pyramid_top(pyramid) ? 1 : 0.5f);
    for (int k = 0; k < MRF_LINKS_8; k++)
        scale_plane(&graph->links, k, weight * (float)settings->smoothness / mrf_link_length(k));
    return true;
}
