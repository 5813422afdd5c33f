#include "base/matrix.h"

#include "base/vector.h"

/* A block of the result stays in registers: 12 of 16, or 24 of AVX-512's 32. */
enum { BLOCK_ROWS = 6, BLOCK_VECTORS = MRF_LANES == 16 ? 4 : 2, PAIRS = MRF_MATRIX_MAX_DEPTH / 2 };

typedef uint32_t vu __attribute__((vector_size(sizeof(vi))));

MRF_INLINE void store_block(const MrfProduct *p, vf sums[BLOCK_ROWS][BLOCK_VECTORS], int row,
                            int column, int rows, int vectors)
{
    const MrfMatrix out = p->out;
    const MrfMatrix add = p->add;
    const float *bias = p->bias;
    const bool rectify = p->rectify;
    MRF_UNROLLED (int i = 0; i < rows; i++) {
        MRF_UNROLLED (int j = 0; j < vectors; j++) {
            const int at = column + j * MRF_LANES;
            vf sum = sums[i][j];
            if (bias)
                sum += vf_load(bias + at);
            if (add.data)
                sum += vf_load(add.data + (row + i) * add.stride + at);
            vf_store(out.data + (row + i) * out.stride + at, rectify ? vf_max(sum, (vf){0}) : sum);
        }
    }
}

MRF_INLINE void float_block(const MrfProduct *p, int row, int column, int rows, int vectors)
{
    const ptrdiff_t row_step = p->transposed ? 1 : p->left.stride;
    const ptrdiff_t depth_step = p->transposed ? p->left.stride : 1;
    const float *left = p->left.data + row * row_step;
    const float *right = p->right.data + column;
    vf sums[BLOCK_ROWS][BLOCK_VECTORS];
    MRF_UNROLLED (int i = 0; i < rows; i++) {
        MRF_UNROLLED (int j = 0; j < vectors; j++)
            sums[i][j] = (vf){0};
    }
    for (int k = p->depth; k > 0; k--, left += depth_step, right += p->right.stride) {
        MRF_UNROLLED (int i = 0; i < rows; i++) {
            MRF_UNROLLED (int j = 0; j < vectors; j++)
                sums[i][j] += left[i * row_step] * vf_load(right + j * MRF_LANES);
        }
    }
    store_block(p, sums, row, column, rows, vectors);
}

MRF_INLINE void short_block(const MrfProduct *p, const int32_t *left, int row, int column, int rows,
                            int vectors)
{
    const int16_t *right = p->quantised + 2 * column;
    vu sums[BLOCK_ROWS][BLOCK_VECTORS];
    MRF_UNROLLED (int i = 0; i < rows; i++) {
        MRF_UNROLLED (int j = 0; j < vectors; j++)
            sums[i][j] = (vu){0};
    }
    for (int k = p->depth / 2; k > 0; k--, left++, right += 2 * p->right.stride) {
        MRF_UNROLLED (int i = 0; i < rows; i++) {
            const vs pair = (vs)(left[i * PAIRS] + (vi){0});
            MRF_UNROLLED (int j = 0; j < vectors; j++) {
                sums[i][j] += (vu)vs_dot_pairs(pair, vs_load(right + 2 * j * MRF_LANES));
                MRF_KEEP_IN_REGISTER(sums[i][j]);
            }
        }
    }
    vf scaled[BLOCK_ROWS][BLOCK_VECTORS];
    MRF_UNROLLED (int i = 0; i < rows; i++) {
        MRF_UNROLLED (int j = 0; j < vectors; j++)
            scaled[i][j] =
                vf_from_int((vi)sums[i][j]) * (1.0f / MRF_MATRIX_LEFT_ONE / MRF_MATRIX_RIGHT_ONE);
    }
    store_block(p, scaled, row, column, rows, vectors);
}

MRF_INLINE vu quantise(const float *from)
{
    return (vu)vf_round(vf_clamp(vf_load(from) * (float)MRF_MATRIX_LEFT_ONE, -32767, 32767));
}

MRF_INLINE void quantise_row(int32_t *to, const float *from, int depth)
{
    for (int k = 0; k < depth; k += 32, to += 16)
        for (int lane = 0; lane < 16; lane += MRF_LANES) {
            const vu pairs = (quantise(from + k + lane) & 0xffff) | quantise(from + k + lane + 16)
                                                                        << 16;
            memcpy(to + lane, &pairs, sizeof pairs);
        }
}

MRF_INLINE void block(const MrfProduct *p, const int32_t *pairs, int row, int column, int rows,
                      int vectors)
{
    if (p->quantised)
        short_block(p, pairs, row, column, rows, vectors);
    else
        float_block(p, row, column, rows, vectors);
}

MRF_INLINE void block_row(const MrfProduct *p, int row, int rows)
{
    _Alignas(vi) int32_t pairs[BLOCK_ROWS * PAIRS];
    for (int i = 0; p->quantised && i < rows; i++)
        quantise_row(pairs + i * PAIRS, p->left.data + (row + i) * p->left.stride, p->depth);
    int column = 0;
    for (; column + BLOCK_VECTORS * MRF_LANES <= p->columns; column += BLOCK_VECTORS * MRF_LANES)
        block(p, pairs, row, column, rows, BLOCK_VECTORS);
#if MRF_LANES == 16
    for (; column + 2 * MRF_LANES <= p->columns; column += 2 * MRF_LANES)
        block(p, pairs, row, column, rows, 2);
    if (column < p->columns)
        block(p, pairs, row, column, rows, 1);
#endif
}

static void multiply(const MrfProduct *product)
{
    int row = 0;
    /* A last 8 rows are better taken as 4 and 4 than as 6 and 2. */
    for (; row + BLOCK_ROWS <= product->rows && product->rows - row != 8; row += BLOCK_ROWS)
        block_row(product, row, BLOCK_ROWS);
    for (; row + 4 <= product->rows; row += 4)
        block_row(product, row, 4);
    for (; row < product->rows; row++)
        block_row(product, row, 1);
}

const MrfMatrixKernels MRF_KERNELS(mrf_matrix_kernels) = {multiply};
