/* 8x8 blocks of one plane, for kernels. A vector holds half a row, a row or two rows. */
#pragma once

#include "base/memory.h"
#include "base/missing.h"
#include "base/vector.h"
#include "models/motion/clique_kernels.h"

enum {
    BLOCK_VECTORS = MRF_NOISE_BANDS / MRF_LANES,
    BLOCK_SPAN = MRF_CLIQUE + MRF_TAPS - 1, /* pixels a side that interpolation reads */
};

typedef struct {
    vf v[BLOCK_VECTORS];
} Block;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares k */
#define FOR_BLOCK(k) MRF_UNROLLED (int k = 0; (k) < BLOCK_VECTORS; (k)++)

#if MRF_LANES == 16
static const vi block_lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#endif

MRF_INLINE vf block_table(const float *table, int k)
{
    return vf_load(table + k * MRF_LANES);
}

/* The vector `k` of a block whose rows are `stride` apart. */
MRF_INLINE vf block_load(const float *from, ptrdiff_t stride, int k)
{
    from += k * MRF_LANES / MRF_CLIQUE * stride + k * MRF_LANES % MRF_CLIQUE;
#if MRF_LANES == 16
    return vf_load_halves(from, from + stride);
#else
    return vf_load(from);
#endif
}

/* For each lane of the vector `k`, the element of its row that is in `column`. */
MRF_INLINE vf block_column(const Block *block, int k, int column)
{
#if MRF_LANES == 16
    return vf_pick(block->v[k], block->v[k], (block_lanes & MRF_CLIQUE) + column);
#else
    const int at = k * MRF_LANES / MRF_CLIQUE * MRF_CLIQUE + column;
    return vf_set(block->v[at / MRF_LANES][at % MRF_LANES]);
#endif
}

MRF_INLINE float block_sum(const Block *block)
{
    vf sum = {0};
    FOR_BLOCK (k)
        sum += block->v[k];
    return vf_sum(sum);
}

MRF_INLINE float block_dot(const Block *a, const Block *b)
{
    vf sum = {0};
    FOR_BLOCK (k)
        sum += a->v[k] * b->v[k];
    return vf_sum(sum);
}

MRF_INLINE void block_subtract(Block *block, const Block *other)
{
    FOR_BLOCK (k)
        block->v[k] -= other->v[k];
}

MRF_INLINE void block_centre(Block *block)
{
    const float mean = block_sum(block) / MRF_NOISE_BANDS;
    FOR_BLOCK (k)
        block->v[k] -= mean;
}

/* Filters down the columns, and then along the rows. It reads 16 pixels of each row. */
MRF_INLINE void block_interpolate(Block *restrict block, const float *from, ptrdiff_t stride,
                                  const float *across, const float *down)
{
    enum { PARTS = MRF_MAX_LANES / MRF_LANES };
    vf lines[MRF_CLIQUE][PARTS];
    for (int part = 0; part < PARTS; part++)
        MRF_UNROLLED (int j = 0; j < MRF_CLIQUE; j++) {
            vf sum = {0};
            MRF_UNROLLED (int i = 0; i < MRF_TAPS; i++)
                sum += down[i] * vf_load(from + (j + i) * stride + part * MRF_LANES);
            lines[j][part] = sum;
        }
    FOR_BLOCK (k) {
        vf sum = {0};
        MRF_UNROLLED (int i = 0; i < MRF_TAPS; i++) {
#if MRF_LANES == 16
            sum += across[i] * vf_pick(lines[2 * k][0], lines[2 * k + 1][0],
                                       block_lanes + (block_lanes & MRF_CLIQUE) + i);
#else
            sum += across[i] * block_load((const float *)lines + i, MRF_MAX_LANES, k);
#endif
        }
        block->v[k] = sum;
    }
}

/* The block whose corner is at (x, y), in units of 1 / MRF_PHASES pixel; mirrored outside. */
static inline void block_read(Block *restrict block, const MrfImage *image, int plane, int x, int y,
                              const MrfCliqueTables *tables)
{
    enum { BEFORE = MRF_TAPS / 2 - 1 };
    const int phase_x = x & (MRF_PHASES - 1), phase_y = y & (MRF_PHASES - 1);
    const int left = (x - phase_x) / MRF_PHASES - BEFORE, top = (y - phase_y) / MRF_PHASES - BEFORE;
    float mirrored[BLOCK_SPAN * MRF_MAX_LANES];
    const float *from = mirrored;
    ptrdiff_t stride = MRF_MAX_LANES;
    if (left >= 0 && top >= 0 && left + BLOCK_SPAN <= image->width &&
        top + BLOCK_SPAN <= image->height) {
        from = mrf_image_row(image, plane, top) + left;
        stride = image->row_stride;
        /* Cliques go from left to right, through more rows than the processor can follow. */
        for (int j = left / 4 % 4; j < BLOCK_SPAN; j += 4)
            __builtin_prefetch(from + j * stride + 2 * MRF_MAX_LANES, 0, 2);
    } else {
        const MrfImage whole = mrf_image_planes(image, plane, 1);
        const MrfImage part = {mirrored, MRF_MAX_LANES, BLOCK_SPAN, 1, .row_stride = stride};
        mrf_image_copy_mirrored(&part, &whole, left, top);
    }
    if (phase_x || phase_y)
        block_interpolate(block, from, stride, tables->taps[phase_x], tables->taps[phase_y]);
    else
        FOR_BLOCK (k)
            block->v[k] = block_load(from + BEFORE * stride + BEFORE, stride, k);
}

MRF_INLINE void block_multiply(Block *restrict product, const Block *left, const Block *right)
{
    FOR_BLOCK (k) {
        vf sum = {0};
        MRF_UNROLLED (int i = 0; i < MRF_CLIQUE; i++)
            sum +=
                block_column(left, k, i) * block_load((const float *)right + i * MRF_CLIQUE, 0, k);
        product->v[k] = sum;
    }
}

/* left * block * right: the DCT with a matrix and its transpose, or its inverse with the two
 * exchanged. */
static inline void block_transform(Block *block, const float *left, const float *right)
{
    Block half;
    block_multiply(&half, block, (const Block *)right);
    block_multiply(block, (const Block *)left, &half);
}
