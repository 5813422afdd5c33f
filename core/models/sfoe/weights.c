#include "models/sfoe/weights.h"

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

GBytes *mrf_sfoe_weights_store(const MrfSfoeWeights *weights)
{
    GByteArray *stored = g_byte_array_new();
    g_byte_array_append(stored, (const guint8 *)&weights->shape, sizeof weights->shape);
    g_byte_array_append(stored, (const guint8 *)weights->values, weights->count * sizeof(float));
    return g_byte_array_free_to_bytes(stored);
}

MrfSfoeWeights *mrf_sfoe_weights_load(GBytes *stored, GError **error)
{
    MrfSfoeShape shape;
    const void *header = g_bytes_get_region(stored, sizeof shape, 0, 1);
    if (header && mrf_sfoe_shape_is_valid(*(MrfSfoeShape *)memcpy(&shape, header, sizeof shape))) {
        g_autoptr(MrfSfoeWeights) weights = mrf_sfoe_weights_new(shape);
        const void *values =
            g_bytes_get_region(stored, sizeof(float), sizeof shape, weights->count);
        if (values) {
            memcpy(weights->values, values, weights->count * sizeof(float));
            return g_steal_pointer(&weights);
        }
    }
    g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT, "These are not a model's weights.");
    return NULL;
}
