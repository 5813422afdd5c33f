/* Starting weights, and the steps that improve them: orthogonalised momentum (Muon) for the
 * context's matrices, and Adam for the rest. */
#pragma once

#include "models/sfoe/weights.h"
#include "mrf/context.h"

typedef struct {
    MrfSfoeWeights *weights, *momentum, *squares;
    int32_t step; /* how many are done */
} MrfSfoeOptimiser;

/* Filters start as the windowed DCT, and switches as a plain threshold on their evidence. */
MrfSfoeWeights *mrf_sfoe_weights_initial(MrfSfoeShape shape, uint64_t seed);

/* Takes over `weights`. */
MrfSfoeOptimiser mrf_sfoe_optimiser_new(MrfSfoeWeights *weights);
void mrf_sfoe_optimiser_clear(MrfSfoeOptimiser *optimiser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfSfoeOptimiser, mrf_sfoe_optimiser_clear)

/* `rate` is about 1 at its peak. The gradient is overwritten. */
void mrf_sfoe_optimiser_step(MrfSfoeOptimiser *optimiser, const MrfSfoeWeights *gradient,
                             float rate, MrfLevel level);

/* A checkpoint is the stored weights, followed by the optimiser's state. */
bool mrf_sfoe_optimiser_save(const MrfSfoeOptimiser *optimiser, const char *path, GError **error);
bool mrf_sfoe_optimiser_load(MrfSfoeOptimiser *optimiser, const char *path, GError **error);
