#include "models/potentials/pairwise.h"

#include "models/potentials/observation.h"
#include "models/potentials/potentials.h"

/* Found by a numerical search on the training photographs. Truncated Gaussian then Student-t; in
 * each, max-product then sum-product; in each, luma then chroma. */
static const MrfPairwiseCalibration calibrations[2][2][2] = {
    {{{0.767f, -0.874f, 2.13f, 0.573f}, {0.263f, -1.3f, 16.6f, 0.442f}},
     {{0.493f, -0.571f, 2.13f, 0.371f}, {0.259f, -1.21f, 4.99f, 0.26f}}},
    {{{0.471f, -0.462f, 0.615f, 0.297f}, {0.221f, -0.733f, 1.29f, 0.759f}},
     {{0.115f, -0.136f, 0.496f, 0.305f}, {0.101f, -0.581f, 0.961f, 0.639f}}},
};

/* How far a range reaches each side of its centre, in units of the noise: luma, then chroma. */
static const float reaches[2] = {2.5f, 1.5f};

/* In a hole, where white is 1: the potential's width and alpha, the reach of a range, and the
 * deviation from the first fill. */
static const struct {
    float width, alpha, reach, deviation;
} hole = {0.11f, 1.09f, 1.18f, 1.37f};

enum { HOLE_LABELS = 31, HOLE_QUADRATICS = 8, HOLE_ITERATIONS = 8 };

MrfPairwise mrf_pairwise_new(const MrfPairwiseOptions *options, float sigma, int colours,
                             int channel)
{
    const MrfPairwiseCalibration *calibration =
        &calibrations[options->kind != MRF_PAIRWISE_TRUNCATED][options->sum_product][channel > 0];
    const int labels = mrf_range_labels(options->labels);
    const float level = mrf_range_sigma(sigma, colours, channel);
    const float per_sigma = (float)labels / (2 * reaches[channel > 0]);
    const float width =
        per_sigma * calibration->width * mrf_observation_trend(level, calibration->width_trend);
    const float height =
        calibration->height * mrf_observation_trend(level, calibration->height_trend);
    /* From black to white, but within bounds that suit any noise. */
    const float span = per_sigma * CLAMP(1 / level, 4, 500);
    MrfPairwise model = {.options = *options, .step = sigma / per_sigma};
    if (options->kind == MRF_PAIRWISE_TRUNCATED)
        model.potential = mrf_potential_truncated(width, height, labels);
    else if (options->kind == MRF_PAIRWISE_STUDENT)
        model.potential = mrf_potential_student(width, height, labels);
    else
        model.potential = mrf_potential_envelope(width, height, options->quadratics, span, labels);
    return model;
}

bool mrf_pairwise_denoise(const MrfPairwise *model, const MrfNoisyChannel *channel,
                          MrfArena *scratch, const MrfContext *context, GError **error)
{
    const unsigned mark = mrf_arena_mark(scratch);
    MrfBp bp = {.labels = mrf_range_labels(model->options.labels),
                .sum_product = model->options.sum_product,
                .iterations = model->options.iterations};
    const bool ok = mrf_range_denoising(&bp, channel, NULL, scratch, error) &&
                    mrf_bp_pairs(&bp, model->step, &model->potential, scratch, context, error);
    mrf_arena_reset(scratch, mark);
    return ok;
}

static bool fill_channel(const MrfImage *pixels, const MrfImage *weight, float white,
                         MrfArena *arena, const MrfContext *context, GError **error)
{
    const float step = 2 * hole.reach / HOLE_LABELS;
    const MrfBpPotential potential = mrf_potential_envelope(hole.width / step, hole.alpha,
                                                            HOLE_QUADRATICS, 1 / step, HOLE_LABELS);
    MrfBp bp = {.labels = HOLE_LABELS, .sum_product = true, .iterations = HOLE_ITERATIONS};
    return mrf_range_filling(&bp, pixels, weight, white * hole.deviation, arena, error) &&
           mrf_bp_pairs(&bp, white * step, &potential, arena, context, error);
}

bool mrf_pairwise_fill(const MrfImage *pixels, const MrfImage *weight, MrfArena *scratch,
                       const MrfContext *context, GError **error)
{
    return mrf_range_fill_channels(fill_channel, pixels, weight, scratch, context, error);
}
