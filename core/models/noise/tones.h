/* How noise varies with brightness. */
#pragma once

#include "models/noise/blocks.h"

/* Sets the range of tones that the gains of `noise` span. `scratch` has room for a float a block.
 */
void mrf_tones_span(MrfNoise *noise, const MrfBlocks *blocks, float *scratch);

/* Fits the gains to the floor of the blocks' `energy`, whose deviation in pure noise is `spread`
 * times its mean. Their mean square over the blocks is 1. */
void mrf_tones_fit(MrfNoise *noise, const MrfBlocks *blocks, const float *energy, float spread,
                   float *scratch);
