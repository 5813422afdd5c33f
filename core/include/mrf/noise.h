/* A description of an image's noise. */
#pragma once

#include "mrf/image.h"

enum {
    MRF_NOISE_BANDS = 64, /* of the 8x8 DCT, row by row */
    MRF_NOISE_TONES = 16,
    MRF_NOISE_TONE_BLOCK = 4, /* pixels share a tone gain in squares of this side */
};

typedef struct {
    int colours;
    /* The variance in each band of each orthonormal opponent channel, luma first.
     * White noise of deviation s has s * s everywhere. */
    float spectrum[3][MRF_NOISE_BANDS];
    /* What multiplies the deviation at evenly spaced tones from `darkest` to `brightest`. */
    float tone_gain[MRF_NOISE_TONES];
    float darkest, brightest;
    /* The share of pixels that shot noise has replaced. Of those, the share that is black or white,
     * and the share that is another grey; the rest have any colour. */
    float shot_density, shot_extremes, shot_greys;
    /* Whether flat areas show so many hot pixels that peaks in textured ones must be such too. */
    bool hot_pixels;
    /* Whether pixels of weight 0 are holes to restore with care, and not merely to ignore. */
    bool holes;
    /* Whether this is white noise that was cut off at 0 and 1. */
    bool clipped;
} MrfNoise;

MrfNoise mrf_noise_white(int colours, float sigma);

/* The deviation of a pixel's value, over all channels or in one opponent channel; white is 1. */
float mrf_noise_sigma(const MrfNoise *noise);
float mrf_noise_channel_sigma(const MrfNoise *noise, int channel);

/* Multiplies the deviation. */
void mrf_noise_scale(MrfNoise *noise, float factor);

/* Lifts every band to at least this deviation, and to a small share of the mean band's. */
void mrf_noise_raise_floor(MrfNoise *noise, float sigma);

/* What multiplies the deviation at a tone, the mean of a pixel's channels. */
float mrf_noise_tone_gain(const MrfNoise *noise, float tone);

/* Divides `weight` by the squared gain of the tone of `opponent`, an image in opponent colours. */
void mrf_noise_weigh_by_tone(const MrfNoise *noise, const MrfImage *opponent,
                             const MrfImage *weight);
