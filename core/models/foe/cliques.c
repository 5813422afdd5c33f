/* The 2x2 Field of Experts as a factor graph. */
#include "models/foe/experts.h"
#include "models/foe/foe.h"
#include "models/potentials/pairwise.h"

typedef struct {
    MrfFoeCalibration prior;
    /* How far a range reaches each side, in units of the noise: where the neighbourhood is flat,
     * and how much further amid detail. */
    float reach, detail_reach;
} MrfCliqueCalibration;

/* Found by a numerical search on the training photographs. Max-product then sum-product; in each,
 * luma then chroma. */
static const MrfCliqueCalibration calibrations[2][2] = {
    {{{0.752f, 0.395f, 1.87f, 0.586f}, 0.328f, 0.873f},
     {{0.847f, 0.116f, 4.37f, 0.984f}, 0.169f, 1.67f}},
    {{{1.44f, 0.56f, 2.33f, 0.466f}, 0.473f, 0.754f},
     {{1.54f, 0.747f, 4.13f, 0.581f}, 0.357f, 1.2f}},
};

/* In a hole, in the experts' units: what multiplies the filters and alphas, the reach of a range,
 * and the deviation from the pairwise fill. */
static const struct {
    float contrast, strength, reach, deviation;
} hole = {1.27f, 1.57f, 1.32f, 2.96f};

enum { HOLE_BINS = 5, HOLE_ITERATIONS = 5 };

/* Neighbouring cliques share two pixels, and undamped messages swing round such short loops. */
static const float damping = 0.3f;

MrfBpExperts mrf_experts_factor(const MrfExperts *experts, float unit)
{
    MrfBpExperts factor = {.damping = damping};
    for (int k = 0; k < MRF_BP_EXPERTS; k++) {
        factor.alpha[k] = experts->alpha[k];
        for (int tap = 0; tap < 4; tap++)
            factor.filters[k][tap] = experts->filters[k][tap] / unit;
    }
    return factor;
}

bool mrf_foe_bp_denoise(const MrfFoeBpOptions *options, const MrfNoisyChannel *channel,
                        MrfArena *scratch, const MrfContext *context, GError **error)
{
    const MrfCliqueCalibration *calibration =
        &calibrations[options->sum_product][channel->channel > 0];
    const MrfExperts experts =
        mrf_experts_calibrated(&mrf_experts_2x2, &calibration->prior,
                               mrf_range_sigma(channel->sigma, channel->colours, channel->channel));
    const MrfBpExperts factor = mrf_experts_factor(&experts, channel->sigma);
    const unsigned mark = mrf_arena_mark(scratch);
    MrfBp bp = {.labels = mrf_range_labels(options->bins),
                .sum_product = options->sum_product,
                .iterations = options->iterations};
    MrfImage step;
    if (!mrf_range_denoising(&bp, channel, &step, scratch, error))
        return false;
    const float per_reach = 2 * channel->sigma / (float)(bp.labels - 1);
    for (int y = 0; y < step.height; y++)
        for (int x = 0; x < step.width; x++) {
            float *detail = &mrf_image_row(&step, 0, y)[x];
            *detail = per_reach * (calibration->reach + calibration->detail_reach * *detail);
        }
    const bool ok = mrf_bp_cliques(&bp, &step, &factor, scratch, context, error);
    mrf_arena_reset(scratch, mark);
    return ok;
}

static bool fill_channel(const MrfImage *pixels, const MrfImage *weight, float white,
                         MrfArena *arena, const MrfContext *context, GError **error)
{
    const float unit = white * MRF_FOE_SIGMA;
    const MrfExperts experts = mrf_experts_scaled(&mrf_experts_2x2, hole.contrast, hole.strength);
    const MrfBpExperts factor = mrf_experts_factor(&experts, unit);
    MrfBp bp = {.labels = HOLE_BINS, .sum_product = true, .iterations = HOLE_ITERATIONS};
    MrfImage step;
    if (!mrf_range_filling(&bp, pixels, weight, unit * hole.deviation, arena, error) ||
        !mrf_arena_image(arena, &step, pixels->width, pixels->height, 1, error))
        return false;
    mrf_image_fill(&step, 2 * unit * hole.reach / (HOLE_BINS - 1));
    return mrf_bp_cliques(&bp, &step, &factor, arena, context, error);
}

bool mrf_foe_bp_fill(const MrfImage *pixels, const MrfImage *weight, MrfArena *scratch,
                     const MrfContext *context, GError **error)
{
    const MrfContext pairs = mrf_context_part(context, 0, 0.2);
    const MrfContext cliques = mrf_context_part(context, 0.2, 1);
    return mrf_pairwise_fill(pixels, weight, scratch, &pairs, error) &&
           mrf_range_fill_channels(fill_channel, pixels, weight, scratch, &cliques, error);
}
