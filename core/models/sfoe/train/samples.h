/* Training samples: crops of photographs, and the damage that a model learns to undo. */
#pragma once

#include "models/sfoe/train/batch.h"

typedef struct MrfSfoeSamples MrfSfoeSamples;

/* Loads the photographs below `folder`, and shoots `shots` of them with simulated cameras. */
MrfSfoeSamples *mrf_sfoe_samples_new(const char *folder, int shots, uint64_t seed,
                                     const MrfContext *context, GError **error);
void mrf_sfoe_samples_free(MrfSfoeSamples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfSfoeSamples, mrf_sfoe_samples_free)

/* MrfSfoeSampler functions, whose `data` is the samples: white and camera noise; scattered
 * missing pixels in noise; and scratches. */
bool mrf_sfoe_sample_noise(const void *data, uint64_t number, MrfSfoeSample *sample,
                           MrfArena *arena, GError **error);
bool mrf_sfoe_sample_shots(const void *data, uint64_t number, MrfSfoeSample *sample,
                           MrfArena *arena, GError **error);
bool mrf_sfoe_sample_holes(const void *data, uint64_t number, MrfSfoeSample *sample,
                           MrfArena *arena, GError **error);
