#include "models/foe/experts.h"

#include <complex.h>
#include <glib.h>

#include "models/potentials/observation.h"

/* The trainer writes these two files. */
const MrfExperts mrf_experts_2x2 = {
#include "models/foe/2x2.inc"
};

const MrfExperts mrf_experts_5x5 = {
#include "models/foe/5x5.inc"
};

MrfExperts mrf_experts_scaled(const MrfExperts *experts, float contrast, float strength)
{
    MrfExperts scaled = *experts;
    for (int k = 0; k < scaled.count; k++) {
        scaled.alpha[k] *= strength;
        for (int tap = 0; tap < MRF_FOE_MAX_TAPS; tap++)
            scaled.filters[k][tap] *= contrast;
    }
    return scaled;
}

MrfExperts mrf_experts_calibrated(const MrfExperts *experts, const MrfFoeCalibration *calibration,
                                  float sigma)
{
    return mrf_experts_scaled(
        experts, calibration->contrast * mrf_observation_trend(sigma, calibration->contrast_trend),
        calibration->strength * mrf_observation_trend(sigma, calibration->strength_trend));
}

/* An expert curves most at 0, where the prior is a filter with a spectrum. */
float mrf_experts_curvature(const MrfExperts *experts)
{
    enum { STEPS = 16 };
    float complex turns[STEPS];
    for (int i = 0; i < STEPS; i++)
        turns[i] = cexpf(I * (float)(2 * G_PI * i / STEPS));
    float largest = 0;
    for (int frequency = 0; frequency < STEPS * (STEPS / 2 + 1); frequency++) {
        float complex wave[MRF_FOE_MAX_TAPS];
        const int taps = experts->side * experts->side;
        for (int tap = 0; tap < taps; tap++)
            wave[tap] = turns[(frequency % STEPS * (tap % experts->side) +
                               frequency / STEPS * (tap / experts->side)) %
                              STEPS];
        float power = 0;
        for (int k = 0; k < experts->count; k++) {
            float complex response = 0;
            for (int tap = 0; tap < taps; tap++)
                response += experts->filters[k][tap] * wave[tap];
            power += experts->alpha[k] * crealf(response * conjf(response));
        }
        largest = MAX(largest, power);
    }
    return largest;
}
