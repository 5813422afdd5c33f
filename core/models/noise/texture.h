/* A picture that is textured all over, such as a lawn, has a floor of detail that looks like a
 * camera's noise. A logistic model weighs a few signs of which of the two it is. */
#pragma once

#include "mrf/noise.h"

enum { MRF_TEXTURE_SIGNS = 14 };

typedef struct {
    bool applies; /* not to white noise, which no texture resembles, nor to a flat area */
    float white;  /* the variance of white noise that is there in any case */
    float values[MRF_TEXTURE_SIGNS];
} MrfTextureSigns;

/* The probability of noise. */
double mrf_texture_chance_of_noise(const MrfTextureSigns *signs, const double *weights);

/* Lowers `noise` as far as it is more likely texture. */
void mrf_texture_discount(MrfNoise *noise, const MrfTextureSigns *signs);
