/* Method `gaussian`: every link on, solved by Gauss-Seidel sweeps. */
#include <glib/gi18n-lib.h>

#include "base/missing.h"
#include "tasks/denoise/method.h"

static MrfDenoisePlan plan(G_GNUC_UNUSED const MrfDenoiseSettings *settings, int colours,
                           G_GNUC_UNUSED const MrfNoise *noise)
{
    return (MrfDenoisePlan){.tile_size = 256, .halo = 16, .cost = 0.1 * colours};
}

static bool run(const MrfDenoiseJob *job, GError **error)
{
    const MrfImage *y = &job->pixels;
    MrfImage x;
    if (!mrf_arena_image(job->scratch, &x, y->width, y->height, y->planes, error))
        return false;
    mrf_image_copy(&x, y);
    const float link = 8 * mrf_noise_sigma(job->noise);
    for (int sweep = 0; sweep < 8 * y->planes; sweep++)
        for (int row = 0, c = sweep % y->planes; row < y->height; row++) {
            const float *up = mrf_image_row(&x, c, mrf_mirror(row - 1, y->height));
            const float *down = mrf_image_row(&x, c, mrf_mirror(row + 1, y->height));
            const float *weight = mrf_image_row(&job->weight, 0, row);
            float *own = mrf_image_row(&x, c, row);
            for (int i = 0; i < y->width; i++) {
                const float around = up[i] + down[i] + own[mrf_mirror(i - 1, y->width)] +
                                     own[mrf_mirror(i + 1, y->width)];
                own[i] = (weight[i] * mrf_image_row(y, c, row)[i] + link * around) /
                         (weight[i] + 4 * link);
            }
        }
    const MrfImage wanted = mrf_image_crop(&x, job->wanted);
    mrf_image_copy(&job->result, &wanted);
    return true;
}

const MrfDenoiseMethod mrf_denoise_gaussian = {
    {"gaussian", N_("Gaussian MRF"), N_("The same graph with every switch on")},
    .plan = plan,
    .run = run,
};
