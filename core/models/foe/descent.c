#include "models/foe/descent.h"

#include <math.h>
#include <string.h>

#include "base/missing.h"
#include "base/parallel.h"
#include "models/foe/foe.h"

enum {
    BAND = 48, /* rows whose slopes stay in the cache */
    REACH = 2,
    MARGIN = 4, /* mirrored, so that every pixel is in all its cliques */
    DENOISING_STEPS = 16,
    FILLING_STEPS = 80,
};

/* Found by a numerical search on the training photographs: luma, then chroma. */
static const MrfFoeCalibration calibrations[2] = {{0.91f, 0.0972f, 0.944f, 0.135f},
                                                  {0.753f, 0.237f, 1.64f, 0.354f}};

/* In a hole: what multiplies the filters at the first and last steps, and the momentum. */
static const struct {
    float first_contrast, last_contrast, momentum;
} hole = {2.03f, 3.41f, 0.9f};

bool mrf_foe_descent_init(MrfFoeDescent *descent, const MrfExperts *experts, int width, int height,
                          MrfArena *arena, const MrfContext *context, GError **error)
{
    *descent = (MrfFoeDescent){.experts = experts, .context = context, .momentum = 0.6f};
    MrfImage *const grids[] = {&descent->observed, &descent->weight,   &descent->x,
                               &descent->rate,     &descent->velocity, &descent->gradient,
                               &descent->mask};
    for (size_t i = 0; i < G_N_ELEMENTS(grids); i++)
        if (!mrf_grid_new(arena, grids[i], width, height, 1, error))
            return false;
    const int before = (experts->side - 1) / 2;
    const MrfImage whole =
        mrf_image_crop(&descent->mask, (MrfRect){before, before, width - experts->side + 1,
                                                 height - experts->side + 1});
    mrf_image_fill(&whole, 1);
    return mrf_grid_new(arena, &descent->slopes, width, BAND + 2 * REACH, context->threads, error);
}

static bool band_moves(const MrfFoeDescent *descent, int top, int bottom)
{
    for (ptrdiff_t i = top * descent->x.row_stride; i < bottom * descent->x.row_stride; i++)
        if (descent->rate.data[i] > 0)
            return true;
    return false;
}

static void band_velocity(void *data, int band, int thread)
{
    const MrfFoeDescent *descent = data;
    const MrfExperts *experts = descent->experts;
    const MrfFoeKernels *kernels = mrf_foe_kernels(descent->context->level);
    const ptrdiff_t stride = descent->x.row_stride;
    const int top = band * BAND;
    const int rows = MIN(BAND, descent->x.height - top);
    if (!band_moves(descent, top, top + rows))
        return;
    /* From here on, everything counts from the band's first row. */
    const ptrdiff_t start = top * stride;
    const float *x = descent->x.data + start;
    float *restrict gradient = descent->gradient.data + start;
    float *slopes = mrf_image_row(&descent->slopes, thread, REACH);
    memset(slopes - REACH * stride, 0, (BAND + 2 * REACH) * stride * sizeof(float));
    for (ptrdiff_t i = 0; i < rows * stride; i++)
        gradient[i] = descent->weight.data[start + i] * (x[i] - descent->observed.data[start + i]);
    for (int k = 0; k < experts->count; k++) {
        const MrfFoeSpan cliques = {experts->filters[k], experts->side, stride,
                                    -MIN(REACH, top) * stride,
                                    MIN(rows + REACH, descent->x.height - top) * stride};
        const MrfFoeSpan pixels = {experts->filters[k], experts->side, stride, 0, rows * stride};
        kernels->slope(&cliques, x, descent->mask.data + start, experts->alpha[k], slopes);
        kernels->spread(&pixels, slopes, gradient);
    }
    float *restrict velocity = descent->velocity.data + start;
    for (ptrdiff_t i = 0; i < rows * stride; i++)
        velocity[i] = descent->momentum * velocity[i] - descent->rate.data[start + i] * gradient[i];
}

void mrf_foe_descent_step(MrfFoeDescent *descent)
{
    mrf_parallel_for(descent->context, (descent->x.height + BAND - 1) / BAND, band_velocity,
                     descent);
    float *restrict x = descent->x.data;
    const float *restrict velocity = descent->velocity.data;
    for (ptrdiff_t i = 0; i < descent->x.height * descent->x.row_stride; i++)
        x[i] += velocity[i];
}

/* Starts from `pixels` in units of `unit`, with a mirrored margin. */
static bool begin(MrfFoeDescent *descent, const MrfExperts *experts, const MrfImage *pixels,
                  const MrfImage *weight, float unit, MrfArena *arena, const MrfContext *context,
                  GError **error)
{
    if (!mrf_foe_descent_init(descent, experts, pixels->width + 2 * MARGIN,
                              pixels->height + 2 * MARGIN, arena, context, error))
        return false;
    mrf_image_copy_mirrored(&descent->observed, pixels, -MARGIN, -MARGIN);
    mrf_image_copy_mirrored(&descent->weight, weight, -MARGIN, -MARGIN);
    for (ptrdiff_t i = 0; i < descent->x.height * descent->x.row_stride; i++)
        descent->x.data[i] = descent->observed.data[i] /= unit;
    return true;
}

/* Adds the change, so that a pixel that has not moved stays bit for bit. */
static void finish(const MrfFoeDescent *descent, const MrfImage *pixels, float unit,
                   const MrfImage *result)
{
    for (int y = 0; y < result->height; y++) {
        const float *after = mrf_image_row(&descent->x, 0, y + MARGIN) + MARGIN;
        const float *before = mrf_image_row(&descent->observed, 0, y + MARGIN) + MARGIN;
        for (int x = 0; x < result->width; x++)
            mrf_image_row(result, 0, y)[x] =
                mrf_image_row(pixels, 0, y)[x] + unit * (after[x] - before[x]);
    }
}

/* When filling, pixels with a weight are held. */
static void set_rates(const MrfFoeDescent *descent, float curvature, bool filling)
{
    for (int y = 0; y < descent->x.height; y++)
        for (int x = 0; x < descent->x.width; x++) {
            const float weight = mrf_image_row(&descent->weight, 0, y)[x];
            mrf_image_row(&descent->rate, 0, y)[x] =
                filling && weight > 0 ? 0 : mrf_foe_descent_rate(descent, curvature, weight);
        }
}

bool mrf_foe_denoise(const MrfNoisyChannel *channel, MrfArena *scratch, const MrfContext *context,
                     GError **error)
{
    const unsigned mark = mrf_arena_mark(scratch);
    const MrfExperts experts =
        mrf_experts_calibrated(&mrf_experts_5x5, &calibrations[channel->channel > 0],
                               mrf_range_sigma(channel->sigma, channel->colours, channel->channel));
    MrfFoeDescent descent;
    bool ok = begin(&descent, &experts, &channel->pixels, &channel->weight, channel->sigma, scratch,
                    context, error);
    if (ok)
        set_rates(&descent, mrf_experts_curvature(&experts), false);
    for (int step = 0; ok && step < DENOISING_STEPS; step++) {
        mrf_foe_descent_step(&descent);
        ok = mrf_context_step(context, (step + 1.0) / DENOISING_STEPS, error);
    }
    if (ok)
        finish(&descent, &channel->pixels, channel->sigma, &channel->estimate);
    mrf_arena_reset(scratch, mark);
    return ok;
}

/* The experts start broad, where the energy is nearly convex, and sharpen. Their curvature stays.
 */
static bool fill_channel(const MrfImage *pixels, const MrfImage *weight, float white,
                         MrfArena *arena, const MrfContext *context, GError **error)
{
    const float unit = white * MRF_FOE_SIGMA;
    MrfExperts experts = mrf_experts_5x5;
    MrfFoeDescent descent;
    if (!begin(&descent, &experts, pixels, weight, unit, arena, context, error))
        return false;
    descent.momentum = hole.momentum;
    set_rates(&descent, mrf_experts_curvature(&experts), true);
    for (int step = 0; step < FILLING_STEPS; step++) {
        const float done = (float)(step + 1) / FILLING_STEPS;
        const float contrast =
            hole.first_contrast * powf(hole.last_contrast / hole.first_contrast, done);
        experts = mrf_experts_scaled(&mrf_experts_5x5, contrast, 1 / (contrast * contrast));
        mrf_foe_descent_step(&descent);
        if (!mrf_context_step(context, done, error))
            return false;
    }
    finish(&descent, pixels, unit, pixels);
    return true;
}

bool mrf_foe_fill(const MrfImage *pixels, const MrfImage *weight, MrfArena *scratch,
                  const MrfContext *context, GError **error)
{
    return mrf_range_fill_channels(fill_channel, pixels, weight, scratch, context, error);
}
