/* The observation switches, judged by the neighbours alone. Equation 14 judges by a mean that the
 * observation has itself pulled along, and so keeps whichever verdict it starts with. */
#include <math.h>

#include "base/colour.h"
#include "models/switchable/kernels.h"

enum { FIRST_PASSES = 3, COMPANY_RADIUS = 2 };

/* Within this of 0 or 1, a channel is black or white. */
static const float extreme_margin = 0.002f;

/* -1 for black, 1 for white, and 0 for the rest, in place. */
static void mark_extremes(const MrfImage *colours)
{
    for (int c = 0; c < colours->planes; c++)
        for (int y = 0; y < colours->height; y++) {
            float *row = mrf_image_row(colours, c, y);
            for (int x = 0; x < colours->width; x++)
                row[x] = (float)(fabsf(row[x] - 1) < extreme_margin) -
                         (float)(fabsf(row[x]) < extreme_margin);
        }
}

/* The share of the pixels around that have the same mark. */
static float company(const MrfImage *marks, int channel, int x, int y)
{
    const float *centre = mrf_image_row(marks, channel, y) + x;
    int same = -1;
    for (int dy = -COMPANY_RADIUS; dy <= COMPANY_RADIUS; dy++)
        for (int dx = -COMPANY_RADIUS; dx <= COMPANY_RADIUS; dx++)
            same += centre[dy * marks->row_stride + dx] == *centre;
    const int width = MIN(x, COMPANY_RADIUS) + MIN(marks->width - 1 - x, COMPANY_RADIUS) + 1;
    const int height = MIN(y, COMPANY_RADIUS) + MIN(marks->height - 1 - y, COMPANY_RADIUS) + 1;
    return (float)same / (float)MAX(width * height - 1, 1);
}

/* Salt and pepper makes q0 peak at black and white. That says nothing where the picture itself is
 * black or white, which shows as more such pixels together than the noise explains. */
static void set_prior(MrfSwitchableState *state)
{
    const MrfNoise *noise = state->model->noise;
    const float density = MIN(noise->shot_density, 0.9f);
    const float prior = logf((1 - density) / density) + mrf_outlier_calibration.odds;
    const float ordinary = prior - logf(MAX(1 - noise->shot_extremes, 0.01f));
    const float extreme = mrf_outlier_calibration.extreme_odds +
                          logf(MAX(noise->shot_extremes, 0.01f)) + (ordinary - prior);
    const float crowd = 0.3f + 0.5f * density * noise->shot_extremes;
    const MrfImage *marks = &state->spare;
    mrf_colour_from_opponent(marks, &state->field.observed);
    mark_extremes(marks);
    for (int y = 0; y < marks->height; y++)
        for (int x = 0; x < marks->width; x++) {
            int lone = 0;
            for (int c = 0; c < state->colours; c++)
                lone += mrf_image_row(marks, c, y)[x] != 0 && company(marks, c, x, y) < crowd;
            mrf_image_row(&state->inlier_odds, 0, y)[x] =
                ordinary - (lone ? MAX(extreme, 0) : 0) +
                (lone > 1 ? -mrf_outlier_calibration.extreme_odds : 0);
        }
    if (state->colours == 3)
        mrf_switchable_run(state, mrf_switchable_passes(state)->outlier_prior, state);
}

void mrf_outliers_update(MrfSwitchableState *state)
{
    mrf_switchable_run(state, mrf_switchable_passes(state)->judge, state);
    mrf_image_copy(&state->attached, &state->verdict);
    mrf_switchable_run(state, mrf_switchable_passes(state)->weigh, state);
}

bool mrf_outliers_start(MrfSwitchableState *state, MrfArena *arena, GError **error)
{
    const int width = state->mean.width;
    const int height = state->mean.height;
    if (!mrf_grid_new(arena, &state->inlier_odds, width, height, 1, error) ||
        !mrf_grid_new(arena, &state->verdict, width, height, 1, error))
        return false;
    set_prior(state);
    for (int pass = 0; pass < FIRST_PASSES; pass++) {
        mrf_outliers_update(state);
        mrf_image_copy(&state->mean, &state->spare);
    }
    return true;
}
