#include "models/noise/texture.h"

#include <math.h>

/* As mrf-train-texture prints them. */
static const double shipped_weights[MRF_TEXTURE_SIGNS] = {
    6.27, -0.89, -1.44, 2.39, -0.69, 1.23, 1.83, -3.31, -1.12, 2.89, -1.96, 4.74, -1.71, -3.07};

/* Removing this much, as a share of the brightest tone, does no visible harm to a texture, so a
 * small chance of noise is enough. */
static const float harmless = 1.5f / 255;

double mrf_texture_chance_of_noise(const MrfTextureSigns *signs, const double *weights)
{
    double odds = 0;
    for (int i = 0; i < MRF_TEXTURE_SIGNS; i++)
        odds += weights[i] * signs->values[i];
    return 1 / (1 + exp(-odds));
}

void mrf_texture_discount(MrfNoise *noise, const MrfTextureSigns *signs)
{
    if (!signs->applies)
        return;
    const double chance = mrf_texture_chance_of_noise(signs, shipped_weights);
    const double least = harmless * noise->brightest / mrf_noise_sigma(noise);
    const double share = fmax(4 * chance * chance, least * fmin(100 * chance, 1));
    const float kept = (float)fmin(share * share, 1);
    for (int channel = 0; channel < noise->colours; channel++)
        for (int band = 0; band < MRF_NOISE_BANDS; band++) {
            float *variance = &noise->spectrum[channel][band];
            *variance = signs->white + kept * (*variance - signs->white);
        }
}
