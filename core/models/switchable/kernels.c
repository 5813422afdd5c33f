#include "models/switchable/kernels.h"

#include <math.h>

#include "base/vector.h"

/* No link is quite off, so that every pixel of a hole has a path to an observation. */
static const float least_switch = 1e-5f;

static const float log_two_pi = 1.83787707f;

MRF_INLINE ptrdiff_t row_start(const MrfSwitchableState *state, int y)
{
    return y * state->mean.row_stride;
}

MRF_INLINE vf get(const MrfImage *grid, int plane, ptrdiff_t at)
{
    return vf_load(grid->data + plane * grid->plane_stride + at);
}

MRF_INLINE void put(const MrfImage *grid, int plane, ptrdiff_t at, vf value)
{
    vf_store(grid->data + plane * grid->plane_stride + at, value);
}

MRF_INLINE vf lesser_end(const MrfImage *grid, ptrdiff_t at, ptrdiff_t step)
{
    return vf_min(get(grid, 0, at), get(grid, 0, at + step));
}

MRF_INLINE vf between(const float *pair, vf attached)
{
    return pair[1] + attached * (pair[0] - pair[1]);
}

MRF_INLINE vf safe_log(vf v)
{
    return vf_log(vf_clamp(v, 1e-30f, 1e30f));
}

MRF_INLINE vf square(vf v)
{
    return v * v;
}

MRF_INLINE vf extra_odds(const MrfSwitchableState *state, int link, ptrdiff_t at)
{
    return link < state->link_odds.planes ? get(&state->link_odds, link, at) : vf_set(0);
}

static void evidence(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfPooledLinks job = *(const MrfPooledLinks *)data;
    const MrfSwitchableState state = *job.state;
    const ptrdiff_t step = mrf_grid_step(&state.mean, job.link);
    for (ptrdiff_t i = row_start(&state, top); i < row_start(&state, bottom); i += MRF_LANES) {
        vf sum = {0};
        for (int c = 0; c < state.colours; c++)
            sum += job.evidence[c] * square(get(&state.mean, c, i + step) - get(&state.mean, c, i));
        put(&state.evidence, 0, i, vf_min(sum, vf_set(1e30f)));
    }
}

/* The evidence of one row, pooled down the columns, with its ends repeated. */
MRF_INLINE void pool_columns(const MrfPooledLinks *job, MrfRect starts, int y, float *row)
{
    const float *rows[2 * MRF_POOL_RADIUS + 1];
    for (int i = -MRF_POOL_RADIUS; i <= MRF_POOL_RADIUS; i++)
        rows[i + MRF_POOL_RADIUS] =
            mrf_image_row(&job->state->evidence, 0, CLAMP(y + i, 0, starts.height - 1));
    const int end = starts.x + starts.width;
    for (int x = 0; x < end; x += MRF_LANES) {
        vf sum = {0};
        for (int i = -MRF_POOL_RADIUS; i <= MRF_POOL_RADIUS; i++)
            sum += job->taps[ABS(i)] * vf_load(rows[i + MRF_POOL_RADIUS] + x);
        vf_store(row + x, sum);
    }
    for (int i = 1; i <= MRF_POOL_RADIUS; i++) {
        row[starts.x - i] = row[starts.x];
        row[end - 1 + i] = row[end - 1];
    }
}

static void pool(void *data, int top, int bottom, int thread)
{
    const MrfPooledLinks job = *(const MrfPooledLinks *)data;
    const MrfSwitchableState state = *job.state;
    const ptrdiff_t step = mrf_grid_step(&state.mean, job.link);
    const MrfRect starts = mrf_link_starts(&state.mean, job.link);
    float *row = mrf_image_row(&state.pooled_rows, thread, 0);
    for (int y = top; y < MIN(bottom, starts.height) && starts.width > 0; y++) {
        pool_columns(&job, starts, y, row);
        for (int x = 0; x < starts.x + starts.width; x += MRF_LANES) {
            const ptrdiff_t at = y * state.mean.row_stride + x;
            vf sum = {0};
            for (int i = -MRF_POOL_RADIUS; i <= MRF_POOL_RADIUS; i++)
                sum += job.taps[ABS(i)] * vf_load(row + x + i);
            const vf gain = lesser_end(&state.gain, at, step);
            const vf attached = vf_min(2 * lesser_end(&state.attached, at, step), vf_set(1));
            const vf excess = safe_log(sum * gain * between(job.sensitivity, attached));
            const vf on = vf_sigmoid(extra_odds(&state, job.link, at) -
                                     between(job.power, attached) * excess);
            put(&state.field.links, job.link, at,
                (on + least_switch) * gain * between(job.reach, attached));
            if (job.link < state.switches.planes)
                put(&state.switches, job.link, at, vf_select(gain > 0, on, vf_set(0)));
        }
    }
}

/* q0 is uniform in luma. In chroma it is a peak at grey on a uniform floor. */
static void outlier_prior(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfSwitchableState *state = data;
    const float least = mrf_outlier_calibration.least;
    const MrfNoise *noise = state->model->noise;
    const float greys = CLAMP(noise->shot_greys / MAX(1 - noise->shot_extremes, 0.01f), 0.2f, 0.9f);
    const float peak = state->sigma[1] * state->sigma[2] + least * least;
    for (ptrdiff_t i = row_start(state, top); i < row_start(state, bottom); i += MRF_LANES) {
        const vf chroma =
            square(get(&state->field.observed, 1, i)) + square(get(&state->field.observed, 2, i));
        const vf density =
            1 - greys +
            greys / (2 * (float)G_PI * peak * sqrtf(3)) * vf_exp(chroma * (-0.5f / peak));
        put(&state->inlier_odds, 0, i, get(&state->inlier_odds, 0, i) - vf_log(density));
    }
}

/* Gives the mean and variance of the 8 neighbours' estimates less the pixel's observation. */
MRF_INLINE void predict(const MrfSwitchableState *state, int colours, ptrdiff_t at, vf *gap,
                        vf *variance)
{
    const MrfOutlierCalibration *rule = &mrf_outlier_calibration;
    vf total = vf_set(1e-20f);
    for (int c = 0; c < colours; c++)
        gap[c] = variance[c] = vf_set(0);
    for (int n = 0; n < 2 * MRF_LINKS_8; n++) {
        const ptrdiff_t near = at + (n % 2 ? -1 : 1) * mrf_grid_step(&state->mean, n / 2);
        const vf say = vf_select(get(&state->gain, 0, near) > 0,
                                 get(&state->attached, 0, near) + rule->detached, vf_set(0)) *
                       (n < 2 * MRF_LINKS_4 ? 1 : rule->diagonal);
        total += say;
        for (int c = 0; c < colours; c++) {
            const vf difference = get(&state->mean, c, near) - get(&state->field.observed, c, at);
            gap[c] += say * difference;
            variance[c] += say * square(difference);
        }
    }
    const vf share = 1 / total;
    for (int c = 0; c < colours; c++) {
        gap[c] *= share;
        variance[c] = vf_max(variance[c] * share - square(gap[c]), vf_set(0));
    }
}

/* Of an isotropic Student-t in 1 or 2 dimensions, with a Gaussian's normalisation. */
MRF_INLINE vf log_density(vf squared_gap, vf variance, float dimensions)
{
    const float freedom = mrf_outlier_calibration.freedom;
    return -0.5f * (dimensions * (log_two_pi + safe_log(variance)) +
                    (freedom + dimensions) * safe_log(1 + squared_gap / (freedom * variance)));
}

MRF_INLINE void judge_colours(const MrfSwitchableState *state, int colours, int top, int bottom)
{
    const MrfOutlierCalibration *rule = &mrf_outlier_calibration;
    const float *sigma = state->sigma;
    const float least = rule->least * rule->least;
    for (ptrdiff_t i = row_start(state, top); i < row_start(state, bottom); i += MRF_LANES) {
        vf gap[3], variance[3];
        predict(state, colours, i, gap, variance);
        const vf given = get(&state->given, 0, i);
        const vf noise = rule->noise / vf_max(given, vf_set(1e-6f));
        vf odds =
            get(&state->inlier_odds, 0, i) +
            log_density(square(gap[0]),
                        rule->spread[0] * variance[0] + noise * sigma[0] * sigma[0] + least, 1);
        if (colours == 3)
            odds += log_density(square(gap[1]) + square(gap[2]),
                                rule->spread[1] * (variance[1] + variance[2]) +
                                    noise * sigma[1] * sigma[2] + least,
                                2);
        const vf attached = vf_select(given > 0, vf_sigmoid(odds), vf_set(0));
        const vf doubt = vf_select(given > 0, 1 - attached, vf_set(0));
        put(&state->verdict, 0, i, attached);
        for (int c = 0; c < colours; c++)
            put(&state->spare, c, i, get(&state->field.observed, c, i) + doubt * gap[c]);
    }
}

static void judge(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfSwitchableState *state = data;
    if (state->colours == 3)
        judge_colours(state, 3, top, bottom);
    else
        judge_colours(state, 1, top, bottom);
}

/* A doubtful observation counts as a noisier one, so that its pixel's mean lies between it and
 * the neighbours however small the noise is. `gain` is positive inside the image, and stays so. */
static void weigh(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfSwitchableState *state = data;
    const float doubt = mrf_outlier_calibration.doubt * (1 + state->hole_variance);
    for (ptrdiff_t i = row_start(state, top); i < row_start(state, bottom); i += MRF_LANES) {
        const vf given = get(&state->given, 0, i);
        const vf attached = get(&state->attached, 0, i);
        const vf variance = vf_select(given > 0, 1 / vf_max(given, vf_set(1e-12f)), vf_set(1));
        put(&state->field.weight, 0, i, attached / (attached * variance + (1 - attached) * doubt));
        const vf gain = 1 / (vf_min(variance, vf_set(16)) + (1 - attached) * state->hole_variance);
        put(&state->gain, 0, i, vf_select(get(&state->gain, 0, i) > 0, gain, vf_set(0)));
    }
}

/* Equation 14 for the links, with E[(x_i - x_j)^2] as in section 4.2. */
static void exact_links(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfSwitchableState *state = data;
    for (int k = 0; k < state->field.links.planes; k++) {
        const ptrdiff_t step = mrf_grid_step(&state->mean, k);
        for (ptrdiff_t i = row_start(state, top); i < row_start(state, bottom); i += MRF_LANES) {
            vf energy = {0};
            for (int c = 0; c < state->colours; c++) {
                const MrfGaussianMarginals *marginals = &state->marginals[c];
                const vf own = get(&marginals->deviation, 0, i);
                const vf other = get(&marginals->deviation, 0, i + step);
                const vf gap = get(&state->mean, c, i + step) - get(&state->mean, c, i);
                energy += state->field.stiffness[c] *
                          (square(gap * (1 / state->sigma[c])) + square(own - other) +
                           2 * (1 - get(&marginals->correlation, k, i)) * own * other);
            }
            const vf full = state->reach[k] * lesser_end(&state->gain, i, step);
            const vf switched = (1 - state->off_share) * full;
            const vf on =
                vf_sigmoid(state->prior_odds + extra_odds(state, k, i) - 0.5f * switched * energy);
            put(&state->switches, k, i, vf_select(full > 0, on, vf_set(0)));
            put(&state->field.links, k, i, state->off_share * full + on * switched);
        }
    }
}

/* Equation 14 for the observations of equation 6. */
static void exact_observations(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfSwitchableState *state = data;
    for (ptrdiff_t i = row_start(state, top); i < row_start(state, bottom); i += MRF_LANES) {
        const vf given = get(&state->given, 0, i);
        vf odds = get(&state->inlier_odds, 0, i);
        for (int c = 0; c < state->colours; c++) {
            const float precision = 1 / (state->sigma[c] * state->sigma[c]);
            const vf gap = get(&state->mean, c, i) - get(&state->field.observed, c, i);
            const vf deviation = get(&state->marginals[c].deviation, 0, i);
            odds += 0.5f * (safe_log(given * precision) - log_two_pi -
                            given * (precision * square(gap) + square(deviation)));
        }
        const vf attached = vf_select(given > 0, vf_sigmoid(odds), vf_set(0));
        put(&state->attached, 0, i, attached);
        put(&state->field.weight, 0, i, attached * given);
    }
}

const MrfSwitchableKernels MRF_KERNELS(mrf_switchable_kernels) = {
    evidence, pool, outlier_prior, judge, weigh, exact_links, exact_observations,
};
