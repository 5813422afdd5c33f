/* 8x8 blocks of one plane, for kernels. A row is one vector of eight at every level: the compiler
 * splits it where the registers are narrower. */
#pragma once

#include "base/missing.h"
#include "base/vector.h"
#include "models/motion/clique_kernels.h"

/* Rows pass only between inlined functions, so no calling convention applies. */
#pragma GCC diagnostic ignored "-Wpsabi"

typedef float Row __attribute__((vector_size(4 * MRF_CLIQUE), aligned(4), may_alias));
typedef int32_t RowMask __attribute__((vector_size(4 * MRF_CLIQUE)));

typedef struct {
    Row rows[MRF_CLIQUE];
} Block;

MRF_INLINE float row_sum(const Row *row)
{
    const Row r = *row;
    return ((r[0] + r[4]) + (r[2] + r[6])) + ((r[1] + r[5]) + (r[3] + r[7]));
}

MRF_INLINE float block_sum(const Block *block)
{
    Row sum = block->rows[0];
    for (int j = 1; j < MRF_CLIQUE; j++)
        sum += block->rows[j];
    return row_sum(&sum);
}

MRF_INLINE float block_dot(const Block *a, const Block *b)
{
    Row sum = {0};
    for (int j = 0; j < MRF_CLIQUE; j++)
        sum += a->rows[j] * b->rows[j];
    return row_sum(&sum);
}

MRF_INLINE void block_subtract(Block *block, const Block *other)
{
    for (int j = 0; j < MRF_CLIQUE; j++)
        block->rows[j] -= other->rows[j];
}

MRF_INLINE void block_centre(Block *block)
{
    const float mean = block_sum(block) / (MRF_CLIQUE * MRF_CLIQUE);
    for (int j = 0; j < MRF_CLIQUE; j++)
        block->rows[j] -= mean;
}

/* The block whose corner is at (x, y), in units of 1 / MRF_PHASES pixel; mirrored outside. */
static inline void block_read(Block *restrict block, const MrfImage *image, int plane, int x, int y,
                              const MrfCliqueTables *tables)
{
    enum { BEFORE = MRF_TAPS / 2 - 1, SPAN = MRF_CLIQUE + MRF_TAPS - 1 };
    const int phase_x = x & (MRF_PHASES - 1), phase_y = y & (MRF_PHASES - 1);
    const int left = (x - phase_x) / MRF_PHASES - BEFORE, top = (y - phase_y) / MRF_PHASES - BEFORE;
    float mirrored[SPAN * SPAN];
    const float *from = mirrored;
    ptrdiff_t stride = SPAN;
    if (left >= 0 && top >= 0 && left + SPAN <= image->width && top + SPAN <= image->height) {
        from = mrf_image_row(image, plane, top) + left;
        stride = image->row_stride;
    } else {
        const MrfImage whole = mrf_image_planes(image, plane, 1);
        const MrfImage part = {mirrored, SPAN, SPAN, 1, .row_stride = SPAN};
        mrf_image_copy_mirrored(&part, &whole, left, top);
    }
    if (!phase_x && !phase_y) {
        for (int j = 0; j < MRF_CLIQUE; j++)
            block->rows[j] = *(const Row *)(from + (j + BEFORE) * stride + BEFORE);
        return;
    }
    const float *across = tables->taps[phase_x], *down = tables->taps[phase_y];
    Row lines[SPAN];
    for (int j = 0; j < SPAN; j++, from += stride) {
        lines[j] = across[0] * *(const Row *)from;
        for (int i = 1; i < MRF_TAPS; i++)
            lines[j] += across[i] * *(const Row *)(from + i);
    }
    for (int j = 0; j < MRF_CLIQUE; j++) {
        Row sum = down[0] * lines[j];
        for (int i = 1; i < MRF_TAPS; i++)
            sum += down[i] * lines[j + i];
        block->rows[j] = sum;
    }
}

MRF_INLINE void block_multiply(Block *restrict product, const float *restrict left,
                               const float *restrict right)
{
    for (int j = 0; j < MRF_CLIQUE; j++, left += MRF_CLIQUE) {
        Row sum = left[0] * *(const Row *)right;
        for (int i = 1; i < MRF_CLIQUE; i++)
            sum += left[i] * *(const Row *)(right + i * MRF_CLIQUE);
        product->rows[j] = sum;
    }
}

/* left * block * right: the DCT with a matrix and its transpose, or its inverse with the two
 * exchanged. */
static inline void block_transform(Block *block, const float *left, const float *right)
{
    Block half;
    block_multiply(&half, (const float *)block, right);
    block_multiply(block, left, (const float *)&half);
}
