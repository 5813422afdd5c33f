#include "models/switchable/switchable.h"

#include <math.h>

#include "models/potentials/observation.h"
#include "models/switchable/kernels.h"

enum {
    SWEEPS = 4,      /* in a pooled round */
    HOLE_ROUNDS = 6, /* pooled rounds with large holes */
    EXACT_ROUNDS = 5,
    DEVIATION_ITERATIONS = 24,
};

/* A hole's links are no weaker than this against an observation, or floats could not solve both. */
static const float largest_hole_variance = 1e5f;

/* The links of a plain Gaussian MRF fall off with this power of their length. */
static const float gaussian_falloff = 4;

float mrf_switchable_reach(int link, float falloff)
{
    return powf(hypotf((float)mrf_link_offsets[link].x, (float)mrf_link_offsets[link].y), -falloff);
}

void mrf_switchable_set_stiffness(MrfSwitchableState *state, const float *stiffness,
                                  const float *trend)
{
    for (int c = 0; c < state->colours; c++)
        state->field.stiffness[c] =
            stiffness[c > 0] * mrf_observation_trend(state->sigma[c], trend[c > 0]);
}

bool mrf_switchable_solve(MrfSwitchableState *state, MrfArena *arena, const MrfContext *context,
                          GError **error)
{
    const float tolerance = state->model->large_holes ? 1e-3f : 0.02f * state->sigma[0];
    return mrf_gaussian_solve(&state->field, &state->mean, tolerance, arena, context, error);
}

static bool allocate(MrfSwitchableState *state, bool keep_switches, MrfArena *arena, GError **error)
{
    const MrfSwitchable *model = state->model;
    const bool pooled = model->switches == MRF_SWITCHES_POOLED;
    const int links = pooled ? MRF_LINKS_20 : MRF_LINKS_8;
    const struct {
        MrfImage *grid;
        int planes;
    } grids[] = {
        {&state->field.observed, state->colours},
        {&state->field.weight, 1},
        {&state->field.links, links},
        {&state->mean, state->colours},
        {&state->spare, state->colours},
        {&state->given, 1},
        {&state->attached, 1},
        {&state->gain, 1},
        {&state->evidence, pooled},
        {&state->switches, keep_switches || !pooled ? MRF_LINKS_8 : 0},
        {&state->link_odds, model->link_odds.data ? MIN(model->link_odds.planes, links) : 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(grids); i++)
        if (grids[i].planes && !mrf_grid_new(arena, grids[i].grid, model->pixels.width,
                                             model->pixels.height, grids[i].planes, error))
            return false;
    return mrf_grid_new(arena, &state->pooled_rows, model->pixels.width, 1, state->context->threads,
                        error);
}

bool mrf_switchable_start(MrfSwitchableState *state, const MrfSwitchable *model, bool keep_switches,
                          MrfArena *arena, const MrfContext *context, GError **error)
{
    *state =
        (MrfSwitchableState){.model = model, .context = context, .colours = model->pixels.planes};
    for (int c = 0; c < state->colours; c++)
        state->sigma[c] = mrf_observation_sigma(model->noise, c);
    const float hole_deviation = mrf_hole_calibration.deviation / state->sigma[0];
    state->hole_variance = MIN(hole_deviation * hole_deviation, largest_hole_variance);
    if (!allocate(state, keep_switches, arena, error))
        return false;
    mrf_image_copy(&state->field.observed, &model->pixels);
    mrf_image_copy(&state->mean, &model->pixels);
    mrf_image_copy(&state->link_odds, &model->link_odds);
    mrf_image_fill(&state->gain, 1);
    mrf_image_copy(&state->given, model->weight.data ? &model->weight : &state->gain);
    for (int y = 0; y < state->mean.height; y++) {
        const float *restrict given = mrf_image_row(&state->given, 0, y);
        float *restrict attached = mrf_image_row(&state->attached, 0, y);
        for (int x = 0; x < state->mean.width; x++)
            attached[x] = given[x] > 0;
    }
    mrf_switchable_run(state, mrf_switchable_passes(state)->weigh, state);
    return !(model->noise->shot_density > 0) || model->switches == MRF_SWITCHES_ON ||
           mrf_outliers_start(state, arena, error);
}

static void pool_links(MrfSwitchableState *state, const MrfPooledRound *round, float threshold)
{
    const MrfHoleCalibration *hole = &mrf_hole_calibration;
    MrfPooledLinks job = {state, .sensitivity = {1 / threshold, 1 / hole->link.threshold},
                          .power = {round->link.power, hole->link.power}};
    for (int c = 0; c < state->colours; c++)
        job.evidence[c] = (c ? round->chroma_evidence : 1) / (state->sigma[c] * state->sigma[c]);
    mrf_observation_taper(job.taps, MRF_POOL_RADIUS, round->pooling);
    for (job.link = 0; job.link < state->field.links.planes; job.link++) {
        job.reach[0] = mrf_switchable_reach(job.link, round->link.falloff);
        job.reach[1] = mrf_switchable_reach(job.link, hole->link.falloff);
        mrf_switchable_run(state, mrf_switchable_passes(state)->evidence, &job);
        mrf_switchable_run(state, mrf_switchable_passes(state)->pool, &job);
    }
}

static bool infer_pooled(MrfSwitchableState *state, MrfArena *arena, GError **error)
{
    const MrfPooledCalibration *calibration = &mrf_pooled_calibration[state->colours > 1];
    const float trend = mrf_observation_trend(state->sigma[0], calibration->threshold_trend);
    const int rounds = state->model->large_holes ? HOLE_ROUNDS : MRF_POOLED_ROUNDS;
    for (int i = 0; i < rounds; i++) {
        const MrfPooledRound *round = &calibration->rounds[MIN(i, MRF_POOLED_ROUNDS - 1)];
        const MrfContext part =
            mrf_context_part(state->context, (double)i / rounds, (i + 1.0) / rounds);
        if (i > 0 && state->inlier_odds.data)
            mrf_outliers_update(state);
        pool_links(state, round, round->link.threshold * trend);
        if (!state->model->large_holes) {
            mrf_switchable_set_stiffness(state, round->stiffness, calibration->stiffness_trend);
            mrf_gaussian_sweep(&state->field, &state->mean, &state->spare, SWEEPS,
                               calibration->damping, &part);
        }
        mrf_switchable_set_stiffness(state, calibration->settled_stiffness,
                                     calibration->stiffness_trend);
        if ((state->model->large_holes && !mrf_switchable_solve(state, arena, &part, error)) ||
            !mrf_context_step(&part, 1, error))
            return false;
    }
    return true;
}

static bool infer_exact(MrfSwitchableState *state, MrfArena *arena, GError **error)
{
    if (!mrf_exact_start(state, arena, error))
        return false;
    for (int i = 0; i < EXACT_ROUNDS; i++) {
        const MrfContext part =
            mrf_context_part(state->context, (double)i / EXACT_ROUNDS, (i + 1.0) / EXACT_ROUNDS);
        if (i > 0)
            mrf_exact_update_switches(state);
        if (!mrf_exact_update_field(state, arena, &part, error))
            return false;
    }
    return true;
}

static bool infer_gaussian(MrfSwitchableState *state, MrfArena *arena, GError **error)
{
    const MrfGaussianCalibration *calibration = &mrf_gaussian_calibration[state->colours > 1];
    mrf_switchable_set_stiffness(state, calibration->stiffness, calibration->stiffness_trend);
    mrf_image_copy(&state->field.weight, &state->given);
    for (int k = 0; k < MRF_LINKS_8; k++) {
        const MrfRect starts = mrf_link_starts(&state->mean, k);
        const float reach = mrf_switchable_reach(k, gaussian_falloff);
        for (int y = 0; y < starts.height; y++)
            for (int x = starts.x; x < starts.x + starts.width; x++) {
                mrf_image_row(&state->switches, k, y)[x] = 1;
                mrf_image_row(&state->field.links, k, y)[x] = reach;
            }
    }
    return mrf_switchable_solve(state, arena, state->context, error);
}

static bool report_deviation(MrfSwitchableState *state, const MrfImage *deviation, MrfArena *arena,
                             GError **error)
{
    MrfGaussianMarginals *luma = &state->marginals[0];
    if (!luma->deviation.data && !mrf_gaussian_marginals_init(luma, &state->field, arena, error))
        return false;
    mrf_gaussian_marginals_update(luma, &state->field, 0, DEVIATION_ITERATIONS, state->context);
    for (int y = 0; y < deviation->height; y++)
        for (int x = 0; x < deviation->width; x++)
            mrf_image_row(deviation, 0, y)[x] =
                state->sigma[0] * mrf_image_row(&luma->deviation, 0, y)[x];
    return true;
}

bool mrf_switchable_infer(const MrfSwitchable *model, const MrfSwitchablePosterior *posterior,
                          MrfArena *scratch, const MrfContext *context, GError **error)
{
    static bool (*const infer[])(MrfSwitchableState *, MrfArena *, GError **) = {
        [MRF_SWITCHES_POOLED] = infer_pooled,
        [MRF_SWITCHES_EXACT] = infer_exact,
        [MRF_SWITCHES_ON] = infer_gaussian,
    };
    g_return_val_if_fail(model->pixels.planes == 1 || model->pixels.planes == 3, false);
    g_return_val_if_fail(posterior->links.planes <= MRF_LINKS_8, false);
    const unsigned mark = mrf_arena_mark(scratch);
    MrfSwitchableState state;
    const bool ok =
        mrf_switchable_start(&state, model, posterior->links.data, scratch, context, error) &&
        infer[model->switches](&state, scratch, error) &&
        (!posterior->deviation.data ||
         report_deviation(&state, &posterior->deviation, scratch, error));
    if (ok) {
        mrf_image_copy(&posterior->mean, &state.mean);
        mrf_image_copy(&posterior->links, &state.switches);
        mrf_image_copy(&posterior->observations, &state.attached);
    }
    mrf_arena_reset(scratch, mark);
    return ok;
}
