/* Belief propagation against enumeration on trees, and against a plain version on grids. */
#include <math.h>

#include "base/random.h"
#include "models/potentials/potentials.h"
#include "reference.h"
#include "support/pictures.h"
#include "support/suite.h"

enum { OBSERVED, PRECISION, CENTRE, STEP, ESTIMATE, DEVIATION, PLANES };
enum { TRUNCATED, ENVELOPE, STUDENT, KINDS };

static const MrfBpExperts experts = {
    {{2, -1, 0.5f, -1.5f}, {0.7f, 1.8f, -2, -0.5f}, {1, -1, -1, 1}}, {0.8f, 1.3f, 2}, 0};

/* Ranges are about 3 wide, and do not line up. The problem lives in `planes`. */
static Problem random_problem(const MrfImage *planes, int labels, bool equal_steps, int seed)
{
    MrfRandom random = mrf_random_new(seed, 0);
    for (int y = 0; y < planes->height; y++)
        for (int x = 0; x < planes->width; x++) {
            const float centre = 3 * mrf_random_uniform(&random);
            mrf_image_row(planes, CENTRE, y)[x] = centre;
            mrf_image_row(planes, OBSERVED, y)[x] = centre + 0.5f * mrf_random_normal(&random);
            mrf_image_row(planes, PRECISION, y)[x] = expf(5 * mrf_random_uniform(&random) - 1);
            mrf_image_row(planes, STEP, y)[x] =
                (equal_steps ? 3 : 2 + 2 * mrf_random_uniform(&random)) / (float)labels;
        }
    return (Problem){{.observed = mrf_image_planes(planes, OBSERVED, 1),
                      .precision = mrf_image_planes(planes, PRECISION, 1),
                      .centre = mrf_image_planes(planes, CENTRE, 1),
                      .labels = labels,
                      .sum_product = seed % 2,
                      .estimate = mrf_image_planes(planes, ESTIMATE, 1),
                      .deviation = mrf_image_planes(planes, DEVIATION, 1)},
                     .step = mrf_image_planes(planes, STEP, 1)};
}

static MrfBpPotential potential_of(int kind, int labels)
{
    const float width = 0.1f * (float)labels;
    if (kind == TRUNCATED)
        return mrf_potential_truncated(2 * width, 3, labels);
    return kind == STUDENT ? mrf_potential_student(width, 1.5f, labels)
                           : mrf_potential_envelope(width, 1.5f, 5, 15 * width, labels);
}

static void assert_agrees(const Problem *problem, const MrfImage *planes,
                          void (*reference)(const Problem *))
{
    const MrfImage answer = mrf_image_planes(planes, ESTIMATE, 2);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    reference(problem);
    g_auto(MrfImage) truth = picture_copy(&answer);
    for (int level = 0; level <= (int)mrf_level_best(); level++) {
        const MrfContext context = test_context(1 + level, level);
        mrf_image_fill(&answer, NAN);
        ck_assert(problem_solve(problem, arena, &context));
        ck_assert_double_lt(picture_largest_difference(&answer, &truth), 1e-3);
    }
}

/* Even seeds are max-product, and odd ones sum-product. */
START_TEST(pairs_are_exact_on_a_chain)
{
    const int labels = _i % 4 < 2 ? 6 : 19;
    const int length = _i % 4 < 2 ? 5 : 3;
    const bool upright = _i / 4 % 2;
    g_auto(MrfImage) planes =
        picture_constant(upright ? 1 : length, upright ? length : 1, PLANES, 0);
    const MrfBpPotential potential = potential_of(_i / 8, labels);
    Problem problem = random_problem(&planes, labels, true, _i);
    problem.potential = &potential;
    problem.bp.iterations = (length + 1) / 2;
    assert_agrees(&problem, &planes, reference_enumerate);
}
END_TEST

/* One clique, or two that share only one free pixel. */
START_TEST(cliques_are_exact_on_a_tree)
{
    const bool two = _i >= 4;
    g_auto(MrfImage) planes = picture_constant(two ? 3 : 2, 2, PLANES, 0);
    Problem problem = random_problem(&planes, two ? 4 + _i / 6 : 7 + 9 * (_i / 2), false, _i);
    problem.experts = &experts;
    problem.bp.iterations = two ? 2 : 1;
    if (two)
        problem.bp.precision.data[1] = INFINITY;
    assert_agrees(&problem, &planes, reference_enumerate);
}
END_TEST

START_TEST(pairs_equal_the_plain_version_on_a_grid)
{
    static const int sizes[][3] = {{7, 6, 8}, {5, 4, 33}, {2, 2, 256}};
    const int *size = sizes[_i / 2 % 3];
    g_auto(MrfImage) planes = picture_constant(size[0], size[1], PLANES, 0);
    const MrfBpPotential potential = potential_of(_i / 6, size[2]);
    Problem problem = random_problem(&planes, size[2], true, _i);
    problem.potential = &potential;
    problem.bp.iterations = size[2] < 256 ? 3 : 1;
    problem.bp.precision.data[1] = INFINITY;
    assert_agrees(&problem, &planes, reference_propagate);
}
END_TEST

START_TEST(cliques_equal_the_plain_version_on_a_grid)
{
    MrfBpExperts damped = experts;
    damped.damping = 0.3f;
    g_auto(MrfImage) planes = picture_constant(4, 7, PLANES, 0);
    Problem problem = random_problem(&planes, 3 + _i / 2, false, _i);
    problem.experts = &damped;
    problem.bp.iterations = 3;
    assert_agrees(&problem, &planes, reference_propagate);
}
END_TEST

/* Over whole differences up to 255. */
static double divergence(const MrfBpPotential *from, const MrfBpPotential *to)
{
    double totals[2] = {0};
    double expected = 0;
    for (int d = -255; d <= 255; d++) {
        const double own = mrf_bp_potential_energy(from, (float)d);
        const double other = mrf_bp_potential_energy(to, (float)d);
        totals[0] += exp(-own);
        totals[1] += exp(-other);
        expected += exp(-own) * (other - own);
    }
    return expected / totals[0] + log(totals[1] / totals[0]);
}

START_TEST(more_quadratics_come_nearer_the_student_t)
{
    const float alpha = 0.6f + (float)_i;
    const MrfBpPotential student = mrf_potential_student(5, alpha, 8);
    double last = INFINITY;
    for (int quadratics = 1; quadratics <= 8; quadratics *= 2) {
        const MrfBpPotential envelope = mrf_potential_envelope(5, alpha, quadratics, 255, 8);
        const double now = divergence(&student, &envelope);
        ck_assert_double_lt(now, last / 3);
        last = now;
        for (int d = 0; d <= 255; d += 5)
            ck_assert_double_ge(mrf_bp_potential_energy(&envelope, (float)d),
                                alpha * log1p(d * d / 50.0) - 1e-4);
    }
    ck_assert_double_lt(last, 1e-3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, pairs_are_exact_on_a_chain, 0, 8 * KINDS);
    tcase_add_loop_test(tests, cliques_are_exact_on_a_tree, 0, 8);
    tcase_add_loop_test(tests, pairs_equal_the_plain_version_on_a_grid, 0, 6 * KINDS);
    tcase_add_loop_test(tests, cliques_equal_the_plain_version_on_a_grid, 0, 6);
    tcase_add_loop_test(tests, more_quadratics_come_nearer_the_student_t, 0, 3);
}
