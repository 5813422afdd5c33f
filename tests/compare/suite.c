/* Scores against scikit-image and the textbook formulas, the noise's statistics, and the lists. */
#include <math.h>

#include "base/random.h"
#include "mrf/compare.h"
#include "support/pictures.h"
#include "support/suite.h"

static MrfCompareSettings settings_of(const char *words)
{
    MrfCompareSettings settings;
    mrf_settings_reset(mrf_compare_settings, &settings);
    ck_assert(
        mrf_settings_parse(mrf_compare_settings, &settings, MRF_SETTINGS_STORED, words, NULL));
    return settings;
}

static MrfScore score_of(const MrfImage *a, const MrfImage *b, const MrfImage *coverage,
                         int threads)
{
    const MrfSource picture = mrf_source_from_image(a);
    const MrfSource reference = mrf_source_from_image(b);
    const MrfSource selection = mrf_source_from_image(coverage ? coverage : a);
    const MrfCompareInput input = {&picture, coverage ? &selection : NULL, mrf_image_bounds(a)};
    const MrfContext context = mrf_context_new(threads);
    MrfScore score;
    ck_assert(mrf_compare_score(&input, &reference, &context, &score, NULL));
    return score;
}

/* From peak_signal_noise_ratio() and structural_similarity() of scikit-image 0.19, with
 * data_range=1 and channel_axis=0, on the same arrays. */
START_TEST(scores_equal_scikit_images)
{
    static const MrfScore expected[] = {{26.485270124, 0.743335407}, {26.651200950, 0.750493278}};
    g_auto(MrfImage) a = picture_constant(300, 40, 1 + 2 * _i, 0);
    g_auto(MrfImage) b = picture_copy(&a);
    for (int p = 0; p < a.planes; p++)
        for (int y = 0; y < a.height; y++)
            for (int x = 0; x < a.width; x++) {
                const int clean = (x / 8 * 37 + y / 5 * 11 + p * 50) % 200 + x % 8;
                const int noise = (x * x * 3 + y * y * 7 + x * y + p * 13) % 41 - 20;
                mrf_image_row(&a, p, y)[x] = (float)clean / 255;
                mrf_image_row(&b, p, y)[x] = (float)(clean + noise) / 255;
            }
    const MrfScore score = score_of(&a, &b, NULL, 2);
    ck_assert_double_eq_tol(score.psnr, expected[_i].psnr, 1e-5);
    ck_assert_double_eq_tol(score.ssim, expected[_i].ssim, 1e-5);
}
END_TEST

/* NaN for a pixel that does not count. */
static double value_at(const MrfImage *image, int x, int y)
{
    const bool inside = x >= 0 && y >= 0 && x < image->width && y < image->height;
    return inside && (image->planes == 1 || mrf_image_row(image, 1, y)[x] > 0)
               ? mrf_image_row(image, 0, y)[x]
               : NAN;
}

static double plain_ssim(const MrfImage *a, const MrfImage *b, int x, int y)
{
    double mean_a = 0, mean_b = 0, variances = 0, covariance = 0;
    for (int i = 0; i < 49; i++) {
        mean_a += value_at(a, x + i % 7 - 3, y + i / 7 - 3) / 49;
        mean_b += value_at(b, x + i % 7 - 3, y + i / 7 - 3) / 49;
    }
    for (int i = 0; i < 49; i++) {
        const double u = value_at(a, x + i % 7 - 3, y + i / 7 - 3) - mean_a;
        const double v = value_at(b, x + i % 7 - 3, y + i / 7 - 3) - mean_b;
        variances += (u * u + v * v) / 48;
        covariance += u * v / 48;
    }
    return (2 * mean_a * mean_b + 1e-4) * (2 * covariance + 9e-4) /
           ((mean_a * mean_a + mean_b * mean_b + 1e-4) * (variances + 9e-4));
}

START_TEST(scores_follow_the_selection_and_skip_missing_pixels)
{
    static const int sizes[][2] = {{270, 30}, {20, 530}, {7, 7}, {6, 50}, {1, 1}};
    g_auto(MrfImage) a = picture_scene(sizes[_i][0], sizes[_i][1], 2, 1);
    const MrfImage grey = mrf_image_planes(&a, 0, 1);
    g_auto(MrfImage) b = picture_noisy(&grey, 0.05f, 2);
    g_auto(MrfImage) coverage = picture_scene(a.width, a.height, 1, 3);
    MrfRandom random = mrf_random_new(4, _i);
    for (int i = 0; i < a.width * a.height / 200; i++) {
        const MrfImage *images[] = {&a, &b, &coverage};
        float *row = mrf_image_row(images[i % 3], i % 3 == 0, mrf_random_below(&random, a.height));
        row[mrf_random_below(&random, a.width)] = i % 3 == 1 ? NAN : 0;
    }
    double sums[2] = {0}, weights[2] = {0};
    for (int y = 0; y < a.height; y++)
        for (int x = 0; x < a.width; x++) {
            const double terms[] = {pow(value_at(&a, x, y) - value_at(&b, x, y), 2),
                                    plain_ssim(&a, &b, x, y)};
            for (int i = 0; i < 2; i++)
                if (!isnan(terms[i])) {
                    sums[i] += value_at(&coverage, x, y) * terms[i];
                    weights[i] += value_at(&coverage, x, y);
                }
        }
    const MrfScore score = score_of(&a, &b, &coverage, 1);
    ck_assert_double_eq_tol(score.psnr, 10 * log10(weights[0] / sums[0]), 1e-4);
    if (a.width < 7)
        ck_assert_double_nan(score.ssim);
    else
        ck_assert_double_eq_tol(score.ssim, sums[1] / weights[1], 1e-4);
    ck_assert_double_eq(score_of(&a, &b, &coverage, 3).psnr, score.psnr);
}
END_TEST

static MrfImage damaged(const MrfImage *clean, const char *words, int threads)
{
    const MrfCompareSettings settings = settings_of(words);
    const MrfSource source = mrf_source_from_image(clean);
    const MrfContext context = mrf_context_new(threads);
    MrfImage result = picture_copy(clean);
    MrfWindow window = {.image = &result};
    const MrfSink sink = mrf_sink_from_window(&window);
    ck_assert(mrf_compare_damage(&source, &settings, &sink, &context, NULL));
    return result;
}

START_TEST(gaussian_noise_is_white_and_seeded)
{
    g_auto(MrfImage) clean = picture_constant(300, 280, 3, 0.5f);
    g_auto(MrfImage) noisy = damaged(&clean, "damage=gaussian variance=0.1 seed=5", 1);
    g_auto(MrfImage) again = damaged(&clean, "damage=gaussian variance=0.1 seed=5", 3);
    g_auto(MrfImage) other = damaged(&clean, "damage=gaussian variance=0.1 seed=6", 1);
    ck_assert_double_eq_tol(picture_psnr(&noisy, &clean), 10, 0.05);
    ck_assert_double_eq_tol(picture_mean(&noisy, 1), 0.5, 0.005);
    ck_assert_double_eq(picture_largest_difference(&noisy, &again), 0);
    /* The difference of independent draws has twice the variance. */
    const MrfImage corner = mrf_image_crop(&noisy, (MrfRect){0, 0, 140, 130});
    const MrfImage first = mrf_image_planes(&corner, 0, 1);
    const MrfImage others[] = {other, mrf_image_planes(&noisy, 1, 1),
                               mrf_image_crop(&noisy, (MrfRect){1, 0, 140, 130}),
                               mrf_image_crop(&noisy, (MrfRect){0, 1, 140, 130}),
                               mrf_image_crop(&noisy, (MrfRect){160, 144, 140, 130})};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        ck_assert_double_eq_tol(picture_psnr(&first, &others[i]), 10 * log10(5), 0.15);
}
END_TEST

START_TEST(shot_noise_replaces_whole_pixels)
{
    g_auto(MrfImage) clean = picture_constant(200, 200, 3, 2);
    g_auto(MrfImage) noisy =
        damaged(&clean, _i ? "damage=random density=0.3" : "damage=shot density=0.3", 2);
    double count = 0, sum = 0, squares = 0;
    for (int y = 0; y < clean.height; y++)
        for (int x = 0; x < clean.width; x++) {
            const double value = mrf_image_row(&noisy, 0, y)[x];
            count += value != 2 && value == mrf_image_row(&noisy, 2, y)[x];
            sum += value != 2 ? value : 0;
            squares += value != 2 ? value * value : 0;
        }
    ck_assert_double_eq_tol(count / (200 * 200), 0.3, 0.01);
    ck_assert_double_eq_tol(sum / count, 0.5, 0.015);
    ck_assert_double_eq_tol(squares / count, _i ? 1 / 3.0 : 0.5, 0.015);
}
END_TEST

START_TEST(lists_of_methods_are_read_as_users_write_them)
{
    static const char *const cases[][3] = {
        {"", " ", "switchable-foe switchable gaussian nlmeans"},
        {"task=inpaint", "", "auto switchable-foe patches switchable gaussian"},
        {"", " Gaussian,\u00a0nlmeans,gaussian\n", "gaussian nlmeans"},
        {"", "auto switchable-foe:quality=normal", "switchable-foe"},
        {"sigma=5", "auto:quality=FAST:luma=0.50 foe", "switchable-foe:luma=0.5:quality=fast foe"},
        {"", "foe all",
         "foe switchable-foe switchable gaussian nlmeans bp-truncated bp-student bp-student-exact "
         "bp-foe"},
    };
    const MrfCompareSettings settings = settings_of(cases[_i][0]);
    g_autoptr(GArray) entrants = mrf_entrants_parse(cases[_i][1], &settings, NULL);
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < entrants->len; i++)
        g_string_append_printf(names, " %s", g_array_index(entrants, MrfEntrant, i).name);
    ck_assert_str_eq(names->str + 1, cases[_i][2]);
}
END_TEST

static void assert_refused(const char *options, const char *methods, const char *words)
{
    const MrfCompareSettings settings = settings_of(options);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(mrf_entrants_parse(methods, &settings, &error));
    ck_assert_msg(strstr(error->message, words), "%s", error->message);
}

START_TEST(bad_lists_are_refused_by_name)
{
    assert_refused("", "gaussian patches", "\"patches\"");
    assert_refused("task=inpaint", "nlmeans", "patches");
    assert_refused("", "gaussian:grow=2", "\"grow\"");
    assert_refused("", "gaussian:posterior=yes", "posterior");
    assert_refused("task=inpaint", "auto:sample-merged=yes", "sample-merged");
    g_autoptr(GString) many = g_string_new("");
    for (int i = 0; i <= MRF_MAX_ENTRANTS; i++)
        g_string_append_printf(many, " gaussian:sigma=%d", i);
    assert_refused("", many->str, "At most 32");
}
END_TEST

START_TEST(the_table_leaves_out_what_was_not_measured)
{
    const MrfCompareSettings settings = settings_of("");
    g_autoptr(GArray) entrants = mrf_entrants_parse("foe gaussian", &settings, NULL);
    MrfEntrant *rows = (MrfEntrant *)entrants->data;
    rows[0].seconds = 1.5;
    rows[1].seconds = 0.25;
    rows[1].score = (MrfScore){INFINITY, 1};
    g_autofree char *table = mrf_compare_table(entrants, (MrfScore){NAN, NAN});
    ck_assert_str_eq(table, "method,seconds,psnr,ssim,input_psnr,input_ssim\n"
                            "foe,1.500000,,,,\ngaussian,0.250000,inf,1.000000,,\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, scores_equal_scikit_images, 0, 2);
    tcase_add_loop_test(tests, scores_follow_the_selection_and_skip_missing_pixels, 0, 5);
    tcase_add_test(tests, gaussian_noise_is_white_and_seeded);
    tcase_add_loop_test(tests, shot_noise_replaces_whole_pixels, 0, 2);
    tcase_add_loop_test(tests, lists_of_methods_are_read_as_users_write_them, 0, 6);
    tcase_add_test(tests, bad_lists_are_refused_by_name);
    tcase_add_test(tests, the_table_leaves_out_what_was_not_measured);
}
