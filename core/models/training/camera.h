/* A simulated camera, with a random sensor and random processing. */
#pragma once

#include "base/random.h"
#include "models/noise/texture.h"
#include "models/training/photos.h"

typedef struct {
    GdkPixbuf *clean, *noisy;
    /* As the product measures it, so that a model learns how far to trust the measurement. */
    MrfNoise noise;
    MrfTextureSigns signs;
    float floor; /* the measured deviation before texture was discounted */
    float sigma; /* the deviation that was added; 0 in a clean shot */
} MrfShot;

/* Shoots a part of `photo`. */
bool mrf_shot_init(MrfShot *shot, const GdkPixbuf *photo, MrfRandom *random, GError **error);

/* A small part of `photo` as it is, or scaled down, which packs its texture closer. */
bool mrf_shot_init_clean(MrfShot *shot, const GdkPixbuf *photo, MrfRandom *random, GError **error);
void mrf_shot_clear(MrfShot *shot);
