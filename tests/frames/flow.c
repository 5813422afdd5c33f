#include <math.h>

#include "base/random.h"
#include "frames/clips.h"
#include "support/pictures.h"
#include "support/suite.h"

static MrfMotionField flow_of(const Clip *clip, float sigma, MrfMotionDetail detail, int threads,
                              int level)
{
    const MrfContext context = test_context(threads, level);
    MrfMotionField flow = {0};
    ck_assert(mrf_motion_estimate(&flow, &(MrfLuma){.luma = clip->frames[0]},
                                  &(MrfLuma){.luma = clip->frames[1]}, sigma, detail, &context,
                                  NULL));
    return flow;
}

static double end_point_error(const MrfMotionField *flow, MrfRect area, MrfMotion truth)
{
    double sum = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++) {
            const MrfMotion found = mrf_motion_at(flow, (float)x, (float)y);
            sum += hypotf(found.x - truth.x, found.y - truth.y);
        }
    return sum / area.width / area.height;
}

START_TEST(finds_any_shift_to_a_fraction_of_a_pixel)
{
    MrfRandom random = mrf_random_new(1, _i);
    const MrfMotion shift = {16 * mrf_random_uniform(&random) - 8,
                             16 * mrf_random_uniform(&random) - 8};
    g_auto(Clip) clip = clip_panning(2, 81 + _i, 70 - _i, 1, shift, _i);
    g_auto(MrfMotionField) flow =
        flow_of(&clip, 0, _i % 2 ? MRF_MOTION_FINE : MRF_MOTION_COARSE, 1, mrf_level_best());
    ck_assert_double_lt(end_point_error(&flow, mrf_image_bounds(clip.frames), shift), 0.15);
}
END_TEST

START_TEST(holds_up_under_noise_and_a_change_of_light)
{
    const MrfMotion shift = {3.4f, -1.7f};
    g_auto(Clip) clean = clip_panning(2, 96, 80, 1, shift, 3);
    for (int y = 0; y < 80; y++)
        for (int x = 0; x < 96; x++)
            mrf_image_row(&clean.frames[1], 0, y)[x] += 0.05f;
    g_auto(Clip) noisy = clip_noisy(&clean, 0.04f);
    g_auto(MrfMotionField) flow = flow_of(&noisy, 0.04f, MRF_MOTION_FINE, 1, _i);
    ck_assert_double_lt(end_point_error(&flow, mrf_image_bounds(clean.frames), shift), 0.4);
}
END_TEST

START_TEST(an_object_and_its_background_keep_their_own_motion)
{
    const MrfMotion behind = {-1, 0.5f}, ahead = {3, 2};
    g_auto(Clip) clip = clip_panning(2, 96, 96, 1, behind, 1);
    for (int i = 0; i < 2; i++) {
        const MrfImage object =
            mrf_image_crop(&clip.frames[i], (MrfRect){40 + 3 * i, 25 + 2 * i, 40, 40});
        clip_paint(&object, (MrfMotion){0}, 2);
    }
    g_auto(MrfMotionField) flow = flow_of(&clip, 0, MRF_MOTION_FINE, 1, _i);
    ck_assert_double_lt(end_point_error(&flow, (MrfRect){44, 29, 32, 32}, ahead), 0.1);
    ck_assert_double_lt(end_point_error(&flow, (MrfRect){0, 0, 36, 96}, behind), 0.1);
}
END_TEST

START_TEST(tiles_leave_no_seam_at_any_number_of_threads)
{
    const MrfMotion shift = {2.3f, 0.6f};
    g_auto(Clip) clip = clip_panning(2, 400, 40, 1, shift, 5);
    g_auto(MrfMotionField) one = flow_of(&clip, 0, MRF_MOTION_FINE, 1, _i);
    g_auto(MrfMotionField) three = flow_of(&clip, 0, MRF_MOTION_FINE, 3, _i);
    ck_assert_double_eq(picture_largest_difference(&one.vectors, &three.vectors), 0);
    for (int x = 0; x < 400; x++)
        ck_assert_double_lt(end_point_error(&one, (MrfRect){x, 0, 1, 40}, shift), 0.2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, finds_any_shift_to_a_fraction_of_a_pixel, 0, 8);
    add_level_test(tests, holds_up_under_noise_and_a_change_of_light);
    add_level_test(tests, an_object_and_its_background_keep_their_own_motion);
    add_level_test(tests, tiles_leave_no_seam_at_any_number_of_threads);
}
