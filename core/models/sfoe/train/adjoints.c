#include "models/sfoe/train/adjoints.h"

#include "base/vector.h"

enum { EXPERTS = MRF_SFOE_EXPERTS };

MRF_INLINE void add_to(float *to, vf value)
{
    vf_store(to, vf_load(to) + value);
}

static void release(const MrfSfoeAdjoint *adjoint, int count, int experts)
{
    const MrfSfoeAdjoint a = *adjoint;
    const MrfSfoeRound round = *a.round;
    const MrfSfoeRound d_round = *a.d_round;
    for (int i = 0; i < count; i++)
        for (int k = 0, at = i * EXPERTS; k < experts; k += MRF_LANES, at += MRF_LANES) {
            const vf weight = vf_load(round.data_weight + k);
            const vf response = vf_load(a.response + at);
            const vf gap = vf_load(a.observed + at) - response;
            const vf released = vf_load(a.switches + at);
            const vf d_blend = vf_load(a.d_released + at) * released;
            const vf d_odds = d_blend * (response + weight * gap) * (1 - released);
            vf_store(a.d_response + at, d_blend * (1 - weight));
            vf_store(a.d_observed + at, d_blend * weight);
            vf_store(a.d_odds + at, d_odds);
            vf_store(a.d_evidence + at, d_odds * vf_load(round.evidence_gain + k));
            add_to(d_round.data_weight + k, d_blend * gap);
            add_to(d_round.evidence_gain + k, d_odds * vf_load(a.evidence + at));
            add_to(d_round.prior_bias + k, d_odds);
        }
}

static void evidence(const MrfSfoeAdjoint *adjoint, int count, int experts)
{
    const MrfSfoeAdjoint a = *adjoint;
    for (int i = 0; i < count; i++)
        for (int k = 0, at = i * EXPERTS; k < experts; k += MRF_LANES, at += MRF_LANES) {
            const vf response = vf_load(a.response + at);
            const vf precision = vf_load(a.expert_precision + k);
            const vf weighted = response * a.clique_precision[i];
            const vf ratio = response * weighted * precision;
            const vf d_ratio = vf_select(ratio < MRF_SFOE_MAX_RATIO,
                                         vf_load(a.d_evidence + at) / (1 + ratio), (vf){0});
            add_to(a.d_response + at, 2 * d_ratio * weighted * precision);
            add_to(a.d_precision + k, d_ratio * response * weighted);
        }
}

static void rectify(float *d_hidden, const float *hidden, float *d_bias, int count, int width)
{
    for (int i = 0; i < count; i++)
        for (int k = 0, at = i * width; k < width; k += MRF_LANES, at += MRF_LANES) {
            const vf d = vf_select(vf_load(hidden + at) > 0, vf_load(d_hidden + at), (vf){0});
            vf_store(d_hidden + at, d);
            add_to(d_bias + k, d);
        }
}

static void pool(float *d_input, float *d_filters, const float *d_pooled, const float *input,
                 const float *filters, int columns, int rows, int width)
{
    for (int y = 0; y < rows; y++)
        for (int k = 0; k < width; k += MRF_LANES) {
            vf d_taps[9] = {{0}};
            for (int x = 0; x < columns; x++) {
                const int at = (y * columns + x) * width + k;
                const vf value = vf_load(input + at);
                vf sum = {0};
                MRF_UNROLLED (int tap = 0; tap < 9; tap++) {
                    const int to_x = x + 1 - tap % 3;
                    const int to_y = y + 1 - tap / 3;
                    if (to_x < 0 || to_x >= columns || to_y < 0 || to_y >= rows)
                        continue;
                    const vf d = vf_load(d_pooled + (to_y * columns + to_x) * width + k);
                    sum += d * vf_load(filters + tap * width + k);
                    d_taps[tap] += d * value;
                }
                add_to(d_input + at, sum);
            }
            MRF_UNROLLED (int tap = 0; tap < 9; tap++)
                add_to(d_filters + tap * width + k, d_taps[tap]);
        }
}

const MrfSfoeAdjointKernels MRF_KERNELS(mrf_sfoe_adjoint_kernels) = {release, evidence, rectify,
                                                                     pool};
