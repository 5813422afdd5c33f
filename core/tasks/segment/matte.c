/* The soft edge of a region. It starts as the cut, slightly smoothed. Mixtures of the colours
 * close by then replace that as far as they can be trusted, and over a plain background so do those
 * from further off. Hair has the last word. */
#include <math.h>

#include "base/filters/blur.h"
#include "base/tiles.h"
#include "tasks/segment/hair.h"
#include "tasks/segment/segmenter.h"

enum {
    TILE = 384,
    HALO = 4,  /* in far reaches */
    RATIO = 4, /* of the far reach to the near one */
    MOST_FAR = 100,
};

/* Mixtures are half trusted at this doubt. */
static const float near_doubt = 0.3f, far_doubt = 0.08f;

static const float hair_reach = 0.055f; /* of the picture's side */

/* In pixels. */
typedef struct {
    int near, far;
    double hair;
} Reach;

typedef struct {
    const MrfSegmenter *segmenter;
    int label;
    Reach reach;
    MrfHair hair; /* for a soft edge */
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

/* A mixture, and how much it counts. */
static float weigh(const Edge *edge, const MrfMixtures *mixtures, float half_doubt, int x, int y,
                   MrfMixture *mixture)
{
    const float depth = mrf_outline_signed_depth(&edge->outline, x, y);
    const float fade = mrf_reach_fade(depth, (float)mixtures->reach);
    float pixel[3];
    if (fade <= 0 || !mrf_outline_read(&edge->outline, x, y, pixel))
        return 0;
    *mixture = mrf_mixtures_at(mixtures, (float)x, (float)y, pixel, depth);
    return fade * mrf_mixture_trust(mixture, half_doubt);
}

enum { FAR, NEAR, HAIR, SCALES };

typedef struct {
    MrfMixture mixtures[SCALES];
    float shares[SCALES]; /* the rest is the cut's */
} Blend;

/* Shares out what hair has left. */
static void share_rest(Blend *blend, const Edge *edge, int x, int y)
{
    float rest = 1 - blend->shares[HAIR];
    for (int i = FAR; i <= NEAR && rest > 0; i++) {
        blend->shares[i] =
            rest * weigh(edge, i == FAR ? &edge->far : &edge->near,
                         i == FAR ? far_doubt : near_doubt, x, y, &blend->mixtures[i]);
        rest -= blend->shares[i];
    }
}

/* The deviation of the cut's blur, in pixels. */
static float smoothing(int near_reach)
{
    return MAX((float)near_reach / 7, 0.6f);
}

static void soften(const Edge *edge)
{
    const MrfRect soft = edge->soft;
    const float smoothed = 2 * smoothing(edge->near.reach);
    for (int y = soft.y; y < soft.y + soft.height; y++) {
        const float *depth = mrf_image_row(&edge->outline.depth, 0, y);
        const float *inside = mrf_image_row(&edge->outline.inside, 0, y);
        float *alpha = mrf_image_row(&edge->alpha, 0, y);
        for (int x = soft.x; x < soft.x + soft.width; x++) {
            const float cut = alpha[x] = depth[x] > smoothed ? inside[x] : alpha[x];
            if (depth[x] > (float)edge->far.reach)
                continue;
            Blend blend = {0};
            share_rest(&blend, edge, x, y);
            for (int i = FAR; i <= NEAR; i++)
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

static void add_hair(const MrfHair *hair, MrfRect rect, const MrfImage *alpha)
{
    enum { RUN = 32 };
    for (int y = 0; y < rect.height; y++)
        for (int left = 0; left < rect.width; left += RUN) {
            if (!mrf_hair_meets(hair, (MrfRect){rect.x + left, rect.y + y, RUN, 1}))
                continue;
            float *row = mrf_image_row(alpha, 0, y);
            for (int x = left; x < MIN(left + RUN, rect.width); x++) {
                MrfMixture mixture;
                const float share = mrf_hair_weigh(hair, rect.x + x, rect.y + y, &mixture);
                if (share > 0)
                    row[x] += share * (mixture.alpha - row[x]);
            }
        }
}

static void keep_strokes(const Matting *matting, MrfRect rect, const MrfImage *alpha)
{
    const int left = rect.x;
    for (int y = 0; y < alpha->height; y++) {
        int count;
        const MrfRun *runs = mrf_strokes_row(matting->segmenter->seeds.runs, rect.y + y, &count);
        for (int i = 0; i < count; i++)
            for (int x = MAX(runs[i].start - left, 0); x < MIN(runs[i].end - left, alpha->width);
                 x++)
                mrf_image_row(alpha, 0, y)[x] = (float)(runs[i].ink >> matting->label & 1);
    }
}

static void clean_colours(const Edge *edge, const MrfHair *hair, const MrfTile *tile, MrfRect rect)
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
            Blend blend = {0};
            blend.shares[HAIR] =
                mrf_hair_weigh(hair, rect.x + x, rect.y + y, &blend.mixtures[HAIR]);
            share_rest(&blend, edge, tile->wanted.x + x, tile->wanted.y + y);
            for (int i = 0; i < SCALES; i++)
                for (int c = 0; blend.shares[i] > 0 && c < colours.planes; c++)
                    mrf_image_row(&colours, c, y)[x] +=
                        blend.shares[i] * (mrf_mixture_unmix(&blend.mixtures[i], alpha, c) -
                                           mrf_image_row(&pixels, c, y)[x]);
            mrf_image_row(output, MRF_MATTE_CLEANED, y)[x] =
                (float)(blend.shares[FAR] + blend.shares[NEAR] + blend.shares[HAIR] > 0);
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
    mrf_outline_find_depth(outline);
    mrf_image_copy(&edge->alpha, &outline->inside);
    const MrfImage alpha = mrf_image_crop(&edge->alpha, edge->soft);
    if (!mrf_blur(&alpha, smoothing(matting->reach.near), tile->scratch, error) ||
        !mrf_mixtures_init(&edge->near, outline, matting->reach.near, tile->scratch, error) ||
        !mrf_mixtures_init(&edge->far, outline, matting->reach.far, tile->scratch, error))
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
    Edge edge = {.soft = mrf_rect_intersect(mrf_rect_grow(tile->wanted, matting->reach.far + 1),
                                            mrf_image_bounds(&tile->input))};
    const MrfRect rect = {tile->area.x + tile->wanted.x, tile->area.y + tile->wanted.y,
                          tile->wanted.width, tile->wanted.height};
    const bool soft = settings->edge == MRF_EDGE_SOFT &&
                      (mrf_hair_meets(&matting->hair, rect) ||
                       !is_uniform(&tile->input, edge.soft,
                                   mrf_image_row(&tile->input, 0, edge.soft.y)[edge.soft.x]));
    if (soft && !find_edge(&edge, matting, tile, error))
        return false;
    const MrfImage found = mrf_image_crop(soft ? &edge.alpha : &tile->input, tile->wanted);
    mrf_image_copy(&alpha, &found);
    mrf_image_fill(&cleaned, 0);
    if (!soft)
        return true;
    add_hair(&matting->hair, rect, &alpha);
    keep_strokes(matting, rect, &alpha);
    if (settings->clean_colours)
        clean_colours(&edge, &matting->hair, tile, rect);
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

static Reach plan_reach(const MrfSegmenter *segmenter)
{
    const MrfImage *picture = &segmenter->pyramid.levels[0].pixels;
    const double given = segmenter->settings.edge_width;
    const double side = sqrt((double)picture->width * picture->height);
    const double width = fmin(isnan(given) ? fmax(side / 100, 12) : given, MOST_FAR);
    /* The near cells divide the far ones, so that one alignment of the tiles suits both. */
    const int near = (int)MAX(round(width / RATIO), MIN(round(width), 3));
    return (Reach){near, near * (int)round(width / near),
                   isnan(given) ? MAX(side * hair_reach, width) : given};
}

int mrf_segment_matte_halo(const MrfSegmenter *segmenter)
{
    return segmenter->settings.edge == MRF_EDGE_SOFT ? HALO * plan_reach(segmenter).far + 2 : 0;
}

bool mrf_segmenter_matte(const MrfSegmenter *segmenter, int region, MrfRect rect,
                         const MrfSink *sink, const MrfContext *context, GError **error)
{
    g_return_val_if_fail(segmenter->finest == segmenter->pyramid.levels, false);
    const MrfImage *picture = &segmenter->finest->pixels;
    Matting matting = {segmenter, region + mrf_segment_first_label(segmenter),
                       plan_reach(segmenter), .sink = sink};
    g_autoptr(MrfArena) arena = mrf_arena_new();
    if (segmenter->settings.edge == MRF_EDGE_SOFT &&
        !mrf_hair_init(&matting.hair, &segmenter->pyramid, matting.label, matting.reach.hair, arena,
                       error))
        return false;
    const MrfSource inside = {picture->width, picture->height, 1, false, read_inside, &matting};
    const MrfTiling tiling = {
        .size = TILE,
        .halo = mrf_segment_matte_halo(segmenter),
        .align = matting.reach.far,
        .output_planes = MRF_MATTE_COLOURS + picture->planes,
        .process = matte_tile,
        .data = &matting,
    };
    return mrf_tiles_run(&tiling, &inside, rect, &(MrfSink){write_matte, &matting}, context, error);
}
