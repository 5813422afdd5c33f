/* Soft edges, against the matte that a picture was mixed with. */
#include <math.h>

#include "segment/solve.h"

enum { WIDTH = 160, HEIGHT = 130 };

static MrfImage matte_of(const MrfImage *picture, const char *options)
{
    g_autoptr(MrfStrokes) strokes =
        scene_strokes(picture->width, picture->height, MRF_INK_GREEN, MRF_INK_RED);
    return cut_out(picture, strokes, options);
}

START_TEST(the_matte_is_as_soft_as_the_edge)
{
    static const float blurs[] = {0, 1, 4, 9};
    g_auto(MrfImage) truth = scene_disc(WIDTH, HEIGHT, blurs[_i % 4]);
    g_auto(MrfImage) picture = scene_picture(&truth, _i < 4 ? 3 : 1, 0);
    g_auto(MrfImage) matte = matte_of(&picture, "");
    ck_assert_double_le(picture_largest_difference(&truth, &matte), 0.04);
}
END_TEST

START_TEST(hair_is_partly_transparent_and_has_its_own_colour)
{
    g_auto(MrfImage) truth = picture_constant(WIDTH, HEIGHT, 1, 0);
    scene_fill(&truth, (MrfRect){45, 30, 70, 70}, 1);
    for (int x = 50; x < 110; x += 5)
        scene_fill(&truth, (MrfRect){x, 100, 1, 7}, x % 2 ? 0.3f : 0.6f);
    g_auto(MrfImage) picture = scene_picture(&truth, 3, 0.002f);
    g_auto(MrfImage) matte = matte_of(&picture, "");
    ck_assert_double_le(picture_largest_difference(&truth, &matte), 0.05);
    for (int x = 50; x < 110; x += 5) {
        ck_assert_float_eq(mrf_image_row(&matte, MRF_MATTE_CLEANED, 104)[x], 1);
        for (int c = 0; c < 3; c++)
            ck_assert_float_eq_tol(mrf_image_row(&matte, MRF_MATTE_COLOURS + c, 104)[x],
                                   scene_front[c], 0.03f);
    }
    g_auto(MrfImage) uncleaned = matte_of(&picture, "clean-colours=no");
    ck_assert_double_eq(picture_mean(&uncleaned, MRF_MATTE_CLEANED), 0);
}
END_TEST

/* A net of strands, deeper than a solid edge's reach, whose gaps are all closed in. */
START_TEST(the_background_shows_through_a_deep_tangle)
{
    g_auto(MrfImage) truth = picture_constant(600, 500, 1, 0);
    const MrfRect tangle = {150, 103, 300, 15};
    scene_fill(&truth, (MrfRect){150, 118, 300, 270}, 1);
    for (int y = tangle.y; y < tangle.y + tangle.height; y++)
        for (int x = tangle.x; x < tangle.x + tangle.width; x++)
            mrf_image_row(&truth, 0, y)[x] = x % 5 < 2 || y % 5 < 2 ? 0.9f : 0.2f;
    g_auto(MrfImage) picture = scene_picture(&truth, 3, 0.002f);
    g_auto(MrfImage) matte = matte_of(&picture, "");
    const MrfRect middle = {200, 90, 200, 40};
    const MrfImage expected = mrf_image_crop(&truth, middle);
    const MrfImage found = mrf_image_crop(&matte, middle);
    ck_assert_double_le(picture_largest_difference(&expected, &found), 0.06);
    for (int c = 0; c < 3; c++)
        ck_assert_float_eq_tol(mrf_image_row(&matte, MRF_MATTE_COLOURS + c, 108)[303],
                               scene_front[c], 0.04f);
}
END_TEST

START_TEST(noise_and_spots_stay_opaque)
{
    g_auto(MrfImage) truth = scene_disc(WIDTH, HEIGHT, 0);
    g_auto(MrfImage) spotted = picture_copy(&truth);
    scene_fill(&spotted, (MrfRect){108, 64, 2, 2}, 0.5f);
    g_auto(MrfImage) picture = scene_picture(&spotted, 3, 0.01f);
    g_auto(MrfImage) matte = matte_of(&picture, "");
    ck_assert_float_ge(mrf_image_row(&matte, 0, 64)[108], 0.97f);
    ck_assert_double_ge(picture_psnr(&truth, &matte), 50);
}
END_TEST

START_TEST(softness_ends_at_the_edge_width)
{
    g_auto(MrfImage) truth = scene_disc(WIDTH, HEIGHT, 20);
    g_auto(MrfImage) picture = scene_picture(&truth, 3, 0);
    g_auto(MrfImage) matte = matte_of(&picture, "edge-width=2");
    int soft = 0;
    for (int x = 0; x < WIDTH; x++)
        soft += fabsf(mrf_image_row(&matte, 0, HEIGHT / 2)[x] - 0.5f) < 0.5f;
    ck_assert_int_gt(soft, 0);
    ck_assert_int_le(soft, 8);
}
END_TEST

/* The window's border is a tile's border for it alone, so this also finds seams. Around it lie
 * the labels of another cut, as in the dialog. */
START_TEST(a_window_equals_that_part_of_the_whole)
{
    g_auto(MrfImage) picture = picture_scene(440, 300, 3, 4);
    g_autoptr(MrfStrokes) strokes = scene_strokes(440, 300, MRF_INK_GREEN, MRF_INK_RED);
    const MrfContext context = mrf_context_new(2);
    const MrfRect window = {101, 77, 130, 90};
    const char *options = _i ? "edge-width=70" : "";
    g_auto(MrfImage) whole = cut_out(&picture, strokes, options);
    g_autoptr(MrfStrokes) others = scene_strokes(440, 300, MRF_INK_RED, MRF_INK_GREEN);
    g_autoptr(MrfSegmenter) segmenter = solve(&picture, others, NULL, "", &context);
    const MrfSegmentSettings settings = parse_settings(options);
    ck_assert(mrf_segmenter_cut(segmenter, strokes, NULL, &settings, &context, NULL));
    ck_assert(mrf_segmenter_refine(segmenter, window, 1, &context, NULL));
    g_auto(MrfImage) part = solved_matte(segmenter, 0, window, &context);
    const MrfImage alpha = mrf_image_planes(&part, MRF_MATTE_ALPHA, 1);
    const MrfImage expected = mrf_image_crop(&whole, window);
    ck_assert_double_eq_tol(picture_mean(&alpha, 0), 0.5, 0.45);
    ck_assert_double_le(picture_largest_difference(&alpha, &expected), 0.02);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_matte_is_as_soft_as_the_edge, 0, 8);
    tcase_add_test(tests, hair_is_partly_transparent_and_has_its_own_colour);
    tcase_add_test(tests, the_background_shows_through_a_deep_tangle);
    tcase_add_test(tests, noise_and_spots_stay_opaque);
    tcase_add_test(tests, softness_ends_at_the_edge_width);
    tcase_add_loop_test(tests, a_window_equals_that_part_of_the_whole, 0, 2);
}
