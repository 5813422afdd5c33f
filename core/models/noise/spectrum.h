/* The spectrum of the noise, from the blocks that hold nothing else. */
#pragma once

#include "models/noise/blocks.h"
#include "models/noise/texture.h"

/* Sets the spectrum and the tone gains. `flat` promises that nearly all blocks are flat. */
bool mrf_spectrum_measure(MrfNoise *noise, MrfTextureSigns *signs, const MrfBlocks *blocks,
                          bool flat, MrfLevel level, GError **error);
