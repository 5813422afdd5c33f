/* The switchable MRF's passes over the rows of its state. */
#pragma once

#include "base/kernels.h"
#include "base/parallel.h"
#include "models/switchable/state.h"

enum { MRF_POOL_RADIUS = 2 };

/* The links of one offset. Pairs hold the value between observed pixels, then that in a hole. */
typedef struct {
    const MrfSwitchableState *state;
    int link;
    float evidence[3]; /* what multiplies each channel's squared difference */
    float sensitivity[2], power[2], reach[2];
    float taps[MRF_POOL_RADIUS + 1];
} MrfPooledLinks;

typedef struct {
    MrfRowsFunc evidence, pool; /* MrfPooledLinks */
    /* The rest take the state. */
    MrfRowsFunc outlier_prior; /* adds -log q0 to `inlier_odds` */
    MrfRowsFunc judge;         /* writes `verdict` and `spare` */
    MrfRowsFunc weigh;         /* the field's weight and `gain`, from `attached` */
    MrfRowsFunc exact_links, exact_observations;
} MrfSwitchableKernels;

MRF_DECLARE_KERNELS(MrfSwitchableKernels, mrf_switchable_kernels)

static inline const MrfSwitchableKernels *mrf_switchable_passes(const MrfSwitchableState *state)
{
    return mrf_switchable_kernels(state->context->level);
}

static inline void mrf_switchable_run(const MrfSwitchableState *state, MrfRowsFunc pass, void *data)
{
    mrf_parallel_rows(state->context, state->mean.height, pass, data);
}
