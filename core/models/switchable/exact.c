/* The mean-field updates of section 3.2, as printed. */
#include <math.h>

#include "models/potentials/observation.h"
#include "models/switchable/kernels.h"

enum { VARIANCE_ITERATIONS = 6 };

bool mrf_exact_start(MrfSwitchableState *state, MrfArena *arena, GError **error)
{
    const MrfExactCalibration *calibration = &mrf_exact_calibration[state->colours > 1];
    mrf_switchable_set_stiffness(state, calibration->stiffness, calibration->stiffness_trend);
    state->prior_odds = calibration->prior_odds +
                        logf(mrf_observation_trend(state->sigma[0], calibration->odds_trend));
    state->off_share = calibration->off_share;
    for (int k = 0; k < MRF_LINKS_8; k++)
        state->reach[k] = mrf_switchable_reach(k, calibration->falloff);
    for (int c = 0; c < state->colours; c++)
        if (!mrf_gaussian_marginals_init(&state->marginals[c], &state->field, arena, error))
            return false;
    /* The first guess has no variances, and so nothing to judge the observations by. */
    mrf_switchable_run(state, mrf_switchable_passes(state)->exact_links, state);
    for (int y = 0; y < state->mean.height; y++)
        for (int x = 0; x < state->mean.width; x++) {
            float *attached = &mrf_image_row(&state->attached, 0, y)[x];
            *attached = roundf(*attached);
            mrf_image_row(&state->field.weight, 0, y)[x] =
                *attached * mrf_image_row(&state->given, 0, y)[x];
        }
    return true;
}

void mrf_exact_update_switches(MrfSwitchableState *state)
{
    mrf_switchable_run(state, mrf_switchable_passes(state)->exact_links, state);
    if (state->inlier_odds.data)
        mrf_switchable_run(state, mrf_switchable_passes(state)->exact_observations, state);
}

bool mrf_exact_update_field(MrfSwitchableState *state, MrfArena *arena, const MrfContext *context,
                            GError **error)
{
    for (int c = 0; c < state->colours; c++)
        mrf_gaussian_marginals_update(&state->marginals[c], &state->field, c, VARIANCE_ITERATIONS,
                                      context);
    return mrf_switchable_solve(state, arena, context, error);
}
