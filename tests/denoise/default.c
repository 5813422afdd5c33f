/* What the default denoiser promises, with nothing given. */
#include <math.h>

#include "base/colour.h"
#include "mrf/denoise.h"
#include "support/pictures.h"
#include "support/suite.h"

static const char *const qualities[] = {"quality=fast", "", "quality=best"};

static MrfImage denoise_region(const MrfImage *image, MrfRect region, const char *options,
                               int threads)
{
    const MrfSource source = mrf_source_from_image(image);
    const MrfContext context = mrf_context_new(threads);
    const MrfImage result = picture_constant(region.width, region.height, source.colours, NAN);
    MrfWindow window = {&result, region.x, region.y};
    const MrfSink sink = mrf_sink_from_window(&window);
    MrfDenoiseSettings settings;
    MrfNoise noise;
    mrf_settings_reset(mrf_denoise_settings, &settings);
    const MrfSettingsText kind =
        strstr(options, "flat") ? MRF_SETTINGS_OPTIONS : MRF_SETTINGS_STORED;
    ck_assert(mrf_settings_parse(mrf_denoise_settings, &settings, kind, options, NULL));
    ck_assert(mrf_denoise_measure(&source, &settings, &context, &noise, NULL));
    ck_assert(mrf_denoise(&source, region, &settings, &noise, &sink, &context, NULL));
    return result;
}

static MrfImage denoise(const MrfImage *image, const char *options)
{
    return denoise_region(image, mrf_image_bounds(image), options, 2);
}

static double score(const MrfImage *noisy, const MrfImage *clean, const char *options)
{
    g_auto(MrfImage) result = denoise(noisy, options);
    return picture_psnr(&result, clean);
}

static double psnr_in(const MrfImage *a, const MrfImage *b, MrfRect rect)
{
    const MrfImage part = mrf_image_crop(a, rect), other = mrf_image_crop(b, rect);
    return picture_psnr(&part, &other);
}

static void scale(const MrfImage *image, float factor)
{
    g_auto(MrfImage) black = picture_constant(image->width, image->height, image->planes, 0);
    mrf_image_blend(image, &black, 1 - factor);
}

START_TEST(each_quality_beats_the_one_before)
{
    g_auto(MrfImage) clean = picture_scene(120, 100, _i % 2 ? 1 : 3, 1);
    g_auto(MrfImage) noisy = picture_noisy(&clean, _i / 2 ? 100.0f / 255 : 0.1f, 2);
    double before = score(&noisy, &clean, "method=switchable");
    for (int quality = 0; quality < 3; quality++) {
        const double now = score(&noisy, &clean, qualities[quality]);
        ck_assert_double_gt(now, before);
        before = now;
    }
}
END_TEST

START_TEST(a_region_is_a_crop_of_the_whole_at_any_number_of_threads)
{
    static const char *const options[] = {"quality=fast grain=0.5", "", "quality=best", ""};
    static const MrfRect regions[] = {{201, 0, 37, 21}, {430, 139, 20, 11}, {119, 70, 1, 1}};
    g_auto(MrfImage) clean = picture_scene(450, 150, 1, 1);
    g_auto(MrfImage) noisy = picture_noisy(&clean, 0.05f, 2);
    picture_add_shots(&noisy, _i == 3 ? 0.1f : 0, true, 3);
    g_auto(MrfImage) whole = denoise(&noisy, options[_i]);
    for (int i = 0; i < 3; i++) {
        g_auto(MrfImage) part = denoise_region(&noisy, regions[i], options[_i], 1 + i);
        const MrfImage crop = mrf_image_crop(&whole, regions[i]);
        ck_assert_double_eq(picture_largest_difference(&part, &crop), 0);
    }
}
END_TEST

START_TEST(exposure_does_not_matter)
{
    const float factor = _i ? 64 : 1.0f / 1024;
    g_auto(MrfImage) clean = picture_scene(100, 90, 3, 1);
    g_auto(MrfImage) noisy = picture_noisy(&clean, 0.05f, 2);
    g_auto(MrfImage) expected = denoise(&noisy, "");
    scale(&noisy, factor);
    g_auto(MrfImage) result = denoise(&noisy, "");
    scale(&result, 1 / factor);
    ck_assert_double_gt(picture_psnr(&result, &expected), 65);
}
END_TEST

START_TEST(a_clean_picture_is_left_alone)
{
    g_auto(MrfImage) clean = picture_scene(120, 100, 3, 1);
    ck_assert_double_gt(score(&clean, &clean, qualities[_i]), 50);
}
END_TEST

/* The cliques' grid would show as a difference between the errors' sizes at its phases. */
START_TEST(a_sky_is_smooth_to_its_borders_and_shows_no_grid)
{
    enum { SIDE = 160 };
    g_auto(MrfImage) sky = picture_constant(SIDE, SIDE, 3, 0);
    for (int i = 0; i < 3 * SIDE; i++)
        for (int x = 0; x < SIDE; x++)
            mrf_image_row(&sky, i % 3, i / 3)[x] = 0.3f + 0.1f * (float)(i % 3) + 0.001f * (float)x;
    g_auto(MrfImage) noisy = picture_noisy(&sky, 0.1f, 1);
    g_auto(MrfImage) result = denoise(&noisy, qualities[_i]);
    ck_assert_double_gt(picture_psnr(&result, &sky), 42);
    ck_assert_double_gt(psnr_in(&result, &sky, (MrfRect){0, 0, SIDE, 1}), 37);
    double steps[4] = {0};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE - 4; x++)
            steps[x % 4] += mrf_image_row(&result, 1, y)[x + 1] - mrf_image_row(&result, 1, y)[x];
    for (int phase = 0; phase < 4; phase++)
        ck_assert_double_eq_tol(steps[phase] / (SIDE * (SIDE / 4.0 - 1)), 0.001, 0.25 / 255);
}
END_TEST

START_TEST(thin_and_tiny_images_are_denoised)
{
    static const int sizes[][2] = {{1, 200}, {200, 1}, {2, 90}, {90, 3}, {7, 7}, {9, 11}};
    g_auto(MrfImage) flat = picture_constant(sizes[_i][0], sizes[_i][1], 3, 0.5f);
    g_auto(MrfImage) noisy = picture_noisy(&flat, 0.05f, _i);
    ck_assert_double_gt(score(&noisy, &flat, ""), picture_psnr(&noisy, &flat) + 6);
}
END_TEST

START_TEST(shot_noise_is_removed)
{
    g_auto(MrfImage) clean = picture_scene(120, 100, _i / 2 ? 1 : 3, 1);
    g_auto(MrfImage) noisy = picture_copy(&clean);
    picture_add_shots(&noisy, 0.2f, _i % 2, 2);
    ck_assert_double_gt(score(&noisy, &clean, ""), 38);
}
END_TEST

START_TEST(a_hot_pixel_goes_and_a_star_stays)
{
    g_auto(MrfImage) sky = picture_constant(96, 96, 3, 0.1f);
    for (int i = 0; i < 3 * 9; i++) {
        const int dx = i % 3 - 1, dy = i / 3 % 3 - 1;
        mrf_image_row(&sky, i / 9, 60 + dy)[60 + dx] +=
            0.7f * expf(-2.0f * (float)(dx * dx + dy * dy));
    }
    g_auto(MrfImage) noisy = picture_noisy(&sky, 0.015f, 1);
    mrf_image_row(&noisy, 0, 20)[20] = 1;
    for (int plane = 0; plane < 3; plane++)
        mrf_image_row(&noisy, plane, 20)[70] = 1;
    g_auto(MrfImage) result = denoise(&noisy, qualities[_i]);
    ck_assert_double_lt(mrf_image_row(&result, 0, 20)[20], 0.13);
    ck_assert_double_lt(mrf_image_row(&result, 0, 20)[70], 0.13);
    ck_assert_double_gt(mrf_image_row(&result, 1, 60)[60], 0.7);
}
END_TEST

START_TEST(the_edge_of_a_cut_out_is_denoised_and_hidden_colour_ignored)
{
    g_auto(MrfImage) flat = picture_constant(120, 120, 2, 0.5f);
    g_auto(MrfImage) noisy = picture_noisy(&flat, 0.05f, 1);
    const MrfImage hidden = mrf_image_crop(&noisy, (MrfRect){70, 0, 50, 120});
    const MrfImage hidden_colour = mrf_image_planes(&hidden, 0, 1);
    mrf_image_fill(&hidden, 0);
    g_auto(MrfImage) result = denoise(&noisy, "");
    mrf_image_fill(&hidden_colour, 9);
    g_auto(MrfImage) other = denoise(&noisy, "");
    ck_assert_double_eq(picture_largest_difference(&result, &other), 0);
    ck_assert_double_gt(psnr_in(&result, &flat, (MrfRect){69, 0, 1, 120}), 26 + 10);
}
END_TEST

/* How much of the noise in each opponent channel is left. */
static void noise_left(const char *options, double left[3])
{
    g_auto(MrfImage) flat = picture_constant(80, 80, 3, 0.5f);
    g_auto(MrfImage) noisy = picture_noisy(&flat, 0.1f, 1);
    g_auto(MrfImage) result = denoise(&noisy, options);
    mrf_colour_to_opponent(&result, &result);
    mrf_colour_to_opponent(&flat, &flat);
    for (int plane = 0; plane < 3; plane++) {
        const MrfImage a = mrf_image_planes(&result, plane, 1),
                       b = mrf_image_planes(&flat, plane, 1);
        left[plane] = pow(10, -picture_psnr(&a, &b) / 20) / 0.1;
    }
}

START_TEST(each_amount_acts_on_its_own_channels)
{
    static const struct {
        const char *options;
        double luma, chroma;
    } cases[] = {{"strength=0", 1, 1},  {"luma=0", 1, 0},     {"chroma=0", 0, 1},
                 {"grain=0.5", 0.5, 0}, {"strength=4", 0, 0}, {"flat-x=40 flat-y=40", 0, 0}};
    double left[3];
    noise_left(cases[_i].options, left);
    ck_assert_double_eq_tol(left[0], cases[_i].luma, 0.1);
    ck_assert_double_eq_tol(left[1], cases[_i].chroma, 0.1);
}
END_TEST

START_TEST(clipped_noise_does_not_grey_the_shadows)
{
    g_auto(MrfImage) clean = picture_constant(160, 96, 1, 0.5f);
    const MrfRect shadow = {0, 0, 64, 96};
    const MrfImage dark = mrf_image_crop(&clean, shadow);
    mrf_image_fill(&dark, 0.04f);
    g_auto(MrfImage) noisy = picture_noisy(&clean, 0.1f, 1);
    for (int y = 0; y < noisy.height; y++)
        for (int x = 0; x < noisy.width; x++)
            mrf_image_row(&noisy, 0, y)[x] = CLAMP(mrf_image_row(&noisy, 0, y)[x], 0, 1);
    const MrfImage clipped = mrf_image_crop(&noisy, shadow);
    g_auto(MrfImage) result = denoise_region(&noisy, shadow, _i ? "sigma=25.5" : "", 1);
    g_auto(MrfImage) plain = denoise_region(&noisy, shadow, "unclip=no", 1);
    ck_assert_double_eq_tol(picture_mean(&result, 0), 0.04, 0.008);
    ck_assert_double_eq_tol(picture_mean(&plain, 0), picture_mean(&clipped, 0), 0.003);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_quality_beats_the_one_before, 0, 4);
    tcase_add_loop_test(tests, a_region_is_a_crop_of_the_whole_at_any_number_of_threads, 0, 4);
    tcase_add_loop_test(tests, exposure_does_not_matter, 0, 2);
    tcase_add_loop_test(tests, a_clean_picture_is_left_alone, 0, 2);
    tcase_add_loop_test(tests, a_sky_is_smooth_to_its_borders_and_shows_no_grid, 0, 2);
    tcase_add_loop_test(tests, thin_and_tiny_images_are_denoised, 0, 6);
    tcase_add_loop_test(tests, shot_noise_is_removed, 0, 4);
    tcase_add_loop_test(tests, a_hot_pixel_goes_and_a_star_stays, 0, 2);
    tcase_add_test(tests, the_edge_of_a_cut_out_is_denoised_and_hidden_colour_ignored);
    tcase_add_loop_test(tests, each_amount_acts_on_its_own_channels, 0, 6);
    tcase_add_loop_test(tests, clipped_noise_does_not_grey_the_shadows, 0, 2);
}
