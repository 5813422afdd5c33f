/* The switchable Field of Experts' inference, against a plain double-precision model. */
#include <math.h>

#include "base/missing.h"
#include "base/random.h"
#include "models/sfoe/forward.h"
#include "models/sfoe/shipped.h"
#include "models/sfoe/train/optimiser.h"
#include "support/pictures.h"
#include "support/suite.h"

enum { WIDTH = 13, HEIGHT = 10, COLUMNS = 5, ROWS = 5, EXPERTS = 64, CONTEXT = 32, HIDDEN = 32 };
static const float sigma = 0.1f;

typedef struct {
    double response[EXPERTS], evidence[EXPERTS], gathered[CONTEXT];
} Clique;

static Clique look(const MrfSfoeRound *round, const MrfImage *noisy, int left, int top)
{
    Clique clique = {{0}, {0}, {0}};
    for (int k = 0; k < EXPERTS; k++) {
        double variance = 0;
        for (int i = 0; i < 64; i++) {
            const double tap = round->analysis[i * MRF_SFOE_EXPERTS + k];
            clique.response[k] +=
                tap *
                mrf_image_row(noisy, 0,
                              mrf_mirror(top + i / 8, HEIGHT))[mrf_mirror(left + i % 8, WIDTH)];
            variance += tap * tap * sigma * sigma;
        }
        clique.evidence[k] = k ? log1p(pow(clique.response[k], 2) / variance) : 0;
    }
    for (int c = 0; c < CONTEXT; c++) {
        clique.gathered[c] = round->from_noise[c] + round->from_noise[EXPERTS * CONTEXT + c];
        for (int k = 0; k < EXPERTS; k++)
            clique.gathered[c] += clique.evidence[k] * round->from_evidence[k * CONTEXT + c];
    }
    return clique;
}

static void share(double *context, const MrfSfoeRound *round, const Clique *cliques, int at)
{
    double pooled[CONTEXT] = {0};
    for (int tap = 0; tap < 9; tap++) {
        const int x = at % COLUMNS + tap % 3 - 1, y = at / COLUMNS + tap / 3 - 1;
        for (int c = 0; c < CONTEXT && x >= 0 && x < COLUMNS && y >= 0 && y < ROWS; c++)
            pooled[c] +=
                round->neighbours[tap * CONTEXT + c] * cliques[y * COLUMNS + x].gathered[c];
    }
    memcpy(context, cliques[at].gathered, sizeof pooled);
    for (int h = 0; h < HIDDEN; h++) {
        double unit = round->expand_bias[h];
        for (int c = 0; c < CONTEXT; c++)
            unit += pooled[c] * round->expand[c * HIDDEN + h];
        for (int c = 0; c < CONTEXT; c++)
            context[c] += fmax(unit, 0) * round->contract[h * CONTEXT + c];
    }
}

/* One round on a grey image, with the gates shut. */
static MrfImage reference(const MrfSfoeRound *round, const MrfImage *noisy)
{
    const MrfImage result = picture_constant(WIDTH, HEIGHT, 1, 0);
    Clique cliques[COLUMNS * ROWS];
    for (int at = 0; at < COLUMNS * ROWS; at++)
        cliques[at] = look(round, noisy, at % COLUMNS * 4 - 4, at / COLUMNS * 4 - 4);
    for (int at = 0; at < COLUMNS * ROWS; at++) {
        double context[CONTEXT];
        share(context, round, cliques, at);
        for (int k = 0; k < EXPERTS; k++) {
            double odds = round->prior_bias[k] + round->evidence_gain[k] * cliques[at].evidence[k];
            for (int c = 0; c < CONTEXT; c++)
                odds += context[c] * round->to_prior[c * MRF_SFOE_EXPERTS + k];
            for (int i = 0; i < 64; i++) {
                const int x = at % COLUMNS * 4 - 4 + i % 8, y = at / COLUMNS * 4 - 4 + i / 8;
                if (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT)
                    mrf_image_row(&result, 0, y)[x] +=
                        (float)(cliques[at].response[k] / (1 + exp(-odds)) *
                                round->synthesis[k * 64 + i]);
            }
        }
    }
    return result;
}

static MrfImage infer(const MrfSfoeNetwork *network, const MrfImage *noisy)
{
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) weight = picture_constant(noisy->width, noisy->height, 1, 1);
    const MrfNoise noise = mrf_noise_white(noisy->planes, sigma);
    const MrfImage result = picture_copy(noisy);
    ck_assert(mrf_sfoe_forward(network, &(MrfSfoeInput){*noisy, weight, &noise},
                               mrf_image_bounds(noisy), &result, NULL, arena, NULL));
    return result;
}

START_TEST(a_round_equals_its_definition)
{
    MrfSfoeWeights *weights = mrf_sfoe_weights_initial((MrfSfoeShape){1, CONTEXT, HIDDEN, 0, 0}, 1);
    MrfRandom random = mrf_random_new(2, 0);
    for (size_t i = 0; i < weights->count; i++)
        weights->values[i] += 0.03f * mrf_random_normal(&random);
    weights->gate_bias[0] = -50;
    g_autoptr(MrfSfoeNetwork) network = mrf_sfoe_network_new(weights, 0, false, _i);
    g_auto(MrfImage) clean = picture_scene(WIDTH, HEIGHT, 1, 3);
    g_auto(MrfImage) noisy = picture_noisy(&clean, sigma, 4);
    g_auto(MrfImage) result = infer(network, &noisy);
    g_auto(MrfImage) expected = reference(&weights->rounds[0], &noisy);
    ck_assert_double_lt(picture_largest_difference(&result, &expected), 1e-5);
}
END_TEST

START_TEST(sixteen_bits_change_nothing_visible)
{
    g_auto(MrfImage) clean = picture_scene(50, 40, 3, 1);
    g_auto(MrfImage) noisy = picture_noisy(&clean, sigma, 1);
    for (MrfSfoeModel model = MRF_SFOE_FAST; model < MRF_SFOE_MODELS; model++) {
        g_autoptr(MrfSfoeNetwork) exact =
            mrf_sfoe_network_new(mrf_sfoe_shipped_weights(model), 0, false, MRF_LEVEL_BASELINE);
        g_autoptr(MrfSfoeNetwork) quick =
            mrf_sfoe_network_new(mrf_sfoe_shipped_weights(model), 0, true, _i);
        g_auto(MrfImage) expected = infer(exact, &noisy);
        g_auto(MrfImage) result = infer(quick, &noisy);
        ck_assert_double_lt(picture_largest_difference(&result, &expected), 0.25 / 255);
    }
}
END_TEST

START_TEST(a_flipped_model_is_the_model_in_a_mirror)
{
    /* At this width a flipped grid lands on the mirrored pixels of the plain one. */
    enum { SIDE = 45 };
    g_auto(MrfImage) clean = picture_scene(SIDE, SIDE, 1, 1);
    g_auto(MrfImage) noisy = picture_noisy(&clean, sigma, 1);
    g_auto(MrfImage) mirrored = picture_copy(&noisy);
    mrf_image_copy_mirrored(&mirrored, &noisy, SIDE - 1, SIDE - 1);
    g_autoptr(MrfSfoeNetwork) plain =
        mrf_sfoe_network_new(mrf_sfoe_shipped_weights(MRF_SFOE_HOLES), 0, false, mrf_level_best());
    g_autoptr(MrfSfoeNetwork) flipped =
        mrf_sfoe_network_new(mrf_sfoe_shipped_weights(MRF_SFOE_HOLES),
                             MRF_SFOE_FLIP_X | MRF_SFOE_FLIP_Y, false, mrf_level_best());
    g_auto(MrfImage) expected = infer(plain, &noisy);
    g_auto(MrfImage) result = infer(flipped, &mirrored);
    mrf_image_copy_mirrored(&mirrored, &result, SIDE - 1, SIDE - 1);
    ck_assert_double_lt(picture_largest_difference(&mirrored, &expected), 1e-4);
}
END_TEST

START_TEST(storing_keeps_each_weight_to_sixteen_bits)
{
    g_autoptr(MrfSfoeWeights) weights =
        mrf_sfoe_weights_initial((MrfSfoeShape){2, 32, 32, 0, 1}, 1);
    g_autoptr(GBytes) stored = mrf_sfoe_weights_store(weights);
    g_autoptr(MrfSfoeWeights) loaded = mrf_sfoe_weights_load(stored, NULL);
    float largest = 0;
    for (size_t i = 0; i < weights->count; i++)
        largest = fmaxf(largest, fabsf(loaded->values[i] - weights->values[i]));
    ck_assert_float_lt(largest, 2e-5f);
}
END_TEST

START_TEST(damaged_weights_are_refused)
{
    g_autoptr(MrfSfoeWeights) weights = mrf_sfoe_shipped_weights(MRF_SFOE_FAST);
    g_autoptr(GBytes) stored = mrf_sfoe_weights_store(weights);
    const size_t size = g_bytes_get_size(stored);
    const size_t cuts[][2] = {{0, 3}, {0, size - 1}, {4, size - 4}};
    g_autoptr(GBytes) damaged = g_bytes_new_from_bytes(stored, cuts[_i][0], cuts[_i][1]);
    ck_assert_ptr_null(mrf_sfoe_weights_load(damaged, NULL));
}
END_TEST

void add_tests(TCase *tests)
{
    add_level_test(tests, a_round_equals_its_definition);
    add_level_test(tests, sixteen_bits_change_nothing_visible);
    tcase_add_test(tests, a_flipped_model_is_the_model_in_a_mirror);
    tcase_add_test(tests, storing_keeps_each_weight_to_sixteen_bits);
    tcase_add_loop_test(tests, damaged_weights_are_refused, 0, 3);
}
