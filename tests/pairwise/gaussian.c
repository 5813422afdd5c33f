/* The Gaussian solver against dense algebra. */
#include <math.h>

#include "base/random.h"
#include "inference/gaussian/grid.h"
#include "support/pictures.h"
#include "support/suite.h"

static void randomise(const MrfImage *image, float zero_share, MrfRandom *random)
{
    for (int plane = 0; plane < image->planes; plane++)
        for (int y = 0; y < image->height; y++)
            for (int x = 0; x < image->width; x++)
                mrf_image_row(image, plane, y)[x] =
                    mrf_random_uniform(random) < zero_share ? 0 : 0.1f + mrf_random_uniform(random);
}

static MrfImage new_grid(MrfArena *arena, int width, int height, int planes)
{
    MrfImage grid;
    ck_assert(mrf_grid_new(arena, &grid, width, height, planes, NULL));
    return grid;
}

static MrfGaussianField random_field(MrfArena *arena, int width, int height, int links, int seed)
{
    MrfRandom random = mrf_random_new(seed, 0);
    const MrfGaussianField field = {
        new_grid(arena, width, height, 3), new_grid(arena, width, height, 1),
        new_grid(arena, width, height, links), .stiffness = {0.5f, 2, 9}};
    randomise(&field.observed, 0, &random);
    randomise(&field.weight, 0.4f, &random);
    field.weight.data[0] = 1;
    for (int k = 0; k < links; k++) {
        const MrfImage plane = mrf_image_planes(&field.links, k, 1);
        const MrfImage starts = mrf_image_crop(&plane, mrf_link_starts(&plane, k));
        randomise(&starts, k < MRF_LINKS_4 ? 0 : 0.3f, &random);
    }
    return field;
}

/* The inverse of the information matrix, by Gauss-Jordan elimination in place. */
static double *covariance_of(const MrfGaussianField *field, int channel)
{
    const int width = field->weight.width;
    const int n = width * field->weight.height;
    double *m = g_new0(double, (size_t)n *n);
    for (int i = 0; i < n; i++) {
        m[i * n + i] += mrf_image_row(&field->weight, 0, i / width)[i % width];
        for (int k = 0; k < field->links.planes; k++) {
            const double link =
                field->stiffness[channel] * mrf_image_row(&field->links, k, i / width)[i % width];
            const int j = i + mrf_link_offsets[k].y * width + mrf_link_offsets[k].x;
            if (link == 0)
                continue;
            m[i * n + i] += link;
            m[j * n + j] += link;
            m[i * n + j] -= link;
            m[j * n + i] -= link;
        }
    }
    for (int p = 0; p < n; p++) {
        const double pivot = m[p * n + p];
        m[p * n + p] = 1;
        for (int j = 0; j < n; j++)
            m[p * n + j] /= pivot;
        for (int i = 0; i < n; i++) {
            const double factor = i == p ? 0 : m[i * n + p];
            m[i * n + p] -= factor;
            for (int j = 0; j < n; j++)
                m[i * n + j] -= factor * m[p * n + j];
        }
    }
    return m;
}

static MrfImage dense_means(const MrfGaussianField *field)
{
    const int width = field->weight.width;
    const int n = width * field->weight.height;
    const MrfImage means = picture_constant(width, field->weight.height, 3, 0);
    for (int c = 0; c < 3; c++) {
        g_autofree double *covariance = covariance_of(field, c);
        for (int i = 0; i < n; i++) {
            double sum = 0;
            for (int j = 0; j < n; j++) {
                const int x = j % width, y = j / width;
                sum += covariance[i * n + j] *
                       (mrf_image_row(&field->weight, 0, y)[x] *
                            mrf_image_row(&field->observed, c, y)[x] +
                        (field->force.data ? mrf_image_row(&field->force, c, y)[x] : 0));
            }
            mrf_image_row(&means, c, i / width)[i % width] = (float)sum;
        }
    }
    return means;
}

START_TEST(means_equal_a_dense_solve)
{
    static const int cases[][3] = {{1, 1, MRF_LINKS_20}, {1, 19, MRF_LINKS_20},
                                   {17, 1, MRF_LINKS_8}, {9, 7, MRF_LINKS_4},
                                   {14, 5, MRF_LINKS_8}, {11, 9, MRF_LINKS_20}};
    const MrfContext context = test_context(2, _i);
    for (int i = 0; i < (int)G_N_ELEMENTS(cases); i++) {
        g_autoptr(MrfArena) arena = mrf_arena_new();
        MrfGaussianField field = random_field(arena, cases[i][0], cases[i][1], cases[i][2], i);
        g_auto(MrfImage) force = picture_scene(cases[i][0], cases[i][1], 3, i);
        field.force = i % 2 ? force : (MrfImage){0};
        g_auto(MrfImage) truth = dense_means(&field);
        g_auto(MrfImage) mean = picture_constant(cases[i][0], cases[i][1], 3, 0);
        ck_assert(mrf_gaussian_solve(&field, &mean, 1e-6f, arena, &context, NULL));
        ck_assert_double_lt(picture_largest_difference(&mean, &truth), 5e-5);
    }
}
END_TEST

START_TEST(sweeps_converge_to_the_dense_solve)
{
    const MrfContext context = test_context(1, _i);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    MrfGaussianField field = random_field(arena, 14, 6, MRF_LINKS_20, 1);
    field.stiffness[2] = 0.1f;
    field.stiffness[1] = 0.2f;
    g_auto(MrfImage) truth = dense_means(&field);
    MrfImage mean = new_grid(arena, 14, 6, 3);
    MrfImage spare = new_grid(arena, 14, 6, 3);
    mrf_gaussian_sweep(&field, &mean, &spare, 301, 0.9f, &context);
    ck_assert_double_lt(picture_largest_difference(&mean, &truth), 1e-4);
}
END_TEST

static bool count_step(void *data, G_GNUC_UNUSED double fraction)
{
    ++*(int *)data;
    return true;
}

/* A plane is harmonic, so it is the exact fill. */
START_TEST(a_large_hole_takes_few_steps_on_any_threads)
{
    enum { SIDE = 301 };
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) truth = picture_constant(SIDE, SIDE, 1, 0);
    g_auto(MrfImage) weight = picture_constant(SIDE, SIDE, 1, 1e6f);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            mrf_image_row(&truth, 0, y)[x] = (float)(2 * x + y) / (3 * SIDE);
    const MrfRect inside = mrf_rect_grow(mrf_image_bounds(&truth), -1);
    const MrfImage hole = mrf_image_crop(&weight, inside);
    mrf_image_fill(&hole, 0);
    MrfImage means[2];
    for (int i = 0; i < 2; i++) {
        int steps = 0;
        MrfContext context = mrf_context_new(1 + 2 * i);
        context.progress = count_step;
        context.progress_data = &steps;
        means[i] = picture_copy(&truth);
        const MrfImage unknown = mrf_image_crop(&means[i], inside);
        mrf_image_fill(&unknown, 0);
        const MrfGaussianField field = {means[i], weight, .stiffness = {1}};
        ck_assert(mrf_gaussian_solve(&field, &means[i], 1e-4f, arena, &context, NULL));
        ck_assert_int_lt(steps, 20);
    }
    ck_assert_double_lt(picture_largest_difference(&means[0], &truth), 5e-4);
    ck_assert_double_eq(picture_largest_difference(&means[0], &means[1]), 0);
    mrf_image_clear(&means[0]);
    mrf_image_clear(&means[1]);
}
END_TEST

/* The tree is a comb: the top row, and every column. */
START_TEST(variances_and_correlations_are_exact_on_a_tree)
{
    enum { WIDTH = 7, HEIGHT = 6, COUNT = WIDTH * HEIGHT };
    const MrfContext context = test_context(1, _i);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    const MrfGaussianField field = random_field(arena, WIDTH, HEIGHT, MRF_LINKS_4, 5);
    const MrfImage across = mrf_image_planes(&field.links, 0, 1);
    const MrfImage cut = mrf_image_crop(&across, (MrfRect){0, 1, WIDTH, HEIGHT - 1});
    mrf_image_fill(&cut, 0);
    MrfGaussianMarginals marginals;
    ck_assert(mrf_gaussian_marginals_init(&marginals, &field, arena, NULL));
    marginals.appearance = 1;
    mrf_gaussian_marginals_update(&marginals, &field, 1, 300, &context);
    g_autofree double *covariance = covariance_of(&field, 1);
    for (int i = 0; i < COUNT; i++) {
        const double deviation = sqrt(covariance[i * COUNT + i]);
        ck_assert_double_eq_tol(mrf_image_row(&marginals.deviation, 0, i / WIDTH)[i % WIDTH],
                                deviation, 1e-4);
        const int j = i + WIDTH;
        if (j < COUNT)
            ck_assert_double_eq_tol(
                mrf_image_row(&marginals.correlation, 1, i / WIDTH)[i % WIDTH],
                covariance[i * COUNT + j] / deviation / sqrt(covariance[j * COUNT + j]), 1e-4);
    }
}
END_TEST

START_TEST(deviations_on_a_grid_are_high_by_less_than_twice)
{
    enum { SIDE = 8, COUNT = SIDE * SIDE };
    const MrfContext context = mrf_context_new(1);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    const MrfGaussianField field = random_field(arena, SIDE, SIDE, MRF_LINKS_8, 6);
    MrfGaussianMarginals marginals;
    ck_assert(mrf_gaussian_marginals_init(&marginals, &field, arena, NULL));
    mrf_gaussian_marginals_update(&marginals, &field, 0, 200, &context);
    g_autofree double *covariance = covariance_of(&field, 0);
    for (int i = 0; i < COUNT; i++) {
        const double ratio = mrf_image_row(&marginals.deviation, 0, i / SIDE)[i % SIDE] /
                             sqrt(covariance[i * COUNT + i]);
        ck_assert_msg(ratio > 1 && ratio < 2, "%g", ratio);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    add_level_test(tests, means_equal_a_dense_solve);
    add_level_test(tests, sweeps_converge_to_the_dense_solve);
    tcase_add_test(tests, a_large_hole_takes_few_steps_on_any_threads);
    add_level_test(tests, variances_and_correlations_are_exact_on_a_tree);
    tcase_add_test(tests, deviations_on_a_grid_are_high_by_less_than_twice);
}
