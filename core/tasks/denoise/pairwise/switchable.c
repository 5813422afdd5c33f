/* Methods `switchable` and `gaussian`: Lin and Fisher's model, with its switches inferred or on. */
#include "models/switchable/switchable.h"

#include <glib/gi18n-lib.h>

#include "models/potentials/observation.h"
#include "tasks/denoise/method.h"

enum { DEVIATION, LINKS, OBSERVATIONS };

/* A pixel's pull on another falls by half every few pixels, so these halos leave no seam. */
static MrfDenoisePlan plan_switchable(const MrfDenoiseSettings *settings, int colours,
                                      G_GNUC_UNUSED const MrfNoise *noise)
{
    static const char *const extras[] = {
        [DEVIATION] = N_("Standard deviation"),
        [LINKS] = N_("Link switches"),
        [OBSERVATIONS] = N_("Observation switches"),
        NULL,
    };
    const bool exact = settings->inference == MRF_INFERENCE_EXACT;
    return (MrfDenoisePlan){.tile_size = 256,
                            .halo = 12,
                            .extras = settings->posterior ? extras : NULL,
                            .cost = exact ? 0.25 * colours : 0.06 + 0.03 * colours};
}

static MrfDenoisePlan plan_gaussian(const MrfDenoiseSettings *settings, int colours,
                                    G_GNUC_UNUSED const MrfNoise *noise)
{
    static const char *const extras[] = {[DEVIATION] = N_("Standard deviation"), NULL};
    return (MrfDenoisePlan){.tile_size = 256,
                            .halo = 20,
                            .extras = settings->posterior ? extras : NULL,
                            .cost = 0.04 * colours};
}

/* The mean switch of the links that start at each pixel: dark along edges. */
static void show_links(const MrfDenoiseJob *job, const MrfImage *links)
{
    for (int y = 0; y < job->wanted.height; y++)
        for (int x = 0; x < job->wanted.width; x++) {
            const MrfOffset at = {job->wanted.x + x, job->wanted.y + y};
            float sum = 0;
            int count = 0;
            for (int k = 0; k < links->planes; k++) {
                sum += mrf_image_row(links, k, at.y)[at.x];
                count += at.x + mrf_link_offsets[k].x < links->width &&
                         at.y + mrf_link_offsets[k].y < links->height;
            }
            mrf_image_row(&job->extras, LINKS, y)[x] = count ? sum / (float)count : 1;
        }
}

/* White is `white` or more. */
static void show(const MrfDenoiseJob *job, int extra, const MrfImage *values, float white)
{
    const MrfImage wanted = mrf_image_crop(values, job->wanted);
    for (int y = 0; y < wanted.height; y++)
        for (int x = 0; x < wanted.width; x++)
            mrf_image_row(&job->extras, extra, y)[x] =
                MIN(mrf_image_row(&wanted, 0, y)[x] / white, 1);
}

static bool run(const MrfDenoiseJob *job, MrfSwitches switches, GError **error)
{
    const MrfSwitchable model = {
        .pixels = job->pixels, .weight = job->weight, .noise = job->noise, .switches = switches};
    MrfSwitchablePosterior posterior = {0};
    MrfImage *const outputs[] = {&posterior.mean, &posterior.deviation, &posterior.links,
                                 &posterior.observations};
    const int planes[] = {job->pixels.planes, 1, MRF_LINKS_4, 1};
    for (int i = 0; i <= job->extras.planes && i < (int)G_N_ELEMENTS(outputs); i++)
        if (!mrf_arena_image(job->scratch, outputs[i], job->pixels.width, job->pixels.height,
                             planes[i], error))
            return false;
    if (!mrf_switchable_infer(&model, &posterior, job->scratch, job->context, error))
        return false;
    const MrfImage wanted = mrf_image_crop(&posterior.mean, job->wanted);
    mrf_image_copy(&job->result, &wanted);
    if (posterior.deviation.data)
        show(job, DEVIATION, &posterior.deviation, mrf_observation_sigma(job->noise, 0));
    if (posterior.links.data) {
        show_links(job, &posterior.links);
        show(job, OBSERVATIONS, &posterior.observations, 1);
    }
    return true;
}

static bool run_switchable(const MrfDenoiseJob *job, GError **error)
{
    const bool exact = job->settings->inference == MRF_INFERENCE_EXACT;
    return run(job, exact ? MRF_SWITCHES_EXACT : MRF_SWITCHES_POOLED, error);
}

static bool run_gaussian(const MrfDenoiseJob *job, GError **error)
{
    return run(job, MRF_SWITCHES_ON, error);
}

const MrfDenoiseMethod mrf_denoise_switchable = {
    {"switchable", N_("Switchable MRF"),
     N_("Links between pixels switch off at edges, and outliers are detached")},
    .plan = plan_switchable,
    .run = run_switchable,
};

const MrfDenoiseMethod mrf_denoise_gaussian = {
    {"gaussian", N_("Gaussian MRF"), N_("A baseline: every switch is on, so edges blur")},
    .plan = plan_gaussian,
    .run = run_gaussian,
};
