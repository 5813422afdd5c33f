/* For kernels: where a clique's link to another frame leads. */
#pragma once

#include <math.h>

#include "models/motion/block.h"

/* Energies are in units of the noise's variance in luma, and distances in pixels. */
static const float stray_cost = 6;        /* of a destination that the flow does not predict */
static const float still_bonus = 9;       /* for staying in place, which needs no interpolation, */
static const float still_distance = 0.6f; /* and fades as the flow grows to this length */
static const float side_distance = 6;     /* to the flows that are tried beside the clique's own */
static const float stiffness = 14;        /* against leaving the predicted fraction of a pixel */
static const float good_enough = 20;      /* a destination this close is not compared with those */

/* The clique that the links start from. */
typedef struct {
    const MrfLinkFrame *frame;
    const MrfCliqueTables *tables;
    int x, y;
    float gain;       /* of the noise's variance at this tone */
    Block estimate;   /* its luma */
    Block slope[2];   /* of that, less its mean */
    float xx, xy, yy; /* their products */
} Origin;

typedef struct {
    MrfMotion motion;
    float misfit; /* of the estimates; infinite outside the frame */
    float energy; /* that and the prior */
} Destination;

MRF_INLINE void read_at(Block *block, const Origin *origin, const MrfImage *image, int plane,
                        MrfMotion motion)
{
    block_read(block, image, plane, origin->x * MRF_PHASES + (int)lrintf(motion.x * MRF_PHASES),
               origin->y * MRF_PHASES + (int)lrintf(motion.y * MRF_PHASES), origin->tables);
}

static inline void origin_init(Origin *origin, const MrfLinkJob *job, const MrfCliqueTables *tables,
                               int x, int y)
{
    const MrfImage *estimate = &job->frame->estimate;
    origin->frame = job->frame;
    origin->tables = tables;
    origin->x = x;
    origin->y = y;
    read_at(&origin->estimate, origin, estimate, 0, (MrfMotion){0});
    const float white = MRF_NOISE_BANDS * sqrtf((float)job->noise->colours);
    const float gain = mrf_noise_tone_gain(job->noise, block_sum(&origin->estimate) / white);
    origin->gain = gain * gain;
    for (int axis = 0; axis < 2; axis++) {
        const MrfMotion half = {axis ? 0 : 0.5f, axis ? 0.5f : 0};
        Block before;
        read_at(&origin->slope[axis], origin, estimate, 0, half);
        read_at(&before, origin, estimate, 0, (MrfMotion){-half.x, -half.y});
        block_subtract(&origin->slope[axis], &before);
        block_centre(&origin->slope[axis]);
    }
    origin->xx = block_dot(&origin->slope[0], &origin->slope[0]);
    origin->xy = block_dot(&origin->slope[0], &origin->slope[1]);
    origin->yy = block_dot(&origin->slope[1], &origin->slope[1]);
}

MRF_INLINE bool lands_inside(const Origin *origin, MrfMotion motion)
{
    const MrfImage *frame = &origin->frame->observed;
    const float x = (float)origin->x + motion.x, y = (float)origin->y + motion.y;
    return x > -MRF_CLIQUE / 2.0f && x < (float)MAX(frame->width, MRF_CLIQUE) - MRF_CLIQUE / 2.0f &&
           y > -MRF_CLIQUE / 2.0f && y < (float)MAX(frame->height, MRF_CLIQUE) - MRF_CLIQUE / 2.0f;
}

/* If `movable`, the destination first moves by one Gauss-Newton step to the fraction of a pixel
 * that fits best. That keeps errors from adding up along a chain. */
static inline Destination try_destination(const Origin *origin, const MrfLinkFrame *to,
                                          MrfMotion motion, float prior, bool movable)
{
    if (!lands_inside(origin, motion))
        return (Destination){motion, INFINITY, INFINITY};
    const float variance = origin->gain * origin->tables->variance[0];
    Block gap;
    read_at(&gap, origin, &to->estimate, 0, motion);
    block_subtract(&gap, &origin->estimate);
    const float sum = block_sum(&gap);
    float energy = MAX(block_dot(&gap, &gap) - sum * sum / MRF_NOISE_BANDS, 0);
    if (movable) {
        const float along_x = block_dot(&gap, &origin->slope[0]);
        const float along_y = block_dot(&gap, &origin->slope[1]);
        const float give = 1 / (stiffness * variance + 1e-3f * (origin->xx + origin->yy));
        const float xx = origin->xx * give + 1, xy = origin->xy * give, yy = origin->yy * give + 1;
        const float scale = give / (xx * yy - xy * xy);
        const float dx = (xy * along_y - yy * along_x) * scale;
        const float dy = (xy * along_x - xx * along_y) * scale;
        const float share = 1 / MAX(1, fabsf(dx) + fabsf(dy));
        energy += share * (dx * along_x + dy * along_y);
        motion = (MrfMotion){motion.x + share * dx, motion.y + share * dy};
    }
    return (Destination){motion, energy / variance, energy / variance + prior};
}

MRF_INLINE MrfMotion follow(const Origin *origin, const MrfMotionField *flow, MrfMotion so_far,
                            float dx, float dy)
{
    const float centre = (MRF_CLIQUE - 1) / 2.0f;
    return mrf_motion_follow(flow, (float)origin->x + centre + dx, (float)origin->y + centre + dy,
                             so_far);
}

MRF_INLINE float distance(MrfMotion a, MrfMotion b)
{
    return fabsf(a.x - b.x) + fabsf(a.y - b.y);
}

/* The candidates are the flow's prediction, the flows to four sides, of which one is right where
 * the clique lies on the edge of a moving object, and staying in place. `track` is the motion so
 * far, which this takes one frame further. It keeps a drift too slow to be chosen yet. */
static inline Destination choose_destination(const Origin *origin, const MrfMotionField *flow,
                                             const MrfLinkFrame *to, MrfMotion *track)
{
    static const float sides[][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const MrfMotion predicted = follow(origin, flow, *track, 0, 0), still = {0};
    Destination best = try_destination(origin, to, predicted, 0, true);
    for (size_t i = 0; i < G_N_ELEMENTS(sides) && best.energy > good_enough; i++) {
        const MrfMotion motion =
            follow(origin, flow, *track, side_distance * sides[i][0], side_distance * sides[i][1]);
        if (distance(motion, predicted) < 1 || distance(motion, best.motion) < 1)
            continue;
        const Destination other = try_destination(origin, to, motion, stray_cost, true);
        if (other.energy < best.energy)
            best = other;
    }
    *track = best.motion;
    const float prior =
        MIN(still_bonus * (distance(predicted, still) / still_distance - 1), stray_cost);
    if (best.energy <= prior)
        return best;
    const Destination staying = try_destination(origin, to, still, prior, false);
    if (staying.energy >= best.energy)
        return best;
    if (prior >= stray_cost)
        *track = still;
    return staying;
}
