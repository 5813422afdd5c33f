/* Synthetic pictures, damage and scores for the tests. The caller clears each returned image. */
#pragma once

#include <stdint.h>

#include "mrf/image.h"

MrfImage picture_constant(int width, int height, int planes, float value);
MrfImage picture_copy(const MrfImage *image);

/* Overlapping shaded discs of many sizes, with values from 0.15 to 0.85: edges and smooth areas in
 * about the proportions of a photograph. */
MrfImage picture_scene(int width, int height, int planes, uint64_t seed);

/* A copy with Gaussian noise, not clipped. */
MrfImage picture_noisy(const MrfImage *clean, float sigma, uint64_t seed);

/* Sets this share of the pixels to black or white, or else to a random grey. */
void picture_add_shots(const MrfImage *image, float density, bool extreme, uint64_t seed);

/* Over the planes of `a`. A NaN anywhere makes the result NaN. */
double picture_psnr(const MrfImage *a, const MrfImage *b);
double picture_largest_difference(const MrfImage *a, const MrfImage *b);
double picture_mean(const MrfImage *image, int plane);
