/* The weights that are compiled in. */
#pragma once

#include "models/sfoe/weights.h"

typedef enum {
    MRF_SFOE_FAST,
    MRF_SFOE_NORMAL,
    MRF_SFOE_BEST,
    MRF_SFOE_SHOTS,
    MRF_SFOE_HOLES
} MrfSfoeModel;

MrfSfoeShape mrf_sfoe_shipped_shape(MrfSfoeModel model);
MrfSfoeWeights *mrf_sfoe_shipped_weights(MrfSfoeModel model);
