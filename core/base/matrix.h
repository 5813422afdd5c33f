/* Products of small matrices, with the steps around them fused in. Each element of the result is
 * summed in the same order wherever it lies, so results do not depend on tiles. */
#pragma once

#include <stdint.h>

#include "base/kernels.h"

enum {
    MRF_MATRIX_COLUMN_STEP = 16, /* the columns of a product are a multiple of this */
    MRF_MATRIX_DEPTH_STEP = 32,  /* the depth of a 16-bit product is a multiple of this */
    MRF_MATRIX_MAX_DEPTH = 256,  /* and at most this */
    MRF_MATRIX_LEFT_ONE = 512,   /* what 1 becomes in 16 bits: left factors are held to +-64 */
    MRF_MATRIX_RIGHT_ONE = 4096, /* and right factors to +-8 */
};

typedef struct {
    float *data;
    ptrdiff_t stride;
} MrfMatrix;

/* out = left right + bias + add, then max(out, 0) if `rectify`. */
typedef struct {
    int rows, columns, depth;
    MrfMatrix out, left, right;
    /* Optional: `right` as mrf_matrix_quantise() makes it. The product is then taken in 16-bit
     * integers, which is nearly twice as fast. */
    const int16_t *quantised;
    bool transposed;   /* `left` is stored depth by rows; not in 16 bits */
    const float *bias; /* optional: one row */
    MrfMatrix add;     /* optional; may be `out` */
    bool rectify;
} MrfProduct;

typedef struct {
    void (*multiply)(const MrfProduct *product);
} MrfMatrixKernels;

MRF_DECLARE_KERNELS(MrfMatrixKernels, mrf_matrix_kernels)

/* In each run of 32 rows, row k is interleaved with row k + 16. */
static inline void mrf_matrix_quantise(int16_t *to, const float *from, int rows, int columns)
{
    for (int k = 0; k < rows; k++) {
        int16_t *row = to + 2 * (k / 32 * 16 + k % 16) * columns + k / 16 % 2;
        for (int n = 0; n < columns; n++) {
            const float value = from[k * columns + n] * MRF_MATRIX_RIGHT_ONE;
            row[2 * n] = (int16_t)(CLAMP(value, -32767, 32767) + (value < 0 ? -0.5f : 0.5f));
        }
    }
}
