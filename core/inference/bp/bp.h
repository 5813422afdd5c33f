/* Loopy belief propagation on one channel of a grid of pixels (Lan, Roth, Huttenlocher and Black).
 * Messages are energies. Each pixel has its own range of values: label l of n stands for
 * centre + (l - n / 2) step, where n / 2 rounds down. The result does not depend on the threads. */
#pragma once

#include "base/arena.h"
#include "inference/bp/potential.h"
#include "mrf/context.h"

enum { MRF_BP_MAX_BINS = 16, MRF_BP_EXPERTS = 3 };

/* Images have one plane and one size, and may be views. */
typedef struct {
    /* The data energy is precision (value - observed)^2 / 2. An infinite precision fixes a pixel
     * at its centre, and work is skipped where all pixels are fixed. */
    MrfImage observed, precision;
    MrfImage centre;
    int labels;
    bool sum_product; /* else max-product */
    int iterations;

    /* To fill: the posterior mean, or the mode refined between labels. It may be `observed`. */
    MrfImage estimate;
    /* Optional: the deviation of the marginal, or of the normalised max-marginal. */
    MrfImage deviation;
} MrfBp;

/* A factor between each pixel and its 4 neighbours. Exact on a single row or column, given half
 * as many iterations as it has pixels. Takes 8 bytes of scratch for each label of each pixel. */
bool mrf_bp_pairs(const MrfBp *bp, float step, const MrfBpPotential *potential, MrfArena *scratch,
                  const MrfContext *context, GError **error);

/* A 2x2 clique's energy is the sum of alpha log(1 + (filter . values)^2 / 2). */
typedef struct {
    float filters[MRF_BP_EXPERTS][4]; /* row by row; each sums to 0 */
    float alpha[MRF_BP_EXPERTS];
    float damping; /* the share of a message that an update keeps */
} MrfBpExperts;

/* A factor on each 2x2 square, with up to MRF_BP_MAX_BINS labels. The work grows with their fourth
 * power. Takes 16 bytes of scratch for each label of each pixel. */
bool mrf_bp_cliques(const MrfBp *bp, const MrfImage *step, const MrfBpExperts *experts,
                    MrfArena *scratch, const MrfContext *context, GError **error);
