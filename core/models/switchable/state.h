/* The switchable MRF between the steps of its inference. Images are grids, and precisions are in
 * units of the noise's. */
#pragma once

#include "inference/gaussian/grid.h"
#include "models/switchable/calibration.h"
#include "models/switchable/switchable.h"

typedef struct {
    const MrfSwitchable *model;
    const MrfContext *context;
    int colours;
    float sigma[3];
    float hole_variance; /* of an estimate that no observation backs */

    MrfGaussianField field; /* the mean MRF of equation 15 */
    MrfImage mean, spare;
    MrfImage given;    /* the model's weight */
    MrfImage attached; /* the observation switches; 0 in a hole */
    MrfImage gain;     /* the precision of each estimate. A link has the lesser of its ends' */
    MrfImage switches; /* of the links; without data if nothing reads them */
    MrfImage link_odds;

    MrfImage inlier_odds; /* with shot noise: log((1 - c) / (c q0)) of equation 5 */
    MrfImage verdict;     /* with shot noise: the next `attached` */
    MrfImage evidence;    /* pooled: of the links of one offset */
    MrfImage pooled_rows; /* pooled: a row for each thread */
    MrfGaussianMarginals marginals[3];

    /* exact: tau, and each offset's weight */
    float prior_odds, off_share, reach[MRF_LINKS_8];
} MrfSwitchableState;

/* The state before the first round. It lives in `arena`. */
bool mrf_switchable_start(MrfSwitchableState *state, const MrfSwitchable *model, bool keep_switches,
                          MrfArena *arena, const MrfContext *context, GError **error);

/* Sets the field's stiffness from that of luma and chroma at the calibration's noise level. */
void mrf_switchable_set_stiffness(MrfSwitchableState *state, const float *stiffness,
                                  const float *trend);

float mrf_switchable_reach(int link, float falloff);

/* The field's means, to convergence. */
bool mrf_switchable_solve(MrfSwitchableState *state, MrfArena *arena, const MrfContext *context,
                          GError **error);

/* Finds the outliers before there are links, and puts a first guess in their place. */
bool mrf_outliers_start(MrfSwitchableState *state, MrfArena *arena, GError **error);

/* Judges each observation by what its neighbours predict. `spare` receives the guesses. */
void mrf_outliers_update(MrfSwitchableState *state);

/* The paper's own updates. Once started, neither lowers the objective of equation 12, with the
 * switches' prior added to it. */
bool mrf_exact_start(MrfSwitchableState *state, MrfArena *arena, GError **error);
void mrf_exact_update_switches(MrfSwitchableState *state); /* equation 14 */
bool mrf_exact_update_field(MrfSwitchableState *state, MrfArena *arena, const MrfContext *context,
                            GError **error); /* equation 15 */
