/* Both kinds of link, given the clean frames as their estimates. */
#include "models/motion/links.h"

#include <math.h>

#include "frames/clips.h"
#include "support/pictures.h"
#include "support/suite.h"

static const float sigma = 0.05f;

typedef struct {
    MrfLinkFrame frames[CLIP_LONGEST];
    int count;
    MrfLinked linked;
} Graph;

static void forget_links(Graph *graph)
{
    mrf_image_clear(&graph->linked.pixels);
    mrf_image_clear(&graph->linked.weight);
    mrf_image_clear(&graph->linked.directions);
    for (MrfSide side = 0; side < MRF_SIDES; side++)
        mrf_image_clear(&graph->linked.messages[side]);
}

static void graph_clear(Graph *graph)
{
    forget_links(graph);
    for (int i = 0; i < graph->count * MRF_SIDES; i++)
        mrf_motion_clear(&graph->frames[i / MRF_SIDES].motion[i % MRF_SIDES]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

static Graph graph_of(const Clip *observed, const Clip *estimates)
{
    const MrfContext context = mrf_context_new(1);
    Graph graph = {.count = observed->count};
    for (int i = 0; i < graph.count; i++) {
        graph.frames[i] = (MrfLinkFrame){observed->frames[i], .estimate = estimates->frames[i]};
        for (MrfSide side = 0; side < MRF_SIDES; side++) {
            const int next = i + mrf_side_step(side);
            if (next >= 0 && next < graph.count)
                ck_assert(mrf_motion_estimate(&graph.frames[i].motion[side],
                                              &(MrfLuma){.luma = estimates->frames[i]},
                                              &(MrfLuma){.luma = estimates->frames[next]}, 0,
                                              MRF_MOTION_FINE, &context, NULL));
        }
    }
    return graph;
}

static const MrfLinked *link_frame(Graph *graph, int index, bool cliques, int level)
{
    const MrfContext context = test_context(2, level);
    const MrfImage *frame = &graph->frames[index].observed;
    const MrfNoise noise = mrf_noise_white(1, sigma);
    const MrfLinkJob job = {&graph->frames[index], {index, graph->count - 1 - index}, &noise, 1};
    forget_links(graph);
    graph->linked.pixels = picture_constant(frame->width, frame->height, 1, 0);
    graph->linked.weight = picture_constant(frame->width, frame->height, 1, 0);
    graph->linked.directions = picture_constant(frame->width, frame->height, 2, 0);
    ck_assert((cliques ? mrf_link_cliques : mrf_link_pixels)(&job, &graph->linked, &context, NULL));
    return &graph->linked;
}

static float swing(int time)
{
    return 6 * sinf((float)time * 2 * (float)G_PI / 16);
}

/* Figure 3 of Lin and Fisher. A mean link is shortened by the probability of "no link". */
START_TEST(links_follow_a_signal_that_moves_back_and_forth)
{
    g_auto(Clip) clean = clip_panning(18, 128, 1, 1, (MrfMotion){0}, 1);
    for (int time = 0; time < clean.count; time++)
        clip_paint(&clean.frames[time], (MrfMotion){swing(time), 0}, 1);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    g_auto(Graph) graph = graph_of(&noisy, &clean);
    for (int time = 0; time < clean.count; time++) {
        const MrfImage inner = mrf_image_crop(
            &link_frame(&graph, time, _i, mrf_level_best())->directions, (MrfRect){16, 0, 96, 1});
        const int from = MIN(time, clean.count - 2);
        const float truth = swing(from + 1) - swing(from);
        ck_assert_double_eq_tol(picture_mean(&inner, 0), truth, 0.1 + 0.25 * fabsf(truth));
        ck_assert_double_eq_tol(picture_mean(&inner, 1), 0, 0.05);
    }
}
END_TEST

START_TEST(the_weight_is_the_precision_of_the_merged_pixels)
{
    g_auto(Clip) clean = clip_panning(7, 72, 61, 1, (MrfMotion){1, -1}, 2);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    g_auto(Graph) graph = graph_of(&noisy, &clean);
    const MrfLinked *linked = link_frame(&graph, 3, true, _i);
    const MrfRect inner = mrf_rect_grow(mrf_image_bounds(clean.frames), -10);
    const MrfImage merged = mrf_image_crop(&linked->pixels, inner);
    const MrfImage truth = mrf_image_crop(&clean.frames[3], inner);
    const MrfImage weight = mrf_image_crop(&linked->weight, inner);
    const double precision = sigma * sigma * pow(10, picture_psnr(&merged, &truth) / 10);
    ck_assert_double_gt(precision, 5);
    ck_assert_double_lt(precision, 7.5);
    ck_assert_double_eq_tol(picture_mean(&weight, 0) / precision, 1, 0.25);
}
END_TEST

START_TEST(what_is_hidden_in_the_other_frames_has_no_link)
{
    g_auto(Clip) clean = clip_panning(3, 64, 64, 1, (MrfMotion){0}, 3);
    const MrfImage object = mrf_image_crop(&clean.frames[1], (MrfRect){16, 16, 32, 32});
    g_auto(MrfImage) white = picture_constant(32, 32, 1, 1.5f);
    g_auto(MrfImage) pattern = picture_noisy(&white, 0.2f, 1);
    mrf_image_copy(&object, &pattern);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    g_auto(Graph) graph = graph_of(&noisy, &clean);
    const MrfLinked *linked = link_frame(&graph, 1, _i, mrf_level_best());
    const MrfImage hidden = mrf_image_crop(&linked->weight, (MrfRect){20, 20, 24, 24});
    const MrfImage seen = mrf_image_crop(&linked->weight, (MrfRect){0, 0, 64, 8});
    ck_assert_double_lt(picture_mean(&hidden, 0), 1.05);
    ck_assert_double_gt(picture_mean(&seen, 0), 2.2);
}
END_TEST

START_TEST(a_repeated_frame_adds_no_weight)
{
    g_auto(Clip) clean = clip_panning(3, 48, 40, 1, (MrfMotion){0}, 4);
    g_auto(Clip) noisy = clip_noisy(&clean, sigma);
    mrf_image_copy(&noisy.frames[2], &noisy.frames[1]);
    g_auto(Graph) graph = graph_of(&noisy, &clean);
    for (int index = 0; index < 3; index++) {
        const double weight = picture_mean(&link_frame(&graph, index, true, _i)->weight, 0);
        ck_assert_double_gt(weight, 1.7);
        ck_assert_double_lt(weight, 2.3);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, links_follow_a_signal_that_moves_back_and_forth, 0, 2);
    add_level_test(tests, the_weight_is_the_precision_of_the_merged_pixels);
    tcase_add_loop_test(tests, what_is_hidden_in_the_other_frames_has_no_link, 0, 2);
    add_level_test(tests, a_repeated_frame_adds_no_weight);
}
