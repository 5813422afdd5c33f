/* The spectrum of the noise, from the blocks that hold nothing else. */
#pragma once

#include "models/noise/blocks.h"

/* Sets the spectrum and the tone gains. `flat` promises that nearly all blocks are flat. */
bool mrf_spectrum_measure(MrfNoise *noise, const MrfBlocks *blocks, bool flat, MrfLevel level,
                          GError **error);
