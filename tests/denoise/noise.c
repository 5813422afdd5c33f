/* The noise estimator, on noise whose make-up is known. */
#include <math.h>

#include "base/random.h"
#include "models/noise/bands.h"
#include "models/noise/measure.h"
#include "models/noise/sample.h"
#include "support/pictures.h"
#include "support/suite.h"

static MrfNoise measure_at(const MrfImage *image, int level)
{
    const MrfSource source = mrf_source_from_image(image);
    const MrfContext context = test_context(1, level);
    MrfNoise noise;
    ck_assert(mrf_noise_measure(&source, mrf_image_bounds(image), false, &context, &noise, NULL));
    return noise;
}

static MrfNoise measure(const MrfImage *image)
{
    return measure_at(image, mrf_level_best());
}

START_TEST(white_noise_is_found_among_edges)
{
    const float sigmas[] = {2.0f / 255, 25.0f / 255, 100.0f / 255};
    for (int i = 0; i < 6; i++) {
        g_auto(MrfImage) clean = picture_scene(200, 160, i % 2 ? 1 : 3, i);
        g_auto(MrfImage) noisy = picture_noisy(&clean, sigmas[i / 2], i);
        const MrfNoise noise = measure_at(&noisy, _i);
        ck_assert_double_eq_tol(mrf_noise_sigma(&noise) / sigmas[i / 2], 1, 0.06);
        ck_assert_double_eq(noise.spectrum[0][1], noise.spectrum[0][63]);
        ck_assert_double_eq(noise.shot_density, 0);
    }
}
END_TEST

/* The noise is the mean of two white pixels side by side. */
START_TEST(a_coloured_spectrum_is_found)
{
    g_auto(MrfImage) image = picture_constant(300, 300, 1, 0.5f);
    g_auto(MrfImage) white = picture_noisy(&image, 0.04f, 1);
    const MrfImage noisy = mrf_image_crop(&white, (MrfRect){0, 0, 299, 300});
    const MrfImage shifted = mrf_image_crop(&white, (MrfRect){1, 0, 299, 300});
    mrf_image_blend(&noisy, &shifted, 0.5f);
    const MrfNoise noise = measure(&noisy);
    for (int band = 1; band < MRF_NOISE_BANDS; band++) {
        double expected = 0;
        for (int x = 0; x <= 8; x++)
            expected += pow(0.02 * ((x < 8 ? mrf_band_wave(band % 8, x) : 0) +
                                    (x > 0 ? mrf_band_wave(band % 8, x - 1) : 0)),
                            2);
        ck_assert_double_eq_tol(sqrt(noise.spectrum[0][band] / expected), 1, 0.15);
    }
}
END_TEST

START_TEST(noise_that_grows_with_brightness_is_followed)
{
    g_auto(MrfImage) image = picture_constant(320, 240, 3, 0);
    MrfRandom random = mrf_random_new(1, 0);
    for (int i = 0; i < 3 * 240; i++)
        for (int x = 0; x < 320; x++) {
            const float tone = 0.15f + 0.7f * (float)x / 320;
            mrf_image_row(&image, i % 3, i / 3)[x] =
                tone + 0.03f * sqrtf(tone) * mrf_random_normal(&random);
        }
    const MrfNoise noise = measure(&image);
    for (int i = 2; i <= 8; i++) {
        const float tone = 0.1f * (float)i;
        ck_assert_double_eq_tol(mrf_noise_sigma(&noise) * mrf_noise_tone_gain(&noise, tone),
                                0.03f * sqrtf(tone), 0.0015);
    }
}
END_TEST

START_TEST(shots_are_counted_and_told_apart)
{
    const bool extreme = _i % 2;
    g_auto(MrfImage) clean = picture_scene(240, 200, _i < 2 ? 3 : 1, 1);
    g_auto(MrfImage) noisy = picture_noisy(&clean, 0.01f, 1);
    picture_add_shots(&noisy, 0.15f, extreme, 2);
    const MrfNoise noise = measure(&noisy);
    ck_assert_double_eq_tol(noise.shot_density, 0.15, 0.03);
    ck_assert_double_gt(extreme ? noise.shot_extremes : noise.shot_greys, 0.9);
    ck_assert_double_eq_tol(mrf_noise_sigma(&noise), 0.01, 0.004);
}
END_TEST

START_TEST(a_clean_drawing_has_no_noise)
{
    g_auto(MrfImage) drawing = picture_constant(200, 200, 3, 0.9f);
    MrfRandom random = mrf_random_new(1, 0);
    for (int i = 0; i < 150; i++) {
        const int x = mrf_random_below(&random, 180), y = mrf_random_below(&random, 180);
        const MrfImage line =
            mrf_image_crop(&drawing, (MrfRect){x, y, i % 2 ? 1 : 15, i % 2 ? 15 : 1});
        mrf_image_fill(&line, 0.1f);
    }
    const MrfNoise noise = measure(&drawing);
    ck_assert_double_lt(mrf_noise_sigma(&noise), 0.5 / 255);
}
END_TEST

/* A plain border, a transparent surround and the size of the image all hide the noisy part. */
START_TEST(noise_is_found_in_a_corner_of_a_large_layer)
{
    g_auto(MrfImage) image = picture_constant(1400, 1100, 2, _i ? 1 : 0);
    const MrfRect corner = {0, 0, _i ? 700 : 200, _i ? 700 : 150};
    g_auto(MrfImage) flat = picture_constant(corner.width, corner.height, 2, 0.5f);
    g_auto(MrfImage) noisy = picture_noisy(&flat, 0.05f, 1);
    const MrfImage part = mrf_image_crop(&image, corner);
    mrf_image_copy(&part, &noisy);
    const MrfNoise noise = measure(&image);
    ck_assert_double_eq_tol(mrf_noise_sigma(&noise), 0.05, 0.003);
}
END_TEST

START_TEST(a_quantile_has_its_rank)
{
    MrfRandom random = mrf_random_new(1, _i);
    float values[41];
    for (int i = 0; i < 41; i++)
        values[i] = (float)mrf_random_below(&random, 20);
    const float value = mrf_quantile(values, 41, _i / 10.0);
    int below = 0, at_most = 0;
    for (int i = 0; i < 41; i++) {
        below += values[i] < value;
        at_most += values[i] <= value;
    }
    ck_assert(below <= 4 * _i && 4 * _i < at_most);
}
END_TEST

void add_tests(TCase *tests)
{
    add_level_test(tests, white_noise_is_found_among_edges);
    tcase_add_test(tests, a_coloured_spectrum_is_found);
    tcase_add_test(tests, noise_that_grows_with_brightness_is_followed);
    tcase_add_loop_test(tests, shots_are_counted_and_told_apart, 0, 4);
    tcase_add_test(tests, a_clean_drawing_has_no_noise);
    tcase_add_loop_test(tests, noise_is_found_in_a_corner_of_a_large_layer, 0, 2);
    tcase_add_loop_test(tests, a_quantile_has_its_rank, 0, 11);
}
