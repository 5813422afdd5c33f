/* Method `switchable-foe`: a switch on every expert of every clique. */
#include <glib/gi18n-lib.h>

#include "base/missing.h"
#include "models/noise/outliers.h"
#include "models/sfoe/forward.h"
#include "models/sfoe/shipped.h"
#include "tasks/denoise/method.h"

static MrfSfoeModel model_for(const MrfDenoiseSettings *settings, const MrfNoise *noise)
{
    static const MrfSfoeModel by_quality[] = {[MRF_QUALITY_FAST] = MRF_SFOE_FAST,
                                              [MRF_QUALITY_NORMAL] = MRF_SFOE_NORMAL,
                                              [MRF_QUALITY_BEST] = MRF_SFOE_BEST};
    if (noise && noise->holes)
        return MRF_SFOE_HOLES;
    return noise && noise->shot_density > 0 ? MRF_SFOE_SHOTS : by_quality[settings->quality];
}

/* The best quality is the mean of a model and its half turn. */
static int members(const MrfDenoiseSettings *settings)
{
    return settings->quality == MRF_QUALITY_BEST ? 2 : 1;
}

static MrfDenoisePlan plan(const MrfDenoiseSettings *settings, int colours, const MrfNoise *noise)
{
    static const double costs[] = {[MRF_SFOE_FAST] = 0.1,
                                   [MRF_SFOE_NORMAL] = 0.35,
                                   [MRF_SFOE_BEST] = 0.75,
                                   [MRF_SFOE_SHOTS] = 0.5,
                                   [MRF_SFOE_HOLES] = 0.9};
    const MrfSfoeModel model = model_for(settings, noise);
    return (MrfDenoisePlan){
        .tile_size = 704,
        .halo = mrf_sfoe_reach(mrf_sfoe_shipped_shape(model)) +
                (model == MRF_SFOE_SHOTS ? MRF_OUTLIER_REACH : 2),
        .align = MRF_SFOE_ALIGN,
        .cost = costs[model] * members(settings) * (colours == 1 ? 0.7 : 1),
    };
}

static bool switch_observations(const MrfDenoiseJob *job, MrfSfoeInput *input, GError **error)
{
    if (job->noise->holes)
        return true;
    if (job->noise->shot_density == 0) {
        mrf_mend_hot_pixels(&input->pixels, &input->weight, job->noise, job->context->level);
        return true;
    }
    if (!mrf_arena_image(job->scratch, &input->pixels, job->area.width, job->area.height,
                         job->pixels.planes, error))
        return false;
    mrf_image_copy(&input->pixels, &job->pixels);
    return mrf_detach_shots(&input->pixels, &input->weight, job->noise, job->context->level,
                            job->scratch, error) &&
           mrf_missing_fill(&input->pixels, &input->weight, job->scratch, error);
}

static bool run(const MrfDenoiseJob *job, GError **error)
{
    /* Mirrored over a whole clique, a sliver's noise would look like stripes. */
    if (MIN(job->area.width, job->area.height) < MRF_SFOE_STRIDE)
        return mrf_denoise_switchable.run(job, error);
    const int count = members(job->settings);
    MrfSfoeInput input = {job->pixels, job->weight, job->noise};
    MrfImage other = {0};
    if (!switch_observations(job, &input, error) ||
        (count > 1 && !mrf_arena_image(job->scratch, &other, job->result.width, job->result.height,
                                       job->result.planes, error)))
        return false;
    for (int i = 0; i < count; i++) {
        MrfSfoeNetwork network =
            *mrf_sfoe_shipped_network(model_for(job->settings, job->noise), i > 0);
        network.level = job->context->level;
        if (!mrf_context_step(job->context, (double)i / count, error) ||
            !mrf_sfoe_forward(&network, &input, job->wanted, i ? &other : &job->result, NULL,
                              job->scratch, error))
            return false;
        if (i)
            mrf_image_blend(&job->result, &other, 1 / (float)(i + 1));
    }
    return true;
}

const MrfDenoiseMethod mrf_denoise_switchable_foe = {
    {"switchable-foe", N_("Switchable Field of Experts"),
     N_("Learned filters, each with a switch that keeps or removes its detail")},
    .plan = plan,
    .run = run,
};
