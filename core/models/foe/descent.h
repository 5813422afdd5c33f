/* Gradient descent with momentum on a Field of Experts' posterior energy. Images are grids of one
 * plane, in the experts' units. */
#pragma once

#include "inference/gaussian/grid.h"
#include "models/foe/experts.h"
#include "models/foe/kernels.h"

typedef struct {
    const MrfExperts *experts;
    const MrfContext *context;
    float momentum;
    /* The caller sets these. */
    MrfImage observed, weight, x;
    MrfImage rate; /* each pixel's step; 0 holds it */

    MrfImage velocity, gradient;
    MrfImage mask;   /* 1 where a whole clique lies */
    MrfImage slopes; /* a band for each thread */
} MrfFoeDescent;

/* All images are 0, but for the mask. */
bool mrf_foe_descent_init(MrfFoeDescent *descent, const MrfExperts *experts, int width, int height,
                          MrfArena *arena, const MrfContext *context, GError **error);

/* Nearly the longest stable step, given mrf_experts_curvature(). A pixel's weight counts thrice, so
 * that it does not swing about an observation that outweighs the prior. */
static inline float mrf_foe_descent_rate(const MrfFoeDescent *descent, float curvature,
                                         float weight)
{
    return 1.8f * (1 + descent->momentum) / (curvature + 3 * weight);
}

void mrf_foe_descent_step(MrfFoeDescent *descent);

/* For training: starts at `observed` with weight 1, takes `steps` at `rate`, and gives the mean
 * squared error against `clean` over the pixels that all their cliques cover. Adds its derivative
 * by each tap and alpha to `gradient`. */
bool mrf_foe_descent_loss(MrfFoeDescent *descent, const MrfImage *clean, int steps, float rate,
                          double *loss, MrfExperts *gradient, MrfArena *scratch, GError **error);
