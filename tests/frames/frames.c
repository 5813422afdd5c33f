#include <math.h>

#include "frames/clips.h"
#include "mrf/denoise.h"
#include "support/pictures.h"
#include "support/suite.h"

static const float sigma = 20 / 255.0f;
static const MrfMotion drift = {1.3f, -0.6f};
static const char *const methods[] = {"sigma=20 radius=2", "sigma=20 radius=2 method=switchable"};

static double psnr_in(const MrfImage *a, const MrfImage *b, MrfRect rect)
{
    const MrfImage first = mrf_image_crop(a, rect), second = mrf_image_crop(b, rect);
    return picture_psnr(&first, &second);
}

static void fill(const MrfImage *image, MrfRect rect, float value)
{
    const MrfImage part = mrf_image_crop(image, rect);
    mrf_image_fill(&part, value);
}

static Clip denoise_alone(const Clip *noisy, const char *options)
{
    g_autofree char *alone = g_strconcat(options, " radius=0", NULL);
    return clip_denoise(noisy->frames, noisy->count, 0, alone);
}

START_TEST(every_frame_gains_from_its_neighbours)
{
    g_auto(Clip) clean = clip_panning(_i < 2 ? 5 : 2, 61, 45, _i % 3 ? 1 : 3, drift, 1);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    g_auto(Clip) linked = clip_denoise(noisy.frames, noisy.count, 0, methods[_i % 2]);
    g_auto(Clip) alone = denoise_alone(&noisy, methods[_i % 2]);
    for (int i = 0; i < clean.count; i++)
        ck_assert_double_gt(picture_psnr(&linked.frames[i], &clean.frames[i]),
                            picture_psnr(&alone.frames[i], &clean.frames[i]) +
                                (clean.count > 2 ? 1 : 0.4));
}
END_TEST

START_TEST(one_frame_is_the_still_result)
{
    g_auto(Clip) clean = clip_panning(1, 50, 41, 3, drift, 2);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    g_auto(Clip) result = clip_denoise(noisy.frames, 1, 0, "");
    const MrfContext context = mrf_context_new(1);
    const MrfSource source = mrf_source_from_image(noisy.frames);
    MrfDenoiseSettings settings;
    MrfNoise noise;
    g_auto(MrfImage) still = picture_copy(clean.frames);
    mrf_settings_reset(mrf_denoise_settings, &settings);
    ck_assert(mrf_denoise_measure(&source, &settings, &context, &noise, NULL));
    ck_assert(mrf_denoise_image(noisy.frames, NULL, &settings, &noise, &still, &context, NULL));
    ck_assert_double_lt(picture_largest_difference(result.frames, &still), 0.5 / 255);
}
END_TEST

START_TEST(a_still_scene_does_not_flicker)
{
    g_auto(Clip) clean = clip_panning(8, 48, 48, 1, (MrfMotion){0}, 3);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    g_auto(Clip) linked = clip_denoise(noisy.frames, 8, 0, "sigma=20");
    g_auto(Clip) alone = denoise_alone(&noisy, "sigma=20");
    ck_assert_double_gt(picture_psnr(&linked.frames[3], &linked.frames[4]),
                        picture_psnr(&alone.frames[3], &alone.frames[4]) + 9);
}
END_TEST

START_TEST(nothing_crosses_a_cut)
{
    g_auto(Clip) clean = clip_panning(4, 80, 64, 1, drift, 4);
    for (int i = 0; i < 4; i++) {
        if (i >= 2)
            clip_paint(&clean.frames[i], (MrfMotion){(float)i, 0}, 5);
        fill(&clean.frames[i], (MrfRect){0, 0, 80, 12}, 0.5f); /* a sky that both scenes share */
    }
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    g_auto(Clip) whole = clip_denoise(noisy.frames, 4, 0, methods[_i]);
    for (int start = 0; start < 4; start += 2) {
        g_auto(Clip) scene = clip_denoise(noisy.frames + start, 2, 0, methods[_i]);
        for (int i = 0; i < 2; i++)
            ck_assert_double_eq(
                picture_largest_difference(&whole.frames[start + i], &scene.frames[i]), 0);
    }
}
END_TEST

START_TEST(a_fast_object_leaves_no_ghost)
{
    g_auto(Clip) clean = clip_panning(5, 128, 48, 1, (MrfMotion){0}, 6);
    const int side = _i ? 14 : 4;
    for (int i = 0; i < 5; i++)
        fill(&clean.frames[i], (MrfRect){6 + 24 * i, 16, side, side}, 0.95f);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    g_auto(Clip) linked = clip_denoise(noisy.frames, 5, 2, "sigma=20 output=active");
    g_auto(Clip) alone = clip_denoise(noisy.frames, 5, 2, "sigma=20 output=active radius=0");
    for (int i = 0; i < 5; i++) {
        const MrfRect place = {2 + 24 * i, 12, side + 8, side + 8};
        ck_assert_double_gt(psnr_in(&linked.frames[2], &clean.frames[2], place),
                            psnr_in(&alone.frames[2], &clean.frames[2], place) - 0.3);
    }
}
END_TEST

START_TEST(each_frame_keeps_its_exposure)
{
    g_auto(Clip) clean = clip_panning(5, 64, 48, 1, drift, 7);
    for (int y = 0; y < 48; y++)
        for (int x = 0; x < 64; x++)
            mrf_image_row(&clean.frames[2], 0, y)[x] += 0.1f;
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    g_auto(Clip) result = clip_denoise(noisy.frames, 5, 0, "sigma=20");
    for (int i = 0; i < 5; i++)
        ck_assert_double_eq_tol(picture_mean(&result.frames[i], 0),
                                picture_mean(&clean.frames[i], 0), 0.008);
}
END_TEST

START_TEST(dust_is_detached_unless_that_is_turned_off)
{
    const MrfRect specks[] = {{20, 18, 4, 5}, {50, 10, 2, 20}};
    g_auto(Clip) clean = clip_panning(3, 72, 48, 3, drift, 8);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma / 2);
    fill(&noisy.frames[1], specks[0], 0);
    fill(&noisy.frames[1], specks[1], 1);
    g_autofree char *on = g_strconcat(methods[_i], " sigma=10", NULL);
    g_autofree char *off = g_strconcat(on, " dust=false output=active", NULL);
    g_auto(Clip) cleaned = clip_denoise(noisy.frames, 3, 1, on);
    g_auto(Clip) dusty = clip_denoise(noisy.frames, 3, 1, off);
    for (size_t speck = 0; speck < G_N_ELEMENTS(specks); speck++) {
        for (int i = 0; i < 3; i++)
            ck_assert_double_gt(psnr_in(&cleaned.frames[i], &clean.frames[i], specks[speck]), 27);
        ck_assert_double_lt(psnr_in(&dusty.frames[1], &clean.frames[1], specks[speck]), 15);
    }
}
END_TEST

START_TEST(dust_is_detached_in_the_first_and_last_frames)
{
    const MrfRect speck = {30, 20, 5, 4};
    g_auto(Clip) clean = clip_panning(3, 64, 48, 1, drift, 8);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma / 2);
    fill(&noisy.frames[2 * _i], speck, 1);
    g_auto(Clip) result = clip_denoise(noisy.frames, 3, 0, "sigma=10");
    for (int i = 0; i < 3; i++)
        ck_assert_double_gt(psnr_in(&result.frames[i], &clean.frames[i], speck), 27);
}
END_TEST

/* The picture shakes under them, so the flow leads off them in both neighbours. */
START_TEST(a_dark_border_and_a_fixed_mark_are_not_dust)
{
    g_auto(Clip) clean = clip_panning(5, 96, 64, 1, drift, 14);
    for (int i = 0; i < 5; i++) {
        clip_paint(&clean.frames[i], (MrfMotion){(float)(i % 2 * 4), (float)(i % 2 * 3)}, 14);
        fill(&clean.frames[i], (MrfRect){0, 0, 2, 64}, 0);
        fill(&clean.frames[i], (MrfRect){0, 63, 96, 1}, 0);
        fill(&clean.frames[i], (MrfRect){40, 30, 2, 2}, 1);
    }
    g_auto(Clip) noisy = clip_noisy(&clean, sigma / 2);
    g_auto(Clip) on = clip_denoise(noisy.frames, 5, 0, "sigma=10 radius=2");
    g_auto(Clip) off = clip_denoise(noisy.frames, 5, 0, "sigma=10 radius=2 dust=no");
    for (int i = 0; i < 5; i++)
        ck_assert_double_eq(picture_largest_difference(&on.frames[i], &off.frames[i]), 0);
}
END_TEST

START_TEST(overlapping_pieces_equal_the_whole_clip)
{
    g_auto(Clip) clean = clip_panning(9, 40, 32, 1, drift, 9);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    g_autofree char *measured = g_strconcat(methods[_i], " sigma=auto", NULL);
    g_autofree char *skipping = g_strconcat(measured, " skip-first=2 skip-last=2", NULL);
    g_autofree char *only = g_strconcat(measured, " output=active", NULL);
    g_auto(Clip) whole = clip_denoise(noisy.frames, 9, 0, measured);
    g_auto(Clip) piece = clip_denoise(noisy.frames + 2, 6, 0, skipping);
    g_auto(Clip) active = clip_denoise(noisy.frames, 9, 7, only);
    for (int i = 0; i < 6; i++) {
        const double gap = picture_largest_difference(&piece.frames[i], &whole.frames[i + 2]);
        ck_assert(i == 2 || i == 3 ? gap == 0 : isnan(gap));
    }
    ck_assert_double_eq(picture_largest_difference(&active.frames[7], &whole.frames[7]), 0);
    ck_assert(isnan(picture_mean(&active.frames[6], 0)));
}
END_TEST

START_TEST(threads_change_nothing_and_levels_little)
{
    g_auto(Clip) clean = clip_panning(3, 40, 75, 3, drift, 10);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    const char *options = "sigma=20 output=active";
    const MrfContext one = test_context(1, _i), many = test_context(5, _i);
    g_auto(Clip) best = clip_denoise(noisy.frames, 3, 1, options);
    g_auto(Clip) serial = clip_denoise_with(noisy.frames, 3, 1, options, &one);
    g_auto(Clip) shared = clip_denoise_with(noisy.frames, 3, 1, options, &many);
    ck_assert_double_eq(picture_largest_difference(&serial.frames[1], &shared.frames[1]), 0);
    ck_assert_double_gt(picture_psnr(&serial.frames[1], &best.frames[1]), 50);
}
END_TEST

START_TEST(hidden_colours_and_nans_reach_nothing)
{
    g_auto(Clip) clean = clip_panning(3, 48, 40, 2, drift, 11);
    Clip results[2];
    for (int run = 0; run < 2; run++) {
        g_auto(Clip) noisy = clip_noisy(&clean, sigma);
        for (int i = 0; i < 3; i++) {
            const MrfImage grey = mrf_image_planes(&noisy.frames[i], 0, 1);
            const MrfImage alpha = mrf_image_planes(&noisy.frames[i], 1, 1);
            const MrfRect hole = {12 * i, 5, 15, 20};
            mrf_image_fill(&alpha, 1);
            fill(&alpha, hole, 0);
            fill(&grey, hole, (float)run);
            fill(&grey, (MrfRect){30, 30 + i, 1, 1}, run ? NAN : INFINITY);
        }
        results[run] = clip_denoise(noisy.frames, 3, 0, methods[_i]);
    }
    for (int i = 0; i < 3; i++) {
        ck_assert_double_eq(
            picture_largest_difference(&results[0].frames[i], &results[1].frames[i]), 0);
        ck_assert_double_gt(
            psnr_in(&results[0].frames[i], &clean.frames[i], (MrfRect){0, 25, 48, 15}), 27);
    }
    clip_clear(&results[0]);
    clip_clear(&results[1]);
}
END_TEST

START_TEST(a_constant_stays_at_any_size_and_value)
{
    static const int sizes[][2] = {{1, 1}, {1, 30}, {30, 1}, {7, 9}, {17, 25}};
    static const float values[] = {0, 1e-20f, -0.5f, 0.4f, 5000};
    const int *size = sizes[_i % 5];
    g_auto(Clip) clip = {.count = 3};
    for (int i = 0; i < 3; i++)
        clip.frames[i] = picture_constant(size[0], size[1], _i % 3 ? 3 : 1, values[_i / 2]);
    g_autofree char *options = g_strconcat(methods[_i % 2], _i % 4 < 2 ? " sigma=auto" : "", NULL);
    g_auto(Clip) result = clip_denoise(clip.frames, 3, 0, options);
    for (int i = 0; i < 3; i++)
        ck_assert_double_le(picture_largest_difference(&result.frames[i], clip.frames),
                            1e-5 * (1 + fabsf(values[_i / 2])));
}
END_TEST

START_TEST(less_strength_leaves_more_noise)
{
    g_auto(Clip) clean = clip_panning(5, 40, 40, 1, drift, 12);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    double last = INFINITY;
    for (int percent = 0; percent < 100; percent += 30) {
        g_autofree char *options =
            g_strdup_printf("sigma=20 output=active strength=0.%02d", percent);
        g_auto(Clip) result = clip_denoise(noisy.frames, 5, 2, options);
        const double likeness = picture_psnr(&result.frames[2], &noisy.frames[2]);
        ck_assert(percent ? likeness < last - 0.5 : isinf(likeness));
        last = likeness;
    }
}
END_TEST

START_TEST(the_directions_are_tinted_by_the_motion)
{
    g_auto(Clip) clean = clip_panning(3, 48, 48, 3, (MrfMotion){_i ? -2 : 2, 0}, 13);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    g_auto(Clip) result =
        clip_denoise(noisy.frames, 3, 1, "sigma=20 output=active directions=true");
    const double redness =
        picture_mean(&result.directions, 0) - picture_mean(&result.directions, 1);
    ck_assert_double_gt(_i ? -redness : redness, 0.15);
}
END_TEST

/* A clip of any length, which notes how far reading runs ahead of writing. */
typedef struct {
    MrfImage picture;
    int read, written, lead;
    double progress, stop;
} Reel;

static bool read_reel(void *data, MrfRect rect, const MrfImage *pixels,
                      G_GNUC_UNUSED GError **error)
{
    Reel *reel = data;
    const MrfImage part = mrf_image_crop(&reel->picture, rect);
    mrf_image_copy(pixels, &part);
    reel->read++;
    reel->lead = MAX(reel->lead, reel->read - reel->written);
    return true;
}

static bool write_reel(void *data, int frame, G_GNUC_UNUSED MrfRect rect,
                       G_GNUC_UNUSED const MrfImage *pixels, G_GNUC_UNUSED GError **error)
{
    Reel *reel = data;
    ck_assert_int_eq(frame, reel->written++);
    return true;
}

static bool follow_progress(void *data, double fraction)
{
    Reel *reel = data;
    ck_assert_double_ge(fraction, reel->progress - 1e-9);
    reel->progress = fraction;
    return fraction < reel->stop;
}

static bool play(Reel *reel, const char *options, GError **error)
{
    MrfSource frames[40];
    g_auto(MrfImage) picture = reel->picture = picture_scene(12, 12, 1, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(frames); i++)
        frames[i] = (MrfSource){12, 12, 1, false, read_reel, reel};
    MrfContext context = mrf_context_new(1);
    context.progress = follow_progress;
    context.progress_data = reel;
    const MrfFramesSettings settings = clip_settings(options);
    return mrf_frames_denoise(&(MrfClip){frames, G_N_ELEMENTS(frames), 0},
                              mrf_image_bounds(&picture), &settings,
                              &(MrfFrameSink){write_reel, reel}, &context, error);
}

START_TEST(the_window_slides_and_reads_each_frame_once)
{
    Reel reel = {.stop = 2};
    ck_assert(play(&reel, methods[_i], NULL));
    ck_assert_int_eq(reel.read, 40);
    ck_assert_int_eq(reel.written, 40);
    ck_assert_int_eq(reel.lead, 3);
    ck_assert_double_eq_tol(reel.progress, 1, 1e-9);
}
END_TEST

START_TEST(cancel_stops_it)
{
    Reel reel = {.stop = 0.3};
    g_autoptr(GError) error = NULL;
    ck_assert(!play(&reel, methods[_i], &error));
    ck_assert(g_error_matches(error, MRF_ERROR, MRF_ERROR_CANCELLED));
    ck_assert_int_lt(reel.read, 20);
}
END_TEST

START_TEST(skipping_every_frame_is_an_error)
{
    Reel reel = {.stop = 2};
    g_autoptr(GError) error = NULL;
    ck_assert(!play(&reel, "skip-first=30 skip-last=10", &error));
    ck_assert_ptr_nonnull(strstr(error->message, "none of the 40 frames"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_frame_gains_from_its_neighbours, 0, 4);
    tcase_add_test(tests, one_frame_is_the_still_result);
    tcase_add_test(tests, a_still_scene_does_not_flicker);
    tcase_add_loop_test(tests, nothing_crosses_a_cut, 0, 2);
    tcase_add_loop_test(tests, a_fast_object_leaves_no_ghost, 0, 2);
    tcase_add_test(tests, each_frame_keeps_its_exposure);
    tcase_add_loop_test(tests, dust_is_detached_unless_that_is_turned_off, 0, 2);
    tcase_add_loop_test(tests, dust_is_detached_in_the_first_and_last_frames, 0, 2);
    tcase_add_test(tests, a_dark_border_and_a_fixed_mark_are_not_dust);
    tcase_add_loop_test(tests, overlapping_pieces_equal_the_whole_clip, 0, 2);
    add_level_test(tests, threads_change_nothing_and_levels_little);
    tcase_add_loop_test(tests, hidden_colours_and_nans_reach_nothing, 0, 2);
    tcase_add_loop_test(tests, a_constant_stays_at_any_size_and_value, 0, 10);
    tcase_add_test(tests, less_strength_leaves_more_noise);
    tcase_add_loop_test(tests, the_directions_are_tinted_by_the_motion, 0, 2);
    tcase_add_loop_test(tests, the_window_slides_and_reads_each_frame_once, 0, 2);
    tcase_add_loop_test(tests, cancel_stops_it, 0, 2);
    tcase_add_test(tests, skipping_every_frame_is_an_error);
}
