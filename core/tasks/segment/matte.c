/* The soft edge of a region. It starts as the cut, smoothed by a pixel. Mixtures of the colours
 * close by then replace that as far as they can be trusted, and over a plain background so do those
 * from further off, which reach hair. */
#include <math.h>

#include "base/filters/blur.h"
#include "base/filters/distance.h"
#include "base/tiles.h"
#include "tasks/segment/mixture.h"
#include "tasks/segment/segmenter.h"

enum {
    TILE = 384,
    HALO = 4,  /* in the widest reach */
    RATIO = 4, /* of the far reach to the near one */
};

/* Mixtures are half trusted at this doubt. */
static const float near_doubt = 0.3f, far_doubt = 0.08f;

static const float smoothing = 0.6f; /* pixels */

typedef struct {
    const MrfSegmenter *segmenter;
    int label;
    int near_reach, far_reach;
    const MrfSink *sink;
} Matting;

typedef struct {
    MrfOutline outline;
    MrfMixtures near, far;
    MrfImage alpha;
    MrfRect soft; /* the wanted part, and what is connected to it */
} Edge;

static bool read_inside(void *data, MrfRect rect, const MrfImage *pixels,
                        G_GNUC_UNUSED GError **error)
{
    const Matting *matting = data;
    const uint8_t label = (uint8_t)matting->label;
    for (int y = 0; y < rect.height; y++) {
        const uint8_t *labels =
            mrf_level_labels(matting->segmenter->pyramid.levels, rect.x, rect.y + y);
        float *restrict inside = mrf_image_row(pixels, 0, y);
        for (int x = 0; x < rect.width; x++)
            inside[x] = labels[x] == label;
    }
    return true;
}

static bool is_uniform(const MrfImage *plane, MrfRect rect, float value)
{
    int differs = 0;
    for (int y = rect.y; !differs && y < rect.y + rect.height; y++) {
        const float *row = mrf_image_row(plane, 0, y) + rect.x;
        for (int x = 0; x < rect.width; x++)
            differs |= row[x] != value;
    }
    return !differs;
}

static void find_depth(const MrfImage *depth, const MrfImage *inside)
{
    const int width = inside->width;
    for (int y = 0; y < inside->height; y++) {
        const float *above = mrf_image_row(inside, 0, MAX(y - 1, 0));
        const float *row = mrf_image_row(inside, 0, y);
        const float *below = mrf_image_row(inside, 0, MIN(y + 1, inside->height - 1));
        float *restrict to = mrf_image_row(depth, 0, y);
        for (int x = 0; x < width; x++)
            to[x] = (row[x] != above[x]) | (row[x] != below[x]) ? 1 : MRF_FAR;
        for (int x = 1; x < width; x++)
            if (row[x] != row[x - 1])
                to[x] = to[x - 1] = 1;
    }
    mrf_distance_spread(depth, NULL, 1);
}

/* A mixture, and how much it counts. That fades over the last part of its reach. */
static float weigh(const Edge *edge, const MrfMixtures *mixtures, float half_doubt, int x, int y,
                   MrfMixture *mixture)
{
    const float depth = mrf_image_row(&edge->outline.depth, 0, y)[x];
    const float fade = 2.5f * (1 - (depth - 1) / (float)mixtures->reach);
    if (fade <= 0)
        return 0;
    *mixture = mrf_mixtures_at(mixtures, &edge->outline, x, y);
    const float trust = 1.5f - mixture->doubt / half_doubt;
    return MIN(fade, 1) * CLAMP(trust, 0, 1);
}

typedef struct {
    MrfMixture mixtures[2];
    float shares[2]; /* the rest is the cut's */
} Blend;

static Blend blend_at(const Edge *edge, int x, int y)
{
    Blend blend = {0};
    blend.shares[0] = weigh(edge, &edge->far, far_doubt, x, y, &blend.mixtures[0]);
    if (blend.shares[0] < 1)
        blend.shares[1] =
            (1 - blend.shares[0]) * weigh(edge, &edge->near, near_doubt, x, y, &blend.mixtures[1]);
    return blend;
}

static void soften(const Edge *edge)
{
    const MrfRect soft = edge->soft;
    for (int y = soft.y; y < soft.y + soft.height; y++) {
        const float *depth = mrf_image_row(&edge->outline.depth, 0, y);
        const float *inside = mrf_image_row(&edge->outline.inside, 0, y);
        float *alpha = mrf_image_row(&edge->alpha, 0, y);
        for (int x = soft.x; x < soft.x + soft.width; x++) {
            const float cut = alpha[x] = depth[x] > 1 ? inside[x] : alpha[x];
            if (depth[x] > (float)edge->far.reach)
                continue;
            const Blend blend = blend_at(edge, x, y);
            for (int i = 0; i < 2; i++)
                alpha[x] += blend.shares[i] * (blend.mixtures[i].alpha - cut);
        }
    }
}

/* One sweep of grey reconstruction: `reached` grows to `departure` from its neighbours. */
static void sweep(const MrfImage *reached, const MrfImage *departure, int sign)
{
    for (int i = 0; i < reached->height; i++) {
        const int y = sign > 0 ? i : reached->height - 1 - i;
        const float *last = mrf_image_row(reached, 0, i ? y - sign : y);
        const float *limit = mrf_image_row(departure, 0, y);
        float *row = mrf_image_row(reached, 0, y);
        for (int j = 0; j < reached->width; j++) {
            const int x = sign > 0 ? j : reached->width - 1 - j;
            if (row[x] >= limit[x])
                continue;
            const int left = MAX(x - 1, 0);
            const int right = MIN(x + 1, reached->width - 1);
            const float above = MAX(last[x], MAX(last[left], last[right]));
            const float beside = MAX(row[x], MAX(row[left], row[right]));
            row[x] = MIN(MAX(above, beside), limit[x]);
        }
    }
}

/* A patch of the other side's colour that is not joined to the outline is a pattern, and no hair or
 * gap. So a pixel departs from the cut no more than those on its way to the outline do. */
static bool keep_connected(const Edge *edge, MrfArena *scratch, GError **error)
{
    const MrfImage alpha = mrf_image_crop(&edge->alpha, edge->soft);
    const MrfImage inside = mrf_image_crop(&edge->outline.inside, edge->soft);
    const MrfImage depth = mrf_image_crop(&edge->outline.depth, edge->soft);
    MrfImage reached;
    if (!mrf_arena_image(scratch, &reached, alpha.width, alpha.height, 1, error))
        return false;
    for (int y = 0; y < alpha.height; y++) {
        float *restrict departure = mrf_image_row(&alpha, 0, y);
        for (int x = 0; x < alpha.width; x++) {
            departure[x] = fabsf(departure[x] - mrf_image_row(&inside, 0, y)[x]);
            mrf_image_row(&reached, 0, y)[x] =
                mrf_image_row(&depth, 0, y)[x] < 2.5f ? departure[x] : 0;
        }
    }
    for (int i = 0; i < 4; i++)
        sweep(&reached, &alpha, i % 2 ? -1 : 1);
    for (int y = 0; y < alpha.height; y++)
        for (int x = 0; x < alpha.width; x++)
            mrf_image_row(&alpha, 0, y)[x] =
                fabsf(mrf_image_row(&inside, 0, y)[x] - MIN(mrf_image_row(&reached, 0, y)[x], 1));
    return true;
}

static void keep_strokes(const Matting *matting, const MrfTile *tile, const MrfImage *alpha)
{
    const int left = tile->area.x + tile->wanted.x;
    for (int y = 0; y < alpha->height; y++) {
        int count;
        const MrfRun *runs = mrf_strokes_row(matting->segmenter->seeds.runs,
                                             tile->area.y + tile->wanted.y + y, &count);
        for (int i = 0; i < count; i++)
            for (int x = MAX(runs[i].start - left, 0); x < MIN(runs[i].end - left, alpha->width);
                 x++)
                mrf_image_row(alpha, 0, y)[x] = (float)(runs[i].ink >> matting->label & 1);
    }
}

static void clean_colours(const Edge *edge, const MrfTile *tile)
{
    const MrfImage *output = &tile->output;
    const MrfImage colours =
        mrf_image_planes(output, MRF_MATTE_COLOURS, output->planes - MRF_MATTE_COLOURS);
    const MrfImage pixels = mrf_image_crop(&edge->outline.pixels, tile->wanted);
    mrf_image_copy(&colours, &pixels);
    for (int y = 0; y < output->height; y++)
        for (int x = 0; x < output->width; x++) {
            const float alpha = mrf_image_row(output, MRF_MATTE_ALPHA, y)[x];
            if (alpha <= 0 || alpha >= 1)
                continue;
            const Blend blend = blend_at(edge, tile->wanted.x + x, tile->wanted.y + y);
            for (int i = 0; i < 2; i++)
                for (int c = 0; blend.shares[i] > 0 && c < colours.planes; c++)
                    mrf_image_row(&colours, c, y)[x] +=
                        blend.shares[i] * (mrf_mixture_unmix(&blend.mixtures[i], alpha, c) -
                                           mrf_image_row(&pixels, c, y)[x]);
            mrf_image_row(output, MRF_MATTE_CLEANED, y)[x] = blend.shares[0] + blend.shares[1] > 0;
        }
}

static bool find_edge(Edge *edge, const Matting *matting, const MrfTile *tile, GError **error)
{
    const MrfPyramid *pyramid = &matting->segmenter->pyramid;
    const MrfRect area = tile->area;
    MrfOutline *outline = &edge->outline;
    *outline = (MrfOutline){.pixels = mrf_image_crop(&pyramid->levels[0].pixels, area),
                            .inside = tile->input,
                            .missing_stride = pyramid->levels[0].pixels.width};
    if (pyramid->missing)
        outline->missing = pyramid->missing + area.y * outline->missing_stride + area.x;
    if (!mrf_arena_image(tile->scratch, &outline->depth, area.width, area.height, 1, error) ||
        !mrf_arena_image(tile->scratch, &edge->alpha, area.width, area.height, 1, error))
        return false;
    find_depth(&outline->depth, &outline->inside);
    mrf_image_copy(&edge->alpha, &outline->inside);
    const MrfImage alpha = mrf_image_crop(&edge->alpha, edge->soft);
    if (!mrf_blur(&alpha, smoothing, tile->scratch, error) ||
        !mrf_mixtures_init(&edge->near, outline, matting->near_reach, tile->scratch, error) ||
        !mrf_mixtures_init(&edge->far, outline, matting->far_reach, tile->scratch, error))
        return false;
    soften(edge);
    return keep_connected(edge, tile->scratch, error);
}

static bool matte_tile(void *data, const MrfTile *tile, GError **error)
{
    const Matting *matting = data;
    const MrfSegmentSettings *settings = &matting->segmenter->settings;
    const MrfImage alpha = mrf_image_planes(&tile->output, MRF_MATTE_ALPHA, 1);
    const MrfImage cleaned = mrf_image_planes(&tile->output, MRF_MATTE_CLEANED, 1);
    Edge edge = {.soft = mrf_rect_intersect(mrf_rect_grow(tile->wanted, matting->far_reach + 1),
                                            mrf_image_bounds(&tile->input))};
    const bool soft = settings->edge == MRF_EDGE_SOFT &&
                      !is_uniform(&tile->input, edge.soft,
                                  mrf_image_row(&tile->input, 0, edge.soft.y)[edge.soft.x]);
    if (soft && !find_edge(&edge, matting, tile, error))
        return false;
    const MrfImage found = mrf_image_crop(soft ? &edge.alpha : &tile->input, tile->wanted);
    mrf_image_copy(&alpha, &found);
    mrf_image_fill(&cleaned, 0);
    if (soft)
        keep_strokes(matting, tile, &alpha);
    if (soft && settings->clean_colours)
        clean_colours(&edge, tile);
    return true;
}

static bool write_matte(void *data, MrfRect rect, const MrfImage *pixels, GError **error)
{
    const MrfSink *sink = ((const Matting *)data)->sink;
    const MrfImage cleaned = mrf_image_planes(pixels, MRF_MATTE_CLEANED, 1);
    const bool plain = is_uniform(&cleaned, mrf_image_bounds(&cleaned), 0);
    const MrfImage planes = mrf_image_planes(pixels, 0, plain ? 1 : pixels->planes);
    return sink->write(sink->data, rect, &planes, error);
}

bool mrf_segmenter_matte(const MrfSegmenter *segmenter, int region, MrfRect rect,
                         const MrfSink *sink, const MrfContext *context, GError **error)
{
    g_return_val_if_fail(segmenter->finest == segmenter->pyramid.levels, false);
    const MrfImage *picture = &segmenter->finest->pixels;
    const double given = segmenter->settings.edge_width;
    const double side = sqrt((double)picture->width * picture->height);
    const double width = isnan(given) ? CLAMP(side / 100, 12, 100) : given;
    Matting matting = {segmenter, region + mrf_segment_first_label(segmenter), .sink = sink};
    /* The near cells divide the far ones, so that one alignment of the tiles suits both. */
    matting.near_reach = (int)MAX(round(width / RATIO), MIN(round(width), 3));
    matting.far_reach = matting.near_reach * (int)round(width / matting.near_reach);
    const MrfSource inside = {picture->width, picture->height, 1, false, read_inside, &matting};
    const MrfTiling tiling = {
        .size = TILE,
        .halo = segmenter->settings.edge == MRF_EDGE_SOFT ? HALO * matting.far_reach + 2 : 0,
        .align = matting.far_reach,
        .output_planes = MRF_MATTE_COLOURS + picture->planes,
        .process = matte_tile,
        .data = &matting,
    };
    return mrf_tiles_run(&tiling, &inside, rect, &(MrfSink){write_matte, &matting}, context, error);
}
