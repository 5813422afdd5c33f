/* The weights that are compiled in. */
#pragma once

#include "models/sfoe/network.h"

typedef enum {
    MRF_SFOE_FAST,
    MRF_SFOE_NORMAL,
    MRF_SFOE_BEST,
    MRF_SFOE_SHOTS,
    MRF_SFOE_HOLES,
    MRF_SFOE_MODELS,
} MrfSfoeModel;

MrfSfoeShape mrf_sfoe_shipped_shape(MrfSfoeModel model);
MrfSfoeWeights *mrf_sfoe_shipped_weights(MrfSfoeModel model);

/* In 16 bits, and perhaps turned by half. Each is made once, and kept until the process ends. */
const MrfSfoeNetwork *mrf_sfoe_shipped_network(MrfSfoeModel model, bool turned);
