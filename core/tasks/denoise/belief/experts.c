/* Methods `foe` and `bp-foe`. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "models/foe/foe.h"
#include "tasks/denoise/belief/channels.h"

static MrfDenoisePlan plan_descent(G_GNUC_UNUSED const MrfDenoiseSettings *settings, int colours,
                                   G_GNUC_UNUSED const MrfNoise *noise)
{
    return (MrfDenoisePlan){.tile_size = 256, .halo = 12, .cost = 0.9 * colours};
}

static bool descend(const MrfDenoiseJob *job, const MrfNoisyChannel *channel,
                    const MrfContext *context, GError **error)
{
    return mrf_foe_denoise(channel, job->scratch, context, error);
}

static bool run_descent(const MrfDenoiseJob *job, GError **error)
{
    return mrf_denoise_channels(job, descend, error);
}

static MrfDenoisePlan plan_cliques(const MrfDenoiseSettings *settings, int colours,
                                   G_GNUC_UNUSED const MrfNoise *noise)
{
    const double per_state = settings->estimate == MRF_ESTIMATE_MEAN ? 2e-3 : 1.5e-3;
    return mrf_denoise_belief_plan(settings, colours,
                                   0.6 + per_state * pow(mrf_range_labels(settings->bins), 4));
}

static bool propagate(const MrfDenoiseJob *job, const MrfNoisyChannel *channel,
                      const MrfContext *context, GError **error)
{
    const MrfFoeBpOptions options = {job->settings->bins, job->settings->iterations,
                                     job->settings->estimate == MRF_ESTIMATE_MEAN};
    return mrf_foe_bp_denoise(&options, channel, job->scratch, context, error);
}

static bool run_cliques(const MrfDenoiseJob *job, GError **error)
{
    return mrf_denoise_channels(job, propagate, error);
}

const MrfDenoiseMethod mrf_denoise_foe = {
    {"foe", N_("Field of Experts"), N_("Learned 5x5 filters, by gradient descent")},
    .plan = plan_descent,
    .run = run_descent,
};

const MrfDenoiseMethod mrf_denoise_bp_foe = {
    {"bp-foe", N_("BP, Field of Experts"),
     N_("Belief propagation with learned 2x2 filters. Very slow")},
    .plan = plan_cliques,
    .run = run_cliques,
};
