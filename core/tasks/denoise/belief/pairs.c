/* Methods `bp-truncated`, `bp-student` and `bp-student-exact`. */
#include <glib/gi18n-lib.h>

#include "models/potentials/observation.h"
#include "models/potentials/pairwise.h"
#include "tasks/denoise/belief/channels.h"

/* `cost` is that of max-product messages for 32 labels. */
static MrfDenoisePlan plan(const MrfDenoiseSettings *settings, int colours, double cost)
{
    const double labels = settings->labels / 32.0;
    if (settings->estimate == MRF_ESTIMATE_MEAN)
        return mrf_denoise_belief_plan(settings, colours, 0.6 * labels + 0.4 * labels * labels);
    return mrf_denoise_belief_plan(settings, colours, cost * (0.5 + 0.5 * labels));
}

static MrfDenoisePlan plan_truncated(const MrfDenoiseSettings *settings, int colours,
                                     G_GNUC_UNUSED const MrfNoise *noise)
{
    return plan(settings, colours, 0.6);
}

static MrfDenoisePlan plan_envelope(const MrfDenoiseSettings *settings, int colours,
                                    G_GNUC_UNUSED const MrfNoise *noise)
{
    return plan(settings, colours, 0.4 + 0.2 * settings->quadratics);
}

static MrfDenoisePlan plan_student(const MrfDenoiseSettings *settings, int colours,
                                   G_GNUC_UNUSED const MrfNoise *noise)
{
    return plan(settings, colours, 0.6);
}

static void *prepare(MrfPairwiseKind kind, const MrfDenoiseSettings *settings,
                     const MrfNoise *noise)
{
    const MrfPairwiseOptions options = {kind, settings->quadratics, settings->labels,
                                        settings->iterations,
                                        settings->estimate == MRF_ESTIMATE_MEAN};
    MrfPairwise *models = g_new(MrfPairwise, noise->colours);
    for (int c = 0; c < noise->colours; c++)
        models[c] = mrf_pairwise_new(&options, mrf_observation_sigma(noise, c), noise->colours, c);
    return models;
}

static void *prepare_truncated(const MrfDenoiseSettings *settings, const MrfNoise *noise,
                               G_GNUC_UNUSED GError **error)
{
    return prepare(MRF_PAIRWISE_TRUNCATED, settings, noise);
}

static void *prepare_envelope(const MrfDenoiseSettings *settings, const MrfNoise *noise,
                              G_GNUC_UNUSED GError **error)
{
    return prepare(MRF_PAIRWISE_ENVELOPE, settings, noise);
}

static void *prepare_student(const MrfDenoiseSettings *settings, const MrfNoise *noise,
                             G_GNUC_UNUSED GError **error)
{
    return prepare(MRF_PAIRWISE_STUDENT, settings, noise);
}

static bool denoise(const MrfDenoiseJob *job, const MrfNoisyChannel *channel,
                    const MrfContext *context, GError **error)
{
    const MrfPairwise *models = job->prepared;
    return mrf_pairwise_denoise(&models[channel->channel], channel, job->scratch, context, error);
}

static bool run(const MrfDenoiseJob *job, GError **error)
{
    return mrf_denoise_channels(job, denoise, error);
}

const MrfDenoiseMethod mrf_denoise_bp_truncated = {
    {"bp-truncated", N_("BP, truncated Gaussian"),
     N_("Belief propagation between neighbours, with distance transforms. Slow")},
    .plan = plan_truncated,
    .prepare = prepare_truncated,
    .run = run,
};

const MrfDenoiseMethod mrf_denoise_bp_student = {
    {"bp-student", N_("BP, Student-t"),
     N_("Belief propagation with a heavy-tailed potential made of quadratics. Slow")},
    .plan = plan_envelope,
    .prepare = prepare_envelope,
    .run = run,
};

const MrfDenoiseMethod mrf_denoise_bp_student_exact = {
    {"bp-student-exact", N_("BP, exact Student-t"),
     N_("Belief propagation with the heavy-tailed potential itself. Slow")},
    .plan = plan_student,
    .prepare = prepare_student,
    .run = run,
};
