#include "models/sfoe/network.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "models/noise/bands.h"

enum { EXPERTS = MRF_SFOE_EXPERTS, PIXELS = MRF_SFOE_PIXELS };

void mrf_sfoe_centre_filters(float *analysis)
{
    float sums[EXPERTS] = {0};
    for (int pixel = 0; pixel < PIXELS; pixel++)
        for (int expert = 0; expert < EXPERTS; expert++)
            sums[expert] += analysis[pixel * EXPERTS + expert];
    for (int channel = 0; channel < 3; channel++)
        sums[mrf_sfoe_first_expert(channel)] = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++)
        for (int expert = 0; expert < EXPERTS; expert++)
            analysis[pixel * EXPERTS + expert] -= sums[expert] / PIXELS;
}

static void fix_means(const MrfSfoeRound *round, int context)
{
    const float certain = 40; /* log-odds */
    float total = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++)
        total += mrf_sfoe_window(pixel);
    for (int channel = 0; channel < 3; channel++) {
        const int mean = mrf_sfoe_first_expert(channel);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const float window = mrf_sfoe_window(pixel);
            round->analysis[pixel * EXPERTS + mean] = window / total;
            round->synthesis[mean * PIXELS + pixel] = window * window;
        }
        for (int i = 0; i < context; i++)
            round->to_prior[i * EXPERTS + mean] = 0;
        round->prior_bias[mean] = certain;
        round->data_weight[mean] = 0;
    }
}

/* Mirrors `count` squares; element i of square n is at i * step + n * square_step. */
static void flip_squares(float *squares, int side, int step, int count, int square_step,
                         unsigned flips)
{
    for (int i = 0; flips && i < side * side; i++) {
        const int x = flips & MRF_SFOE_FLIP_X ? side - 1 - i % side : i % side;
        const int y = flips & MRF_SFOE_FLIP_Y ? side - 1 - i / side : i / side;
        const int opposite = y * side + x;
        for (int n = 0; i < opposite && n < count; n++) {
            float *square = squares + n * square_step;
            const float kept = square[i * step];
            square[i * step] = square[opposite * step];
            square[opposite * step] = kept;
        }
    }
}

static void flip_round(const MrfSfoeRound *round, int context, unsigned flips)
{
    flip_squares(round->analysis, MRF_SFOE_SIDE, EXPERTS, EXPERTS, 1, flips);
    flip_squares(round->synthesis, MRF_SFOE_SIDE, 1, EXPERTS, PIXELS, flips);
    flip_squares(round->neighbours, 3, context, context, 1, flips);
    if (round->from_missing)
        flip_squares(round->from_missing, MRF_SFOE_SIDE, context, context, 1, flips);
}

static int16_t *quantise(int16_t **next, const float *matrix, int rows, int columns)
{
    int16_t *quantised = *next;
    if (!quantised || !matrix)
        return NULL;
    mrf_matrix_quantise(quantised, matrix, rows, columns);
    *next += rows * columns;
    return quantised;
}

MrfSfoeNetwork *mrf_sfoe_network_new(MrfSfoeWeights *weights, unsigned flips, bool quantised,
                                     MrfLevel level)
{
    /* Each round's cliques straddle the borders of the last one's. */
    static const int shifts[][2] = {{0, 0}, {2, 2}, {1, 3}, {3, 1}, {0, 2}, {2, 0}, {1, 1}, {3, 3}};
    const MrfSfoeShape shape = weights->shape;
    const size_t band_count = (size_t)MRF_NOISE_BANDS * EXPERTS;
    MrfSfoeNetwork *network = g_new0(MrfSfoeNetwork, 1);
    network->weights = weights;
    network->level = level;
    network->memory = g_new(float, shape.rounds *band_count + weights->count / 2 + MRF_MAX_LANES);
    float *bands = mrf_align(network->memory);
    int16_t *next = quantised ? (int16_t *)(bands + shape.rounds * band_count) : NULL;

    for (int i = 0; i < shape.rounds; i++) {
        const MrfSfoeRound *round = &weights->rounds[i];
        const int *shift = shifts[MAX(i - shape.coarse, 0) % G_N_ELEMENTS(shifts)];
        fix_means(round, shape.context);
        mrf_sfoe_centre_filters(round->analysis);
        flip_round(round, shape.context, flips);

        MrfSfoeTables *tables = &network->tables[i];
        tables->shift_x = flips & MRF_SFOE_FLIP_X ? 3 - shift[0] : shift[0];
        tables->shift_y = flips & MRF_SFOE_FLIP_Y ? 3 - shift[1] : shift[1];
        tables->bands = bands + i * band_count;
        tables->from_evidence = quantise(&next, round->from_evidence, EXPERTS, shape.context);
        tables->from_missing = quantise(&next, round->from_missing, PIXELS, shape.context);
        tables->expand = quantise(&next, round->expand, shape.context, shape.hidden);
        tables->contract = quantise(&next, round->contract, shape.hidden, shape.context);
        tables->to_prior = quantise(&next, round->to_prior, shape.context, EXPERTS);
        mrf_matrix_kernels(level)->multiply(&(MrfProduct){
            MRF_NOISE_BANDS, EXPERTS, PIXELS, .out = {tables->bands, EXPERTS},
            .left = {(float *)mrf_bands_by_band(), PIXELS}, .right = {round->analysis, EXPERTS}});
    }
    return network;
}

void mrf_sfoe_network_free(MrfSfoeNetwork *network)
{
    mrf_sfoe_weights_free(network->weights);
    g_free(network->memory);
    g_free(network);
}

int mrf_sfoe_reach(MrfSfoeShape shape)
{
    /* A pixel depends on the cliques that hold it and on their neighbours: 7 + 4 pixels. The pixels
     * of one cell share them, so a further round adds only 8 and the step between the grids, and
     * those steps average 2. */
    return 10 * (shape.rounds - shape.coarse) + 2 + shape.coarse * 13 * MRF_SFOE_COARSE_SCALE;
}

/* The spectrum of the means of 4x4 pixels: the lowest quarter of the bands, spread out. */
static void coarsen(float *to, const float *from)
{
    const int scale = MRF_SFOE_COARSE_SCALE;
    for (int band = 0; band < MRF_NOISE_BANDS; band++) {
        const int u = band % MRF_BAND_SIDE;
        const int v = band / MRF_BAND_SIDE;
        const float *top = from + v / scale * MRF_BAND_SIDE + u / scale;
        const float *bottom = top + MRF_BAND_SIDE;
        const float right = (float)(u % scale) / (float)scale;
        const float down = (float)(v % scale) / (float)scale;
        to[band] = ((1 - down) * ((1 - right) * top[0] + right * top[1]) +
                    down * ((1 - right) * bottom[0] + right * bottom[1])) /
                   (float)(scale * scale);
    }
}

void mrf_sfoe_noise_init(MrfSfoeNoise *seen, const MrfSfoeNetwork *network, int round,
                         const MrfNoise *noise)
{
    const MrfSfoeShape shape = network->weights->shape;
    const float *bands = network->tables[round].bands;
    const float sigma = mrf_noise_channel_sigma(noise, 0);
    memset(seen, 0, sizeof *seen);
    memcpy(seen->spectrum, noise->spectrum, sizeof seen->spectrum);
    for (int channel = 0; channel < noise->colours; channel++) {
        const int first = mrf_sfoe_first_expert(channel);
        const int end = first + mrf_sfoe_channel_experts(channel);
        if (round < shape.coarse)
            coarsen(seen->spectrum[channel], noise->spectrum[channel]);
        for (int band = 0; band < MRF_NOISE_BANDS; band++)
            for (int expert = first + 1; expert < end; expert++) {
                const float gain = bands[band * EXPERTS + expert];
                seen->precision[expert] += gain * gain * seen->spectrum[channel][band];
            }
        for (int expert = first + 1; expert < end; expert++) {
            const float ratio =
                noise->spectrum[channel][mrf_sfoe_expert_band(expert)] / (sigma * sigma);
            seen->precision[expert] = 1 / seen->precision[expert];
            seen->features[expert] = 0.05f * logf(CLAMP(ratio, 2e-3f, 1e2f));
        }
    }
    /* The means' places carry a constant, and whether the image is grey. */
    seen->features[0] = 1;
    seen->features[mrf_sfoe_first_expert(1)] = noise->colours == 1;
    mrf_matrix_kernels(network->level)
        ->multiply(&(MrfProduct){
            1, shape.context, EXPERTS, .out = {seen->bias, 0}, .left = {seen->features, 0},
            .right = {network->weights->rounds[round].from_noise, shape.context}});
}
