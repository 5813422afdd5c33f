/* The learned filters. */
#pragma once

#include "inference/bp/bp.h"

enum { MRF_FOE_MAX_EXPERTS = 24, MRF_FOE_MAX_TAPS = 25 };

/* A clique's energy is the sum of alpha log(1 + (filter . x)^2 / 2). Values are in units of the
 * noise that the experts were trained for. */
typedef struct {
    int side, count;
    float alpha[MRF_FOE_MAX_EXPERTS];
    float filters[MRF_FOE_MAX_EXPERTS][MRF_FOE_MAX_TAPS]; /* row by row; each sums to 0 */
} MrfExperts;

/* That noise, where white is 1. */
#define MRF_FOE_SIGMA (25.0f / 255)

extern const MrfExperts mrf_experts_2x2, mrf_experts_5x5;

/* How to carry the experts over to another channel and noise level: what multiplies the filters
 * and the alphas, with trends as mrf_observation_trend() takes them. */
typedef struct {
    float contrast, contrast_trend, strength, strength_trend;
} MrfFoeCalibration;

MrfExperts mrf_experts_scaled(const MrfExperts *experts, float contrast, float strength);
MrfExperts mrf_experts_calibrated(const MrfExperts *experts, const MrfFoeCalibration *calibration,
                                  float sigma);

/* The largest curvature that the prior's energy has in any direction, anywhere. */
float mrf_experts_curvature(const MrfExperts *experts);

/* 2x2 experts as a factor over values in which their unit is `unit`. */
MrfBpExperts mrf_experts_factor(const MrfExperts *experts, float unit);
