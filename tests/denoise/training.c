/* The switchable Field of Experts' trainer. */
#include <glib/gstdio.h>
#include <math.h>

#include "base/random.h"
#include "models/sfoe/train/backward.h"
#include "models/sfoe/train/batch.h"
#include "support/pictures.h"
#include "support/suite.h"

static const MrfSfoeShape shapes[] = {{3, 32, 64, .coarse = 1}, {3, 32, 32, .fills = 1}};

/* Uneven weights, a few missing pixels and a coloured spectrum exercise every path. */
static bool make_sample(const void *data, uint64_t number, MrfSfoeSample *sample, MrfArena *arena,
                        GError **error)
{
    const int width = 21, height = 14, colours = *(const int *)data;
    g_auto(MrfImage) clean = picture_scene(width, height, colours, number);
    g_auto(MrfImage) noisy = picture_noisy(&clean, 0.08f, number);
    if (!mrf_arena_image(arena, &sample->clean, width, height, colours, error) ||
        !mrf_arena_image(arena, &sample->pixels, width, height, colours, error) ||
        !mrf_arena_image(arena, &sample->weight, width, height, 1, error))
        return false;
    mrf_image_copy(&sample->clean, &clean);
    mrf_image_copy(&sample->pixels, &noisy);
    MrfRandom random = mrf_random_new(number, 2);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            mrf_image_row(&sample->weight, 0, y)[x] = 0.3f * (float)mrf_random_below(&random, 5);
    sample->noise = mrf_noise_white(colours, 0.08f);
    for (int i = 0; i < colours * MRF_NOISE_BANDS; i++)
        sample->noise.spectrum[i / MRF_NOISE_BANDS][i % MRF_NOISE_BANDS] *=
            0.5f + mrf_random_uniform(&random);
    return true;
}

static double loss_of(const MrfSfoeWeights *weights, int colours, const MrfSfoeWeights *gradient)
{
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_autoptr(MrfSfoeNetwork) network =
        mrf_sfoe_network_new(mrf_sfoe_weights_copy(weights), 0, false, mrf_level_best());
    g_autoptr(MrfSfoeWeights) transposed =
        gradient ? mrf_sfoe_weights_transposed(network->weights) : NULL;
    MrfSfoeSample sample;
    double loss = 0;
    ck_assert(make_sample(&colours, 1, &sample, arena, NULL));
    ck_assert(mrf_sfoe_sample_loss(network, transposed, &sample, &loss, gradient, arena, NULL));
    return loss;
}

/* Leaves only what the network does not fix. */
static void keep_free_part(const MrfSfoeWeights *gradient)
{
    for (int i = 0; i < gradient->shape.rounds; i++) {
        const MrfSfoeRound *round = &gradient->rounds[i];
        mrf_sfoe_centre_filters(round->analysis);
        for (int channel = 0; channel < 3; channel++) {
            const int mean = mrf_sfoe_first_expert(channel);
            round->data_weight[mean] = 0;
            for (int pixel = 0; pixel < MRF_SFOE_PIXELS; pixel++)
                round->analysis[pixel * MRF_SFOE_EXPERTS + mean] =
                    round->synthesis[mean * MRF_SFOE_PIXELS + pixel] = 0;
        }
    }
}

/* Along each tensor's own gradient, the loss must rise at that gradient's length. */
START_TEST(gradient_matches_finite_differences)
{
    const int colours = _i / 2 ? 1 : 3;
    g_autoptr(MrfSfoeWeights) weights = mrf_sfoe_weights_initial(shapes[_i % 2], 3);
    g_autoptr(MrfSfoeWeights) gradient = mrf_sfoe_weights_new(weights->shape);
    MrfRandom random = mrf_random_new(4, 0);
    for (size_t k = 0; k < weights->count; k++)
        weights->values[k] += 0.02f * mrf_random_normal(&random);
    for (int channel = 0; channel < 3; channel++)
        weights->gate_bias[channel] = -1;
    loss_of(weights, colours, gradient);
    keep_free_part(gradient);

    for (int i = 0; i < weights->tensor_count; i++) {
        const MrfSfoeTensor tensor = weights->tensors[i];
        const size_t end = tensor.offset + (size_t)tensor.rows * tensor.columns;
        double length = 0;
        for (size_t k = tensor.offset; k < end; k++)
            length = hypot(length, gradient->values[k]);
        const double step = CLAMP(1e-3 / (length + 1e-9), 1e-3, 2e-2);
        double slope = 0;
        for (int sign = -1; sign <= 1; sign += 2) {
            g_autoptr(MrfSfoeWeights) moved = mrf_sfoe_weights_copy(weights);
            for (size_t k = tensor.offset; k < end; k++)
                moved->values[k] += (float)(sign * step * gradient->values[k] / (length + 1e-20));
            slope += sign * loss_of(moved, colours, NULL) / (2 * step);
        }
        ck_assert_msg(fabs(slope - length) < 0.02 * length + 5e-5,
                      "tensor %d: slope %g, gradient %g", i, slope, length);
    }
}
END_TEST

static double train(MrfSfoeOptimiser *optimiser, int steps, int threads)
{
    const int colours = 3;
    const MrfContext context = mrf_context_new(threads);
    g_autoptr(MrfSfoeBatch) batch =
        mrf_sfoe_batch_new(optimiser->weights->shape, 3, make_sample, &colours, &context);
    double loss = 0;
    while (optimiser->step < steps)
        ck_assert(mrf_sfoe_batch_step(batch, optimiser, 1, &loss, NULL));
    return loss_of(optimiser->weights, colours, NULL);
}

START_TEST(training_learns_and_resumes_exactly)
{
    g_auto(MrfSfoeOptimiser) straight =
        mrf_sfoe_optimiser_new(mrf_sfoe_weights_initial(shapes[0], 1));
    g_auto(MrfSfoeOptimiser) resumed = mrf_sfoe_optimiser_new(mrf_sfoe_weights_new(shapes[0]));
    g_auto(MrfSfoeOptimiser) other = mrf_sfoe_optimiser_new(mrf_sfoe_weights_new(shapes[1]));
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "checkpoint", NULL);
    const double before = train(&straight, 0, 1);
    train(&straight, 10, 1);
    ck_assert(mrf_sfoe_optimiser_save(&straight, path, NULL));
    ck_assert(mrf_sfoe_optimiser_load(&resumed, path, NULL));
    ck_assert(!mrf_sfoe_optimiser_load(&other, path, NULL));
    g_remove(path);
    g_rmdir(folder);

    ck_assert_double_lt(train(&straight, 20, 1), before - 0.05);
    train(&resumed, 20, 3);
    ck_assert_mem_eq(resumed.weights->values, straight.weights->values,
                     straight.weights->count * sizeof(float));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, gradient_matches_finite_differences, 0, 4);
    tcase_add_test(tests, training_learns_and_resumes_exactly);
}
