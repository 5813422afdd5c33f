#include "models/sfoe/train/batch.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "models/sfoe/train/backward.h"

/* Turns `result` into its error, and returns the sum of squares. */
static double subtract_truth(const MrfImage *result, const MrfImage *clean)
{
    double squares = 0;
    for (int plane = 0; plane < clean->planes; plane++)
        for (int y = 0; y < clean->height; y++) {
            float *row = mrf_image_row(result, plane, y);
            const float *truth = mrf_image_row(clean, plane, y);
            for (int x = 0; x < clean->width; x++) {
                row[x] -= truth[x];
                squares += row[x] * row[x];
            }
        }
    return squares;
}

bool mrf_sfoe_sample_loss(const MrfSfoeNetwork *network, const MrfSfoeWeights *transposed,
                          const MrfSfoeSample *sample, double *loss, const MrfSfoeWeights *gradient,
                          MrfArena *arena, GError **error)
{
    const MrfImage *clean = &sample->clean;
    const MrfSfoeInput input = {sample->pixels, sample->weight, &sample->noise};
    MrfSfoeTape *tape = mrf_arena_new_array(arena, MrfSfoeTape, 1, error);
    MrfImage result;
    if (!tape ||
        !mrf_arena_image(arena, &result, clean->width, clean->height, clean->planes, error) ||
        !mrf_sfoe_forward(network, &input, mrf_image_bounds(clean), &result, tape, arena, error))
        return false;

    /* The floor keeps crops of empty sky, which are easy, from outweighing all others. */
    const double floor = pow(mrf_noise_sigma(&sample->noise) / 3, 2) + pow(1.5 / 255, 2);
    const double count = (double)clean->width * clean->height * clean->planes;
    const double total = subtract_truth(&result, clean) + floor * count;
    *loss = log(total / count);
    if (!gradient)
        return true;
    const float factor = (float)(2 / total);
    for (int plane = 0; plane < clean->planes; plane++)
        for (int y = 0; y < clean->height; y++)
            for (int x = 0; x < clean->width; x++)
                mrf_image_row(&result, plane, y)[x] *= factor;
    return mrf_sfoe_backward(tape, &input, transposed, &result, gradient, arena, error);
}

typedef struct {
    MrfSfoeWeights *gradient;
    double loss;
    GError *error;
} Share;

struct MrfSfoeBatch {
    int size;
    MrfSfoeSampler sampler;
    const void *data;
    MrfContext context;
    Share *shares;     /* one a sample, so that they are summed in a fixed order */
    MrfArena **arenas; /* one a thread */
    /* During a step: */
    MrfSfoeOptimiser *optimiser;
    const MrfSfoeNetwork *network;
    const MrfSfoeWeights *transposed;
    float rate;
};

MrfSfoeBatch *mrf_sfoe_batch_new(MrfSfoeShape shape, int size, MrfSfoeSampler sampler,
                                 const void *data, const MrfContext *context)
{
    MrfSfoeBatch *batch = g_new(MrfSfoeBatch, 1);
    *batch = (MrfSfoeBatch){size,
                            sampler,
                            data,
                            *context,
                            g_new0(Share, size),
                            .arenas = g_new(MrfArena *, context->threads)};
    for (int i = 0; i < size; i++)
        batch->shares[i].gradient = mrf_sfoe_weights_new(shape);
    for (int i = 0; i < context->threads; i++)
        batch->arenas[i] = mrf_arena_new();
    return batch;
}

void mrf_sfoe_batch_free(MrfSfoeBatch *batch)
{
    for (int i = 0; i < batch->size; i++) {
        mrf_sfoe_weights_free(batch->shares[i].gradient);
        g_clear_error(&batch->shares[i].error);
    }
    for (int i = 0; i < batch->context.threads; i++)
        mrf_arena_free(batch->arenas[i]);
    g_free(batch->shares);
    g_free(batch->arenas);
    g_free(batch);
}

static void run_sample(void *data, int index, int thread)
{
    const MrfSfoeBatch *batch = data;
    Share *share = &batch->shares[index];
    MrfArena *arena = batch->arenas[thread];
    MrfSfoeSample sample;
    mrf_arena_reset(arena, 0);
    memset(share->gradient->values, 0, share->gradient->count * sizeof(float));
    if (batch->sampler(batch->data, (uint64_t)batch->optimiser->step * batch->size + index, &sample,
                       arena, &share->error))
        mrf_sfoe_sample_loss(batch->network, batch->transposed, &sample, &share->loss,
                             share->gradient, arena, &share->error);
}

/* Runs as a parallel loop of one, which flushes the denormals that idle momenta decay into. */
static void move(void *data, G_GNUC_UNUSED int index, G_GNUC_UNUSED int thread)
{
    const MrfSfoeBatch *batch = data;
    const MrfSfoeWeights *total = batch->shares[0].gradient;
    for (int i = 1; i < batch->size; i++)
        for (size_t k = 0; k < total->count; k++)
            total->values[k] += batch->shares[i].gradient->values[k];
    for (size_t k = 0; k < total->count; k++)
        total->values[k] /= (float)batch->size;
    mrf_sfoe_optimiser_step(batch->optimiser, total, batch->rate, batch->context.level);
}

bool mrf_sfoe_batch_step(MrfSfoeBatch *batch, MrfSfoeOptimiser *optimiser, float rate, double *loss,
                         GError **error)
{
    g_autoptr(MrfSfoeNetwork) network =
        mrf_sfoe_network_new(optimiser->weights, 0, false, batch->context.level);
    optimiser->weights = mrf_sfoe_weights_copy(network->weights);
    g_autoptr(MrfSfoeWeights) transposed = mrf_sfoe_weights_transposed(network->weights);
    batch->optimiser = optimiser;
    batch->network = network;
    batch->transposed = transposed;
    batch->rate = rate;
    mrf_parallel_for(&batch->context, batch->size, run_sample, batch);
    *loss = 0;
    for (Share *share = batch->shares; share < batch->shares + batch->size; share++) {
        if (share->error) {
            g_propagate_error(error, g_steal_pointer(&share->error));
            return false;
        }
        *loss += share->loss / batch->size;
    }
    mrf_parallel_for(&batch->context, 1, move, batch);
    return true;
}
