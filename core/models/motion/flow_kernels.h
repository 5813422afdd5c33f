/* The flow's solver, on one tile of one level of the pyramid. */
#pragma once

#include "base/kernels.h"
#include "models/motion/flow.h"

enum {
    MRF_FLOW_PLANES = 20, /* of a tile's workspace; the first two are the flow */
    MRF_FLOW_GUARD = 2,   /* rows above and below it, and a whole vector on either side */
};

typedef struct {
    const MrfLuma *from, *to; /* the whole level */
    int x, y;                 /* where `work` lies in them */
    MrfImage work;            /* but for the first flow, all 0, guards included */
    float sigma;
} MrfFlowTile;

typedef struct {
    void (*refine)(const MrfFlowTile *tile);
} MrfFlowKernels;

MRF_DECLARE_KERNELS(MrfFlowKernels, mrf_flow_kernels)
