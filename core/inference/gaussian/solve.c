/* Conjugate gradients, preconditioned by a V-cycle over fields of 2x2 blocks. */
#include <float.h>

#include "inference/gaussian/kernels.h"

enum { MAX_LEVELS = 32, MAX_STEPS = 200 };

static const float damping = 0.8f;

/* A correction that is constant in each block has twice the energy of the smooth one that it
 * stands for. */
static const float coarse_link_share = 0.5f;

typedef struct {
    MrfImage weight, links;
    MrfImage source, correction, spare; /* the V-cycle solves J correction = source */
} Level;

typedef struct {
    Level levels[MAX_LEVELS];
    int count;
    MrfImage mean, direction;
    float stiffness;
    const MrfGaussianKernels *kernels;
    const MrfContext *context;
} Solver;

static bool level_init(Level *level, int width, int height, int links, MrfArena *arena,
                       GError **error)
{
    return mrf_grid_new(arena, &level->weight, width, height, 1, error) &&
           mrf_grid_new(arena, &level->links, width, height, links, error) &&
           mrf_grid_new(arena, &level->source, width, height, 1, error) &&
           mrf_grid_new(arena, &level->correction, width, height, 1, error) &&
           mrf_grid_new(arena, &level->spare, width, height, 1, error);
}

static void sum_blocks(const MrfImage *coarse, const MrfImage *fine)
{
    for (int y = 0; y < coarse->height; y++) {
        const float *restrict upper = mrf_image_row(fine, 0, 2 * y);
        const float *restrict lower = upper + fine->row_stride;
        float *restrict sum = mrf_image_row(coarse, 0, y);
        for (ptrdiff_t x = 0; x < coarse->width; x++)
            sum[x] = upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1];
    }
}

static void add_to_blocks(const MrfImage *fine, const MrfImage *coarse)
{
    for (int y = 0; y < fine->height; y++) {
        const float *restrict block = mrf_image_row(coarse, 0, y / 2);
        float *restrict row = mrf_image_row(fine, 0, y);
        for (ptrdiff_t x = 0; x < fine->width / 2; x++) {
            row[2 * x] += block[x];
            row[2 * x + 1] += block[x];
        }
        if (fine->width % 2)
            row[fine->width - 1] += block[fine->width / 2];
    }
}

/* Adds the links of one offset that start at one corner of each block to the link between the
 * blocks that they join. */
static void coarsen_corner(const MrfImage *coarse, const MrfImage *fine, int link, MrfOffset corner)
{
    const int dx = (corner.x + mrf_link_offsets[link].x + 2) / 2 - 1;
    const int dy = (corner.y + mrf_link_offsets[link].y) / 2;
    for (int k = 0; k < coarse->planes; k++) {
        if (mrf_link_offsets[k].x != (dy ? dx : ABS(dx)) || mrf_link_offsets[k].y != dy)
            continue;
        for (int y = 0; y < coarse->height; y++) {
            const float *restrict from = mrf_image_row(fine, link, 2 * y + corner.y) + corner.x;
            float *restrict to = mrf_image_row(coarse, k, y) + (dy ? 0 : MIN(dx, 0));
            for (ptrdiff_t x = 0; x < coarse->width; x++)
                to[x] += coarse_link_share * from[2 * x];
        }
    }
}

static bool solver_init(Solver *solver, const MrfGaussianField *field, MrfArena *arena,
                        GError **error)
{
    int width = field->observed.width;
    int height = field->observed.height;
    const int links = field->links.data ? field->links.planes : MRF_LINKS_4;
    Level *level = solver->levels;
    if (!mrf_grid_new(arena, &solver->mean, width, height, 1, error) ||
        !mrf_grid_new(arena, &solver->direction, width, height, 1, error) ||
        !level_init(level, width, height, links, arena, error))
        return false;
    mrf_image_copy(&level->weight, &field->weight);
    for (int k = 0; k < links; k++) {
        const MrfRect starts = mrf_link_starts(&level->links, k);
        for (int y = 0; y < starts.height; y++)
            for (int x = starts.x; x < starts.x + starts.width; x++)
                mrf_image_row(&level->links, k, y)[x] =
                    field->links.data ? mrf_image_row(&field->links, k, y)[x] : 1;
    }
    for (solver->count = 1; width > 1 || height > 1; solver->count++, level++) {
        width = (width + 1) / 2;
        height = (height + 1) / 2;
        if (!level_init(level + 1, width, height, MIN(links, MRF_LINKS_8), arena, error))
            return false;
        sum_blocks(&level[1].weight, &level->weight);
        for (int i = 0; i < 4 * level->links.planes; i++)
            coarsen_corner(&level[1].links, &level->links, i / 4, (MrfOffset){i % 2, i / 2 % 2});
    }
    return true;
}

static void run_residual(const Solver *solver, const Level *level, MrfGaussianResidual job)
{
    job.weight = &level->weight;
    job.links = &level->links;
    job.stiffness = solver->stiffness;
    mrf_parallel_rows(solver->context, level->links.height, solver->kernels->residual, &job);
}

static void smooth_twice(const Solver *solver, const Level *level)
{
    float *const buffers[] = {level->correction.data, level->spare.data};
    for (int i = 0; i < 2; i++)
        run_residual(solver, level,
                     (MrfGaussianResidual){.damping = damping,
                                           .source = level->source.data,
                                           .x = buffers[i],
                                           .out = buffers[1 - i]});
}

static void v_cycle(const Solver *solver)
{
    for (int i = 0; i < solver->count; i++) {
        const Level *level = &solver->levels[i];
        mrf_image_fill(&level->correction, 0);
        smooth_twice(solver, level);
        if (i + 1 == solver->count)
            break;
        run_residual(solver, level,
                     (MrfGaussianResidual){.source = level->source.data,
                                           .x = level->correction.data,
                                           .out = level->spare.data});
        sum_blocks(&level[1].source, &level->spare);
    }
    for (int i = solver->count - 2; i >= 0; i--) {
        add_to_blocks(&solver->levels[i].correction, &solver->levels[i + 1].correction);
        smooth_twice(solver, &solver->levels[i]);
    }
}

/* Expects the observations in `direction`, and the force in the finest `source`. */
static bool solve_channel(const Solver *solver, float tolerance, const MrfContext *progress,
                          GError **error)
{
    const MrfGaussianKernels *kernels = solver->kernels;
    const Level *top = solver->levels;
    const ptrdiff_t count = solver->mean.height * solver->mean.row_stride;
    float *direction = solver->direction.data;
    float *residual = top->source.data;
    float *response = top->spare.data; /* -J direction */
    run_residual(
        solver, top,
        (MrfGaussianResidual){
            .source = residual, .observed = direction, .x = solver->mean.data, .out = residual});
    double previous = 0;
    for (int step = 0; step < MAX_STEPS; step++) {
        if (!mrf_context_step(progress, step / (step + 4.0), error))
            return false;
        v_cycle(solver);
        const double energy = kernels->dot(residual, top->correction.data, count);
        if (!(energy > 0 && energy < FLT_MAX))
            break;
        kernels->blend(direction, step ? (float)(energy / previous) : 0, top->correction.data, 1,
                       count);
        previous = energy;
        run_residual(solver, top, (MrfGaussianResidual){.x = direction, .out = response});
        const double curvature = -kernels->dot(direction, response, count);
        if (!(curvature > 0))
            break;
        const float length = (float)(energy / curvature);
        kernels->blend(residual, 1, response, length, count);
        if (kernels->blend(solver->mean.data, 1, direction, length, count) <= tolerance)
            break;
    }
    return true;
}

bool mrf_gaussian_solve(const MrfGaussianField *field, const MrfImage *mean, float tolerance,
                        MrfArena *scratch, const MrfContext *context, GError **error)
{
    g_return_val_if_fail(mean->planes <= MRF_MAX_CHANNELS, false);
    const unsigned mark = mrf_arena_mark(scratch);
    Solver solver = {.kernels = mrf_gaussian_kernels(context->level), .context = context};
    bool ok = solver_init(&solver, field, scratch, error);
    for (int c = 0; ok && c < mean->planes; c++) {
        const MrfImage observed = mrf_image_planes(&field->observed, c, 1);
        const MrfImage channel = mrf_image_planes(mean, c, 1);
        const MrfContext progress =
            mrf_context_part(context, (double)c / mean->planes, (c + 1.0) / mean->planes);
        mrf_image_copy(&solver.direction, &observed);
        mrf_image_copy(&solver.mean, &channel);
        if (field->force.data) {
            const MrfImage force = mrf_image_planes(&field->force, c, 1);
            mrf_image_copy(&solver.levels[0].source, &force);
        } else {
            mrf_image_fill(&solver.levels[0].source, 0);
        }
        solver.stiffness = field->stiffness[c];
        ok = solve_channel(&solver, tolerance, &progress, error);
        mrf_image_copy(&channel, &solver.mean);
    }
    mrf_arena_reset(scratch, mark);
    return ok;
}
