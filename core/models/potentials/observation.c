#include "models/potentials/observation.h"

#include <glib.h>
#include <math.h>

/* Any smoothing removes the finest bands, so the coarser ones count for more. */
static const float band_radius = 6;

float mrf_observation_sigma(const MrfNoise *noise, int channel)
{
    double sum = 0;
    double total = 0;
    for (int band = 1; band < MRF_NOISE_BANDS; band++) {
        const int u = band % 8;
        const int v = band / 8;
        const double share = exp(-(u * u + v * v) / (2.0 * band_radius * band_radius));
        sum += share * noise->spectrum[channel][band];
        total += share;
    }
    return (float)sqrt(sum / total);
}

float mrf_observation_trend(float sigma, float power)
{
    return powf(CLAMP(sigma * 255 / 25, 0.02f, 4.0f), power);
}

void mrf_observation_taper(float *taps, int radius, float share)
{
    float total = -1;
    for (int i = 0; i <= radius; i++) {
        taps[i] = powf(share, (float)(i * i));
        total += 2 * taps[i];
    }
    for (int i = 0; i <= radius; i++)
        taps[i] /= total;
}
