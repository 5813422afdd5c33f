/* The Fields of Experts against finite differences, and the three fills. */
#include <math.h>

#include "base/colour.h"
#include "inference/gaussian/field.h"
#include "models/foe/descent.h"
#include "models/foe/foe.h"
#include "models/potentials/pairwise.h"
#include "support/pictures.h"
#include "support/suite.h"

static const MrfExperts *const all_experts[] = {&mrf_experts_2x2, &mrf_experts_5x5};

static double energy_of(const MrfFoeDescent *descent)
{
    const MrfExperts *experts = descent->experts;
    const MrfImage *image = &descent->x;
    const int side = experts->side;
    double energy = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            const double gap =
                mrf_image_row(image, 0, y)[x] - mrf_image_row(&descent->observed, 0, y)[x];
            energy += 0.5 * mrf_image_row(&descent->weight, 0, y)[x] * gap * gap;
            for (int k = 0;
                 x + side <= image->width && y + side <= image->height && k < experts->count; k++) {
                double response = 0;
                for (int tap = 0; tap < side * side; tap++)
                    response += (double)experts->filters[k][tap] *
                                mrf_image_row(image, 0, y + tap / side)[x + tap % side];
                energy += experts->alpha[k] * log1p(response * response / 2);
            }
        }
    return energy;
}

static MrfFoeDescent descent_on(const MrfExperts *experts, const MrfImage *clean, MrfArena *arena,
                                const MrfContext *context)
{
    MrfFoeDescent descent;
    ck_assert(
        mrf_foe_descent_init(&descent, experts, clean->width, clean->height, arena, context, NULL));
    g_auto(MrfImage) observed = picture_noisy(clean, 0.3f, 2);
    mrf_image_copy(&descent.observed, &observed);
    mrf_image_copy(&descent.x, clean);
    mrf_image_fill(&descent.weight, 1);
    return descent;
}

/* The picture is tall enough for two bands. */
START_TEST(a_step_follows_the_energys_gradient)
{
    static const MrfOffset probes[] = {{0, 0}, {13, 52}, {1, 20}, {7, 47}, {7, 48}, {13, 49}};
    const MrfContext context = test_context(2, _i / 2);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) clean = picture_scene(14, 53, 1, 1);
    MrfFoeDescent descent = descent_on(all_experts[_i % 2], &clean, arena, &context);
    mrf_image_fill(&descent.rate, 1);
    mrf_foe_descent_step(&descent);
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        const float nudge = 1.0f / 1024;
        float *value = &mrf_image_row(&descent.x, 0, probes[i].y)[probes[i].x];
        mrf_image_copy(&descent.x, &clean);
        *value += nudge;
        const double above = energy_of(&descent);
        *value -= 2 * nudge;
        ck_assert_double_eq_tol(-mrf_image_row(&descent.velocity, 0, probes[i].y)[probes[i].x],
                                (above - energy_of(&descent)) / (2 * nudge), 2e-3);
    }
}
END_TEST

START_TEST(the_training_gradient_matches_finite_differences)
{
    const MrfContext context = test_context(1, _i / 2);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) clean = picture_scene(14, 13, 1, 1);
    MrfExperts experts = *all_experts[_i % 2];
    MrfFoeDescent descent = descent_on(&experts, &clean, arena, &context);
    const float rate = mrf_foe_descent_rate(&descent, mrf_experts_curvature(&experts), 1) / 2;
    MrfExperts gradient = {0}, unused = {0};
    double above = 0, below = 0;
    ck_assert(mrf_foe_descent_loss(&descent, &clean, 3, rate, &above, &gradient, arena, NULL));
    float *const parameters[] = {&experts.alpha[2], &experts.filters[0][1], &experts.filters[2][3]};
    const float slopes[] = {gradient.alpha[2], gradient.filters[0][1], gradient.filters[2][3]};
    for (int i = 0; i < 3; i++) {
        const float nudge = 0.005f;
        *parameters[i] += nudge;
        ck_assert(mrf_foe_descent_loss(&descent, &clean, 3, rate, &above, &unused, arena, NULL));
        *parameters[i] -= 2 * nudge;
        ck_assert(mrf_foe_descent_loss(&descent, &clean, 3, rate, &below, &unused, arena, NULL));
        *parameters[i] += nudge;
        ck_assert_double_eq_tol(slopes[i], (above - below) / (2 * nudge),
                                0.03 * fabsf(slopes[i]) + 1e-6);
    }
}
END_TEST

/* An edge crosses the hole. */
START_TEST(a_fill_beats_the_smooth_one_and_keeps_known_pixels)
{
    static bool (*const fills[])(const MrfImage *, const MrfImage *, MrfArena *, const MrfContext *,
                                 GError **) = {mrf_pairwise_fill, mrf_foe_fill, mrf_foe_bp_fill};
    enum { SIDE = 20 };
    const MrfRect hole = {3, 8, 14, 4};
    const MrfContext one = mrf_context_new(1), three = mrf_context_new(3);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) clean = picture_constant(SIDE, SIDE, _i % 2 ? 3 : 1, 0.2f);
    g_auto(MrfImage) weight = picture_constant(SIDE, SIDE, 1, 1e6f);
    const MrfImage right = mrf_image_crop(&clean, (MrfRect){SIDE / 2, 0, SIDE / 2, SIDE});
    const MrfImage missing = mrf_image_crop(&weight, hole);
    mrf_image_fill(&right, 0.8f);
    mrf_image_fill(&missing, 0);
    mrf_colour_to_opponent(&clean, &clean);
    g_auto(MrfImage) smooth = picture_copy(&clean);
    const MrfGaussianField field = {clean, weight, .stiffness = {1, 1, 1}};
    ck_assert(mrf_gaussian_solve(&field, &smooth, 1e-4f, arena, &one, NULL));
    g_auto(MrfImage) filled = picture_copy(&smooth);
    g_auto(MrfImage) threaded = picture_copy(&smooth);
    ck_assert(fills[_i / 2](&filled, &weight, arena, &one, NULL));
    ck_assert(fills[_i / 2](&threaded, &weight, arena, &three, NULL));
    ck_assert_double_eq(picture_largest_difference(&filled, &threaded), 0);
    ck_assert_double_gt(picture_psnr(&filled, &clean), picture_psnr(&smooth, &clean) + 1);
    const MrfImage after = mrf_image_crop(&filled, hole), before = mrf_image_crop(&smooth, hole);
    mrf_image_copy(&after, &before);
    ck_assert_double_eq(picture_largest_difference(&filled, &smooth), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    const int cases = 2 * ((int)mrf_level_best() + 1);
    tcase_add_loop_test(tests, a_step_follows_the_energys_gradient, 0, cases);
    tcase_add_loop_test(tests, the_training_gradient_matches_finite_differences, 0, cases);
    tcase_add_loop_test(tests, a_fill_beats_the_smooth_one_and_keeps_known_pixels, 0, 6);
}
