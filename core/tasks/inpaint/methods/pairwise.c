/* Lin and Fisher's inpainting: their MRF with the hole's observation links held off. */
#include <glib/gi18n-lib.h>

#include "base/colour.h"
#include "base/missing.h"
#include "models/switchable/switchable.h"
#include "tasks/inpaint/method.h"

static bool infer(const MrfInpaintJob *job, MrfSwitches switches, GError **error)
{
    const MrfPartialImage *target = &job->problem.target;
    const MrfNoise noise = mrf_noise_white(target->pixels.planes, MRF_INPAINT_SIGMA);
    MrfSwitchable model = {
        .weight = target->known, .noise = &noise, .switches = switches, .large_holes = true};
    if (!mrf_arena_image(job->scratch, &model.pixels, target->pixels.width, target->pixels.height,
                         target->pixels.planes, error))
        return false;
    mrf_colour_to_opponent(&model.pixels, &target->pixels);
    if (!mrf_missing_fill(&model.pixels, &model.weight, job->scratch, error) ||
        !mrf_switchable_infer(&model, &(MrfSwitchablePosterior){.mean = model.pixels}, job->scratch,
                              job->context, error))
        return false;
    mrf_colour_from_opponent(&target->pixels, &model.pixels);
    return true;
}

static bool run_switchable(const MrfInpaintJob *job, GError **error)
{
    return infer(job, MRF_SWITCHES_POOLED, error);
}

static bool run_gaussian(const MrfInpaintJob *job, GError **error)
{
    return infer(job, MRF_SWITCHES_ON, error);
}

const MrfInpaintMethod mrf_inpaint_switchable = {
    {"switchable", N_("Switchable MRF"),
     N_("Lin and Fisher: spreads colour inwards, but not across edges")},
    .run = run_switchable,
};

const MrfInpaintMethod mrf_inpaint_gaussian = {
    {"gaussian", N_("Gaussian MRF"), N_("Spreads colour inwards evenly: for skies and skin")},
    .run = run_gaussian,
};
