/* Which pixels go to which region. */
#include <math.h>

#include "base/random.h"
#include "segment/solve.h"

static MrfStrokes *usual_strokes(const MrfImage *picture)
{
    return scene_strokes(picture->width, picture->height, MRF_INK_GREEN, MRF_INK_RED);
}

static void dot(MrfStrokes *strokes, int x, int y, MrfInk ink)
{
    const MrfPoint centre = {x + 0.5, y + 0.5};
    mrf_strokes_paint(strokes, centre, centre, 1, ink);
}

static void assert_cuts(const MrfImage *truth, const MrfStrokes *strokes, float sigma,
                        const char *options, double least_iou)
{
    g_auto(MrfImage) picture = scene_picture(truth, 3, sigma);
    g_auto(MrfImage) matte = cut_out(&picture, strokes, options);
    ck_assert_double_ge(scene_iou(&matte, truth), least_iou);
}

START_TEST(a_disc_is_cut_exactly_in_colour_and_grey)
{
    g_auto(MrfImage) truth = scene_disc(261, 197, 0);
    g_autoptr(MrfStrokes) strokes = usual_strokes(&truth);
    const MrfContext context = test_context(2, _i);
    for (int colours = 1; colours <= 3; colours += 2) {
        g_auto(MrfImage) picture = scene_picture(&truth, colours, 0);
        g_autoptr(MrfSegmenter) segmenter = solve(&picture, strokes, NULL, "edge=hard", &context);
        g_auto(MrfImage) matte = solved_matte(segmenter, 0, mrf_image_bounds(&truth), &context);
        ck_assert_double_eq(picture_largest_difference(&truth, &matte), 0);
    }
}
END_TEST

START_TEST(every_graph_cuts_a_noisy_disc)
{
    static const char *const options[] = {"", "feedback=yes", "links=contrast"};
    g_auto(MrfImage) truth = scene_disc(230, 180, 0);
    g_autoptr(MrfStrokes) strokes = usual_strokes(&truth);
    assert_cuts(&truth, strokes, 25 / 255.f, options[_i], 0.995);
}
END_TEST

START_TEST(one_pixel_of_each_kind_is_enough)
{
    g_auto(MrfImage) truth = scene_disc(300, 220, 0);
    g_autoptr(MrfStrokes) strokes = mrf_strokes_new(300, 220);
    dot(strokes, 140, 100, MRF_INK_WHITE);
    dot(strokes, 0, 0, MRF_INK_BLACK);
    assert_cuts(&truth, strokes, 0.01f, "", 0.995);
}
END_TEST

START_TEST(a_sky_is_kept_far_from_its_stroke)
{
    g_auto(MrfImage) truth = picture_constant(200, 120, 1, 0);
    scene_fill(&truth, (MrfRect){0, 0, 200, 80}, 1);
    g_autoptr(MrfStrokes) strokes = mrf_strokes_new(200, 120);
    mrf_strokes_paint(strokes, (MrfPoint){20, 72}, (MrfPoint){40, 72}, 3, MRF_INK_GREEN);
    mrf_strokes_paint(strokes, (MrfPoint){10, 88}, (MrfPoint){60, 88}, 3, MRF_INK_RED);
    assert_cuts(&truth, strokes, 0.02f, "", 0.999);
}
END_TEST

START_TEST(a_plain_object_reaches_past_the_strokes_around_it)
{
    g_auto(MrfImage) truth = picture_constant(240, 100, 1, 0);
    scene_fill(&truth, (MrfRect){15, 42, 220, 16}, 1);
    g_autoptr(MrfStrokes) strokes = mrf_strokes_new(240, 100);
    dot(strokes, 30, 50, MRF_INK_GREEN);
    mrf_strokes_paint(strokes, (MrfPoint){60, 30}, (MrfPoint){5, 35}, 3, MRF_INK_RED);
    mrf_strokes_paint(strokes, (MrfPoint){60, 70}, (MrfPoint){5, 65}, 3, MRF_INK_RED);
    assert_cuts(&truth, strokes, 0.02f, "", 0.995);
}
END_TEST

START_TEST(a_hole_is_open_a_highlight_is_not_and_a_twin_without_a_stroke_is_dropped)
{
    g_auto(MrfImage) truth = scene_disc(200, 140, 0);
    scene_fill(&truth, (MrfRect){108, 60, 16, 16}, 0);
    g_auto(MrfImage) twins = picture_copy(&truth);
    scene_fill(&twins, (MrfRect){20, 100, 30, 30}, 1);
    scene_fill(&twins, (MrfRect){76, 66, 4, 4}, 0);
    g_auto(MrfImage) picture = scene_picture(&twins, 3, 0.01f);
    g_autoptr(MrfStrokes) strokes = usual_strokes(&truth);
    g_auto(MrfImage) matte = cut_out(&picture, strokes, "edge=hard");
    ck_assert_double_eq(picture_largest_difference(&truth, &matte), 0);
}
END_TEST

/* At the top level the wire is a third of a pixel wide. */
START_TEST(a_thin_wire_survives)
{
    g_auto(MrfImage) truth = scene_disc(1100, 800, 0);
    for (int x = 700; x < 1080; x++)
        scene_fill(&truth, (MrfRect){x, 480 + (x - 700) / 3, 1, 2}, 1);
    g_auto(MrfImage) picture = scene_picture(&truth, 3, 0);
    g_autoptr(MrfStrokes) strokes = usual_strokes(&truth);
    g_auto(MrfImage) matte = cut_out(&picture, strokes, "edge=hard");
    /* All but its last few pixels, which are too short a trace. */
    const MrfImage expected = mrf_image_crop(&truth, (MrfRect){0, 0, 1070, 800});
    ck_assert_double_eq(picture_largest_difference(&expected, &matte), 0);
}
END_TEST

START_TEST(pixels_under_strokes_keep_their_label_at_any_size)
{
    static const int sizes[][2] = {{2, 1}, {1, 2}, {1, 300}, {40000, 1}, {3, 3}, {233, 171}};
    const int width = sizes[_i][0];
    const int height = sizes[_i][1];
    MrfRandom random = mrf_random_new(3, _i);
    g_auto(MrfImage) picture = picture_scene(width, height, 3, _i);
    g_autoptr(MrfStrokes) strokes = mrf_strokes_new(width, height);
    for (int i = 0; i < 40; i++)
        dot(strokes, mrf_random_below(&random, width), mrf_random_below(&random, height),
            i % 2 ? MRF_INK_GREEN : MRF_INK_RED);
    dot(strokes, 0, 0, MRF_INK_GREEN);
    dot(strokes, width > 1, width == 1, MRF_INK_RED);
    g_auto(MrfImage) inks = scene_stroke_pixels(strokes);
    g_auto(MrfImage) matte = cut_out(&picture, strokes, "");
    int wrong = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const float alpha = mrf_image_row(&matte, 0, y)[x];
            wrong += mrf_image_row(&inks, 3, y)[x] > 0 ? alpha != mrf_image_row(&inks, 1, y)[x]
                                                       : !(alpha >= 0 && alpha <= 1);
        }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(a_constant_picture_is_split_between_the_strokes)
{
    g_auto(MrfImage) picture = picture_constant(90, 40, 3, _i ? 0.5f : 0);
    g_autoptr(MrfStrokes) strokes = mrf_strokes_new(90, 40);
    mrf_strokes_paint(strokes, (MrfPoint){10, 0}, (MrfPoint){10, 40}, 2, MRF_INK_GREEN);
    mrf_strokes_paint(strokes, (MrfPoint){80, 0}, (MrfPoint){80, 40}, 2, MRF_INK_RED);
    g_auto(MrfImage) matte = cut_out(&picture, strokes, "");
    ck_assert_double_eq_tol(picture_mean(&matte, MRF_MATTE_ALPHA), 0.5, 0.02);
    ck_assert_double_eq(picture_mean(&matte, MRF_MATTE_CLEANED), 0);
}
END_TEST

START_TEST(a_rough_selection_is_enough)
{
    g_auto(MrfImage) truth = scene_disc(220, 160, 0);
    g_auto(MrfImage) picture = scene_picture(&truth, 3, 0.02f);
    g_auto(MrfImage) selection = picture_constant(220, 160, 1, 0);
    scene_fill(&selection, _i ? (MrfRect){3, 3, 214, 154} : (MrfRect){50, 25, 140, 110}, 1);
    const MrfSource source = mrf_source_from_image(&selection);
    g_autoptr(MrfStrokes) outside = mrf_strokes_outside(&source, NULL);
    const MrfContext context = mrf_context_new(1);
    g_autoptr(MrfSegmenter) segmenter = solve(&picture, NULL, outside, "", &context);
    g_auto(MrfImage) matte = solved_matte(segmenter, 0, mrf_image_bounds(&truth), &context);
    ck_assert_double_ge(scene_iou(&matte, &truth), 0.995);
}
END_TEST

START_TEST(each_colour_gets_its_region)
{
    static const MrfInk inks[] = {0xff0000ff, MRF_INK_WHITE, 0xffff8000, MRF_INK_GREEN};
    g_auto(MrfImage) flat = picture_constant(240, 180, 3, 0.3f);
    g_autoptr(MrfStrokes) strokes = mrf_strokes_new(240, 180);
    for (int i = 0; i < 4; i++) {
        const MrfRect quarter = {i % 2 * 101, i / 2 * 77, i % 2 ? 139 : 101, i / 2 ? 103 : 77};
        const MrfImage plane = mrf_image_planes(&flat, i % 3, 1);
        scene_fill(&plane, quarter, i < 3 ? 0.7f : 0.1f);
        dot(strokes, quarter.x + 20, quarter.y + 20, inks[i]);
    }
    g_auto(MrfImage) picture = picture_noisy(&flat, 0.02f, 1);
    const MrfContext context = mrf_context_new(2);
    g_autoptr(MrfSegmenter) segmenter = solve(&picture, strokes, NULL, "regions=colours", &context);
    ck_assert_int_eq(mrf_segmenter_regions(segmenter), 4);
    for (int i = 0; i < 4; i++)
        ck_assert_uint_eq(mrf_segmenter_ink(segmenter, i), inks[i]);
    int wrong = 0;
    for (int y = 0; y < 180; y++)
        for (int x = 0; x < 240; x++)
            wrong += mrf_segmenter_region_at(segmenter, x, y) != (x >= 101) + 2 * (y >= 77);
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(threads_and_earlier_cuts_change_nothing)
{
    g_auto(MrfImage) picture = picture_scene(420, 200, 3, 5);
    g_autoptr(MrfStrokes) strokes = usual_strokes(&picture);
    g_autoptr(MrfStrokes) others = scene_strokes(420, 200, MRF_INK_RED, MRF_INK_GREEN);
    g_auto(MrfImage) expected = cut_out(&picture, strokes, "");
    const MrfContext context = mrf_context_new(5);
    const MrfRect all = mrf_image_bounds(&picture);
    g_autoptr(MrfSegmenter) segmenter = solve(&picture, others, NULL, "", &context);
    const MrfSegmentSettings settings = parse_settings("");
    ck_assert(mrf_segmenter_cut(segmenter, strokes, NULL, &settings, &context, NULL));
    ck_assert(mrf_segmenter_refine(segmenter, all, 1, &context, NULL));
    g_auto(MrfImage) matte = solved_matte(segmenter, 0, all, &context);
    ck_assert_double_eq(picture_largest_difference(&matte, &expected), 0);
}
END_TEST

START_TEST(odd_floats_give_the_same_cut)
{
    static const float scales[][2] = {{1e-5f, 0}, {30, 0}, {1, -1}, {1, 0}};
    g_auto(MrfImage) truth = scene_disc(120, 90, 0);
    g_auto(MrfImage) picture = scene_picture(&truth, 3, 0.01f);
    for (int i = 0; i < 3 * 90 * 120; i++) {
        float *value = &mrf_image_row(&picture, i % 3, i / 360)[i / 3 % 120];
        *value = *value * scales[_i][0] + scales[_i][1];
    }
    if (_i == 3) {
        mrf_image_row(&picture, 0, 45)[50] = NAN;
        mrf_image_row(&picture, 1, 5)[50] = INFINITY;
        mrf_image_row(&picture, 2, 45)[32] = 1e30f;
    }
    g_autoptr(MrfStrokes) strokes = usual_strokes(&truth);
    g_auto(MrfImage) matte = cut_out(&picture, strokes, "");
    ck_assert_double_ge(scene_iou(&matte, &truth), 0.995);
    ck_assert(isfinite(picture_largest_difference(&matte, &matte)));
}
END_TEST

START_TEST(hidden_colour_has_no_effect)
{
    g_auto(MrfImage) picture = picture_scene(120, 90, 4, 2);
    g_autoptr(MrfStrokes) strokes = usual_strokes(&picture);
    const MrfRect hidden = {62, 20, 30, 50};
    const MrfImage colours = mrf_image_planes(&picture, 0, 3);
    scene_fill(&picture, hidden, 0);
    g_auto(MrfImage) expected = cut_out(&picture, strokes, "");
    scene_fill(&colours, hidden, 0.9f);
    g_auto(MrfImage) matte = cut_out(&picture, strokes, "");
    ck_assert_double_eq(picture_largest_difference(&matte, &expected), 0);
}
END_TEST

static bool count_down(void *data, G_GNUC_UNUSED double fraction)
{
    return (*(int *)data)-- > 0;
}

START_TEST(each_stage_can_be_cancelled)
{
    g_auto(MrfImage) picture = picture_scene(230, 170, 1, 2);
    g_autoptr(MrfStrokes) strokes = usual_strokes(&picture);
    const MrfSource source = mrf_source_from_image(&picture);
    const MrfRect all = mrf_image_bounds(&picture);
    MrfContext context = mrf_context_new(2);
    g_autoptr(MrfSegmenter) segmenter = solve(&picture, strokes, NULL, "", &context);
    context.progress = count_down;
    context.progress_data = &(int){0};
    g_autoptr(GError) loading = NULL;
    g_autoptr(GError) refining = NULL;
    ck_assert_ptr_null(mrf_segmenter_new(&source, &context, &loading));
    ck_assert(!mrf_segmenter_refine(segmenter, all, 1, &context, &refining));
    ck_assert(g_error_matches(loading, MRF_ERROR, MRF_ERROR_CANCELLED));
    ck_assert(g_error_matches(refining, MRF_ERROR, MRF_ERROR_CANCELLED));
}
END_TEST

void add_tests(TCase *tests)
{
    add_level_test(tests, a_disc_is_cut_exactly_in_colour_and_grey);
    tcase_add_loop_test(tests, every_graph_cuts_a_noisy_disc, 0, 3);
    tcase_add_test(tests, one_pixel_of_each_kind_is_enough);
    tcase_add_test(tests, a_sky_is_kept_far_from_its_stroke);
    tcase_add_test(tests, a_plain_object_reaches_past_the_strokes_around_it);
    tcase_add_test(tests, a_hole_is_open_a_highlight_is_not_and_a_twin_without_a_stroke_is_dropped);
    tcase_add_test(tests, a_thin_wire_survives);
    tcase_add_loop_test(tests, pixels_under_strokes_keep_their_label_at_any_size, 0, 6);
    tcase_add_loop_test(tests, a_constant_picture_is_split_between_the_strokes, 0, 2);
    tcase_add_loop_test(tests, a_rough_selection_is_enough, 0, 2);
    tcase_add_test(tests, each_colour_gets_its_region);
    tcase_add_test(tests, threads_and_earlier_cuts_change_nothing);
    tcase_add_loop_test(tests, odd_floats_give_the_same_cut, 0, 4);
    tcase_add_test(tests, hidden_colour_has_no_effect);
    tcase_add_test(tests, each_stage_can_be_cancelled);
}
