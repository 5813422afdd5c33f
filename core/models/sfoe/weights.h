/* The learned numbers of a switchable Field of Experts; docs/methods/switchable-foe.md has the
 * model.
 *
 * A clique is 8x8 pixels, and there is one every 4. Luma has 64 experts and each chroma channel 16.
 * The first expert of a channel is its mean, which is not learned and is always released. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "mrf/error.h"

enum {
    MRF_SFOE_SIDE = 8,
    MRF_SFOE_STRIDE = 4,
    MRF_SFOE_PIXELS = MRF_SFOE_SIDE * MRF_SFOE_SIDE,
    MRF_SFOE_LUMA_EXPERTS = 64,
    MRF_SFOE_CHROMA_EXPERTS = 16,
    MRF_SFOE_EXPERTS = MRF_SFOE_LUMA_EXPERTS + 2 * MRF_SFOE_CHROMA_EXPERTS,
    MRF_SFOE_GATES = 16, /* one a channel, padded to the columns of a product */
    MRF_SFOE_COARSE_SCALE = 4,
    MRF_SFOE_MAX_ROUNDS = 12,
    MRF_SFOE_MAX_TENSORS = 13 * MRF_SFOE_MAX_ROUNDS + 2,
};

typedef struct {
    int32_t rounds;  /* the coarse one included */
    int32_t context; /* the width of what a clique passes on; a multiple of 32 */
    int32_t hidden;  /* the width of the layer that updates it; likewise */
    int32_t coarse;  /* whether the first round works at a quarter of the size */
    int32_t fills;   /* whether it is told which pixels are missing */
} MrfSfoeShape;

/* One mean-field round. Matrices are inputs by outputs. */
typedef struct {
    float *analysis, *synthesis; /* pixels x experts, and experts x pixels */
    float *from_evidence;        /* experts x context */
    float *from_noise;           /* experts x context */
    float *from_missing;         /* pixels x context; only in a model that fills */
    float *neighbours;           /* 9 x context */
    float *expand, *expand_bias; /* context x hidden */
    float *contract;             /* hidden x context */
    float *to_prior;             /* context x experts */
    float *prior_bias, *evidence_gain, *data_weight; /* one an expert */
} MrfSfoeRound;

typedef enum { MRF_SFOE_FILTERS, MRF_SFOE_MATRIX, MRF_SFOE_VECTOR } MrfSfoeKind;

typedef struct {
    size_t offset;
    int rows, columns;
    MrfSfoeKind kind;
} MrfSfoeTensor;

typedef struct {
    MrfSfoeShape shape;
    MrfSfoeRound rounds[MRF_SFOE_MAX_ROUNDS];
    float *to_gate, *gate_bias; /* context x gates */
    /* All of the above lie in `values`, as `tensors` describes. */
    float *values;
    size_t count;
    MrfSfoeTensor tensors[MRF_SFOE_MAX_TENSORS];
    int tensor_count;
    void *memory;
} MrfSfoeWeights;

static inline int mrf_sfoe_first_expert(int channel)
{
    return channel ? MRF_SFOE_LUMA_EXPERTS + (channel - 1) * MRF_SFOE_CHROMA_EXPERTS : 0;
}

static inline int mrf_sfoe_channel_experts(int channel)
{
    return channel ? MRF_SFOE_CHROMA_EXPERTS : MRF_SFOE_LUMA_EXPERTS;
}

/* The DCT band that an expert starts as, and whose noise it is told. */
int mrf_sfoe_expert_band(int expert);

/* The window whose squares, overlapped at the cliques' stride, sum to 1. */
float mrf_sfoe_window(int pixel);

bool mrf_sfoe_shape_is_valid(MrfSfoeShape shape);

/* All zero. */
MrfSfoeWeights *mrf_sfoe_weights_new(MrfSfoeShape shape);
MrfSfoeWeights *mrf_sfoe_weights_copy(const MrfSfoeWeights *weights);
void mrf_sfoe_weights_free(MrfSfoeWeights *weights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfSfoeWeights, mrf_sfoe_weights_free)

/* The stored form is little-endian: the shape, a float for each tensor, and then each value as a
 * 16-bit multiple of its tensor's float. */
GBytes *mrf_sfoe_weights_store(const MrfSfoeWeights *weights);
MrfSfoeWeights *mrf_sfoe_weights_load(GBytes *stored, GError **error);
