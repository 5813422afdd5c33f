#include "base/matrix.h"

#include <math.h>

#include "base/random.h"
#include "support/pictures.h"
#include "support/suite.h"

static MrfImage random_matrix(int rows, int columns, uint64_t seed)
{
    g_auto(MrfImage) zero = picture_constant(columns, rows, 1, 0);
    return picture_noisy(&zero, 1, seed);
}

static MrfMatrix matrix_of(const MrfImage *image)
{
    return (MrfMatrix){image->data, image->row_stride};
}

static double expected_at(const MrfProduct *p, int row, int column)
{
    double sum = (p->bias ? p->bias[column] : 0) +
                 (p->add.data ? p->add.data[row * p->add.stride + column] : 0);
    for (int k = 0; k < p->depth; k++)
        sum +=
            (double)
                p->left.data[p->transposed ? k * p->left.stride + row : row * p->left.stride + k] *
            p->right.data[k * p->right.stride + column];
    return p->rectify ? fmax(sum, 0) : sum;
}

START_TEST(products_equal_plain_sums)
{
    MrfRandom random = mrf_random_new(1, 0);
    for (int rows = 1; rows <= 24; rows++) {
        const bool quantised = rows % 3 == 0, transposed = rows % 3 == 1;
        const int columns = 16 * (1 + rows % 7);
        const int depth = (quantised ? 32 : 7) * (1 + mrf_random_below(&random, 3));
        g_auto(MrfImage) left =
            random_matrix(transposed ? depth : rows, transposed ? rows : depth, 1);
        g_auto(MrfImage) right = random_matrix(depth, columns, 2);
        g_auto(MrfImage) add = random_matrix(rows, columns, 3);
        g_auto(MrfImage) out = picture_constant(columns, rows, 1, NAN);
        g_autofree int16_t *shorts = quantised ? g_new(int16_t, depth * columns) : NULL;
        if (quantised)
            mrf_matrix_quantise(shorts, right.data, depth, columns);
        const MrfProduct product = {rows,
                                    columns,
                                    depth,
                                    matrix_of(&out),
                                    matrix_of(&left),
                                    matrix_of(&right),
                                    shorts,
                                    transposed,
                                    .bias = rows % 2 ? right.data : NULL,
                                    .add = rows % 4 ? matrix_of(&add) : (MrfMatrix){0},
                                    .rectify = rows % 5 == 0};
        mrf_matrix_kernels(_i)->multiply(&product);
        int wrong = 0;
        for (int i = 0; i < rows * columns; i++)
            wrong += !(fabs(out.data[i] - expected_at(&product, i / columns, i % columns)) <
                       (quantised ? 0.03 : 1e-4));
        ck_assert_int_eq(wrong, 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    add_level_test(tests, products_equal_plain_sums);
}
