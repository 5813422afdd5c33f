#include "models/sfoe/train/optimiser.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "models/noise/bands.h"
#include "models/sfoe/network.h"

enum { EXPERTS = MRF_SFOE_EXPERTS, PIXELS = MRF_SFOE_PIXELS };

static const float filter_rate = 5e-4f;
static const float vector_rate = 4e-3f;
static const float matrix_rate = 2e-3f; /* the root mean square of a step */
static const float matrix_decay = 0.05f;
static const float momentum_decay = 0.9f;
static const float squares_decay = 0.99f;

static void randomise(float *values, int count, float deviation, MrfRandom *random)
{
    for (int i = 0; values && i < count; i++)
        values[i] = deviation * mrf_random_normal(random);
}

/* With every expert released, these give the luma back exactly. */
static void start_filters(const MrfSfoeRound *round)
{
    float total = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++)
        total += mrf_sfoe_window(pixel);
    for (int expert = 0; expert < EXPERTS; expert++) {
        const float *wave = mrf_bands_by_band() + mrf_sfoe_expert_band(expert) * PIXELS;
        float *filter = round->synthesis + expert * PIXELS;
        float sum = 0;
        for (int pixel = 0; pixel < PIXELS; pixel++)
            sum += filter[pixel] = wave[pixel] * mrf_sfoe_window(pixel);
        for (int pixel = 0; pixel < PIXELS; pixel++)
            round->analysis[pixel * EXPERTS + expert] =
                filter[pixel] - sum * mrf_sfoe_window(pixel) / total;
    }
}

MrfSfoeWeights *mrf_sfoe_weights_initial(MrfSfoeShape shape, uint64_t seed)
{
    MrfSfoeWeights *weights = mrf_sfoe_weights_new(shape);
    MrfRandom random = mrf_random_new(seed, 0);
    for (int i = 0; i < shape.rounds; i++) {
        const MrfSfoeRound *round = &weights->rounds[i];
        start_filters(round);
        randomise(round->from_evidence, EXPERTS * shape.context, 0.04f, &random);
        randomise(round->from_missing, PIXELS * shape.context, 0.1f, &random);
        randomise(round->neighbours, 9 * shape.context, 0.2f, &random);
        randomise(round->expand, shape.context * shape.hidden, 0.1f, &random);
        randomise(round->contract, shape.hidden * shape.context, 0.03f, &random);
        randomise(round->to_prior, shape.context * EXPERTS, 0.01f, &random);
        for (int k = 0; k < shape.context; k++)
            round->neighbours[4 * shape.context + k] += 0.5f;
        for (int expert = 0; expert < EXPERTS; expert++) {
            round->prior_bias[expert] = i <= shape.coarse ? -2 : -1;
            round->evidence_gain[expert] = shape.fills ? 0.5f : 1.5f;
            round->data_weight[expert] = 0.7f;
        }
    }
    for (int gate = 0; gate < MRF_SFOE_GATES; gate++)
        weights->gate_bias[gate] = -4;
    return weights;
}

MrfSfoeOptimiser mrf_sfoe_optimiser_new(MrfSfoeWeights *weights)
{
    return (MrfSfoeOptimiser){weights, mrf_sfoe_weights_new(weights->shape),
                              mrf_sfoe_weights_new(weights->shape), 0};
}

void mrf_sfoe_optimiser_clear(MrfSfoeOptimiser *optimiser)
{
    g_clear_pointer(&optimiser->weights, mrf_sfoe_weights_free);
    g_clear_pointer(&optimiser->momentum, mrf_sfoe_weights_free);
    g_clear_pointer(&optimiser->squares, mrf_sfoe_weights_free);
}

static void scale_to_at_most(float *values, size_t count, double length)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += values[i] * values[i];
    const float factor = (float)(1 / fmax(sqrt(squares) / length, 1));
    for (size_t i = 0; i < count; i++)
        values[i] *= factor;
}

static void transpose(float *to, const float *from, int rows, int columns)
{
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            to[column * rows + row] = from[row * columns + column];
}

/* Brings the singular values of a matrix that is no wider than tall close to 1, by the quintic
 * Newton-Schulz iteration. */
static void orthogonalise_tall(float *matrix, int rows, int columns, MrfLevel level)
{
    const int count = rows * columns;
    const int square_count = columns * columns;
    g_autofree float *scratch = g_new(float, count + 2 * square_count);
    const MrfMatrix x = {matrix, columns}, next = {scratch, columns};
    const MrfMatrix gram = {scratch + count, columns}, factor = {gram.data + square_count, columns};
    void (*multiply)(const MrfProduct *) = mrf_matrix_kernels(level)->multiply;
    for (int i = 0; i < count; i++)
        matrix[i] *= 1e12f;
    scale_to_at_most(matrix, count, 1);
    for (int iteration = 0; iteration < 5; iteration++) {
        multiply(&(MrfProduct){columns, columns, rows, gram, x, x, .transposed = true});
        multiply(&(MrfProduct){columns, columns, columns, factor, gram, .right = gram});
        for (int i = 0; i < square_count; i++)
            factor.data[i] = 2.0315f * factor.data[i] - 4.775f * gram.data[i];
        for (int i = 0; i < columns; i++)
            factor.data[i * columns + i] += 3.4445f;
        multiply(&(MrfProduct){rows, columns, columns, next, x, .right = factor});
        memcpy(matrix, next.data, count * sizeof(float));
    }
}

static void orthogonalise(float *matrix, int rows, int columns, MrfLevel level)
{
    if (rows >= columns) {
        orthogonalise_tall(matrix, rows, columns, level);
        return;
    }
    g_autofree float *tall = g_new0(float, (size_t)rows *columns);
    transpose(tall, matrix, rows, columns);
    orthogonalise_tall(tall, columns, rows, level);
    transpose(matrix, tall, columns, rows);
}

static void step_tensor(const MrfSfoeOptimiser *optimiser, MrfSfoeTensor tensor,
                        float *restrict gradient, float rate, MrfLevel level)
{
    const int count = tensor.rows * tensor.columns;
    float *restrict values = optimiser->weights->values + tensor.offset;
    float *restrict momentum = optimiser->momentum->values + tensor.offset;
    float *restrict squares = optimiser->squares->values + tensor.offset;
    for (int i = 0; i < count; i++) {
        momentum[i] += (1 - momentum_decay) * (gradient[i] - momentum[i]);
        squares[i] += (1 - squares_decay) * (gradient[i] * gradient[i] - squares[i]);
        gradient[i] += momentum_decay * (momentum[i] - gradient[i]); /* Nesterov's look ahead */
    }
    if (tensor.kind == MRF_SFOE_MATRIX) {
        const float size = sqrtf((float)MAX(tensor.rows, tensor.columns));
        orthogonalise(gradient, tensor.rows, tensor.columns, level);
        for (int i = 0; i < count; i++)
            values[i] -=
                rate * matrix_rate * (0.4f * size * gradient[i] + matrix_decay * values[i]);
        return;
    }
    rate *= (tensor.kind == MRF_SFOE_FILTERS ? filter_rate : vector_rate) *
            sqrtf(1 - powf(squares_decay, (float)optimiser->step));
    for (int i = 0; i < count; i++)
        values[i] -= rate * gradient[i] / (sqrtf(squares[i]) + 1e-10f);
}

void mrf_sfoe_optimiser_step(MrfSfoeOptimiser *optimiser, const MrfSfoeWeights *gradient,
                             float rate, MrfLevel level)
{
    optimiser->step++;
    for (int i = 0; i < gradient->shape.rounds; i++)
        mrf_sfoe_centre_filters(gradient->rounds[i].analysis);
    scale_to_at_most(gradient->values, gradient->count, 1);
    for (int i = 0; i < gradient->tensor_count; i++)
        step_tensor(optimiser, gradient->tensors[i], gradient->values + gradient->tensors[i].offset,
                    rate, level);
}

bool mrf_sfoe_optimiser_save(const MrfSfoeOptimiser *optimiser, const char *path, GError **error)
{
    const size_t size = optimiser->weights->count * sizeof(float);
    g_autoptr(GByteArray) stored = g_byte_array_new();
    g_byte_array_append(stored, (const guint8 *)&optimiser->weights->shape, sizeof(MrfSfoeShape));
    g_byte_array_append(stored, (const guint8 *)optimiser->weights->values, size);
    g_byte_array_append(stored, (const guint8 *)optimiser->momentum->values, size);
    g_byte_array_append(stored, (const guint8 *)optimiser->squares->values, size);
    g_byte_array_append(stored, (const guint8 *)&optimiser->step, sizeof optimiser->step);
    return g_file_set_contents(path, (const char *)stored->data, stored->len, error);
}

bool mrf_sfoe_optimiser_load(MrfSfoeOptimiser *optimiser, const char *path, GError **error)
{
    const MrfSfoeShape *shape = &optimiser->weights->shape;
    const size_t size = optimiser->weights->count * sizeof(float);
    g_autofree char *stored = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &stored, &length, error))
        return false;
    if (length != sizeof *shape + 3 * size + sizeof optimiser->step ||
        memcmp(stored, shape, sizeof *shape) != 0) {
        g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT, "%s is no checkpoint of this model.", path);
        return false;
    }
    const char *values = stored + sizeof *shape;
    memcpy(optimiser->weights->values, values, size);
    memcpy(optimiser->momentum->values, values + size, size);
    memcpy(optimiser->squares->values, values + 2 * size, size);
    memcpy(&optimiser->step, values + 3 * size, sizeof optimiser->step);
    return true;
}
