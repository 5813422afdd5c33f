/* mrf-bench-matrix: the denoiser's matrix kernel beside OpenBLAS, on one core, as Markdown rows. */
#include <cblas.h>

#include "base/matrix.h"
#include "mrf/image.h"

/* A row of a tile's cliques. */
enum { ROWS = 180, REPEATS = 300, TRIALS = 15 };

static void openblas(const MrfProduct *p)
{
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, p->rows, p->columns, p->depth, 1,
                p->left.data, p->depth, p->right.data, p->columns, 0, p->out.data, p->columns);
}

/* In billions of multiply-adds a second. */
static double speed(void (*multiply)(const MrfProduct *), const MrfProduct *product)
{
    gint64 best = G_MAXINT64;
    for (int trial = 0; trial < TRIALS; trial++) {
        const gint64 start = g_get_monotonic_time();
        for (int i = 0; i < REPEATS; i++)
            multiply(product);
        best = MIN(best, g_get_monotonic_time() - start);
    }
    return 1e-3 * REPEATS * product->rows * product->columns * product->depth / (double)best;
}

int main(void)
{
    static const struct {
        const char *step;
        int depth, columns;
        bool context;
    } shapes[] = {{"Luma filters", 64, 64, false},      {"Chroma analysis", 64, 16, false},
                  {"Chroma synthesis", 16, 64, false},  {"Evidence to context", 96, 64, true},
                  {"Context to hidden", 64, 128, true}, {"Hidden to context", 128, 64, true},
                  {"Context to prior", 64, 96, true}};
    void (*ours)(const MrfProduct *) = mrf_matrix_kernels(mrf_level_best())->multiply;
    g_auto(MrfImage) memory = {0};
    if (!mrf_image_init(&memory, ROWS * MRF_MATRIX_MAX_DEPTH, 3, 1, NULL))
        return 1;
    mrf_image_fill(&memory, 0.25f);
    g_autofree int16_t *shorts = g_new0(int16_t, MRF_MATRIX_MAX_DEPTH * MRF_MATRIX_MAX_DEPTH);
    openblas_set_num_threads(1);
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        const int depth = shapes[i].depth, columns = shapes[i].columns;
        MrfProduct product = {ROWS,
                              columns,
                              depth,
                              .out = {mrf_image_row(&memory, 0, 0), columns},
                              .left = {mrf_image_row(&memory, 0, 1), depth},
                              .right = {mrf_image_row(&memory, 0, 2), columns}};
        product.bias = shapes[i].context ? product.right.data : NULL;
        product.rectify = shapes[i].context;
        g_print("%s, %d by %d|%.0f|%.0f|", shapes[i].step, depth, columns,
                speed(openblas, &product), speed(ours, &product));
        product.quantised = shorts;
        if (shapes[i].context)
            g_print("%.0f", speed(ours, &product));
        g_print("\n");
    }
    return 0;
}
