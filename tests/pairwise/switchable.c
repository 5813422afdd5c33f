/* The switchable MRF against the claims of Lin and Fisher's paper. */
#include <math.h>

#include "base/colour.h"
#include "base/random.h"
#include "models/switchable/state.h"
#include "support/pictures.h"
#include "support/suite.h"

static double at(const MrfImage *image, int plane, int x, int y)
{
    return mrf_image_row(image, plane, y)[x];
}

static double entropy(double p)
{
    return p <= 0 || p >= 1 ? 0 : -p * log(p) - (1 - p) * log(1 - p);
}

static double link_objective(const MrfSwitchableState *state, int k, int x, int y)
{
    const int u = x + mrf_link_offsets[k].x, v = y + mrf_link_offsets[k].y;
    const double on = at(&state->switches, k, x, y);
    const double weight = state->reach[k] *
                          fmin(at(&state->gain, 0, x, y), at(&state->gain, 0, u, v)) *
                          (on + (1 - on) * state->off_share);
    double sum = on * state->prior_odds + entropy(on);
    for (int c = 0; c < state->colours; c++) {
        const MrfGaussianMarginals *q = &state->marginals[c];
        const double gap =
            (at(&state->mean, c, x, y) - at(&state->mean, c, u, v)) / state->sigma[c];
        const double a = at(&q->deviation, 0, x, y), b = at(&q->deviation, 0, u, v);
        const double rho = at(&q->correlation, k, x, y);
        sum += 0.5 * q->appearance * log(1 - rho * rho) -
               0.5 * weight * state->field.stiffness[c] *
                   (gap * gap + a * a + b * b - 2 * rho * a * b);
    }
    return sum;
}

static double pixel_objective(const MrfSwitchableState *state, int x, int y)
{
    const double on = at(&state->attached, 0, x, y);
    double sum = on * at(&state->inlier_odds, 0, x, y) + entropy(on);
    for (int c = 0; c < state->colours; c++) {
        const double sigma = state->sigma[c];
        const double gap =
            (at(&state->mean, c, x, y) - at(&state->field.observed, c, x, y)) / sigma;
        const double deviation = at(&state->marginals[c].deviation, 0, x, y);
        sum += log(deviation) -
               0.5 * on * (gap * gap + deviation * deviation + log(2 * G_PI * sigma * sigma));
    }
    return sum;
}

/* Equation 12 with the switches' prior, and equation 17's entropy. */
static double objective(const MrfSwitchableState *state)
{
    double sum = 0;
    for (int y = 0; y < state->mean.height; y++)
        for (int x = 0; x < state->mean.width; x++)
            sum += pixel_objective(state, x, y);
    for (int k = 0; k < MRF_LINKS_8; k++) {
        const MrfRect starts = mrf_link_starts(&state->mean, k);
        for (int y = 0; y < starts.height; y++)
            for (int x = starts.x; x < starts.x + starts.width; x++)
                sum += link_objective(state, k, x, y);
    }
    return sum;
}

/* Sets this share of the pixels to black or white, or else to a random grey. */
static void shoot(const MrfImage *image, MrfNoise *noise, float density, bool extreme)
{
    MrfRandom random = mrf_random_new(7, 0);
    noise->shot_density = density;
    noise->shot_extremes = extreme;
    noise->shot_greys = !extreme;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            const bool hit = mrf_random_uniform(&random) < density;
            const float grey = mrf_random_uniform(&random);
            for (int c = 0; hit && c < image->planes; c++)
                mrf_image_row(image, c, y)[x] = extreme ? roundf(grey) : grey;
        }
}

START_TEST(the_exact_updates_never_lower_the_objective)
{
    const int colours = _i % 2 ? 1 : 3;
    const MrfContext context = test_context(1, _i);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) clean = picture_scene(29, 23, colours, 3);
    g_auto(MrfImage) noisy = picture_noisy(&clean, 0.08f, 4);
    MrfNoise noise = mrf_noise_white(colours, 0.08f);
    shoot(&noisy, &noise, 0.1f, false);
    mrf_colour_to_opponent(&noisy, &noisy);
    const MrfSwitchable model = {noisy, .noise = &noise, .switches = MRF_SWITCHES_EXACT};
    MrfSwitchableState state;
    ck_assert(mrf_switchable_start(&state, &model, true, arena, &context, NULL));
    ck_assert(mrf_exact_start(&state, arena, NULL));
    ck_assert(mrf_exact_update_field(&state, arena, &context, NULL));
    const double first = objective(&state);
    double last = first;
    for (int update = 0; update < 24; update++) {
        if (update % 2)
            ck_assert(mrf_exact_update_field(&state, arena, &context, NULL));
        else
            mrf_exact_update_switches(&state);
        const double now = objective(&state);
        ck_assert_double_ge(now, last - 1e-3);
        last = now;
    }
    ck_assert_double_gt(last, first + 10);
}
END_TEST

/* The pull of a link, summed over growing differences, is the energy of its marginal. */
START_TEST(a_switched_link_has_the_heavy_tails_of_equation_16)
{
    enum { COUNT = 1000 };
    const double sigma = 0.1, spacing = 0.02;
    const MrfContext context = mrf_context_new(1);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) pairs = picture_constant(COUNT, 2, 1, 0);
    for (int i = 0; i < COUNT; i++)
        mrf_image_row(&pairs, 0, 1)[i] = (float)((i + 0.5) * spacing * sigma);
    const MrfNoise noise = mrf_noise_white(1, (float)sigma);
    const MrfSwitchable model = {pairs, .noise = &noise, .switches = MRF_SWITCHES_EXACT};
    MrfSwitchableState state;
    ck_assert(mrf_switchable_start(&state, &model, true, arena, &context, NULL));
    ck_assert(mrf_exact_start(&state, arena, NULL));
    const double stiffness = state.field.stiffness[0];
    const double odds = exp((double)state.prior_odds);
    double energy = 0;
    double moments[3] = {0};
    for (int i = 0; i < COUNT; i++) {
        energy += stiffness * at(&state.field.links, 1, i, 0) * (i + 0.5) * spacing * spacing;
        const double square = pow((i + 1) * spacing, 2);
        const double mixture = odds * exp(-0.5 * stiffness * square) +
                               exp(-0.5 * state.off_share * stiffness * square);
        ck_assert_double_eq_tol(energy, -log(mixture / (odds + 1)), 2e-3);
        for (int m = 0; m < 3; m++)
            moments[m] += exp(-energy) * pow(square, m);
    }
    ck_assert_double_gt(moments[2] * moments[0] / pow(moments[1], 2), 3.3); /* a Gaussian has 3 */
}
END_TEST

static MrfSwitchablePosterior infer(const MrfSwitchable *model, MrfArena *arena, int threads)
{
    const MrfContext context = mrf_context_new(threads);
    MrfSwitchablePosterior posterior;
    MrfImage *const images[] = {&posterior.mean, &posterior.links, &posterior.observations,
                                &posterior.deviation};
    const int planes[] = {model->pixels.planes, MRF_LINKS_8, 1, 1};
    for (int i = 0; i < 4; i++)
        ck_assert(mrf_arena_image(arena, images[i], model->pixels.width, model->pixels.height,
                                  planes[i], NULL));
    ck_assert(mrf_switchable_infer(model, &posterior, arena, &context, NULL));
    return posterior;
}

/* The paper's figure 2. `_i` is the kind of switches. */
START_TEST(a_step_stays_sharp_and_pulses_are_detached)
{
    enum { LENGTH = 200, STEP = 100 };
    static const int pulses[] = {20, 61, 130, 177};
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) clean = picture_constant(LENGTH, 1, 1, 0);
    for (int x = STEP; x < LENGTH; x++)
        clean.data[x] = 2;
    g_auto(MrfImage) signal = picture_noisy(&clean, 0.1f, 2);
    for (int i = 0; i < 4; i++)
        signal.data[pulses[i]] += i % 2 ? 1.2f : -1.2f;
    MrfNoise noise = mrf_noise_white(1, 0.1f);
    noise.shot_density = 0.02f;
    MrfSwitchable model = {signal, .noise = &noise, .switches = _i};
    const MrfSwitchablePosterior switched = infer(&model, arena, 1);
    model.switches = MRF_SWITCHES_ON;
    const MrfSwitchablePosterior plain = infer(&model, arena, 1);

    ck_assert_double_gt(switched.mean.data[STEP] - switched.mean.data[STEP - 1], 1.6);
    ck_assert_double_lt(plain.mean.data[STEP] - plain.mean.data[STEP - 1], 1.3);
    ck_assert_double_lt(switched.links.data[STEP - 1], 0.02);
    ck_assert_double_gt(picture_mean(&switched.links, 0), 0.3);
    for (int i = 0; i < 4; i++) {
        ck_assert_double_lt(switched.observations.data[pulses[i]], 0.1);
        ck_assert_double_eq_tol(switched.mean.data[pulses[i]], clean.data[pulses[i]], 0.25);
        ck_assert_double_gt(switched.deviation.data[pulses[i]],
                            switched.deviation.data[pulses[i] + 5]);
    }
    ck_assert_double_gt(picture_mean(&switched.observations, 0), 0.9);
    ck_assert_double_gt(picture_psnr(&switched.mean, &clean),
                        picture_psnr(&plain.mean, &clean) + 5);
}
END_TEST

/* The picture has a white and a black patch of its own, which must stay. */
START_TEST(shot_noise_goes_from_a_clean_picture)
{
    const int colours = _i & 1 ? 3 : 1;
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) clean = picture_scene(80, 70, colours, 5);
    const MrfRect patches[] = {{5, 5, 20, 20}, {40, 30, 20, 20}};
    for (int i = 0; i < 2; i++) {
        const MrfImage patch = mrf_image_crop(&clean, patches[i]);
        mrf_image_fill(&patch, (float)i);
    }
    g_auto(MrfImage) shot = picture_copy(&clean);
    MrfNoise noise = mrf_noise_white(colours, 1.0f / 255);
    shoot(&shot, &noise, 0.2f, _i & 2);
    const double before = picture_psnr(&shot, &clean);
    mrf_colour_to_opponent(&shot, &shot);
    const MrfSwitchable model = {shot, .noise = &noise, .switches = _i / 4};
    const MrfImage mean = infer(&model, arena, 1).mean;
    mrf_colour_from_opponent(&mean, &mean);
    ck_assert_double_gt(picture_psnr(&mean, &clean),
                        before + (model.switches == MRF_SWITCHES_EXACT ? 10 : 12));
    for (int i = 0; i < 2; i++) {
        const MrfImage inside = mrf_image_crop(&mean, mrf_rect_grow(patches[i], -2));
        ck_assert_double_eq_tol(picture_mean(&inside, 0), i, 0.01);
    }
}
END_TEST

START_TEST(an_edge_continues_through_a_hole_on_any_threads)
{
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) clean = picture_constant(40, 70, 1, 0.2f);
    g_auto(MrfImage) weight = picture_constant(40, 70, 1, 1);
    const MrfImage right = mrf_image_crop(&clean, (MrfRect){20, 0, 20, 70});
    mrf_image_fill(&right, 0.8f);
    g_auto(MrfImage) damaged = picture_copy(&clean);
    const MrfImage holes[] = {mrf_image_crop(&weight, (MrfRect){5, 29, 30, 7}),
                              mrf_image_crop(&damaged, (MrfRect){5, 29, 30, 7})};
    mrf_image_fill(&holes[0], 0);
    mrf_image_fill(&holes[1], 0.5f);
    const MrfNoise noise = mrf_noise_white(1, 1.0f / 255);
    MrfSwitchable model = {damaged, weight, .noise = &noise, .large_holes = true};
    const MrfImage one = infer(&model, arena, 1).mean;
    const MrfImage three = infer(&model, arena, 3).mean;
    model.switches = MRF_SWITCHES_ON;
    const MrfImage plain = infer(&model, arena, 1).mean;
    ck_assert_double_eq(picture_largest_difference(&one, &three), 0);
    ck_assert_double_gt(picture_psnr(&one, &clean), picture_psnr(&plain, &clean) + 3);
}
END_TEST

START_TEST(another_tasks_odds_switch_links)
{
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) flat = picture_constant(20, 20, 1, 0.5f);
    g_auto(MrfImage) noisy = picture_noisy(&flat, 0.05f, 1);
    g_auto(MrfImage) odds = picture_constant(20, 20, MRF_LINKS_4, 0);
    mrf_image_row(&odds, 0, 10)[10] = -40;
    mrf_image_row(&odds, 1, 10)[10] = 40;
    const MrfNoise noise = mrf_noise_white(1, 0.05f);
    const MrfSwitchable model = {noisy, .link_odds = odds, .noise = &noise, .switches = _i};
    const MrfImage links = infer(&model, arena, 1).links;
    ck_assert_double_lt(at(&links, 0, 10, 10), 1e-3);
    ck_assert_double_gt(at(&links, 1, 10, 10), 0.999);
}
END_TEST

void add_tests(TCase *tests)
{
    add_level_test(tests, the_exact_updates_never_lower_the_objective);
    tcase_add_test(tests, a_switched_link_has_the_heavy_tails_of_equation_16);
    tcase_add_loop_test(tests, a_step_stays_sharp_and_pulses_are_detached, 0, MRF_SWITCHES_ON);
    tcase_add_loop_test(tests, shot_noise_goes_from_a_clean_picture, 0, 4 * MRF_SWITCHES_ON);
    tcase_add_test(tests, an_edge_continues_through_a_hole_on_any_threads);
    tcase_add_loop_test(tests, another_tasks_odds_switch_links, 0, MRF_SWITCHES_ON);
}
