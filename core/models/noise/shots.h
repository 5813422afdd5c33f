/* Measuring shot noise: pixels whose value has been replaced. */
#pragma once

#include "models/noise/sample.h"
#include "mrf/noise.h"

/* Whether there is enough of it to spoil most blocks. If so, sets the fields of shot noise, and
 * gives the other pixels white noise. */
bool mrf_shots_measure(MrfNoise *noise, const MrfSample *sample);

/* The white noise of a sample that is too small or thin for blocks; 0 if it cannot be told. */
float mrf_sample_thin_sigma(const MrfSample *sample);
