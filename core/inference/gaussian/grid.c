#include "inference/gaussian/grid.h"

#include <string.h>

#include "base/parallel.h"
#include "inference/gaussian/kernels.h"

/* A link reaches two columns and two rows. The columns after one row are also those before the
 * next, which takes a third row at the top. */
enum { MARGIN_COLUMNS = 2, MARGIN_ROWS = 3 };

bool mrf_grid_new(MrfArena *arena, MrfImage *grid, int width, int height, int planes,
                  GError **error)
{
    if (!mrf_arena_image(arena, grid, width + MARGIN_COLUMNS, height + 2 * MARGIN_ROWS, planes,
                         error))
        return false;
    memset(grid->data, 0, grid->plane_stride * planes * sizeof(float));
    *grid = mrf_image_crop(grid, (MrfRect){0, MARGIN_ROWS, width, height});
    return true;
}

static void exchange(MrfImage *a, MrfImage *b)
{
    const MrfImage held = *a;
    *a = *b;
    *b = held;
}

void mrf_gaussian_sweep(const MrfGaussianField *field, MrfImage *mean, MrfImage *spare, int sweeps,
                        float damping, const MrfContext *context)
{
    for (int i = 0; i < sweeps; i++) {
        MrfGaussianSweep sweep = {field, mean, spare, damping};
        mrf_parallel_rows(context, mean->height, mrf_gaussian_kernels(context->level)->sweep,
                          &sweep);
        exchange(mean, spare);
    }
}

bool mrf_gaussian_marginals_init(MrfGaussianMarginals *marginals, const MrfGaussianField *field,
                                 MrfArena *arena, GError **error)
{
    const int width = field->links.width;
    const int height = field->links.height;
    double edges = 0;
    for (int link = 0; link < field->links.planes; link++) {
        const MrfRect starts = mrf_link_starts(&field->links, link);
        edges += mrf_rect_is_empty(starts) ? 0 : (double)starts.width * starts.height;
    }
    marginals->appearance = edges > 0 ? (float)(((double)width * height - 1) / edges) : 1;
    return mrf_grid_new(arena, &marginals->deviation, width, height, 1, error) &&
           mrf_grid_new(arena, &marginals->spare, width, height, 1, error) &&
           mrf_grid_new(arena, &marginals->correlation, width, height, field->links.planes, error);
}

void mrf_gaussian_marginals_update(MrfGaussianMarginals *marginals, const MrfGaussianField *field,
                                   int channel, int iterations, const MrfContext *context)
{
    const MrfGaussianKernels *kernels = mrf_gaussian_kernels(context->level);
    MrfGaussianReweighting job = {field, marginals, field->stiffness[channel]};
    for (int i = 0; i < iterations; i++) {
        mrf_parallel_rows(context, field->links.height, kernels->correlations, &job);
        mrf_parallel_rows(context, field->links.height, kernels->deviations, &job);
        exchange(&marginals->deviation, &marginals->spare);
    }
}
