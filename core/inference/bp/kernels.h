/* The message updates. Each call does one row, and rows of one phase are independent. */
#pragma once

#include "base/kernels.h"
#include "base/parallel.h"
#include "inference/bp/bp.h"

/* A pixel's range and data energy, in labels counted from its centre. */
typedef struct {
    bool fixed;
    float observed, half_precision;
} MrfBpData;

MrfBpData mrf_bp_data(const MrfBp *bp, int x, int y, float step);

/* Writes a pixel's estimate and deviation from the energies of its labels, of which `best` is
 * least. */
void mrf_bp_conclude(const MrfBp *bp, int x, int y, float step, const float *belief, int best);

/* The pixels of one colour of a chessboard take their turn. Each link stores one message, which
 * the answer to it replaces. */
typedef struct {
    const MrfBp *bp;
    const MrfBpPotential *potential;
    float step;
    float *messages; /* for each pixel, on its links to the right and down */
    int stride;      /* of a message: the labels, rounded up to whole vectors */
    int colour;
    bool receive, send, conclude; /* nothing is there to receive at the first turn */
} MrfBpPairs;

/* Every second row of cliques takes its turn, one clique after another. */
typedef struct {
    const MrfBp *bp;
    const MrfBpExperts *experts;
    const MrfImage *step;
    float *messages; /* for each pixel, from the 4 cliques in which it is each corner */
    float *energies; /* labels^2 MRF_BP_MAX_BINS^2 for each thread */
    int first_row;
    bool backwards;
    float damping;
} MrfBpCliques;

/* The data energy plus all messages. */
void mrf_bp_clique_belief(const MrfBpCliques *job, int x, int y, float *belief);

typedef struct {
    MrfParallelFunc row;
} MrfBpKernels;

MRF_DECLARE_KERNELS(MrfBpKernels, mrf_bp_pair_kernels)
MRF_DECLARE_KERNELS(MrfBpKernels, mrf_bp_clique_kernels)
