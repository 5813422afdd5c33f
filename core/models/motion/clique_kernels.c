/* A clique's switch to each neighbouring frame is inferred in two parts. The likeliest destination
 * is chosen, and then weighed against "no link", for the clique as a whole and for each DCT band.
 * So an edge that is slightly off keeps its own bands, and all the others are still averaged.
 *
 * A link's weight is the precision of what it observes: 1 / (1 + its costs), where a cost is the
 * variance of a mismatch in units of the noise's. */
#include "models/motion/clique_kernels.h"

#include "models/motion/destination.h"

/* Of a whole link. */
static const float estimate_cost = 0.1f;  /* times m (1 + m), where the estimates differ by m */
static const float observed_cost = 20;    /* where the observations differ by more than */
static const float observed_floor = 1.1f; /* this multiple of what the noise explains */
static const float detail_cost = 2;       /* likewise in the bands that hold detail */
static const float mean_cost = 0.02f;     /* where their means differ */
static const float far_cost = 0.15f;      /* for each frame that a link moves through */
static const float least_link = 0.02f;
static const float fresh_noise = 0.55f; /* a frame that differs by less of the noise is a repeat */

/* Of one band. */
static const float band_limit = 20; /* the squared difference that halves its weight */
static const float detail_band_cost = 2;
static const float spread_cost = 0.2f;  /* where the frames scatter by more than */
static const float spread_floor = 1.5f; /* this multiple of the noise's variance */

static const float detail_floor = 0.5f; /* the variance at which a band is half taken for detail */
static const float detail_prior = 3;    /* bands that are taken to match */

enum { MOST_MISSES = 2 }; /* frames in a row without a link, after which a clique is lost */

/* For each band, sums over the links of a, a^2, a d and a d^2, where a link has the weight a and
 * differs from the clique by d. */
typedef struct {
    Block weight, squares, pull, spread;
} Sums;

typedef struct {
    Origin origin;
    int colours;
    float variance; /* of the noise, summed over the clique */
    Block observed[3];
    Block precision[3]; /* of the noise in each band */
    Block detail;       /* 0 to 1: whether the estimate's luma stands above the noise in a band */
    float details;      /* their sum */
    Sums sums[3];
} Clique;

static void to_bands(Block *block, const Clique *clique)
{
    block_transform(block, clique->origin.tables->dct, clique->origin.tables->inverse_dct);
}

static void prepare(Clique *clique)
{
    const Origin *origin = &clique->origin;
    clique->variance = 0;
    for (int c = 0; c < clique->colours; c++) {
        read_at(&clique->observed[c], origin, &origin->frame->observed, c, (MrfMotion){0});
        clique->variance += MRF_NOISE_BANDS * origin->gain * origin->tables->variance[c];
        FOR_BLOCK (k)
            clique->precision[c].v[k] =
                block_table(origin->tables->precision[c], k) * (1 / origin->gain);
        clique->sums[c] = (Sums){0};
    }
    Block bands = origin->estimate;
    block_centre(&bands);
    to_bands(&bands, clique);
    FOR_BLOCK (k)
        clique->detail.v[k] =
            1 - detail_floor / (detail_floor + bands.v[k] * bands.v[k] * clique->precision[0].v[k]);
    clique->details = block_sum(&clique->detail);
}

/* Of bands, without the means. */
MRF_INLINE float energy_of(const Block *blocks, int colours)
{
    vf sum = {0};
    for (int c = 0; c < colours; c++)
        FOR_BLOCK (k) {
            const vf square = blocks[c].v[k] * blocks[c].v[k];
            sum += k ? square : vf_select(vf_ramp() > 0, square, vf_set(0));
        }
    return vf_sum(sum);
}

/* How much of a destination's noise is its own. A repeated frame, or a block that a codec copied
 * from the frame before, adds nothing to a mean. */
static float novelty(const Clique *clique, const Block *gap, Block *previous)
{
    for (int c = 0; c < clique->colours; c++)
        block_subtract(&previous[c], &gap[c]);
    const float share = energy_of(previous, clique->colours) / (2 * fresh_noise * clique->variance);
    for (int c = 0; c < clique->colours; c++)
        previous[c] = gap[c];
    return MIN(share * share, 1);
}

/* By how much the bands that hold detail differ more than the noise explains. A mismatch shows
 * there long before it does in the sum of all bands. */
static float detail_excess(const Clique *clique, const Block *gap)
{
    Block surprise;
    FOR_BLOCK (k)
        surprise.v[k] = gap->v[k] * gap->v[k] * clique->precision[0].v[k];
    return MAX(block_dot(&surprise, &clique->detail) / 2 - clique->details, 0) /
           (clique->details + detail_prior);
}

static void add_link(Clique *clique, const Block *gap, float share, float cost, float excess)
{
    for (int c = 0; c < clique->colours; c++) {
        Sums *sums = &clique->sums[c];
        FOR_BLOCK (k) {
            const vf d = gap[c].v[k];
            const vf surprise = d * d * clique->precision[c].v[k] * (1 / band_limit);
            const vf squared = surprise * surprise;
            const vf variance =
                1 + cost + (c ? 0 : detail_band_cost * excess) * clique->detail.v[k];
            const vf weight = share / ((1 + squared * squared) * variance);
            sums->weight.v[k] += weight;
            sums->squares.v[k] += weight * weight;
            sums->pull.v[k] += weight * d;
            sums->spread.v[k] += weight * d * d;
        }
    }
}

static float share_known(const Origin *origin, const MrfLinkFrame *frame, MrfMotion motion)
{
    if (!frame->known.data)
        return 1;
    Block known;
    read_at(&known, origin, &frame->known, 0, (MrfMotion){rintf(motion.x), rintf(motion.y)});
    return block_sum(&known) / MRF_NOISE_BANDS;
}

/* Follows the clique from frame to frame, and returns its mean link to the first. */
static MrfMotion link_side(Clique *clique, const MrfLinkJob *job, MrfSide side)
{
    const Origin *origin = &clique->origin;
    const MrfLinkFrame *frame = job->frame;
    MrfMotion track = {0}, mean = {0};
    Block previous[3] = {0};
    for (int steps = 1, misses = 0; steps <= job->neighbours[side] && misses < MOST_MISSES;
         steps++) {
        const MrfMotionField *flow = &frame->motion[side];
        frame += mrf_side_step(side);
        const Destination chosen = choose_destination(origin, flow, frame, &track);
        if (!isfinite(chosen.energy))
            break;
        const MrfMotion motion = chosen.motion;
        const float misfit = chosen.misfit / MRF_NOISE_BANDS;
        const float known = share_known(origin, frame, motion);
        float cost = estimate_cost * misfit * (1 + misfit);
        misses++;
        if (!(known > least_link * (1 + cost)))
            continue;
        Block gap[3];
        for (int c = 0; c < clique->colours; c++) {
            read_at(&gap[c], origin, &frame->observed, c, motion);
            block_subtract(&gap[c], &clique->observed[c]);
            to_bands(&gap[c], clique);
        }
        const float observed = energy_of(gap, clique->colours) / (2 * clique->variance);
        cost += observed_cost * MAX(observed - observed_floor, 0);
        if (!(known > least_link * (1 + cost)))
            continue;
        misses = 0;
        if (steps == 1)
            mean = (MrfMotion){known / (1 + cost) * motion.x, known / (1 + cost) * motion.y};
        const float excess = detail_excess(clique, gap);
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): luma is always set */
        const float mean_gap = gap[0].v[0][0] * gap[0].v[0][0] * clique->precision[0].v[0][0];
        cost += detail_cost * excess + mean_cost * mean_gap;
        cost += motion.x == 0 && motion.y == 0 ? 0 : far_cost * (float)steps;
        add_link(clique, gap, known * job->trust * novelty(clique, gap, previous), cost, excess);
    }
    return mean;
}

/* Takes each band's weighted mean, and finds how much of the noise that leaves. Where the frames
 * scatter, all their links lose weight together. */
static void merge(const Clique *clique, MrfCliqueLinks *links)
{
    const MrfCliqueTables *tables = clique->origin.tables;
    vf left = {0};
    for (int c = 0; c < clique->colours; c++) {
        const Sums *sums = &clique->sums[c];
        Block change;
        FOR_BLOCK (k) {
            const vf weight = sums->weight.v[k], pull = sums->pull.v[k];
            const vf scatter =
                (sums->spread.v[k] - pull * pull / (1 + weight)) * clique->precision[c].v[k];
            const vf trust =
                1 / (1 + spread_cost * vf_max(scatter - spread_floor * (1 + weight), vf_set(0)));
            const vf own = 1 / (1 + trust * weight);
            change.v[k] = trust * pull * own;
            left += (1 + trust * trust * sums->squares.v[k]) * own * own;
        }
        block_transform(&change, tables->inverse_dct, tables->dct);
        memcpy(links->change[c], &change, sizeof change);
    }
    links->removed = 1 - vf_sum(left) / (float)(MRF_NOISE_BANDS * clique->colours);
}

static void link_clique(const MrfLinkJob *job, const MrfCliqueTables *tables, int x, int y,
                        MrfCliqueLinks *links)
{
    Clique clique;
    clique.colours = job->noise->colours;
    origin_init(&clique.origin, job, tables, x, y);
    prepare(&clique);
    for (MrfSide side = 0; side < MRF_SIDES; side++) {
        const MrfMotion mean = link_side(&clique, job, side);
        const float step = (float)mrf_side_step(side);
        if (side == mrf_link_shown_side(job))
            links->direction = (MrfMotion){step * mean.x, step * mean.y};
    }
    merge(&clique, links);
}

const MrfCliqueKernels MRF_KERNELS(mrf_clique_kernels) = {link_clique};
