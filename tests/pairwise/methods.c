/* What the papers' methods of Denoise all promise. */
#include <math.h>

#include "mrf/denoise.h"
#include "support/pictures.h"
#include "support/suite.h"

static const struct {
    const char *words;
    double gain; /* in dB, on the scene at a deviation of 0.08 */
} methods[] = {
    {"method=switchable", 10},
    {"method=switchable inference=exact", 8},
    {"method=gaussian", 6},
    {"method=nlmeans", 9},
    {"method=foe", 10},
    {"method=bp-truncated", 7},
    {"method=bp-student labels=16", 8},
    {"method=bp-student-exact estimate=mean labels=22", 8},
    {"method=bp-foe iterations=2", 8},
    {"method=bp-foe iterations=2 bins=6 estimate=mean", 8},
};

enum { METHODS = G_N_ELEMENTS(methods) };

static MrfDenoiseSettings settings_of(int method)
{
    MrfDenoiseSettings settings;
    mrf_settings_reset(mrf_denoise_settings, &settings);
    ck_assert(mrf_settings_parse(mrf_denoise_settings, &settings, MRF_SETTINGS_STORED,
                                 methods[method].words, NULL));
    return settings;
}

static MrfImage denoise_in(const MrfContext *context, const MrfDenoiseSettings *settings,
                           const MrfImage *image, float sigma)
{
    const MrfNoise noise = mrf_noise_white(image->planes, sigma);
    const int extras = (int)g_strv_length((GStrv)mrf_denoise_extras(settings));
    const MrfImage result =
        picture_constant(image->width, image->height, image->planes + extras, NAN);
    ck_assert(mrf_denoise_image(image, NULL, settings, &noise, &result, context, NULL));
    return result;
}

static MrfImage denoise(int method, const MrfImage *image, float sigma)
{
    const MrfContext context = mrf_context_new(1);
    const MrfDenoiseSettings settings = settings_of(method);
    return denoise_in(&context, &settings, image, sigma);
}

START_TEST(noise_goes_alike_at_every_vector_level)
{
    g_auto(MrfImage) clean = picture_scene(33, 27, 3, 1);
    g_auto(MrfImage) noisy = picture_noisy(&clean, 0.08f, 2);
    g_auto(MrfImage) best = denoise(_i, &noisy, 0.08f);
    ck_assert_double_gt(picture_psnr(&best, &clean),
                        picture_psnr(&noisy, &clean) + methods[_i].gain);
    for (int c = 0; c < 3; c++)
        ck_assert_double_eq_tol(picture_mean(&best, c), picture_mean(&noisy, c), 0.004);
    const MrfDenoiseSettings settings = settings_of(_i);
    for (int level = 0; level < (int)mrf_level_best(); level++) {
        const MrfContext context = test_context(1, level);
        g_auto(MrfImage) other = denoise_in(&context, &settings, &noisy, 0.08f);
        ck_assert_double_gt(picture_psnr(&other, &best), 70);
    }
}
END_TEST

START_TEST(a_constant_stays_at_any_size)
{
    static const int sizes[][2] = {{1, 1}, {1, 9}, {15, 1}, {2, 2}, {14, 5}};
    static const float values[] = {0, 0.37f, -0.2f, 40, 1e-20f};
    for (int i = 0; i < 5; i++) {
        g_auto(MrfImage) flat =
            picture_constant(sizes[i][0], sizes[i][1], i % 2 ? 3 : 1, values[i]);
        g_auto(MrfImage) result = denoise(_i, &flat, 0.05f);
        ck_assert_double_le(picture_largest_difference(&result, &flat),
                            1e-6 * (1 + fabsf(values[i])));
    }
}
END_TEST

START_TEST(wild_values_give_a_finite_picture_and_do_not_spread)
{
    static const float sigmas[] = {1e-10f, 0.02f, 4};
    for (int i = 0; i < 3; i++) {
        g_auto(MrfImage) wild = picture_constant(44, 6, 1, 0.5f);
        wild.data[0] = 1e11f;
        wild.data[2] = -1e6f;
        mrf_image_row(&wild, 0, 3)[38] = NAN;
        mrf_image_row(&wild, 0, 3)[39] = INFINITY;
        g_auto(MrfImage) result = denoise(_i, &wild, sigmas[i]);
        ck_assert(isfinite(picture_mean(&result, 0)));
        if (i < 2)
            ck_assert_double_eq_tol(mrf_image_row(&result, 0, 3)[38], 0.5, 1e-3);
    }
}
END_TEST

/* The ramp rises by a tenth of an 8-bit step a pixel. */
START_TEST(a_fine_gradient_is_not_posterised)
{
    g_auto(MrfImage) ramp = picture_constant(90, 3, 1, 0);
    for (int y = 0; y < ramp.height; y++)
        for (int x = 0; x < ramp.width; x++)
            mrf_image_row(&ramp, 0, y)[x] = 0.4f + (float)x / 2550;
    g_auto(MrfImage) result = denoise(_i, &ramp, 0.04f);
    for (int x = 20; x < 70; x++)
        ck_assert_double_eq_tol(mrf_image_row(&result, 0, 1)[x], ramp.data[x], 1e-4);
}
END_TEST

/* Every method's tiles are under 300 pixels wide. The crop is one tile, round where two meet. */
START_TEST(tiles_leave_no_seam_on_any_threads)
{
    g_auto(MrfImage) clean = picture_scene(288, 8, 1, 3);
    g_auto(MrfImage) noisy = picture_noisy(&clean, 0.1f, 4);
    const MrfImage crop = mrf_image_crop(&noisy, (MrfRect){80, 0, 128, 8});
    const MrfDenoiseSettings settings = settings_of(_i);
    const MrfContext threads = mrf_context_new(3);
    g_auto(MrfImage) tiled = denoise(_i, &noisy, 0.1f);
    g_auto(MrfImage) threaded = denoise_in(&threads, &settings, &noisy, 0.1f);
    g_auto(MrfImage) whole = denoise(_i, &crop, 0.1f);
    ck_assert_double_eq(picture_largest_difference(&tiled, &threaded), 0);
    const MrfImage a = mrf_image_crop(&tiled, (MrfRect){105, 0, 80, 8});
    const MrfImage b = mrf_image_crop(&whole, (MrfRect){25, 0, 80, 8});
    ck_assert_double_lt(picture_largest_difference(&a, &b), 1.0 / 255);
}
END_TEST

START_TEST(the_posterior_leaves_the_picture_alone_and_doubts_a_missing_pixel)
{
    const MrfContext context = mrf_context_new(1);
    MrfDenoiseSettings settings = settings_of(_i);
    settings.posterior = true;
    g_auto(MrfImage) clean = picture_constant(20, 16, 1, 0.5f);
    g_auto(MrfImage) noisy = picture_noisy(&clean, 0.02f, 2);
    const MrfImage gap = mrf_image_crop(&noisy, (MrfRect){8, 6, 4, 4});
    mrf_image_fill(&gap, NAN);
    g_auto(MrfImage) plain = denoise(_i, &noisy, 0.02f);
    g_auto(MrfImage) shown = denoise_in(&context, &settings, &noisy, 0.02f);
    ck_assert_double_eq(picture_largest_difference(&plain, &shown), 0);
    ck_assert_int_eq(shown.planes > 1,
                     mrf_setting_applies(mrf_settings_find(mrf_denoise_settings, "posterior"),
                                         mrf_denoise_method(&settings)->name));
    for (int plane = 1; plane < shown.planes; plane++)
        ck_assert(picture_mean(&shown, plane) > 0 && picture_mean(&shown, plane) <= 1);
    if (shown.planes > 1)
        ck_assert_double_gt(mrf_image_row(&shown, 1, 7)[9], picture_mean(&shown, 1));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, noise_goes_alike_at_every_vector_level, 0, METHODS);
    tcase_add_loop_test(tests, a_constant_stays_at_any_size, 0, METHODS);
    tcase_add_loop_test(tests, wild_values_give_a_finite_picture_and_do_not_spread, 0, METHODS);
    tcase_add_loop_test(tests, a_fine_gradient_is_not_posterised, 0, METHODS);
    tcase_add_loop_test(tests, tiles_leave_no_seam_on_any_threads, 0, METHODS);
    tcase_add_loop_test(tests, the_posterior_leaves_the_picture_alone_and_doubts_a_missing_pixel, 0,
                        METHODS);
}
