#include "models/potentials/range.h"

#include <math.h>

#include "base/missing.h"
#include "models/potentials/observation.h"

enum { RADIUS = 2 };

/* How fast the neighbourhood fades, in luma and in chroma. */
static const float tapers[2] = {0.7f, 0.9f};

/* A missing pixel leans this much on the value that it was given. */
static const float least_weight = 0.01f;

float mrf_range_sigma(float sigma, int colours, int channel)
{
    return channel ? sigma : sigma / sqrtf((float)colours);
}

/* The mean and mean square of the neighbours less the pixel, in units of the noise. */
static void row_moments(const MrfImage *padded, const MrfNoisyChannel *channel, int y,
                        float *restrict mean, float *restrict square)
{
    float taps[RADIUS + 1];
    mrf_observation_taper(taps, RADIUS, tapers[channel->channel > 0]);
    const float *own = mrf_image_row(&channel->pixels, 0, y);
    const float scale = 1 / channel->sigma;
    for (int x = 0; x < channel->pixels.width; x++)
        mean[x] = square[x] = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            const float *near = mrf_image_row(padded, 0, y + RADIUS + dy) + RADIUS + dx;
            const float share = taps[ABS(dx)] * taps[ABS(dy)];
            for (int x = 0; x < channel->pixels.width; x++) {
                const float gap = CLAMP((near[x] - own[x]) * scale, -1e3f, 1e3f);
                mean[x] += share * gap;
                square[x] += share * gap * gap;
            }
        }
}

bool mrf_range_denoising(MrfBp *bp, const MrfNoisyChannel *channel, MrfImage *detail,
                         MrfArena *arena, GError **error)
{
    const int width = channel->pixels.width;
    const int height = channel->pixels.height;
    MrfImage padded, moments;
    bp->observed = channel->pixels;
    bp->estimate = channel->estimate;
    bp->deviation = channel->deviation;
    if (!mrf_arena_image(arena, &bp->centre, width, height, 1, error) ||
        !mrf_arena_image(arena, &bp->precision, width, height, 1, error) ||
        !mrf_arena_image(arena, &moments, width, 1, 2, error) ||
        !mrf_arena_image(arena, &padded, width + 2 * RADIUS, height + 2 * RADIUS, 1, error) ||
        (detail && !mrf_arena_image(arena, detail, width, height, 1, error)))
        return false;
    mrf_image_copy_mirrored(&padded, &channel->pixels, -RADIUS, -RADIUS);
    float *mean = mrf_image_row(&moments, 0, 0);
    float *square = mrf_image_row(&moments, 1, 0);
    for (int y = 0; y < height; y++) {
        row_moments(&padded, channel, y, mean, square);
        for (int x = 0; x < width; x++) {
            const float weight = MAX(mrf_image_row(&channel->weight, 0, y)[x], least_weight);
            const float noise_share = 1 / MAX((square[x] - mean[x] * mean[x]) * weight, 1);
            mrf_image_row(&bp->centre, 0, y)[x] =
                mrf_image_row(&channel->pixels, 0, y)[x] + channel->sigma * noise_share * mean[x];
            mrf_image_row(&bp->precision, 0, y)[x] = weight / (channel->sigma * channel->sigma);
            if (detail)
                mrf_image_row(detail, 0, y)[x] = weight > least_weight ? 1 - noise_share : 1;
        }
    }
    return true;
}

bool mrf_range_filling(MrfBp *bp, const MrfImage *pixels, const MrfImage *weight, float deviation,
                       MrfArena *arena, GError **error)
{
    if (!mrf_arena_image(arena, &bp->centre, pixels->width, pixels->height, 1, error) ||
        !mrf_arena_image(arena, &bp->precision, pixels->width, pixels->height, 1, error))
        return false;
    mrf_image_copy(&bp->centre, pixels);
    bp->observed = bp->centre;
    bp->estimate = *pixels;
    for (int y = 0; y < pixels->height; y++)
        for (int x = 0; x < pixels->width; x++)
            mrf_image_row(&bp->precision, 0, y)[x] =
                mrf_image_row(weight, 0, y)[x] > 0 ? INFINITY : 1 / (deviation * deviation);
    return true;
}

bool mrf_range_fill_channels(MrfFillChannel fill, const MrfImage *pixels, const MrfImage *weight,
                             MrfArena *scratch, const MrfContext *context, GError **error)
{
    const unsigned mark = mrf_arena_mark(scratch);
    bool ok = true;
    for (int c = 0; ok && c < pixels->planes; c++) {
        const MrfImage channel = mrf_image_planes(pixels, c, 1);
        const MrfContext part =
            mrf_context_part(context, (double)c / pixels->planes, (c + 1.0) / pixels->planes);
        ok = fill(&channel, weight, sqrtf((float)pixels->planes), scratch, &part, error);
        mrf_arena_reset(scratch, mark);
    }
    return ok;
}
