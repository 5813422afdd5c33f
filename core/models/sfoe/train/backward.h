/* The gradient of a loss by a model's weights. */
#pragma once

#include "models/sfoe/forward.h"

/* A copy with every matrix transposed, as the gradient needs them. */
MrfSfoeWeights *mrf_sfoe_weights_transposed(const MrfSfoeWeights *weights);

/* Adds to `gradient`, given the gradient by the result of the forward pass that made `tape`.
 * What it adds for the parts that mrf_sfoe_network_new() fixes has no meaning. */
bool mrf_sfoe_backward(const MrfSfoeTape *tape, const MrfSfoeInput *input,
                       const MrfSfoeWeights *transposed, const MrfImage *d_result,
                       const MrfSfoeWeights *gradient, MrfArena *arena, GError **error);
