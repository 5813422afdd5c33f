/* A simulated camera, with a random sensor and random processing. */
#pragma once

#include "base/random.h"
#include "models/training/photos.h"
#include "mrf/noise.h"

typedef struct {
    GdkPixbuf *clean, *noisy;
    /* As the product measures it, so that a model learns how far to trust the measurement. */
    MrfNoise noise;
} MrfShot;

/* Shoots a part of `photo`. */
bool mrf_shot_init(MrfShot *shot, const GdkPixbuf *photo, MrfRandom *random, GError **error);
void mrf_shot_clear(MrfShot *shot);
