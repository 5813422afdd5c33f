/* The MRF over source offsets. */
#include <math.h>

#include "base/random.h"
#include "inpaint/suite.h"
#include "models/patches/kernels.h"

/* The last round has the largest differences and weights that there are. */
START_TEST(the_distance_equals_a_plain_sum)
{
    enum { STRIDE = 11, PIXELS = STRIDE * MRF_PATCH_SIDE, ROUNDS = 20 };
    MrfRandom random = mrf_random_new(1, 0);
    for (int round = 1; round <= ROUNDS; round++) {
        MrfFeatures target[PIXELS], source[PIXELS], weights[PIXELS], gaps;
        int64_t squares = 0;
        int first = 0;
        for (int i = 0; i < PIXELS * MRF_FEATURES; i++) {
            const int at = i / MRF_FEATURES, k = i % MRF_FEATURES;
            const bool extreme = round == ROUNDS;
            target[at][k] = extreme ? 0 : mrf_random_below(&random, MRF_FEATURE_MAX);
            source[at][k] = extreme ? MRF_FEATURE_MAX : mrf_random_below(&random, MRF_FEATURE_MAX);
            weights[at][k] = extreme ? MRF_FEATURE_MAX_WEIGHT : mrf_random_below(&random, 9);
            const int gap = at % STRIDE < MRF_PATCH_SIDE ? target[at][k] - source[at][k] : 0;
            squares += weights[at][k] * gap * gap;
            first += k == 0 ? weights[at][k] * gap : 0;
        }
        ck_assert_int_eq(
            mrf_patch_kernels(_i)->distance(target, weights, STRIDE, source, STRIDE, &gaps),
            squares);
        ck_assert_int_le(ABS(gaps[0] * MRF_GAP_UNIT - first), 32 * MRF_GAP_UNIT);
    }
}
END_TEST

static const MrfRect hole = {36, 30, 26, 26};

START_TEST(a_regular_pattern_is_continued)
{
    g_auto(MrfImage) bricks = picture_constant(97, 91, 1, 0.3f);
    for (int y = 0; y < bricks.height; y += 8) {
        paint(&bricks, (MrfRect){0, y, bricks.width, 2}, 0.8f);
        for (int x = y % 16 ? 6 : 0; x < bricks.width; x += 12)
            paint(&bricks, (MrfRect){x, y, 2, 8}, 0.8f);
    }
    g_auto(MrfImage) selection = selection_of(&bricks, hole);
    g_auto(MrfImage) result = repaired(&bricks, &selection, "auto", "");
    ck_assert_double_lt(rms_in(&result, &bricks, hole), 0.02);
}
END_TEST

/* A noisy field above a smooth one. */
START_TEST(an_edge_is_continued_and_each_side_keeps_its_texture)
{
    const MrfRect upper = {36, 30, 26, 10};
    const MrfRect lower = {36, 46, 26, 10};
    g_auto(MrfImage) flat = picture_constant(97, 91, 3, 0.3f);
    g_auto(MrfImage) image = picture_noisy(&flat, 0.05f, 2);
    paint(&image, (MrfRect){0, 43, 97, 48}, 0.8f);
    g_auto(MrfImage) selection = selection_of(&image, hole);
    g_auto(MrfImage) result = repaired(&image, &selection, "auto", "");
    ck_assert_double_eq_tol(rms_in(&result, &flat, upper), 0.05, 0.0125);
    ck_assert_double_lt(rms_in(&result, &image, lower), 0.01);

    g_auto(MrfImage) another = repaired(&image, &selection, "auto", "seed=1");
    ck_assert_double_gt(rms_in(&result, &another, upper), 0.03);
}
END_TEST

/* No place has the hole's tones, so only the blending can give them. */
START_TEST(a_gradient_is_continued_without_a_seam)
{
    g_auto(MrfImage) image = picture_constant(70, 64, 1, 0);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            mrf_image_row(&image, 0, y)[x] = 0.1f + 0.01f * (float)x + 0.002f * (float)y;
    const MrfRect band = {26, 0, 18, 64};
    g_auto(MrfImage) selection = selection_of(&image, band);
    g_auto(MrfImage) result = repaired(&image, &selection, "patches", "");
    ck_assert_double_lt(picture_largest_difference(&result, &image), 0.01);
}
END_TEST

static MrfFill *fill_from(const MrfImage *image, const MrfImage *allowed, GError **error)
{
    g_auto(MrfImage) selection = selection_of(image, hole);
    const MrfInpaintMask mask = {mrf_source_from_image(allowed), mrf_image_bounds(allowed)};
    const MrfInpaintSettings settings = settings_of("auto", "");
    const MrfContext context = mrf_context_new(2);
    MrfInpaintInput input = input_of(image, &selection);
    input.allowed = &mask;
    return mrf_inpaint(&input, hole, &settings, &context, error);
}

/* The source is white on black, or black on nothing, and far from the hole. */
START_TEST(the_fill_comes_from_the_source)
{
    const MrfRect far = {540, 10, 50, 50};
    g_auto(MrfImage) flat = picture_constant(600, 80, 1, 0.5f);
    g_auto(MrfImage) image = picture_noisy(&flat, 0.05f, 3);
    paint(&image, (MrfRect){0, 0, 500, 80}, 0.5f);
    g_auto(MrfImage) allowed = picture_constant(600, 80, 1 + _i, 0);
    const MrfImage marks = mrf_image_planes(&allowed, _i, 1);
    paint(&marks, far, 1);
    g_autoptr(MrfFill) fill = fill_from(&image, &allowed, NULL);
    mrf_fill_apply(fill, mrf_image_bounds(&image), &image);
    ck_assert_double_gt(rms_in(&image, &flat, hole), 0.02);
}
END_TEST

START_TEST(a_source_without_a_whole_patch_is_refused)
{
    const MrfRect marks[] = {{0, 0, 0, 0}, {0, 0, 90, 7}, hole};
    g_auto(MrfImage) image = picture_scene(90, 80, 1, 1);
    g_auto(MrfImage) allowed = selection_of(&image, marks[_i]);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(fill_from(&image, &allowed, &error));
    ck_assert_ptr_nonnull(strstr(error->message, "source marks no area of 8 by 8"));
}
END_TEST

/* Holes of any shape, over edges and corners, with little or nothing left to copy. */
START_TEST(random_holes_get_finite_fills_whatever_the_threads)
{
    MrfRandom random = mrf_random_new(7, _i);
    const int width = 9 + mrf_random_below(&random, 70);
    const int height = 9 + mrf_random_below(&random, 60);
    g_auto(MrfImage) image = picture_scene(width, height, 1 + _i % 4, _i);
    g_auto(MrfImage) selection = selection_of(&image, (MrfRect){width - 1, height - 1, 1, 1});
    for (int i = 0; i < 3; i++) {
        const int x = mrf_random_below(&random, width) - 8;
        const int y = mrf_random_below(&random, height) - 8;
        const int side = 1 + mrf_random_below(&random, 30);
        paint(&selection, (MrfRect){x, y, side, 31 - side}, 1);
    }
    g_auto(MrfImage) expected = repaired(&image, &selection, "patches", "");
    const MrfInpaintSettings settings = settings_of("patches", "");
    const MrfContext context = mrf_context_new(3);
    ck_assert_double_lt(picture_largest_difference(&image, &expected), 0.7);
    ck_assert(mrf_inpaint_image(&image, &selection, &settings, &context, NULL));
    ck_assert_double_eq(picture_largest_difference(&image, &expected), 0);
}
END_TEST

/* Deep enough for sparse nodes and five levels. */
START_TEST(a_deep_hole_in_a_corner_continues_stripes)
{
    const MrfRect corner = {0, 0, 110, 110};
    g_auto(MrfImage) image = picture_constant(261, 203, 1, 0.3f);
    paint(&image, (MrfRect){0, 40, 261, 32}, 0.7f);
    g_auto(MrfImage) selection = selection_of(&image, corner);
    g_auto(MrfImage) result = repaired(&image, &selection, "auto", "");
    ck_assert_double_lt(rms_in(&result, &image, corner), 0.08);
}
END_TEST

void add_patch_tests(TCase *tests)
{
    add_level_test(tests, the_distance_equals_a_plain_sum);
    tcase_add_test(tests, a_regular_pattern_is_continued);
    tcase_add_test(tests, an_edge_is_continued_and_each_side_keeps_its_texture);
    tcase_add_test(tests, a_gradient_is_continued_without_a_seam);
    tcase_add_loop_test(tests, the_fill_comes_from_the_source, 0, 2);
    tcase_add_loop_test(tests, a_source_without_a_whole_patch_is_refused, 0, 3);
    tcase_add_loop_test(tests, random_holes_get_finite_fills_whatever_the_threads, 0, 8);
    tcase_add_test(tests, a_deep_hole_in_a_corner_continues_stripes);
}
