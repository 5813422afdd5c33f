/* The methods that Denoise has too. To them, the hole is pixels with no weight. */
#include <glib/gi18n-lib.h>

#include "base/filters/dilate.h"
#include "mrf/denoise.h"
#include "tasks/inpaint/method.h"

enum { REACH = 6 }; /* how far these models carry what they know into a hole */

/* Beyond their reach, the switchable MRF's fill stands in for observations. */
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

static bool settings_for(const char *method, MrfDenoiseSettings *settings, GError **error)
{
    mrf_settings_reset(mrf_denoise_settings, settings);
    return mrf_setting_parse(mrf_settings_find(mrf_denoise_settings, "method"), settings, method,
                             error);
}

static bool run(const MrfInpaintJob *job, GError **error)
{
    const MrfImage *pixels = &job->problem.target.pixels;
    MrfNoise noise = mrf_noise_white(pixels->planes, MRF_INPAINT_SIGMA);
    noise.holes = true;
    MrfPartialImage start = {.known = job->problem.target.known};
    MrfDenoiseSettings settings;
    if (!settings_for(job->method, &settings, error) ||
        !mrf_arena_image(job->scratch, &start.pixels, pixels->width, pixels->height, pixels->planes,
                         error))
        return false;
    mrf_image_copy(&start.pixels, pixels);
    return (!job->thick || fill_depths(job, &start, error)) &&
           mrf_denoise_image(&start.pixels, &start.known, &settings, &noise, pixels, job->context,
                             error);
}

static double seconds(const char *method, double pixels, int colours, const MrfContext *context)
{
    MrfDenoiseSettings settings;
    return settings_for(method, &settings, NULL)
               ? mrf_denoise_expected_seconds(&settings, pixels, colours, context)
               : 0;
}

const MrfInpaintMethod mrf_inpaint_switchable_foe = {
    {"switchable-foe", N_("Switchable Field of Experts"),
     N_("Continues edges and fine detail: for specks, scratches and lettering")},
    .run = run,
};

const MrfInpaintMethod mrf_inpaint_foe = {
    {"foe", N_("Field of Experts"), N_("5x5 cliques by gradient descent; slow")},
    .run = run,
    .seconds = seconds,
};

const MrfInpaintMethod mrf_inpaint_bp_student = {
    {"bp-student", N_("Belief propagation, Student-t"),
     N_("Pairwise cliques with heavy tails; slow")},
    .run = run,
    .seconds = seconds,
};

const MrfInpaintMethod mrf_inpaint_bp_foe = {
    {"bp-foe", N_("Belief propagation, Field of Experts"),
     N_("2x2 cliques, in the range that a pairwise pass finds; slow")},
    .run = run,
    .seconds = seconds,
};
