#include "base/vector.h"
#include "models/noise/blocks.h"

typedef float Row __attribute__((vector_size(8 * sizeof(float))));

/* The DCT down the columns, by the symmetry of its even and odd waves. */
MRF_INLINE void transform(Row rows[8])
{
    /* cos(k pi / 16) / 2 */
    const float c1 = 0.490392640f, c2 = 0.461939766f, c3 = 0.415734806f, c4 = 0.353553391f;
    const float c5 = 0.277785117f, c6 = 0.191341716f, c7 = 0.097545161f;
    Row even[4], odd[4];
    MRF_UNROLLED (int i = 0; i < 4; i++) {
        even[i] = rows[i] + rows[7 - i];
        odd[i] = rows[i] - rows[7 - i];
    }
    rows[0] = c4 * ((even[0] + even[3]) + (even[1] + even[2]));
    rows[4] = c4 * ((even[0] + even[3]) - (even[1] + even[2]));
    rows[2] = c2 * (even[0] - even[3]) + c6 * (even[1] - even[2]);
    rows[6] = c6 * (even[0] - even[3]) - c2 * (even[1] - even[2]);
    rows[1] = c1 * odd[0] + c3 * odd[1] + c5 * odd[2] + c7 * odd[3];
    rows[3] = c3 * odd[0] - c7 * odd[1] - c1 * odd[2] - c5 * odd[3];
    rows[5] = c5 * odd[0] - c1 * odd[1] + c7 * odd[2] + c3 * odd[3];
    rows[7] = c7 * odd[0] - c5 * odd[1] + c3 * odd[2] - c1 * odd[3];
}

static float block_power(float *power, const float *pixels, ptrdiff_t stride)
{
    Row rows[8], columns[8];
    MRF_UNROLLED (int y = 0; y < 8; y++)
        memcpy(&rows[y], pixels + y * stride, sizeof(Row));
    transform(rows);
    MRF_UNROLLED (int x = 0; x < 8; x++)
        columns[x] = (Row){rows[0][x], rows[1][x], rows[2][x], rows[3][x],
                           rows[4][x], rows[5][x], rows[6][x], rows[7][x]};
    transform(columns);
    const float mean = columns[0][0] / 8;
    columns[0][0] = 0;
    MRF_UNROLLED (int v = 0; v < 8; v++) {
        const Row bands = {columns[0][v], columns[1][v], columns[2][v], columns[3][v],
                           columns[4][v], columns[5][v], columns[6][v], columns[7][v]};
        const Row squares = bands * bands;
        memcpy(power + 8 * v, &squares, sizeof squares);
    }
    return mean;
}

static void weigh(float *sums, const MrfBlocks *blocks, const float *first, const float *second)
{
    const int bands = blocks->bands;
    const float *power = blocks->power;
    for (int i = 0; i < blocks->count; i++, power += bands) {
        vf a = {0}, b = {0};
        for (int k = 0; k < bands; k += MRF_LANES) {
            a += vf_load(power + k) * vf_load(first + k);
            b += vf_load(power + k) * vf_load(second + k);
        }
        *sums++ = vf_sum(a);
        *sums++ = vf_sum(b);
    }
}

static void accumulate(float *sums, const float *power, float factor, int bands)
{
    for (int k = 0; k < bands; k += MRF_LANES)
        vf_store(sums + k, vf_load(sums + k) + factor * vf_load(power + k));
}

const MrfBlockKernels MRF_KERNELS(mrf_block_kernels) = {block_power, weigh, accumulate};
