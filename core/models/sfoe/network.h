/* Weights made ready to run, and what they make of a noise spectrum. */
#pragma once

#include "base/matrix.h"
#include "models/sfoe/weights.h"
#include "mrf/noise.h"

/* A mirror image of the model is another, equally good model. */
typedef enum { MRF_SFOE_FLIP_X = 1, MRF_SFOE_FLIP_Y = 2 } MrfSfoeFlip;

typedef struct {
    int shift_x, shift_y; /* of the cliques' grid, 0 to 3 */
    float *bands;         /* bands x experts: each filter in the noise's DCT bands */
    /* The context's matrices in 16 bits, or NULL. */
    int16_t *from_evidence, *from_missing, *expand, *contract, *to_prior;
} MrfSfoeTables;

typedef struct {
    MrfSfoeWeights *weights;
    MrfSfoeTables tables[MRF_SFOE_MAX_ROUNDS];
    MrfLevel level;
    void *memory;
} MrfSfoeNetwork;

/* Takes over `weights`, and fixes the parts of them that are not free: the means' experts, and that
 * the others do not answer to a constant. `flips` are MrfSfoeFlip flags. */
MrfSfoeNetwork *mrf_sfoe_network_new(MrfSfoeWeights *weights, unsigned flips, bool quantised,
                                     MrfLevel level);
void mrf_sfoe_network_free(MrfSfoeNetwork *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfSfoeNetwork, mrf_sfoe_network_free)

/* Makes each of a round's analysis filters but the means sum to zero. */
void mrf_sfoe_centre_filters(float *analysis);

/* How many pixels away an input can change a result. */
int mrf_sfoe_reach(MrfSfoeShape shape);

/* What one round needs to know of the noise. Nothing but `precision` depends on the noise's size,
 * so a dark image is treated exactly as the same image brightened. */
typedef struct {
    float spectrum[3][MRF_NOISE_BANDS]; /* at the round's scale */
    float features[MRF_SFOE_EXPERTS];   /* the spectrum's shape */
    float precision[MRF_SFOE_EXPERTS];  /* of each expert's response; 0 for the means */
    float bias[MRF_MATRIX_MAX_DEPTH];   /* of the context */
} MrfSfoeNoise;

void mrf_sfoe_noise_init(MrfSfoeNoise *seen, const MrfSfoeNetwork *network, int round,
                         const MrfNoise *noise);
