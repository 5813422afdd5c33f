#include "tasks/denoise/belief/channels.h"

#include <glib/gi18n-lib.h>

#include "base/missing.h"
#include "models/potentials/observation.h"

/* With it, a single row has cliques too, and the border has as many neighbours as the rest. */
enum { MARGIN = 1 };

MrfDenoisePlan mrf_denoise_belief_plan(const MrfDenoiseSettings *settings, int colours, double cost)
{
    static const char *const extras[] = {N_("Standard deviation"), NULL};
    return (MrfDenoisePlan){.tile_size = 144,
                            .halo = 6,
                            .extras = settings->posterior ? extras : NULL,
                            .cost = cost * settings->iterations * colours};
}

bool mrf_denoise_channels(const MrfDenoiseJob *job, MrfDenoiseChannel denoise, GError **error)
{
    const int colours = job->pixels.planes;
    MrfImage planes;
    if (!mrf_arena_image(job->scratch, &planes, job->pixels.width + 2 * MARGIN,
                         job->pixels.height + 2 * MARGIN, 4, error))
        return false;
    MrfNoisyChannel channel = {.pixels = mrf_image_planes(&planes, 0, 1),
                               .weight = mrf_image_planes(&planes, 1, 1),
                               .colours = colours,
                               .estimate = mrf_image_planes(&planes, 2, 1)};
    mrf_image_copy_mirrored(&channel.weight, &job->weight, -MARGIN, -MARGIN);
    const MrfRect wanted = mrf_rect_within(job->wanted, (MrfRect){-MARGIN, -MARGIN, 0, 0});
    for (int c = 0; c < colours; c++) {
        const MrfContext part =
            mrf_context_part(job->context, (double)c / colours, (c + 1.0) / colours);
        const MrfImage pixels = mrf_image_planes(&job->pixels, c, 1);
        const bool shown = c == 0 && job->extras.planes;
        mrf_image_copy_mirrored(&channel.pixels, &pixels, -MARGIN, -MARGIN);
        channel.channel = c;
        channel.sigma = mrf_observation_sigma(job->noise, c);
        channel.deviation = shown ? mrf_image_planes(&planes, 3, 1) : (MrfImage){0};
        if (!denoise(job, &channel, &part, error))
            return false;
        const MrfImage result = mrf_image_planes(&job->result, c, 1);
        const MrfImage estimate = mrf_image_crop(&channel.estimate, wanted);
        mrf_image_copy(&result, &estimate);
        for (int y = 0; shown && y < wanted.height; y++) {
            const float *deviation = mrf_image_row(&channel.deviation, 0, wanted.y + y) + wanted.x;
            for (int x = 0; x < wanted.width; x++)
                mrf_image_row(&job->extras, 0, y)[x] = MIN(deviation[x] / channel.sigma, 1);
        }
    }
    return true;
}
