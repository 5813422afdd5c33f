/* The power of a sample's 8x8 blocks in each DCT band. */
#pragma once

#include "base/kernels.h"
#include "models/noise/sample.h"
#include "mrf/noise.h"

typedef struct {
    int count;
    int bands;     /* 64 for each opponent channel */
    float *power;  /* count x bands; 0 in each channel's mean */
    float *tone;   /* each block's mean value */
    int constant;  /* how many more blocks were left out for having one colour */
    float overlap; /* how many blocks hold each pixel */
} MrfBlocks;

/* Leaves out blocks that are constant, have a missing pixel, or, if others remain, are clipped. */
bool mrf_blocks_init(MrfBlocks *blocks, const MrfSample *sample, MrfLevel level, GError **error);
void mrf_blocks_clear(MrfBlocks *blocks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfBlocks, mrf_blocks_clear)

typedef struct {
    /* The bands' power of the block at `pixels`; the mean is returned, and its band set to 0. */
    float (*power)(float *power, const float *pixels, ptrdiff_t stride);
    /* Each block's power summed under two sets of weights; `sums` gets the pairs. */
    void (*weigh)(float *sums, const MrfBlocks *blocks, const float *first, const float *second);
    /* Adds one block's power, times `factor`. */
    void (*accumulate)(float *sums, const float *power, float factor, int bands);
} MrfBlockKernels;

MRF_DECLARE_KERNELS(MrfBlockKernels, mrf_block_kernels)
