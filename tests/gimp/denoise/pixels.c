/* The result's pixels, at every precision. */
#include "gimp/denoise/suite.h"
#include "mrf/denoise.h"

/* What the core makes of the pixels as babl reads them. */
static MrfImage core_result(const MrfImage *pixels, const char *options, int threads)
{
    const MrfContext context = mrf_context_new(threads);
    const MrfSource source = mrf_source_from_image(pixels);
    MrfImage result = picture_copy(pixels);
    const MrfImage colours = mrf_image_planes(&result, 0, source.colours);
    MrfDenoiseSettings settings;
    MrfNoise noise;
    mrf_settings_reset(mrf_denoise_settings, &settings);
    ck_assert(
        mrf_settings_parse(mrf_denoise_settings, &settings, MRF_SETTINGS_OPTIONS, options, NULL));
    ck_assert(mrf_denoise_measure(&source, &settings, &context, &noise, NULL));
    ck_assert(mrf_denoise_image(pixels, NULL, &settings, &noise, &colours, &context, NULL));
    return result;
}

static void assert_alpha_kept(int a, int b)
{
    g_autoptr(GBytes) first = drawable_bytes(a, everywhere);
    g_autoptr(GBytes) second = drawable_bytes(b, everywhere);
    const size_t pixel = gimp_drawable_bpp(a);
    const size_t sample = pixel / (gimp_drawable_is_rgb(a) ? 4 : 2);
    int changed = 0;
    for (size_t at = pixel - sample; at < g_bytes_get_size(first); at += pixel)
        changed += memcmp((const char *)g_bytes_get_data(first, NULL) + at,
                          (const char *)g_bytes_get_data(second, NULL) + at, sample) != 0;
    ck_assert_int_eq(changed, 0);
}

/* The least PSNR against exact values that rounding to each precision allows. It shows that
 * nothing passes through fewer bits. */
static const double faithful[PRECISION_COUNT] = {57, 52, 85, 85, 85, 85, 74, 74, 85, 85, 85, 85};

START_TEST(every_format_gives_the_cores_result)
{
    const int planes = 1 + _i / PRECISION_COUNT;
    const int layer = noisy_layer(140, 36, planes, precisions[_i % PRECISION_COUNT]);
    const int result = denoise(layer, "sigma=20");
    g_auto(MrfImage) input = drawable_read(layer);
    g_auto(MrfImage) stored = drawable_read(result);
    g_auto(MrfImage) expected = core_result(&input, "sigma=20", 1);
    ck_assert(gimp_drawable_get_format(result) == gimp_drawable_get_format(layer));
    ck_assert_double_gt(picture_psnr(&stored, &expected), faithful[_i % PRECISION_COUNT]);
    if (gimp_drawable_has_alpha(layer))
        assert_alpha_kept(layer, result);
}
END_TEST

START_TEST(unselected_pixels_stay_bit_for_bit)
{
    const int layer = noisy_layer(150, 40, 1 + _i / 3, precisions[_i]);
    const int image = gimp_item_get_image(layer);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 10, 5, 130, 30);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_SUBTRACT, 60, 0, 30, 40);
    const int result = denoise(layer, "");
    ck_assert(drawables_equal(layer, result, (MrfRect){60, 0, 30, 40}));
    ck_assert(drawables_equal(layer, result, (MrfRect){0, 0, 150, 5}));
    ck_assert(drawables_equal(layer, result, (MrfRect){140, 0, 10, 40}));
    ck_assert(!drawables_equal(layer, result, (MrfRect){130, 5, 10, 30}));
}
END_TEST

START_TEST(strength_0_is_an_exact_copy)
{
    const int layer = noisy_layer(40, 40, 4, precisions[2 * _i + 1]);
    const Reply reply = call_denoise(gimp_item_get_image(layer), layer, "", 0, "");
    assert_success(reply);
    ck_assert(drawables_equal(reply.values[0].d_layer, layer, everywhere));
}
END_TEST

START_TEST(a_feathered_selection_blends_once)
{
    const int layer =
        noisy_layer(80, 60, 3, _i ? GIMP_PRECISION_U8_GAMMA : GIMP_PRECISION_U16_LINEAR);
    const int image = gimp_item_get_image(layer);
    g_auto(MrfImage) whole = drawable_read(denoise(layer, ""));
    gimp_image_select_ellipse(image, GIMP_CHANNEL_OP_REPLACE, 15, 10, 50, 40);
    gimp_selection_feather(image, 20);
    g_auto(MrfImage) share = drawable_read(gimp_image_get_selection(image));
    g_auto(MrfImage) result = drawable_read(denoise(layer, ""));
    g_auto(MrfImage) expected = drawable_read(layer);
    for (int plane = 0; plane < 3; plane++)
        for (int y = 0; y < 60; y++)
            for (int x = 0; x < 80; x++) {
                float *value = &mrf_image_row(&expected, plane, y)[x];
                *value +=
                    mrf_image_row(&share, 0, y)[x] * (mrf_image_row(&whole, plane, y)[x] - *value);
            }
    ck_assert_double_le(picture_largest_difference(&result, &expected), _i ? 1.01 / 255 : 3e-4);
}
END_TEST

START_TEST(hidden_colour_affects_nothing_visible)
{
    int results[2];
    for (int i = 0; i < 2; i++) {
        g_auto(MrfImage) pixels = noisy_scene(96, 64, 4);
        const MrfImage hidden = mrf_image_crop(&pixels, (MrfRect){50, 0, 46, 64});
        const MrfImage alpha = mrf_image_planes(&hidden, 3, 1);
        mrf_image_fill(&hidden, (float)i);
        mrf_image_fill(&alpha, 0);
        results[i] = denoise(layer_in_new_image(&pixels, GIMP_PRECISION_U8_GAMMA), "");
    }
    ck_assert(drawables_equal(results[0], results[1], (MrfRect){0, 0, 50, 64}));
}
END_TEST

static const float constants[] = {0, 1e-6f, -0.25f, 0.3f, 1, 40};

START_TEST(constant_in_constant_out_and_unclipped)
{
    const float value = constants[_i];
    g_auto(MrfImage) flat = picture_constant(33, 21, 3, value);
    const int layer =
        layer_in_new_image(&flat, _i % 2 ? GIMP_PRECISION_FLOAT_LINEAR : GIMP_PRECISION_HALF_GAMMA);
    ck_assert_double_le(drawables_difference(denoise(layer, ""), layer), 1e-5 * fabsf(value));
    ck_assert_double_le(drawables_difference(denoise(layer, "sigma=10"), layer),
                        1e-4 * MAX(fabsf(value), 1));
}
END_TEST

START_TEST(grey_stays_grey)
{
    const int layer = noisy_layer(96, 64, 1, GIMP_PRECISION_U8_GAMMA);
    gimp_image_convert_rgb(gimp_item_get_image(layer));
    g_auto(MrfImage) result = drawable_read(denoise(layer, ""));
    const MrfImage red = mrf_image_planes(&result, 0, 1);
    for (int plane = 1; plane < 3; plane++) {
        const MrfImage other = mrf_image_planes(&result, plane, 1);
        ck_assert_double_eq(picture_largest_difference(&red, &other), 0);
    }
}
END_TEST

START_TEST(the_mean_colour_of_a_shadow_stays)
{
    g_auto(MrfImage) shadow = picture_constant(96, 96, 3, 0.06f);
    const MrfImage blue = mrf_image_planes(&shadow, 2, 1);
    mrf_image_fill(&blue, 0.12f);
    g_auto(MrfImage) noisy = picture_noisy(&shadow, 0.02f, 3);
    const int layer = layer_in_new_image(&noisy, GIMP_PRECISION_U16_LINEAR);
    g_auto(MrfImage) result = drawable_read(denoise(layer, ""));
    for (int plane = 0; plane < 3; plane++)
        ck_assert_double_eq_tol(picture_mean(&result, plane), picture_mean(&noisy, plane), 1e-3);
}
END_TEST

START_TEST(what_is_not_finite_is_filled_and_does_not_spread)
{
    static const GimpPrecision floats[] = {GIMP_PRECISION_FLOAT_GAMMA, GIMP_PRECISION_FLOAT_LINEAR};
    g_auto(MrfImage) flat = picture_constant(48, 48, 3, 0.5f);
    g_auto(MrfImage) noisy = picture_noisy(&flat, 0.02f, 4);
    const int layer = layer_in_new_image(&noisy, floats[_i % 2]);
    const float bad[][3] = {{NAN, 0.3f, 0.3f}, {0.3f, INFINITY, 0.3f}, {-INFINITY, NAN, NAN}};
    for (int i = 0; i < 3; i++)
        gimp_drawable_set_pixel(layer, 10 * i, 20, sizeof bad[i], (const guint8 *)bad[i]);
    if (_i >= 2)
        gimp_selection_all(gimp_item_get_image(layer));
    g_auto(MrfImage) result = drawable_read(denoise(layer, ""));
    ck_assert_double_le(picture_largest_difference(&result, &flat), 0.06);
}
END_TEST

static const int sizes[][2] = {{1, 1}, {1, 300}, {300, 1}, {2, 3}, {129, 127}, {1100, 150}};

/* The plug-in has three threads, and reads in GIMP's tiles. */
START_TEST(any_size_equals_the_core_on_one_thread)
{
    const int layer = noisy_layer(sizes[_i][0], sizes[_i][1], 3, GIMP_PRECISION_FLOAT_GAMMA);
    g_auto(MrfImage) input = drawable_read(layer);
    g_auto(MrfImage) expected = core_result(&input, "", 1);
    g_auto(MrfImage) result = drawable_read(denoise(layer, ""));
    ck_assert_double_eq(picture_largest_difference(&result, &expected), 0);
}
END_TEST

void add_pixel_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_format_gives_the_cores_result, 0, 4 * PRECISION_COUNT);
    tcase_add_loop_test(tests, unselected_pixels_stay_bit_for_bit, 0, PRECISION_COUNT);
    tcase_add_loop_test(tests, strength_0_is_an_exact_copy, 0, PRECISION_COUNT / 2);
    tcase_add_loop_test(tests, a_feathered_selection_blends_once, 0, 2);
    tcase_add_test(tests, hidden_colour_affects_nothing_visible);
    tcase_add_loop_test(tests, constant_in_constant_out_and_unclipped, 0, G_N_ELEMENTS(constants));
    tcase_add_test(tests, grey_stays_grey);
    tcase_add_test(tests, the_mean_colour_of_a_shadow_stays);
    tcase_add_loop_test(tests, what_is_not_finite_is_filled_and_does_not_spread, 0, 4);
    tcase_add_loop_test(tests, any_size_equals_the_core_on_one_thread, 0, G_N_ELEMENTS(sizes));
}
