#include "models/foe/kernels.h"

#include "base/vector.h"

/* With `direction` -1, the filter is turned round. */
MRF_INLINE vf convolve_side(const float *filter, int side, ptrdiff_t row_stride, int direction,
                            const float *at)
{
    const int before = (side - 1) / 2;
    vf sum = {0};
    MRF_UNROLLED (int y = 0; y < side; y++) {
        const float *row = at + direction * ((y - before) * row_stride - before);
        vf part = filter[y * side] * vf_load(row);
        MRF_UNROLLED (int x = 1; x < side; x++)
            part += filter[y * side + x] * vf_load(row + direction * x);
        sum += part;
    }
    return sum;
}

MRF_INLINE vf convolve(MrfFoeSpan span, int direction, const float *at)
{
    return span.side == 5 ? convolve_side(span.filter, 5, span.row_stride, direction, at)
                          : convolve_side(span.filter, 2, span.row_stride, direction, at);
}

static void respond(const MrfFoeSpan *shared, const float *x, const float *mask,
                    float *restrict out)
{
    const MrfFoeSpan span = *shared;
    for (ptrdiff_t i = span.first; i < span.end; i += MRF_LANES)
        vf_store(out + i, vf_load(mask + i) * convolve(span, 1, x + i));
}

static void slope(const MrfFoeSpan *shared, const float *x, const float *mask, float alpha,
                  float *restrict out)
{
    const MrfFoeSpan span = *shared;
    for (ptrdiff_t i = span.first; i < span.end; i += MRF_LANES) {
        const vf response = vf_load(mask + i) * convolve(span, 1, x + i);
        vf_store(out + i, alpha * response / (1 + 0.5f * response * response));
    }
}

static void spread(const MrfFoeSpan *shared, const float *cliques, float *restrict sum)
{
    const MrfFoeSpan span = *shared;
    for (ptrdiff_t i = span.first; i < span.end; i += MRF_LANES)
        vf_store(sum + i, vf_load(sum + i) + convolve(span, -1, cliques + i));
}

MRF_INLINE void correlate_side(MrfFoeSpan span, int side, const float *cliques, const float *x,
                               float *taps)
{
    const int before = (side - 1) / 2;
    for (int y = 0; y < side; y++) {
        const float *row = x + (y - before) * span.row_stride - before;
        vf sums[5] = {0};
        for (ptrdiff_t i = span.first; i < span.end; i += MRF_LANES)
            MRF_UNROLLED (int tap = 0; tap < side; tap++)
                sums[tap] += vf_load(cliques + i) * vf_load(row + i + tap);
        for (int tap = 0; tap < side; tap++)
            taps[y * side + tap] += vf_sum(sums[tap]);
    }
}

static void correlate(const MrfFoeSpan *span, const float *cliques, const float *x, float *taps)
{
    if (span->side == 5)
        correlate_side(*span, 5, cliques, x, taps);
    else
        correlate_side(*span, 2, cliques, x, taps);
}

const MrfFoeKernels MRF_KERNELS(mrf_foe_kernels) = {respond, slope, spread, correlate};
