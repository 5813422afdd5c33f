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

void mrf_noise_raise_floor(MrfNoise *noise, float sigma)
{
    const float least = MAX(3e-3f * mrf_noise_sigma(noise), sigma);
    for (int channel = 0; channel < noise->colours; channel++)
        for (int band = 0; band < MRF_NOISE_BANDS; band++)
            noise->spectrum[channel][band] = MAX(noise->spectrum[channel][band], least * least);
}

float mrf_noise_tone_gain(const MrfNoise *noise, float tone)
{
    const float span = MAX(noise->brightest - noise->darkest, 1e-20f);
    const float at = CLAMP((tone - noise->darkest) / span, 0, 1) * (MRF_NOISE_TONES - 1);
    const int below = MIN((int)at, MRF_NOISE_TONES - 2);
    const float *gain = &noise->tone_gain[below];
    return gain[0] + (at - (float)below) * (gain[1] - gain[0]);
}

static inline void weigh_block(const MrfNoise *noise, const MrfImage *opponent,
                               const MrfImage *weight, MrfRect block)
{
    float sums[MRF_NOISE_TONE_BLOCK] = {0};
    for (int y = block.y; y < block.y + block.height; y++)
        for (int x = 0; x < block.width; x++)
            sums[x] += mrf_image_row(opponent, 0, y)[block.x + x];
    const float scale = noise->colours == 1 ? 1 : 0.577350269f;
    const float gain = mrf_noise_tone_gain(noise, (sums[0] + sums[1] + sums[2] + sums[3]) * scale /
                                                      (float)(block.width * block.height));
    const float precision = 1 / (gain * gain);
    for (int y = block.y; y < block.y + block.height; y++)
        for (int x = 0; x < block.width; x++)
            mrf_image_row(weight, 0, y)[block.x + x] *= precision;
}

void mrf_noise_weigh_by_tone(const MrfNoise *noise, const MrfImage *opponent,
                             const MrfImage *weight)
{
    const int side = MRF_NOISE_TONE_BLOCK;
    bool uniform = true;
    for (int tone = 0; tone < MRF_NOISE_TONES; tone++)
        uniform &= noise->tone_gain[tone] == 1;
    for (int y = 0; !uniform && y < weight->height; y += side) {
        const int height = MIN(side, weight->height - y);
        int x = 0;
        for (; x + side <= weight->width; x += side)
            weigh_block(noise, opponent, weight, (MrfRect){x, y, side, height});
        if (x < weight->width)
            weigh_block(noise, opponent, weight, (MrfRect){x, y, weight->width - x, height});
    }
}
