#include "mrf/noise.h"

#include <math.h>

MrfNoise mrf_noise_white(int colours, float sigma)
{
    MrfNoise noise = {.colours = colours, .brightest = 1};
    for (int channel = 0; channel < colours; channel++)
        for (int band = 0; band < MRF_NOISE_BANDS; band++)
            noise.spectrum[channel][band] = sigma * sigma;
    for (int tone = 0; tone < MRF_NOISE_TONES; tone++)
        noise.tone_gain[tone] = 1;
    return noise;
}

static double channel_variance(const MrfNoise *noise, int channel)
{
    double sum = 0;
    for (int band = 0; band < MRF_NOISE_BANDS; band++)
        sum += noise->spectrum[channel][band];
    return sum / MRF_NOISE_BANDS;
}

float mrf_noise_channel_sigma(const MrfNoise *noise, int channel)
{
    return (float)sqrt(channel_variance(noise, channel));
}

float mrf_noise_sigma(const MrfNoise *noise)
{
    double sum = 0;
    for (int channel = 0; channel < noise->colours; channel++)
        sum += channel_variance(noise, channel);
    return (float)sqrt(sum / noise->colours);
}

void mrf_noise_scale(MrfNoise *noise, float factor)
{
    for (int channel = 0; channel < noise->colours; channel++)
        for (int band = 0; band < MRF_NOISE_BANDS; band++)
            noise->spectrum[channel][band] *= factor * factor;
}
