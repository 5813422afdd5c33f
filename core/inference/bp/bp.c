/* The schedules, and what beliefs say. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "inference/bp/kernels.h"

/* A data energy this steep leaves no other label a chance, and is far from overflow. */
static const float steepest = 1e4f;
static const float farthest = 1e4f;

MrfBpData mrf_bp_data(const MrfBp *bp, int x, int y, float step)
{
    const float precision = mrf_image_row(&bp->precision, 0, y)[x];
    if (isinf(precision))
        return (MrfBpData){.fixed = true, .half_precision = steepest};
    const float observed =
        (mrf_image_row(&bp->observed, 0, y)[x] - mrf_image_row(&bp->centre, 0, y)[x]) / step;
    return (MrfBpData){false, CLAMP(observed, -farthest, farthest),
                       MIN(0.5f * precision * step * step, steepest)};
}

/* The lowest point of the parabola through the best label and its neighbours. */
static float refined_mode(const float *belief, int labels, int best)
{
    if (best == 0 || best == labels - 1)
        return (float)best;
    const float before = belief[best - 1] - belief[best];
    const float after = belief[best + 1] - belief[best];
    return (float)best + (before + after > 0 ? 0.5f * (before - after) / (before + after) : 0);
}

void mrf_bp_conclude(const MrfBp *bp, int x, int y, float step, const float *belief, int best)
{
    const int middle = bp->labels / 2;
    float at = refined_mode(belief, bp->labels, best);
    if (bp->sum_product || bp->deviation.data) {
        float moments[3] = {0};
        for (int label = 0; label < bp->labels; label++) {
            const float excess = belief[label] - belief[best];
            const float chance = excess < 20 ? expf(-excess) : 0;
            const float gap = (float)(label - best);
            moments[0] += chance;
            moments[1] += chance * gap;
            moments[2] += chance * gap * gap;
        }
        const float mean = moments[1] / moments[0];
        at = bp->sum_product ? (float)best + mean : at;
        if (bp->deviation.data)
            mrf_image_row(&bp->deviation, 0, y)[x] =
                step * sqrtf(MAX(moments[2] / moments[0] - mean * mean, 0));
    }
    const bool fixed = isinf(mrf_image_row(&bp->precision, 0, y)[x]);
    mrf_image_row(&bp->estimate, 0, y)[x] =
        mrf_image_row(&bp->centre, 0, y)[x] + (fixed ? 0 : step * (at - (float)middle));
}

static float *new_messages(const MrfBp *bp, size_t floats, MrfArena *scratch, GError **error)
{
    const size_t pixels = (size_t)bp->centre.width * bp->centre.height;
    return mrf_arena_alloc(scratch, pixels, floats * sizeof(float), error);
}

bool mrf_bp_pairs(const MrfBp *bp, float step, const MrfBpPotential *potential, MrfArena *scratch,
                  const MrfContext *context, GError **error)
{
    g_return_val_if_fail(bp->labels <= MRF_BP_MAX_LABELS && bp->iterations > 0, false);
    const unsigned mark = mrf_arena_mark(scratch);
    MrfBpPairs job = {bp, potential, step, .stride = mrf_round_up(bp->labels, MRF_MAX_LANES)};
    bool ok = (job.messages = new_messages(bp, 2 * (size_t)job.stride, scratch, error));
    /* A colour concludes at its last turn, and the very last turn does nothing else. */
    const int turns = 2 * bp->iterations + 1;
    for (int turn = 0; ok && turn < turns; turn++) {
        job.colour = turn % 2;
        job.receive = turn > 0;
        job.send = turn < turns - 1;
        job.conclude = turn >= turns - 2;
        mrf_parallel_for(context, bp->centre.height, mrf_bp_pair_kernels(context->level)->row,
                         &job);
        ok = mrf_context_step(context, (turn + 1.0) / turns, error);
    }
    mrf_arena_reset(scratch, mark);
    return ok;
}

void mrf_bp_clique_belief(const MrfBpCliques *job, int x, int y, float *belief)
{
    const int labels = job->bp->labels;
    const int middle = labels / 2;
    const MrfBpData data = mrf_bp_data(job->bp, x, y, mrf_image_row(job->step, 0, y)[x]);
    const float *messages = job->messages + ((size_t)y * job->bp->centre.width + x) * 4 * labels;
    for (int label = 0; label < labels; label++) {
        const float gap = (float)(label - middle) - data.observed;
        belief[label] = data.half_precision * gap * gap + messages[label] +
                        messages[labels + label] + messages[2 * labels + label] +
                        messages[3 * labels + label];
    }
}

static void conclude_row(void *data, int y, G_GNUC_UNUSED int thread)
{
    const MrfBpCliques *job = data;
    float belief[MRF_BP_MAX_BINS] = {0};
    for (int x = 0; x < job->bp->centre.width; x++) {
        mrf_bp_clique_belief(job, x, y, belief);
        int best = job->bp->labels / 2;
        for (int label = 0; label < job->bp->labels; label++)
            best = belief[label] < belief[best] ? label : best;
        mrf_bp_conclude(job->bp, x, y, mrf_image_row(job->step, 0, y)[x], belief, best);
    }
}

/* A turn can take seconds, so it reports its progress band by band. */
static bool clique_turn(MrfBpCliques *job, int parity, const MrfContext *context, GError **error)
{
    const int band = 2 * context->threads;
    const int rows = (job->bp->centre.height - parity) / 2;
    for (int done = 0; done < rows; done += band) {
        job->first_row = parity + 2 * done;
        mrf_parallel_for(context, MIN(band, rows - done),
                         mrf_bp_clique_kernels(context->level)->row, job);
        if (!mrf_context_step(context, (double)done / rows, error))
            return false;
    }
    return true;
}

bool mrf_bp_cliques(const MrfBp *bp, const MrfImage *step, const MrfBpExperts *experts,
                    MrfArena *scratch, const MrfContext *context, GError **error)
{
    g_return_val_if_fail(bp->labels <= MRF_BP_MAX_BINS, false);
    const unsigned mark = mrf_arena_mark(scratch);
    const size_t states = (size_t)bp->labels * bp->labels * MRF_BP_MAX_BINS * MRF_BP_MAX_BINS;
    MrfBpCliques job = {.bp = bp, .experts = experts, .step = step};
    bool ok = (job.messages = new_messages(bp, 4 * (size_t)bp->labels, scratch, error)) &&
              (job.energies = mrf_arena_new_array(scratch, float, context->threads *states, error));
    if (ok)
        memset(job.messages, 0,
               sizeof(float) * 4 * bp->labels * bp->centre.width * bp->centre.height);
    const int turns = 2 * bp->iterations;
    for (int turn = 0; ok && turn < turns; turn++) {
        const MrfContext part =
            mrf_context_part(context, (double)turn / turns, (turn + 1.0) / turns);
        job.backwards = turn / 2 % 2;
        job.damping = turn < 2 ? 0 : experts->damping;
        ok = clique_turn(&job, turn % 2, &part, error);
    }
    if (ok)
        mrf_parallel_for(context, bp->centre.height, conclude_row, &job);
    mrf_arena_reset(scratch, mark);
    return ok;
}
