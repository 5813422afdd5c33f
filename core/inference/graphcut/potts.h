/* The Potts model on a grid of pixels with 8 neighbours. The energy of labels z is
 *
 *     sum_i costs_i(z_i)  +  sum_ik links_ik [z_i != z_(i + k)]
 *
 * where i + k is the pixel at mrf_link_offsets[k] from pixel i. */
#pragma once

#include "inference/graphcut/maxflow.h"

/* Costs and links are rounded to multiples of this. */
#define MRF_POTTS_QUANTUM (1 / 256.f)

typedef struct {
    MrfImage costs; /* a plane for each label; finite */
    /* MRF_LINKS_8 planes, from 0 to MRF_FLOW_MAX_CAPACITY quanta. Links that leave the image are
     * ignored. */
    MrfImage links;
    /* Row by row without padding, like the labels. Other pixels keep their label, and their costs
     * are not read. */
    const bool *movable;
} MrfPotts;

/* The graph of the move in which any movable pixel may take the label `alpha`: those that end on
 * the source's side do. */
bool mrf_potts_expansion(const MrfPotts *potts, const uint8_t *labels, int alpha, MrfFlowGrid *grid,
                         MrfArena *arena, GError **error);

/* Two labels get the exact minimum. More are improved by alpha-expansion (Boykov, Veksler and
 * Zabih) until no move helps, which is within twice the minimum. Takes back its scratch. */
bool mrf_potts_minimise(const MrfPotts *potts, uint8_t *labels, MrfArena *scratch, GError **error);
