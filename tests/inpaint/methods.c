/* What every method promises. `_i` is its row in the table. */
#include <math.h>

#include "inpaint/suite.h"

static const char *method_name(int index)
{
    return mrf_settings_find(mrf_inpaint_settings, "method")->choices[index]->name;
}

/* A block in a corner, and a scratch from edge to edge. */
static const MrfRect block = {0, 0, 15, 14};
static const MrfRect scratch = {24, 0, 2, 30};

static MrfImage damage_for(const MrfImage *image)
{
    const MrfImage selection = selection_of(image, block);
    paint(&selection, scratch, 1);
    return selection;
}

static MrfImage ramp(int planes)
{
    const MrfImage image = picture_constant(36, 30, planes, 0);
    for (int y = 0; y < image.height; y++)
        paint(&image, (MrfRect){0, y, image.width, 1}, 0.3f + 0.01f * (float)y);
    return image;
}

START_TEST(the_hole_is_filled_whatever_it_held_and_the_rest_stays)
{
    g_auto(MrfImage) clean = ramp(_i % 2 ? 1 : 3);
    g_auto(MrfImage) selection = damage_for(&clean);
    g_auto(MrfImage) damaged = picture_copy(&clean);
    paint(&damaged, block, NAN);
    paint(&damaged, scratch, 1e9f);
    g_auto(MrfImage) result = repaired(&damaged, &selection, method_name(_i), "");
    g_auto(MrfImage) from_clean = repaired(&clean, &selection, method_name(_i), "");
    ck_assert_double_eq(picture_largest_difference(&result, &from_clean), 0);
    ck_assert_double_lt(rms_in(&result, &clean, scratch), 0.01);
    ck_assert_double_lt(rms_in(&result, &clean, block), 0.06);

    const MrfImage red = mrf_image_planes(&result, 0, 1);
    const MrfImage last = mrf_image_planes(&result, result.planes - 1, 1);
    ck_assert_double_lt(picture_largest_difference(&red, &last), 1e-4);
    paint(&result, block, 0), paint(&clean, block, 0);
    paint(&result, scratch, 0), paint(&clean, scratch, 0);
    ck_assert_double_eq(picture_largest_difference(&result, &clean), 0);
}
END_TEST

START_TEST(constant_in_constant_out_at_any_size)
{
    static const struct {
        int width, height, planes;
        float value;
    } cases[] = {{2, 1, 3, 0.4f}, {1, 19, 1, -2}, {17, 11, 2, 1e-30f}, {9, 2, 4, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(MrfImage) image =
            picture_constant(cases[i].width, cases[i].height, cases[i].planes, cases[i].value);
        g_auto(MrfImage) selection = selection_of(&image, (MrfRect){0, 0, 1, 16});
        g_auto(MrfImage) result = repaired(&image, &selection, method_name(_i), "");
        ck_assert_double_eq(picture_largest_difference(&result, &image), 0);
    }
}
END_TEST

/* A cut-out whose edge runs through the hole. */
START_TEST(alpha_is_filled_and_hidden_colour_stays_hidden)
{
    const MrfRect clear = {0, 0, 30, 12};
    g_auto(MrfImage) image = picture_constant(30, 26, 2, 1);
    const MrfImage grey = mrf_image_planes(&image, 0, 1);
    mrf_image_fill(&grey, 0.6f);
    paint(&image, clear, 0);
    paint(&grey, clear, _i % 2 ? NAN : 40);
    g_auto(MrfImage) selection = selection_of(&image, (MrfRect){12, 2, 4, 22});
    g_auto(MrfImage) result = repaired(&image, &selection, method_name(_i), "");
    for (int y = 2; y < 24; y++) {
        ck_assert_float_eq(mrf_image_row(&result, 0, y)[13], 0.6f);
        if (ABS(y - 12) > 4)
            ck_assert_float_eq_tol(mrf_image_row(&result, 1, y)[13], y > 12, 0.05f);
    }
}
END_TEST

START_TEST(odd_floats_nearby_do_not_spread)
{
    g_auto(MrfImage) clean = ramp(3);
    g_auto(MrfImage) image = picture_copy(&clean);
    paint(&image, (MrfRect){23, 5, 1, 1}, NAN);
    paint(&image, (MrfRect){15, 9, 1, 1}, INFINITY);
    g_auto(MrfImage) selection = damage_for(&image);
    g_auto(MrfImage) result = repaired(&image, &selection, "auto", "");
    ck_assert_double_lt(rms_in(&result, &clean, scratch), 0.01);
    ck_assert_double_lt(rms_in(&result, &clean, block), 0.06);
}
END_TEST

START_TEST(values_outside_0_to_1_are_not_clipped)
{
    const MrfRect hole = {20, 5, 4, 30};
    g_auto(MrfImage) image = picture_constant(44, 40, 1, -0.5f);
    paint(&image, (MrfRect){0, 20, 44, 20}, 6);
    g_auto(MrfImage) selection = selection_of(&image, hole);
    g_auto(MrfImage) result = repaired(&image, &selection, method_name(_i), "");
    ck_assert_float_eq_tol(mrf_image_row(&result, 0, 8)[21], -0.5f, 0.1f);
    ck_assert_float_eq_tol(mrf_image_row(&result, 0, 32)[21], 6, 0.1f);
}
END_TEST

START_TEST(an_edge_crosses_a_scratch_more_sharply_than_by_diffusion)
{
    static const char *const methods[] = {"auto", "switchable"};
    const MrfRect hole = {20, 0, 5, 40};
    g_auto(MrfImage) image = picture_constant(44, 40, 3, 0.2f);
    paint(&image, (MrfRect){0, 20, 44, 20}, 0.8f);
    g_auto(MrfImage) selection = selection_of(&image, hole);
    g_auto(MrfImage) result = repaired(&image, &selection, methods[_i], "");
    g_auto(MrfImage) diffused = repaired(&image, &selection, "gaussian", "");
    ck_assert_double_lt(rms_in(&result, &image, hole), 0.8 * rms_in(&diffused, &image, hole));
}
END_TEST

START_TEST(a_smooth_fill_gets_the_grain_of_its_surroundings)
{
    const float sigma = 0.03f;
    const MrfRect hole = {10, 40, 90, 8};
    g_auto(MrfImage) flat = picture_constant(110, 90, _i ? 3 : 1, 0.5f);
    g_auto(MrfImage) noisy = picture_noisy(&flat, sigma, 1);
    g_auto(MrfImage) selection = selection_of(&flat, hole);
    g_auto(MrfImage) grainy = repaired(&noisy, &selection, "auto", "");
    g_auto(MrfImage) smooth = repaired(&noisy, &selection, "auto", "grain=0");
    ck_assert_double_eq_tol(rms_in(&grainy, &flat, hole), sigma, 0.2 * sigma);
    ck_assert_double_lt(rms_in(&smooth, &flat, hole), 0.5 * sigma);
}
END_TEST

void add_method_tests(TCase *tests)
{
    int methods = 0;
    while (mrf_settings_find(mrf_inpaint_settings, "method")->choices[methods])
        methods++;
    tcase_add_loop_test(tests, the_hole_is_filled_whatever_it_held_and_the_rest_stays, 0, methods);
    tcase_add_loop_test(tests, constant_in_constant_out_at_any_size, 0, methods);
    tcase_add_loop_test(tests, alpha_is_filled_and_hidden_colour_stays_hidden, 0, methods);
    tcase_add_loop_test(tests, values_outside_0_to_1_are_not_clipped, 0, methods);
    tcase_add_test(tests, odd_floats_nearby_do_not_spread);
    tcase_add_loop_test(tests, an_edge_crosses_a_scratch_more_sharply_than_by_diffusion, 0, 2);
    tcase_add_loop_test(tests, a_smooth_fill_gets_the_grain_of_its_surroundings, 0, 2);
}
