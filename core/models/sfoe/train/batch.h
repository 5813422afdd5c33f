/* One step of training: the loss of a batch of samples, its gradient, and the optimiser's move. */
#pragma once

#include "models/sfoe/forward.h"
#include "models/sfoe/train/optimiser.h"

typedef struct {
    MrfImage clean; /* opponent colours */
    MrfImage pixels, weight;
    MrfNoise noise;
} MrfSfoeSample;

/* Makes sample `number`, always the same, in `arena`. Several threads call it at once. */
typedef bool (*MrfSfoeSampler)(const void *data, uint64_t number, MrfSfoeSample *sample,
                               MrfArena *arena, GError **error);

/* The logarithm of the squared error, so that weak and strong noise count alike. Adds its gradient
 * to `gradient`, unless that is NULL. */
bool mrf_sfoe_sample_loss(const MrfSfoeNetwork *network, const MrfSfoeWeights *transposed,
                          const MrfSfoeSample *sample, double *loss, const MrfSfoeWeights *gradient,
                          MrfArena *arena, GError **error);

typedef struct MrfSfoeBatch MrfSfoeBatch;

MrfSfoeBatch *mrf_sfoe_batch_new(MrfSfoeShape shape, int size, MrfSfoeSampler sampler,
                                 const void *data, const MrfContext *context);
void mrf_sfoe_batch_free(MrfSfoeBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfSfoeBatch, mrf_sfoe_batch_free)

/* The result does not depend on the number of threads. */
bool mrf_sfoe_batch_step(MrfSfoeBatch *batch, MrfSfoeOptimiser *optimiser, float rate, double *loss,
                         GError **error);
