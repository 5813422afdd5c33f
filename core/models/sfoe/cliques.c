#include "models/sfoe/cliques.h"

#include "base/vector.h"

enum { SIDE = MRF_SFOE_SIDE, STRIDE = MRF_SFOE_STRIDE, EXPERTS = MRF_SFOE_EXPERTS };

/* Half of a clique's row. */
typedef float Half __attribute__((vector_size(STRIDE * sizeof(float)), aligned(4), may_alias));

static void gather(MrfMatrix cliques, MrfMatrix plane, int count)
{
    for (int i = 0; i < count; i++)
        MRF_UNROLLED (int y = 0; y < SIDE; y++)
            memcpy(cliques.data + i * cliques.stride + y * SIDE,
                   plane.data + y * plane.stride + i * STRIDE, SIDE * sizeof(float));
}

static void scatter(MrfMatrix plane, MrfMatrix cliques, int count)
{
    Half carried[SIDE] = {{0}};
    for (int i = 0; i < count; i++) {
        const Half *clique = (const Half *)(cliques.data + i * cliques.stride);
        MRF_UNROLLED (int y = 0; y < SIDE; y++) {
            ((Half *)(plane.data + y * plane.stride))[i] += carried[y] + clique[2 * y];
            carried[y] = clique[2 * y + 1];
        }
    }
    for (int y = 0; y < SIDE; y++)
        ((Half *)(plane.data + y * plane.stride))[count] += carried[y];
}

static void spread(MrfMatrix plane, MrfMatrix values, const float *window, int count)
{
    for (int y = 0; y < SIDE; y++) {
        const Half *weights = (const Half *)(window + y * SIDE);
        const Half left = weights[0];
        const Half right = weights[1];
        Half *row = (Half *)(plane.data + y * plane.stride);
        float before = 0;
        for (int i = 0; i <= count; i++) {
            const float value = i < count ? values.data[i * values.stride] : 0;
            row[i] += before * right + value * left;
            before = value;
        }
    }
}

static void evidence(float *evidence, const float *response, const float *expert_precision,
                     const float *clique_precision, int count, int experts)
{
    for (int i = 0; i < count; i++, evidence += EXPERTS, response += EXPERTS) {
        const float precision = clique_precision[i];
        for (int k = 0; k < experts; k += MRF_LANES) {
            const vf r = vf_load(response + k);
            const vf ratio = r * r * (vf_load(expert_precision + k) * precision);
            vf_store(evidence + k, vf_log(1 + vf_min(ratio, vf_set(MRF_SFOE_MAX_RATIO))));
        }
    }
}

static void pool(float *pooled, const float *const rows[3], const float *filters, int count,
                 int width)
{
    const float *const above = rows[0], *const own = rows[1], *const below = rows[2];
    for (int k = 0; k < width; k += MRF_LANES) {
        vf taps[9];
        MRF_UNROLLED (int tap = 0; tap < 9; tap++)
            taps[tap] = vf_load(filters + tap * width + k);
        vf unfinished = {0}; /* the last clique's sum, which lacks this column */
        vf begun = {0};      /* this clique's, which has the last column only */
        for (int i = 0, at = k; i < count; i++, at += width) {
            const vf a = vf_load(above + at), b = vf_load(own + at), c = vf_load(below + at);
            if (i)
                vf_store(pooled + at - width, unfinished + a * taps[2] + b * taps[5] + c * taps[8]);
            unfinished = begun + a * taps[1] + b * taps[4] + c * taps[7];
            begun = a * taps[0] + b * taps[3] + c * taps[6];
        }
        vf_store(pooled + (count - 1) * width + k, unfinished);
    }
}

static void release(const MrfSfoeSwitches *switches, int count, int experts)
{
    const MrfSfoeSwitches row = *switches;
    const float *gain = row.round->evidence_gain;
    const float *data_weight = row.round->data_weight;
    for (int i = 0; i < count; i++)
        for (int k = 0, at = i * EXPERTS; k < experts; k += MRF_LANES, at += MRF_LANES) {
            const vf odds =
                vf_load(row.switches + at) + vf_load(gain + k) * vf_load(row.evidence + at);
            const vf released = vf_sigmoid(odds);
            const vf response = vf_load(row.response + at);
            const vf blend =
                response + vf_load(data_weight + k) * (vf_load(row.observed + at) - response);
            vf_store(row.switches + at, released);
            vf_store(row.released + at, released * blend);
        }
}

static void sigmoid(float *values, int count)
{
    for (int i = 0; i < count; i += MRF_LANES)
        vf_store(values + i, vf_sigmoid(vf_load(values + i)));
}

const MrfSfoeKernels MRF_KERNELS(mrf_sfoe_kernels) = {gather,  scatter, evidence, pool,
                                                      release, sigmoid, spread};
