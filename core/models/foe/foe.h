/* Roth and Black's Fields of Experts. Each opponent channel has the prior of a grey picture. */
#pragma once

#include "models/potentials/range.h"

/* Denoises with 5x5 cliques, by gradient descent. It gives no deviation. */
bool mrf_foe_denoise(const MrfNoisyChannel *channel, MrfArena *scratch, const MrfContext *context,
                     GError **error);

typedef struct {
    int bins, iterations;
    bool sum_product;
} MrfFoeBpOptions;

/* Denoises with 2x2 cliques, by belief propagation. */
bool mrf_foe_bp_denoise(const MrfFoeBpOptions *options, const MrfNoisyChannel *channel,
                        MrfArena *scratch, const MrfContext *context, GError **error);

/* Both refine the pixels of weight 0, in place and in opponent colours. They must hold a smooth
 * fill. The second takes its ranges from a pairwise pass. */
bool mrf_foe_fill(const MrfImage *pixels, const MrfImage *weight, MrfArena *scratch,
                  const MrfContext *context, GError **error);
bool mrf_foe_bp_fill(const MrfImage *pixels, const MrfImage *weight, MrfArena *scratch,
                     const MrfContext *context, GError **error);
