/* Inference in a switchable Field of Experts. Training runs the same code, and keeps a tape. */
#pragma once

#include "models/sfoe/round.h"

/* Crops whose corners are multiples of this give the same pixels, further in than the reach. */
enum { MRF_SFOE_ALIGN = MRF_SFOE_STRIDE * MRF_SFOE_COARSE_SCALE };

/* The share of a known pixel's residual that a model which fills carries to the next round. */
#define MRF_SFOE_ADDED_BACK 0.8f

typedef struct {
    MrfImage pixels; /* opponent colours; finite, so a first guess where one is missing */
    MrfImage weight; /* precision as a multiple of the noise's; 0 where missing */
    const MrfNoise *noise;
} MrfSfoeInput;

/* Everything that the gradient needs. It lives in the arena. */
typedef struct {
    MrfSfoePass passes[MRF_SFOE_MAX_ROUNDS];
    MrfImage observed, missing;
    /* Where no expert spans the detail, such as the finest in chroma, a gate lets the observation
     * through: for each clique, and spread over the pixels. */
    MrfField gates;
    MrfImage gate_map;
} MrfSfoeTape;

/* Fills `result` with the `wanted` part of the clean image. With a `tape`, that is all of it. */
bool mrf_sfoe_forward(const MrfSfoeNetwork *network, const MrfSfoeInput *input, MrfRect wanted,
                      const MrfImage *result, MrfSfoeTape *tape, MrfArena *arena, GError **error);
