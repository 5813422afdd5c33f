/* Messages between neighbours. A vector holds successive labels. */
#include <math.h>

#include "base/memory.h"
#include "base/vector.h"
#include "inference/bp/kernels.h"
#include "inference/bp/least.h"

enum { ROOM = MRF_BP_MAX_LABELS + MRF_LANES };

static const float never = 1e30f;
static const float silence[MRF_BP_MAX_LABELS];

/* A term of a sum that is this much dearer than another is lost in its rounding. */
static const float negligible = 17;

/* The sender's labels that can matter, and what each costs above the best. They start as a run
 * without gaps. */
typedef struct {
    int count;
    float label[MRF_BP_MAX_LABELS], cost[MRF_BP_MAX_LABELS];
} Sources;

/* Some labels, from the start of a vector. */
typedef struct {
    int first, last;
} Stretch;

MRF_INLINE int best_label(const float *cost, Stretch stretch)
{
    vf lowest = vf_set(never);
    vf where = {0};
    vf label = vf_ramp() + (float)stretch.first;
    for (int a = stretch.first; a <= stretch.last; a += MRF_LANES, label += MRF_LANES) {
        const vf own = vf_load(cost + a);
        where = vf_max(where, vf_select(own < lowest, label, vf_set(0)));
        lowest = vf_min(lowest, own);
    }
    return (int)vf_least(vf_select(lowest == vf_least(lowest), where, vf_set(never)));
}

MRF_INLINE float margin(const MrfBpPairs *job)
{
    return job->bp->sum_product ? negligible : 0;
}

/* The labels that can be a source of any of a pixel's messages. Taking one message out of the
 * belief gains a label at most its slack, so twice the slack tells. */
MRF_INLINE Stretch find_stretch(const MrfBpPairs *job, const float *belief, int best)
{
    const int labels = job->bp->labels;

    const float *slack = job->potential->slack + MRF_BP_MAX_LABELS - best;
    const float limit = belief[best] + margin(job);
    vf first = vf_set((float)best);
    vf last = first;
    vf label = vf_ramp();
    for (int a = 0; a < labels; a += MRF_LANES, label += MRF_LANES) {
        const vi matters = vf_load(belief + a) < limit + 2 * vf_load(slack + a);
        const vf chosen = vf_select(matters, label, vf_set((float)best));
        first = vf_min(first, chosen);
        last = vf_max(last, chosen);
    }
    return (Stretch){(int)vf_least(first) / MRF_LANES * MRF_LANES, -(int)vf_least(-last)};
}

/* Leaves out what the best label beats at every label of the receiver, which changes no message. */
MRF_INLINE void find_sources(const MrfBpPairs *job, const float *belief, const float *received,
                             Stretch stretch, Sources *sources)
{
    float cost[ROOM];
    for (int a = stretch.first; a <= stretch.last; a += MRF_LANES)
        vf_store(cost + a, vf_load(belief + a) - vf_load(received + a));
    const int best = best_label(cost, stretch);
    const float *slack = job->potential->slack + MRF_BP_MAX_LABELS - best;
    const float least = cost[best];
    vf first = vf_set((float)best);
    vf last = first;
    for (int a = stretch.first; a <= stretch.last; a += MRF_LANES) {
        const vf excess = vf_load(cost + a) - least;
        const vi matters = excess < vf_load(slack + a) + margin(job);
        const vf chosen = vf_select(matters, vf_ramp() + (float)a, vf_set((float)best));
        first = vf_min(first, chosen);
        last = vf_max(last, chosen);
    }
    const int from = (int)vf_least(first);
    sources->count = 1 - (int)vf_least(-last) - from;
    for (int i = 0; i < sources->count; i += MRF_LANES) {
        vf_store(sources->label + i, vf_ramp() + (float)(from + i));
        vf_store(sources->cost + i, vf_load(cost + from + i) - least);
    }
}

MRF_INLINE vf energy(const MrfBpPotential *potential, vf difference)
{
    const vf square = difference * difference;
    if (!potential->quadratics)
        return potential->alpha * vf_log(1 + potential->sharpness * square);
    vf least = vf_set(potential->ceiling);
    for (int k = 0; k < potential->quadratics; k++)
        least = vf_min(least, potential->curvature[k] * square + potential->offset[k]);
    return least;
}

/* The analyser does not see that there is always a source: the cheapest label.
 * NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult) */

/* Every source against every label b of the receiver, which is the sender's b + shift. */
MRF_INLINE void send_directly(const MrfBpPairs *job, bool sum_product, Sources *sources,
                              float shift, float *message)
{
    enum { BLOCK = 16 / MRF_LANES }; /* the stride is a multiple of 16 */
    const int stride = job->stride;
    const int count = sources->count;
    const int last = (int)sources->label[0] + count - 1;
    const int span = stride + count - 1;
    float table[2 * ROOM];
    for (int i = 0; i < span; i += MRF_LANES) {
        const vf cost = energy(job->potential, vf_ramp() + (float)(i - last) + shift);
        vf_store(table + i, sum_product ? vf_exp(-cost) : cost);
    }

    for (int i = 0; sum_product && i < sources->count; i += MRF_LANES)
        vf_store(sources->cost + i, vf_exp(-vf_load(sources->cost + i)));
    for (int b = 0; b < stride; b += BLOCK * MRF_LANES) {
        vf result[BLOCK];
        for (int v = 0; v < BLOCK; v++)
            result[v] = vf_set(sum_product ? 0 : never);
        for (int i = 0; i < count; i++)
            for (int v = 0; v < BLOCK; v++) {
                const vf term = vf_load(table + (count - 1 - i) + b + v * MRF_LANES);
                result[v] = sum_product ? result[v] + term * sources->cost[i]
                                        : vf_min(result[v], term + sources->cost[i]);
            }
        for (int v = 0; v < BLOCK; v++)
            vf_store(message + b + v * MRF_LANES, sum_product ? -vf_log(result[v]) : result[v]);
    }
}

/* Felzenszwalb and Huttenlocher's lower envelope of parabolas. Keeps the sources that are on it,
 * and gives the label from which each is the lowest. A flatter parabola needs no other source. */
MRF_INLINE void keep_envelope(Sources *sources, float curvature, float *from)
{
    const float half_width = 0.5f / curvature;
    int top = 0;
    from[0] = -never;
    for (int i = 1; i < sources->count; i++) {
        const float label = sources->label[i];
        const float cost = sources->cost[i];
        float crossing;
        while ((crossing = 0.5f * (label + sources->label[top]) +
                           half_width * (cost - sources->cost[top]) /
                               (label - sources->label[top])) <= from[top] &&
               top > 0)
            top--;
        top++;
        sources->label[top] = label;
        sources->cost[top] = cost;
        from[top] = crossing;
    }
    sources->count = top + 1;
    from[top + 1] = never;
}

/* The least of one distance transform for each quadratic. */
MRF_INLINE void send_by_transforms(const MrfBpPairs *job, Sources *sources, float shift,
                                   float *message)
{
    const MrfBpPotential *potential = job->potential;
    const int stride = job->stride;
    for (int b = 0; b < stride; b += MRF_LANES)
        vf_store(message + b, vf_set(potential->ceiling));
    for (int k = 0; k < potential->quadratics; k++) {
        const float curvature = potential->curvature[k];
        float from[MRF_BP_MAX_LABELS + 1];
        keep_envelope(sources, curvature, from);
        /* Any parabola bounds the message, so one may run over the ends of its stretch. */
        const float lowest = sources->label[0] - potential->reach[k] - shift;
        const float highest = sources->label[sources->count - 1] + potential->reach[k] - shift;
        const int end = (int)CLAMP(highest + 1, 0, (float)stride);
        int i = 0;
        for (int b = (int)CLAMP(lowest, 0, (float)stride) / MRF_LANES * MRF_LANES; b < end;
             b += MRF_LANES) {
            const float start = (float)b + shift;
            const vf at = vf_ramp() + start;
            vf least = vf_set(never);
            while (from[i + 1] < start)
                i++;
            for (;; i++) {
                const vf gap = at - sources->label[i];
                least = vf_min(least, curvature * gap * gap + sources->cost[i]);
                if (from[i + 1] > start + (MRF_LANES - 1))
                    break;
            }
            vf_store(message + b, vf_min(vf_load(message + b), least + potential->offset[k]));
        }
    }
}

/* NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult) */

MRF_INLINE void send(const MrfBpPairs *job, const float *belief, const float *received,
                     Stretch stretch, float shift, float *message)
{
    Sources sources;
    find_sources(job, belief, received, stretch, &sources);
    shift = CLAMP(shift, -1e6f, 1e6f);
    if (job->bp->sum_product)
        send_directly(job, true, &sources, shift, message);
    else if (job->potential->quadratics)
        send_by_transforms(job, &sources, shift, message);
    else
        send_directly(job, false, &sources, shift, message);
}

static void update_pixel(const MrfBpPairs *job, int x, int y)
{
    const MrfBp *bp = job->bp;
    const int width = bp->centre.width;
    const MrfBpData data = mrf_bp_data(bp, x, y, job->step);
    const int middle = bp->labels / 2;
    const int around[4][2] = {{x + 1, y}, {x, y + 1}, {x - 1, y}, {x, y - 1}};
    float *links[4], shifts[4];
    const float *received[4] = {silence, silence, silence, silence};
    bool listens[4];
    bool needed = job->conclude;
    int count = 0;
    for (int side = 0; side < 4; side++) {
        const int u = around[side][0], v = around[side][1];
        if (u < 0 || v < 0 || u >= width || v >= bp->centre.height)
            continue;
        const size_t owner = (size_t)MIN(y, v) * width + MIN(x, u);
        links[count] = job->messages + (2 * owner + side % 2) * job->stride;
        shifts[count] =
            (mrf_image_row(&bp->centre, 0, v)[u] - mrf_image_row(&bp->centre, 0, y)[x]) / job->step;
        received[count] = job->receive && !data.fixed ? links[count] : silence;
        listens[count] = job->send && !isinf(mrf_image_row(&bp->precision, 0, v)[u]);
        needed |= listens[count++];
    }
    if (!needed)
        return;
    float belief[ROOM];
    for (int a = 0; a < bp->labels; a += MRF_LANES) {
        const vf label = vf_ramp() + (float)a;
        const vf gap = label - ((float)middle + data.observed);
        const vf sum = data.half_precision * gap * gap +
                       (vf_load(received[0] + a) + vf_load(received[1] + a)) +
                       (vf_load(received[2] + a) + vf_load(received[3] + a));
        vf_store(belief + a, vf_select(label < (float)bp->labels, sum, vf_set(never)));
    }
    const int best = best_label(belief, (Stretch){0, bp->labels - 1});
    const Stretch stretch = job->send ? find_stretch(job, belief, best) : (Stretch){0};
    for (int i = 0; i < count; i++) {
        /* The same link of the pixel whose turn is next. */
        for (int a = 0; x + 2 < width && a < job->stride; a += MRF_MAX_LANES)
            __builtin_prefetch(links[i] + 4 * job->stride + a);
        if (listens[i])
            send(job, belief, received[i], stretch, shifts[i], links[i]);
    }
    if (job->conclude)
        mrf_bp_conclude(bp, x, y, job->step, belief, best);
}

static void row(void *data, int y, G_GNUC_UNUSED int thread)
{
    const MrfBpPairs *job = data;
    for (int x = (y + job->colour) % 2; x < job->bp->centre.width; x += 2)
        update_pixel(job, x, y);
}

const MrfBpKernels MRF_KERNELS(mrf_bp_pair_kernels) = {row};
