/* A clique's switch to each neighbouring frame is inferred in two parts. The likeliest destination
 * is chosen, and then weighed against "no link", for the clique as a whole and for each DCT band.
 * So an edge that is slightly off keeps its own bands, and all the others are still averaged. */
#include "models/motion/clique_kernels.h"

#include <math.h>

#include "models/motion/block.h"

static const float stray_cost = 6;
static const float still_bonus = 12;
static const float still_distance = 0.5f;
static const float stiffness = 9;
static const float misfit_stiffness = 0.1f;
static const float candidate_distance = 6;
static const float estimate_cost = 0.2f;
static const float estimate_cost2 = 0.3f;
static const float observed_cost = 20;
static const float observed_floor = 1.1f;
static const float far_cost = 0.15f;
static const float still_far_cost = 0.03f;
static const float band_cost = 0.03f;
static const float chroma_cost = 1;
static const float spread_cost = 0.2f;
static const float spread_floor = 1.5f;
static const float left_scale = 0.65f;
static const float bias_share = 0.1f;
static const float luma_share = 2;
static const float signal_cost = 2;
static const float signal_band_cost = 2;
static const float signal_floor = 1;
static const float signal_scale = 2;
static const float signal_prior = 3;
static const float chroma_link_cost = 1;
static const float memory = 0.2f;
static const float mean_cost = 0.02f;
static const float least_link = 0.02f;
static const float fresh_noise = 0.55f;

typedef struct {
    const MrfLinkJob *job;
    const MrfCliqueTables *tables;
    int x, y, colours;
    float gain;     /* of the noise's variance at this tone */
    float variance; /* of the noise, summed over the clique */
    Block observed[3];
    Block estimate;   /* its luma */
    Block slope[2];   /* of that, less its mean */
    Block signal;
    float signals;
    float xx, xy, yy; /* their products */
    /* For each band, sums over the links of a, a^2, a d and a d^2, where a link has the weight a
     * and differs from the clique by d. */
    Block weight[3], squares[3], pull[3], spread[3];
} Clique;

static void read_at(Block *block, const Clique *clique, const MrfImage *image, int plane,
                    MrfMotion motion)
{
    block_read(block, image, plane, clique->x * MRF_PHASES + (int)lrintf(motion.x * MRF_PHASES),
               clique->y * MRF_PHASES + (int)lrintf(motion.y * MRF_PHASES), clique->tables);
}

static void to_bands(Block *block, const Clique *clique)
{
    block_transform(block, clique->tables->dct, clique->tables->inverse_dct);
}

static void find_slopes(Clique *clique)
{
    const MrfImage *estimate = &clique->job->frame->estimate;
    for (int axis = 0; axis < 2; axis++) {
        const MrfMotion half = {axis ? 0 : 0.5f, axis ? 0.5f : 0};
        Block before;
        read_at(&clique->slope[axis], clique, estimate, 0, half);
        read_at(&before, clique, estimate, 0, (MrfMotion){-half.x, -half.y});
        block_subtract(&clique->slope[axis], &before);
        block_centre(&clique->slope[axis]);
    }
    clique->xx = block_dot(&clique->slope[0], &clique->slope[0]);
    clique->xy = block_dot(&clique->slope[0], &clique->slope[1]);
    clique->yy = block_dot(&clique->slope[1], &clique->slope[1]);
}

static void prepare(Clique *clique)
{
    const MrfLinkFrame *frame = clique->job->frame;
    read_at(&clique->estimate, clique, &frame->estimate, 0, (MrfMotion){0});
    const float tone =
        block_sum(&clique->estimate) / (MRF_NOISE_BANDS * sqrtf((float)clique->colours));
    const float gain = mrf_noise_tone_gain(clique->job->noise, tone);
    clique->gain = gain * gain;
    for (int c = 0; c < clique->colours; c++) {
        read_at(&clique->observed[c], clique, &frame->observed, c, (MrfMotion){0});
        clique->variance += MRF_NOISE_BANDS * clique->gain * clique->tables->variance[c];
    }
    find_slopes(clique);
    clique->signal = clique->estimate;
    block_centre(&clique->signal);
    to_bands(&clique->signal, clique);
    for (int j = 0; j < MRF_CLIQUE; j++) {
        Row *band = &clique->signal.rows[j];
        *band = 1 - 1 / (1 + *band * *band * ((const Row *)clique->tables->precision[0])[j] * (signal_scale / clique->gain));
    }
    clique->signals = block_sum(&clique->signal);
}

static bool lands_inside(const Clique *clique, MrfMotion motion)
{
    const MrfImage *frame = &clique->job->frame->observed;
    const float x = (float)clique->x + motion.x, y = (float)clique->y + motion.y;
    return x > -MRF_CLIQUE / 2.0f && x < (float)MAX(frame->width, MRF_CLIQUE) - MRF_CLIQUE / 2.0f &&
           y > -MRF_CLIQUE / 2.0f && y < (float)MAX(frame->height, MRF_CLIQUE) - MRF_CLIQUE / 2.0f;
}

typedef struct {
    MrfMotion motion;
    float misfit; /* of the estimates, in units of the noise's variance in luma */
    float energy; /* that and the prior */
} Candidate;

/* The energy of a destination, which if `movable` first moves by one Gauss-Newton step to the
 * fraction of a pixel that fits best. That keeps errors from adding up along a chain. */
static Candidate try_destination(const Clique *clique, const MrfLinkFrame *to, MrfMotion motion,
                                 float prior, bool movable)
{
    if (!lands_inside(clique, motion))
        return (Candidate){motion, INFINITY, INFINITY};
    const float variance = clique->gain * clique->tables->variance[0];
    Block gap;
    read_at(&gap, clique, &to->estimate, 0, motion);
    block_subtract(&gap, &clique->estimate);
    block_centre(&gap);
    float energy = block_dot(&gap, &gap);
    if (movable) {
        const float along_x = block_dot(&gap, &clique->slope[0]);
        const float along_y = block_dot(&gap, &clique->slope[1]);
        const float ridge =
            stiffness * variance + misfit_stiffness * energy + 1e-3f * (clique->xx + clique->yy);
        const float xx = clique->xx / ridge + 1, xy = clique->xy / ridge,
                    yy = clique->yy / ridge + 1;
        const float scale = 1 / (ridge * (xx * yy - xy * xy));
        const float dx = (xy * along_y - yy * along_x) * scale;
        const float dy = (xy * along_x - xx * along_y) * scale;
        const float share = 1 / MAX(1, fabsf(dx) + fabsf(dy));
        energy += share * (dx * along_x + dy * along_y);
        motion = (MrfMotion){motion.x + share * dx, motion.y + share * dy};
    }
    return (Candidate){motion, energy / variance, energy / variance + prior};
}

static MrfMotion follow(const Clique *clique, const MrfMotionField *flow, MrfMotion so_far,
                        float dx, float dy)
{
    const float centre = (MRF_CLIQUE - 1) / 2.0f;
    const MrfMotion step = mrf_motion_at(flow, (float)clique->x + centre + so_far.x + dx,
                                         (float)clique->y + centre + so_far.y + dy);
    return (MrfMotion){so_far.x + step.x, so_far.y + step.y};
}

static float distance(MrfMotion a, MrfMotion b)
{
    return fabsf(a.x - b.x) + fabsf(a.y - b.y);
}

/* The candidates are the flow's prediction, staying in place, and the flows to four sides, of which
 * one is right where the clique lies on the edge of a moving object. */
static Candidate choose_destination(const Clique *clique, const MrfMotionField *flow,
                                    const MrfLinkFrame *to, MrfMotion so_far)
{
    static const float sides[][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const MrfMotion predicted = follow(clique, flow, so_far, 0, 0);
    const MrfMotion still = {0};
    Candidate best = try_destination(clique, to, predicted, 0, true);
    Candidate other = try_destination(
        clique, to, still, distance(predicted, still) < still_distance ? -still_bonus : stray_cost,
        false);
    if (other.energy < best.energy)
        best = other;
    for (size_t i = 0; i < G_N_ELEMENTS(sides) && best.energy > stray_cost; i++) {
        const MrfMotion motion = follow(clique, flow, so_far, candidate_distance * sides[i][0],
                                        candidate_distance * sides[i][1]);
        if (distance(motion, predicted) < 1 || distance(motion, best.motion) < 1)
            continue;
        other = try_destination(clique, to, motion, stray_cost, true);
        if (other.energy < best.energy)
            best = other;
    }
    return best;
}

static float energy_of(const Block *blocks, int colours)
{
    float energy = 0;
    for (int c = 0; c < colours; c++) {
        const float mean = block_sum(&blocks[c]) / MRF_NOISE_BANDS;
        energy += block_dot(&blocks[c], &blocks[c]) - MRF_NOISE_BANDS * mean * mean;
    }
    return energy;
}

/* How much of a destination's noise is its own. A repeated frame, or a block that a codec copied
 * from the frame before, adds nothing to a mean. */
static float novelty(const Clique *clique, const Block *observed, Block *previous)
{
    for (int c = 0; c < clique->colours; c++)
        block_subtract(&previous[c], &observed[c]);
    const float share = energy_of(previous, clique->colours) / (2 * fresh_noise * clique->variance);
    memcpy(previous, observed, clique->colours * sizeof(Block));
    return MIN(share * share, 1);
}

/* The probability of the link against "no link". The clique's mean is left to its own band, so
 * that a change of exposure breaks no more than that. */
static float weigh_link(const Clique *clique, const Candidate *link, const Block *gap)
{
    const float estimated = link->misfit / MRF_NOISE_BANDS;
    const float observed = energy_of(gap, clique->colours) / (2 * clique->variance);
    return estimated * (estimate_cost + estimate_cost2 * estimated) +
                observed_cost * MAX(observed - observed_floor, 0);
}

static void add_link(Clique *clique, Block *gap, float link, float far, float mis, float *past)
{
    float excess = 0;
    for (int c = 0; c < clique->colours; c++) {
        const float cost = band_cost / clique->gain * (c ? chroma_cost : 1);
        to_bands(&gap[c], clique);
        if (!c) {
            Row sum = {0};
            for (int j = 0; j < MRF_CLIQUE; j++)
                sum += gap[0].rows[j] * gap[0].rows[j] * ((const Row *)clique->tables->precision[0])[j] * clique->signal.rows[j];
            excess = MAX(row_sum(&sum) / (2 * clique->gain) - signal_floor * clique->signals, 0) / (clique->signals + signal_prior);
            mis += signal_cost * excess + memory * *past + mean_cost * gap[0].rows[0][0] * gap[0].rows[0][0] * clique->tables->precision[0][0] / clique->gain;
            *past = MIN(mis, 20);
        }
        for (int j = 0; j < MRF_CLIQUE; j++) {
            const Row d = gap[c].rows[j];
            const Row surprise = d * d * ((const Row *)clique->tables->precision[c])[j] * cost;
            const Row weight = link / ((1 + surprise * surprise) * (far + mis * (c ? chroma_link_cost : 1) + (c ? 0 : signal_band_cost) * excess * clique->signal.rows[j]));
            clique->weight[c].rows[j] += weight;
            clique->squares[c].rows[j] += weight * weight;
            clique->pull[c].rows[j] += weight * d;
            clique->spread[c].rows[j] += weight * d * d;
        }
    }
}

static float share_known(const Clique *clique, const MrfLinkFrame *frame, MrfMotion motion)
{
    if (!frame->known.data)
        return 1;
    Block known;
    read_at(&known, clique, &frame->known, 0, (MrfMotion){rintf(motion.x), rintf(motion.y)});
    return block_sum(&known) / MRF_NOISE_BANDS;
}

/* Follows the clique from frame to frame, and returns its mean link to the first. */
static MrfMotion link_side(Clique *clique, MrfSide side)
{
    const MrfLinkFrame *frame = clique->job->frame;
    MrfMotion motion = {0}, mean = {0};
    Block previous[3] = {0};
    float past = 0;
    for (int steps = 1; steps <= clique->job->neighbours[side]; steps++) {
        const MrfMotionField *flow = &frame->motion[side];
        frame += mrf_side_step(side);
        const Candidate chosen = choose_destination(clique, flow, frame, motion);
        if (!isfinite(chosen.energy))
            break;
        motion = chosen.motion;
        Block gap[3];
        for (int c = 0; c < clique->colours; c++) {
            read_at(&gap[c], clique, &frame->observed, c, motion);
            block_subtract(&gap[c], &clique->observed[c]);
        }
        const float mis = weigh_link(clique, &chosen, gap);
        const float known = share_known(clique, frame, motion), link = known / (1 + mis);
        if (!(link > least_link))
            continue;
        if (steps == 1)
            mean = (MrfMotion){link * motion.x, link * motion.y};
        const bool still = motion.x == 0 && motion.y == 0;
        add_link(clique, gap, known * clique->job->trust * novelty(clique, gap, previous), 1 + (still ? still_far_cost : far_cost) * (float)steps, mis, &past);
    }
    return mean;
}

/* What is left in a band lies between the noise of the weighted mean and the posterior's variance,
 * which also counts the mismatch that made the weights small. */
static void merge(const Clique *clique, MrfCliqueLinks *links)
{
    float removed = 0, shares = 0;
    for (int c = 0; c < clique->colours; c++) {
        Block change, gone;
        for (int j = 0; j < MRF_CLIQUE; j++) {
            const Row w = clique->weight[c].rows[j];
            const Row mean = clique->pull[c].rows[j] / (1 + w);
            Row q = (clique->spread[c].rows[j] / (1 + w) - mean * mean) * ((const Row *)clique->tables->precision[c])[j] / clique->gain - spread_floor;
            q = (Row)((RowMask)q & (q > 0));
            const Row k = 1 / (1 + spread_cost * q * (1 + w));
            const Row own = 1 / (1 + k * w);
            const Row noise = (1 + k * k * clique->squares[c].rows[j]) * own * own;
            change.rows[j] = k * clique->pull[c].rows[j] * own;
            gone.rows[j] =
                1 - (noise + bias_share * (own - noise)) * (left_scale + (1 - left_scale) * own);
        }
        block_transform(&change, clique->tables->inverse_dct, clique->tables->dct);
        memcpy(links->change[c], &change, sizeof change);
        const float share = c ? 1 : luma_share;
        removed += share * block_sum(&gone) / MRF_NOISE_BANDS;
        shares += share;
    }
    links->removed = removed / shares;
}

static void link_clique(const MrfLinkJob *job, const MrfCliqueTables *tables, int x, int y,
                        MrfCliqueLinks *links)
{
    Clique clique = {job, tables, x, y, .colours = job->noise->colours};
    prepare(&clique);
    for (MrfSide side = 0; side < MRF_SIDES; side++) {
        const MrfMotion mean = link_side(&clique, side);
        const float step = (float)mrf_side_step(side);
        if (side == mrf_link_shown_side(job))
            links->direction = (MrfMotion){step * mean.x, step * mean.y};
    }
    merge(&clique, links);
}

const MrfCliqueKernels MRF_KERNELS(mrf_clique_kernels) = {link_clique};
