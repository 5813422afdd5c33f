/* The default denoiser, to which the hole is pixels with no weight. */
#include <glib/gi18n-lib.h>

#include "base/filters/dilate.h"
#include "mrf/denoise.h"
#include "tasks/inpaint/method.h"

enum { REACH = 6 }; /* how far the model carries what it knows into a hole */

/* Beyond its reach, the switchable MRF's fill stands in for observations. */
static bool fill_depths(const MrfInpaintJob *job, MrfPartialImage *start, GError **error)
{
    const MrfPartialImage *target = &job->problem.target;
    const int width = target->pixels.width;
    const int height = target->pixels.height;
    if (!mrf_arena_image(job->scratch, &start->known, width, height, 1, error) ||
        !mrf_dilate(&start->known, &target->known, REACH, job->scratch, error) ||
        !mrf_inpaint_switchable.run(job, error))
        return false;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const bool known = mrf_image_row(&target->known, 0, y)[x] > 0;
            float *weight = &mrf_image_row(&start->known, 0, y)[x];
            *weight = known || *weight == 0;
            for (int plane = 0; !known && plane < start->pixels.planes; plane++)
                mrf_image_row(&start->pixels, plane, y)[x] =
                    mrf_image_row(&target->pixels, plane, y)[x];
        }
    return true;
}

static bool run(const MrfInpaintJob *job, GError **error)
{
    const MrfImage *pixels = &job->problem.target.pixels;
    MrfNoise noise = mrf_noise_white(pixels->planes, MRF_INPAINT_SIGMA);
    noise.holes = true;
    MrfPartialImage start = {.known = job->problem.target.known};
    MrfDenoiseSettings settings;
    mrf_settings_reset(mrf_denoise_settings, &settings);
    settings.quality = MRF_QUALITY_BEST;
    if (!mrf_arena_image(job->scratch, &start.pixels, pixels->width, pixels->height, pixels->planes,
                         error))
        return false;
    mrf_image_copy(&start.pixels, pixels);
    return (!job->thick || fill_depths(job, &start, error)) &&
           mrf_denoise_image(&start.pixels, &start.known, &settings, &noise, pixels, job->context,
                             error);
}

const MrfInpaintMethod mrf_inpaint_switchable_foe = {
    {"switchable-foe", N_("Switchable Field of Experts"),
     N_("Continues edges and fine detail: for specks, scratches and lettering")},
    .run = run,
};
