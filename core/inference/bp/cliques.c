/* Messages from 2x2 cliques. The energy of each joint state is found once, and serves all four.
 * States are a table: its rows are the pairs of labels of the two upper pixels, and its columns,
 * which a vector runs along, those of the two lower. */
#include <math.h>

#include "base/memory.h"
#include "base/vector.h"
#include "inference/bp/kernels.h"
#include "inference/bp/least.h"

enum { MAX_PAIRS = MRF_BP_MAX_BINS * MRF_BP_MAX_BINS };

static const float never = 1e30f;

/* The two pixels of one row of a clique. */
typedef struct {
    float response[MRF_BP_EXPERTS][MAX_PAIRS]; /* their share of each filter's, over sqrt 2 */
    float cost[MAX_PAIRS];                     /* their messages to the clique */
    float marginal[MAX_PAIRS];                 /* an energy, or for sum-product a chance */
} Half;

typedef struct {
    float *message[4];
    float incoming[4][MRF_BP_MAX_BINS];
    Half halves[2];
} Clique;

static void gather(const MrfBpCliques *job, int x, int y, Clique *clique)
{
    const MrfBp *bp = job->bp;
    const int labels = bp->labels;
    const int middle = labels / 2;
    float values[4][MRF_BP_MAX_BINS];
    for (int corner = 0; corner < 4; corner++) {
        const int u = x + corner % 2, v = y + corner / 2;
        const float centre =
            mrf_image_row(&bp->centre, 0, v)[u] - mrf_image_row(&bp->centre, 0, y)[x];
        const float step = mrf_image_row(job->step, 0, v)[u];
        clique->message[corner] =
            job->messages + (((size_t)v * bp->centre.width + u) * 4 + corner) * labels;
        mrf_bp_clique_belief(job, u, v, clique->incoming[corner]);
        for (int label = 0; label < labels; label++) {
            clique->incoming[corner][label] -= clique->message[corner][label];
            values[corner][label] =
                (centre + step * (float)(label - middle)) * (float)(G_SQRT2 / 2);
        }
    }
    for (int left = 0; left < 4; left += 2) {
        Half *half = &clique->halves[left / 2];
        for (int a = 0; a < labels; a++)
            for (int b = 0; b < labels; b++) {
                half->cost[a * labels + b] =
                    clique->incoming[left][a] + clique->incoming[left + 1][b];
                for (int k = 0; k < MRF_BP_EXPERTS; k++)
                    half->response[k][a * labels + b] =
                        job->experts->filters[k][left] * values[left][a] +
                        job->experts->filters[k][left + 1] * values[left + 1][b];
            }
    }
}

/* Fills the table, and gives both halves their min-marginals. */
MRF_INLINE void minimise(const MrfBpExperts *experts, Half *upper, Half *lower, int pairs,
                         float *table)
{
    const int columns = mrf_round_up(pairs, MRF_LANES);
    for (int j = 0; j < columns; j += MRF_LANES)
        vf_store(lower->marginal + j, vf_set(never));
    for (int i = 0; i < pairs; i++) {
        vf least = vf_set(never);
        for (int j = 0; j < columns; j += MRF_LANES) {
            vf energy = upper->cost[i] + vf_load(lower->cost + j);
            MRF_UNROLLED (int k = 0; k < MRF_BP_EXPERTS; k++) {
                const vf response = upper->response[k][i] + vf_load(lower->response[k] + j);
                energy += experts->alpha[k] * vf_log(1 + response * response);
            }
            vf_store(table + i * columns + j, energy);
            vf_store(lower->marginal + j, vf_min(vf_load(lower->marginal + j), energy));
            least = vf_min(least, energy);
        }
        upper->marginal[i] = vf_least(least);
    }
}

/* Replaces the min-marginals with sums over the table. */
MRF_INLINE void marginalise(Half *upper, Half *lower, int pairs, const float *table)
{
    const int columns = mrf_round_up(pairs, MRF_LANES);
    float least = never;
    for (int i = 0; i < pairs; i++)
        least = MIN(least, upper->marginal[i]);
    for (int j = 0; j < columns; j += MRF_LANES)
        vf_store(lower->marginal + j, vf_set(0));
    for (int i = 0; i < pairs; i++) {
        vf sum = {0};
        for (int j = 0; j < columns; j += MRF_LANES) {
            const vf chance = vf_exp(least - vf_load(table + i * columns + j));
            vf_store(lower->marginal + j, vf_load(lower->marginal + j) + chance);
            sum += chance;
        }
        upper->marginal[i] = vf_sum(sum);
    }
}

static void answer(const MrfBpCliques *job, const Clique *clique, int corner)
{
    const int labels = job->bp->labels;
    const float *marginal = clique->halves[corner / 2].marginal;
    const int own = corner % 2 ? 1 : labels;
    const int other = corner % 2 ? labels : 1;
    float fresh[MRF_BP_MAX_BINS];
    float least = never;
    for (int a = 0; a < labels; a++) {
        float lowest = never;
        float sum = 0;
        for (int b = 0; b < labels; b++) {
            lowest = MIN(lowest, marginal[a * own + b * other]);
            sum += marginal[a * own + b * other];
        }
        fresh[a] = (job->bp->sum_product ? -logf(sum) : lowest) - clique->incoming[corner][a];
        least = MIN(least, fresh[a]);
    }
    float *message = clique->message[corner];
    for (int a = 0; a < labels; a++)
        message[a] = job->damping * message[a] + (1 - job->damping) * (fresh[a] - least);
}

static void row(void *data, int index, int thread)
{
    const MrfBpCliques *job = data;
    const MrfImage *precision = &job->bp->precision;
    const int pairs = job->bp->labels * job->bp->labels;
    const int y = job->first_row + 2 * index;
    float *table = job->energies + (size_t)thread * pairs * MAX_PAIRS;
    Clique clique = {0};
    for (int j = pairs; j < MAX_PAIRS; j++)
        clique.halves[1].cost[j] = never;
    for (int i = 0; i < precision->width - 1; i++) {
        const int x = job->backwards ? precision->width - 2 - i : i;
        bool movable[4];
        for (int corner = 0; corner < 4; corner++)
            movable[corner] = !isinf(mrf_image_row(precision, 0, y + corner / 2)[x + corner % 2]);
        if (!(movable[0] || movable[1] || movable[2] || movable[3]))
            continue;
        gather(job, x, y, &clique);
        minimise(job->experts, &clique.halves[0], &clique.halves[1], pairs, table);
        if (job->bp->sum_product)
            marginalise(&clique.halves[0], &clique.halves[1], pairs, table);
        for (int corner = 0; corner < 4; corner++)
            if (movable[corner])
                answer(job, &clique, corner);
    }
}

const MrfBpKernels MRF_KERNELS(mrf_bp_clique_kernels) = {row};
