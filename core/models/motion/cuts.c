#include "models/motion/cuts.h"

#include <math.h>

#include "base/parallel.h"

enum {
    PATCH = 16,
    MEAN = 2 /* pixels are averaged in squares of this side */,
    CELLS = PATCH / MEAN
};

static const float least_correlation = 0.85f; /* of a patch that is found again */
static const float least_known = 0.7f;
static const float least_agreement = 0.15f; /* within a scene, in one direction or the other */
static const float estimate_noise = 0.15f;  /* the share of the noise that a restored frame has */

/* Without its mean and slope, which unrelated patches often share. Returns the variance left, or
 * NaN if too much of the patch is missing. */
static float read_patch(float patch[CELLS][CELLS], const MrfLuma *frame, int x, int y)
{
    const MrfImage *image = &frame->luma;
    float known = 0;
    const float centre = (CELLS - 1) / 2.0f, moment = CELLS * CELLS * (CELLS * CELLS - 1) / 12.0f;
    float mean = 0, across = 0, down = 0, variance = 0;
    for (int j = 0; j < CELLS; j++)
        for (int i = 0; i < CELLS; i++) {
            const float *at = mrf_image_row(image, 0, y + MEAN * j) + x + MEAN * i;
            patch[j][i] = (at[0] + at[1] + at[image->row_stride] + at[image->row_stride + 1]) / 4;
            known += mrf_known_at(&frame->known, x + MEAN * i, y + MEAN * j) / (CELLS * CELLS);
            mean += patch[j][i] / (CELLS * CELLS);
            across += patch[j][i] * ((float)i - centre) / moment;
            down += patch[j][i] * ((float)j - centre) / moment;
        }
    for (int j = 0; j < CELLS; j++)
        for (int i = 0; i < CELLS; i++) {
            patch[j][i] -= mean + across * ((float)i - centre) + down * ((float)j - centre);
            variance += patch[j][i] * patch[j][i] / (CELLS * CELLS);
        }
    return known > least_known ? variance : NAN;
}

/* Of the patches of `from` that show structure above the noise, the share that is found again in
 * `to` along `flow`; 1 if there are none. */
static float agreement(const MrfLuma *from, const MrfLuma *to, const MrfMotionField *flow,
                       float sigma)
{
    const float least_variance = 0.1f * sigma * sigma;
    int structured = 0, found = 0;
    for (int y = 0; y + PATCH <= from->luma.height; y += PATCH / 2)
        for (int x = 0; x + PATCH <= from->luma.width; x += PATCH) {
            const MrfMotion motion =
                mrf_motion_at(flow, (float)x + PATCH / 2.0f, (float)y + PATCH / 2.0f);
            const float to_x = CLAMP((float)x + motion.x, 0, (float)(to->luma.width - PATCH));
            const float to_y = CLAMP((float)y + motion.y, 0, (float)(to->luma.height - PATCH));
            float here[CELLS][CELLS], there[CELLS][CELLS];
            const float own = read_patch(here, from, x, y);
            const float other = read_patch(there, to, (int)(to_x + 0.5f), (int)(to_y + 0.5f));
            if (isnan(own + other) || MAX(own, other) <= least_variance)
                continue;
            float covariance = 0;
            for (int j = 0; j < CELLS; j++)
                for (int i = 0; i < CELLS; i++)
                    covariance += here[j][i] * there[j][i] / (CELLS * CELLS);
            structured++;
            found += covariance > least_correlation * sqrtf(own) * sqrtf(other);
        }
    return structured ? (float)found / (float)structured : 1;
}

typedef struct {
    const MrfFramePair *pair;
    MrfSide first; /* a side that is wanted */
    MrfContext context;
    MrfMotionField flows[MRF_SIDES];
    bool agrees[MRF_SIDES];
    GError *errors[MRF_SIDES];
} Join;

static void find_flow(void *data, int index, G_GNUC_UNUSED int thread)
{
    Join *join = data;
    const MrfFramePair *pair = join->pair;
    const int side = ((int)join->first + index) % MRF_SIDES;
    const MrfLuma *from = &pair->from[side], *to = &pair->from[!side];
    join->agrees[side] =
        mrf_motion_estimate(&join->flows[side], from, to, estimate_noise * pair->sigma,
                            pair->detail, &join->context, &join->errors[side]) &&
        agreement(from, to, &join->flows[side], pair->sigma) >= least_agreement;
}

bool mrf_motion_join(const MrfFramePair *pair, const MrfContext *context, GError **error)
{
    const int wanted = pair->flows[MRF_EARLIER] && pair->flows[MRF_LATER] ? 2 : 1;
    Join join = {pair, pair->flows[MRF_EARLIER] ? MRF_EARLIER : MRF_LATER, .context = *context};
    join.context.threads = (context->threads + wanted - 1) / wanted;
    mrf_parallel_for(context, wanted, find_flow, &join);
    if (wanted == 1 && !join.agrees[join.first])
        find_flow(&join, 1, 0);
    const bool ok = !join.errors[0] && !join.errors[1];
    for (MrfSide side = 0; side < MRF_SIDES; side++)
        if (ok && pair->flows[side] && (join.agrees[0] || join.agrees[1]))
            *pair->flows[side] = join.flows[side];
        else
            mrf_motion_clear(&join.flows[side]);
    if (!ok)
        g_propagate_error(error, g_steal_pointer(&join.errors[!join.errors[0]]));
    g_clear_error(&join.errors[1]);
    return ok;
}
