#include "models/sfoe/weights.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/memory.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

int mrf_sfoe_expert_band(int expert)
{
    if (expert < MRF_SFOE_LUMA_EXPERTS)
        return expert;
    const int low = expert % MRF_SFOE_CHROMA_EXPERTS;
    return low / 4 * MRF_SFOE_SIDE + low % 4;
}

float mrf_sfoe_window(int pixel)
{
    /* sin(pi (i + 1/2) / 8) */
    static const float wave[MRF_SFOE_SIDE] = {0.195090322f, 0.555570233f, 0.831469612f,
                                              0.980785280f, 0.980785280f, 0.831469612f,
                                              0.555570233f, 0.195090322f};
    return wave[pixel / MRF_SFOE_SIDE] * wave[pixel % MRF_SFOE_SIDE];
}

static bool is_width(int width)
{
    return width > 0 && width <= MRF_MATRIX_MAX_DEPTH && width % MRF_MATRIX_DEPTH_STEP == 0;
}

bool mrf_sfoe_shape_is_valid(MrfSfoeShape shape)
{
    return (shape.coarse == 0 || shape.coarse == 1) && shape.rounds > shape.coarse &&
           shape.rounds <= MRF_SFOE_MAX_ROUNDS && is_width(shape.context) &&
           is_width(shape.hidden) && !(shape.coarse && shape.fills);
}

static float *place(MrfSfoeWeights *weights, int rows, int columns, MrfSfoeKind kind)
{
    const size_t offset = weights->count;
    weights->tensors[weights->tensor_count++] = (MrfSfoeTensor){offset, rows, columns, kind};
    weights->count += (size_t)rows * columns;
    return weights->values ? weights->values + offset : NULL;
}

static void lay_out(MrfSfoeWeights *w)
{
    const int context = w->shape.context;
    const int hidden = w->shape.hidden;
    w->count = 0;
    w->tensor_count = 0;
    for (MrfSfoeRound *round = w->rounds; round < w->rounds + w->shape.rounds; round++) {
        round->analysis = place(w, MRF_SFOE_PIXELS, MRF_SFOE_EXPERTS, MRF_SFOE_FILTERS);
        round->synthesis = place(w, MRF_SFOE_EXPERTS, MRF_SFOE_PIXELS, MRF_SFOE_FILTERS);
        round->from_evidence = place(w, MRF_SFOE_EXPERTS, context, MRF_SFOE_MATRIX);
        round->from_noise = place(w, MRF_SFOE_EXPERTS, context, MRF_SFOE_VECTOR);
        if (w->shape.fills)
            round->from_missing = place(w, MRF_SFOE_PIXELS, context, MRF_SFOE_MATRIX);
        round->neighbours = place(w, 9, context, MRF_SFOE_VECTOR);
        round->expand = place(w, context, hidden, MRF_SFOE_MATRIX);
        round->expand_bias = place(w, 1, hidden, MRF_SFOE_VECTOR);
        round->contract = place(w, hidden, context, MRF_SFOE_MATRIX);
        round->to_prior = place(w, context, MRF_SFOE_EXPERTS, MRF_SFOE_MATRIX);
        round->prior_bias = place(w, 1, MRF_SFOE_EXPERTS, MRF_SFOE_VECTOR);
        round->evidence_gain = place(w, 1, MRF_SFOE_EXPERTS, MRF_SFOE_VECTOR);
        round->data_weight = place(w, 1, MRF_SFOE_EXPERTS, MRF_SFOE_VECTOR);
    }
    w->to_gate = place(w, context, MRF_SFOE_GATES, MRF_SFOE_VECTOR);
    w->gate_bias = place(w, 1, MRF_SFOE_GATES, MRF_SFOE_VECTOR);
}

MrfSfoeWeights *mrf_sfoe_weights_new(MrfSfoeShape shape)
{
    MrfSfoeWeights *weights = g_new0(MrfSfoeWeights, 1);
    weights->shape = shape;
    lay_out(weights); /* to count */
    weights->memory = g_new0(float, weights->count + MRF_MAX_LANES);
    weights->values = mrf_align(weights->memory);
    lay_out(weights);
    return weights;
}

MrfSfoeWeights *mrf_sfoe_weights_copy(const MrfSfoeWeights *weights)
{
    MrfSfoeWeights *copy = mrf_sfoe_weights_new(weights->shape);
    memcpy(copy->values, weights->values, weights->count * sizeof(float));
    return copy;
}

void mrf_sfoe_weights_free(MrfSfoeWeights *weights)
{
    g_free(weights->memory);
    g_free(weights);
}

static size_t stored_size(const MrfSfoeWeights *weights)
{
    return sizeof weights->shape + weights->tensor_count * sizeof(float) +
           weights->count * sizeof(int16_t);
}

GBytes *mrf_sfoe_weights_store(const MrfSfoeWeights *weights)
{
    MrfSfoeShape *shape = g_malloc(stored_size(weights));
    float *units = (float *)(shape + 1);
    int16_t *counts = (int16_t *)(units + weights->tensor_count);
    *shape = weights->shape;
    for (int t = 0; t < weights->tensor_count; t++) {
        const MrfSfoeTensor tensor = weights->tensors[t];
        const size_t end = tensor.offset + (size_t)tensor.rows * tensor.columns;
        units[t] = FLT_MIN;
        for (size_t i = tensor.offset; i < end; i++)
            units[t] = fmaxf(units[t], fabsf(weights->values[i]) / INT16_MAX);
        for (size_t i = tensor.offset; i < end; i++)
            counts[i] = (int16_t)lrintf(weights->values[i] / units[t]);
    }
    return g_bytes_new_take(shape, stored_size(weights));
}

MrfSfoeWeights *mrf_sfoe_weights_load(GBytes *stored, GError **error)
{
    const MrfSfoeShape *shape = g_bytes_get_region(stored, sizeof *shape, 0, 1);
    g_autoptr(MrfSfoeWeights) weights =
        shape && mrf_sfoe_shape_is_valid(*shape) ? mrf_sfoe_weights_new(*shape) : NULL;
    if (!weights || g_bytes_get_size(stored) != stored_size(weights)) {
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT, "These are not a model's weights.");
        return NULL;
    }
    const float *units = (const float *)(shape + 1);
    const int16_t *counts = (const int16_t *)(units + weights->tensor_count);
    for (int t = 0; t < weights->tensor_count; t++) {
        const MrfSfoeTensor tensor = weights->tensors[t];
        const float unit = units[t];
        for (size_t i = 0; i < (size_t)tensor.rows * tensor.columns; i++)
            weights->values[tensor.offset + i] = unit * (float)counts[tensor.offset + i];
    }
    return g_steal_pointer(&weights);
}
