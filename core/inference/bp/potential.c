#include "inference/bp/potential.h"

#include <glib.h>
#include <math.h>

float mrf_bp_potential_energy(const MrfBpPotential *potential, float difference)
{
    const float square = difference * difference;
    if (!potential->quadratics)
        return potential->alpha * logf(1 + potential->sharpness * square);
    float energy = potential->ceiling;
    for (int k = 0; k < potential->quadratics; k++)
        energy = MIN(energy, potential->curvature[k] * square + potential->offset[k]);
    return energy;
}

static float reach_of(const MrfBpPotential *potential, int k)
{
    float square = (potential->ceiling - potential->offset[k]) / potential->curvature[k];
    for (int j = k + 1; j < potential->quadratics; j++)
        square = MIN(square, (potential->offset[j] - potential->offset[k]) /
                                 (potential->curvature[k] - potential->curvature[j]));
    return sqrtf(MAX(square, 0));
}

/* The energy never falls as the difference grows, so over each short span of differences the rise
 * from its start to beyond its end is a bound. */
void mrf_bp_potential_finish(MrfBpPotential *potential, int labels)
{
    enum { SPANS = 640 }; /* they reach beyond a million labels */
    for (int k = 0; k < potential->quadratics; k++)
        potential->reach[k] = reach_of(potential, k);
    float *slack = potential->slack + MRF_BP_MAX_LABELS;
    for (int k = 0; k < labels; k++)
        slack[k] = 0;
    float start = 0;
    for (int span = 0; span < SPANS; span++) {
        const float end = 1.02f * start + 0.1f;
        const float before = mrf_bp_potential_energy(potential, start);
        for (int k = 1; k < labels; k++) {
            const float rise = mrf_bp_potential_energy(potential, end + (float)k) - before;
            slack[k] = slack[-k] = MAX(slack[k], rise);
        }
        start = end;
    }
}
