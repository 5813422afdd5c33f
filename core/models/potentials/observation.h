/* The noise as a model with independent Gaussian observations has to see it. */
#pragma once

#include "mrf/noise.h"

/* The deviation of the white noise that takes as much smoothing to remove as this channel's. */
float mrf_observation_sigma(const MrfNoise *noise, int channel);

/* What a calibrated weight that follows this power of the noise level is multiplied by. It is 1 at
 * a deviation of 25 in 255, and levels off beyond the range of the calibration. */
float mrf_observation_trend(float sigma, float power);

/* The taps 0 .. radius of a Gaussian window over evidence. It sums to 1, and taps[1] is `share` of
 * taps[0]. */
void mrf_observation_taper(float *taps, int radius, float share);
