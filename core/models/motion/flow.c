/* The flow's pyramid, and the tiles of each level. */
#include "models/motion/flow.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "models/motion/flow_kernels.h"

enum {
    TILE_SIZE = 192,
    TILE_HALO = 12,
    SMALLEST_SIDE = 12, /* a level whose longer side is shorter is not halved again */
};

typedef struct {
    const MrfFlowKernels *kernels;
    MrfFlowTile tile;       /* what all tiles share */
    MrfMotionField coarser; /* empty at the top */
    const MrfImage *vectors;
    int columns, tile_width, tile_height;
    MrfImage workspaces; /* MRF_FLOW_PLANES planes for each thread */
} Level;

void mrf_motion_clear(MrfMotionField *flow)
{
    mrf_image_clear(&flow->vectors);
}

/* With the binomial filter 1 3 3 1. */
static bool halve(MrfImage *half, const MrfImage *image, GError **error)
{
    const int width = image->width;
    g_autofree float *line = mrf_new(float, width + 3, error);
    if (!line || !mrf_image_init(half, (width + 1) / 2, (image->height + 1) / 2, 1, error))
        return false;
    for (int y = 0; y < half->height; y++) {
        const float *in[4];
        for (int j = 0; j < 4; j++)
            in[j] = mrf_image_row(image, 0, CLAMP(2 * y - 1 + j, 0, image->height - 1));
        for (int x = 0; x < width; x++)
            line[x + 1] = in[0][x] + in[3][x] + 3 * (in[1][x] + in[2][x]);
        line[0] = line[1];
        line[width + 1] = line[width + 2] = line[width];
        float *out = mrf_image_row(half, 0, y);
        for (int x = 0; x < half->width; x++)
            out[x] = (line[2 * x] + line[2 * x + 3] + 3 * (line[2 * x + 1] + line[2 * x + 2])) / 64;
    }
    return true;
}

static void half_clear(MrfLuma *half)
{
    mrf_image_clear(&half->luma);
    mrf_image_clear(&half->known);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfLuma, half_clear)

/* Scattered missing pixels fade from level to level, and missing areas grow by their rims. */
static bool halve_frame(MrfLuma *half, const MrfLuma *frame, GError **error)
{
    if (!halve(&half->luma, &frame->luma, error) ||
        (frame->known.data && !halve(&half->known, &frame->known, error)))
        return false;
    for (int y = 0; y < half->known.height; y++)
        for (int x = 0; x < half->known.width; x++) {
            float *known = &mrf_image_row(&half->known, 0, y)[x];
            *known = CLAMP(3 * *known - 1.5f, 0, 1);
        }
    return true;
}

static void start_from_coarser(const Level *level, const MrfFlowTile *tile)
{
    for (int y = 0; y < tile->work.height; y++)
        for (int x = 0; x < tile->work.width; x++) {
            const MrfMotion motion =
                mrf_motion_at(&level->coarser, (float)(tile->x + x), (float)(tile->y + y));
            mrf_image_row(&tile->work, 0, y)[x] = motion.x;
            mrf_image_row(&tile->work, 1, y)[x] = motion.y;
        }
}

static void solve_tile(void *data, int index, int thread)
{
    const Level *level = data;
    const MrfRect bounds = mrf_image_bounds(level->vectors);
    const MrfRect cell =
        mrf_rect_intersect(bounds, (MrfRect){index % level->columns * level->tile_width,
                                             index / level->columns * level->tile_height,
                                             level->tile_width, level->tile_height});
    const MrfRect area = mrf_rect_intersect(bounds, mrf_rect_grow(cell, TILE_HALO));
    const MrfImage workspace =
        mrf_image_planes(&level->workspaces, thread * MRF_FLOW_PLANES, MRF_FLOW_PLANES);
    mrf_image_fill(&workspace, 0);
    MrfFlowTile tile = level->tile;
    tile.x = area.x;
    tile.y = area.y;
    tile.work = mrf_image_crop(&workspace,
                               (MrfRect){MRF_MAX_LANES, MRF_FLOW_GUARD, area.width, area.height});
    if (level->coarser.vectors.data)
        start_from_coarser(level, &tile);
    level->kernels->refine(&tile);
    const MrfImage solved = mrf_image_crop(&tile.work, mrf_rect_within(cell, area));
    const MrfImage result = mrf_image_crop(level->vectors, cell);
    mrf_image_copy(&result, &solved);
}

static bool solve_level(Level *level, const MrfContext *context, GError **error)
{
    const int width = level->vectors->width, height = level->vectors->height;
    const int rows = (height + TILE_SIZE - 1) / TILE_SIZE;
    level->columns = (width + TILE_SIZE - 1) / TILE_SIZE;
    level->tile_width = (width + level->columns - 1) / level->columns;
    level->tile_height = (height + rows - 1) / rows;
    const int count = rows * level->columns;
    if (!mrf_image_init(&level->workspaces,
                        mrf_round_up(MIN(level->tile_width + 2 * TILE_HALO, width), MRF_MAX_LANES) +
                            2 * MRF_MAX_LANES,
                        MIN(level->tile_height + 2 * TILE_HALO, height) + 2 * MRF_FLOW_GUARD,
                        MRF_FLOW_PLANES * MIN(context->threads, count), error))
        return false;
    mrf_parallel_for(context, count, solve_tile, level);
    mrf_image_clear(&level->workspaces);
    return true;
}

/* Solves this level of the pyramid after those above it; `skipped` levels are only halved. */
static bool solve(MrfMotionField *flow, const MrfLuma *from, const MrfLuma *to, float sigma,
                  int skipped, const MrfContext *context, GError **error)
{
    Level level = {
        .kernels = mrf_flow_kernels(context->level),
        .tile = {from, to, .sigma = sigma},
        .vectors = &flow->vectors,
    };
    if (MAX(from->luma.width, from->luma.height) >= SMALLEST_SIDE) {
        g_auto(MrfLuma) half_from = {0}, half_to = {0};
        if (!halve_frame(&half_from, from, error) || !halve_frame(&half_to, to, error) ||
            !solve(&level.coarser, &half_from, &half_to, sigma / 2, skipped - 1, context, error))
            return false;
        level.coarser.spacing *= 2;
        if (skipped > 0) {
            *flow = level.coarser;
            return true;
        }
    }
    flow->spacing = 1;
    const bool ok = mrf_image_init(&flow->vectors, from->luma.width, from->luma.height, 2, error) &&
                    solve_level(&level, context, error);
    mrf_motion_clear(&level.coarser);
    if (!ok)
        mrf_motion_clear(flow);
    return ok;
}

bool mrf_motion_estimate(MrfMotionField *flow, const MrfLuma *from, const MrfLuma *to, float sigma,
                         MrfMotionDetail detail, const MrfContext *context, GError **error)
{
    return solve(flow, from, to, sigma, detail == MRF_MOTION_COARSE, context, error);
}
