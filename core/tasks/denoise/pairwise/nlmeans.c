/* Method `nlmeans`: each pixel becomes the mean of those nearby whose patches are like its own. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "base/missing.h"
#include "models/potentials/observation.h"
#include "tasks/denoise/method.h"
#include "tasks/denoise/pairwise/nlmeans_kernels.h"

enum {
    SEARCH = 7, /* the radius */
    HALO = SEARCH + MRF_NLMEANS_PATCH,
    MARGIN = HALO + 1, /* a kernel that runs off the end of a row reads the next */
};

/* Found by a numerical search on the training photographs, for grey and then colour. */
typedef struct {
    float sharpness, sharpness_trend; /* 1 / h^2, in units of the noise */
    float allowance;                  /* as a share of the distance between two noisy copies */
    float patch_taper, search_falloff, own_weight;
} Calibration;

static const Calibration calibrations[2] = {
    {0.885f, 0.105f, 1.23f, 0.798f, 1.1f, 1.01f},
    {1.01f, 0.236f, 1.15f, 0.464f, 0.807f, 0.58f},
};

static MrfDenoisePlan plan(G_GNUC_UNUSED const MrfDenoiseSettings *settings, int colours,
                           G_GNUC_UNUSED const MrfNoise *noise)
{
    return (MrfDenoisePlan){
        .tile_size = 128, .halo = HALO, .align = 4, .cost = 0.15 + 0.05 * colours};
}

static void calibrate(MrfNlmeans *means, const MrfNoise *noise)
{
    const Calibration *calibration = &calibrations[noise->colours > 1];
    const float sharpness =
        calibration->sharpness *
        mrf_observation_trend(mrf_observation_sigma(noise, 0), calibration->sharpness_trend);
    for (int c = 0; c < noise->colours; c++) {
        const float sigma = mrf_observation_sigma(noise, c);
        const float plain = mrf_noise_channel_sigma(noise, c);
        means->distance[c] = sharpness / ((float)noise->colours * sigma * sigma);
        means->allowance += calibration->allowance * 2 * plain * plain * means->distance[c];
    }
    mrf_observation_taper(means->taps, MRF_NLMEANS_PATCH, calibration->patch_taper);
}

static bool run(const MrfDenoiseJob *job, GError **error)
{
    const int colours = job->pixels.planes;
    const Calibration *calibration = &calibrations[colours > 1];
    const MrfRect area = mrf_rect_grow(job->wanted, MARGIN);
    const int width = mrf_round_up(area.width, MRF_MAX_LANES);
    MrfNlmeans means = {.top = MARGIN, .bottom = MARGIN + job->wanted.height};
    if (!mrf_arena_image(job->scratch, &means.pixels, width, area.height, colours, error) ||
        !mrf_arena_image(job->scratch, &means.weight, width, area.height, 1, error) ||
        !mrf_arena_image(job->scratch, &means.sums, width, area.height, colours + 1, error) ||
        !mrf_arena_image(job->scratch, &means.scratch, width, area.height, 2, error))
        return false;
    mrf_image_copy_mirrored(&means.pixels, &job->pixels, area.x, area.y);
    mrf_image_copy_mirrored(&means.weight, &job->weight, area.x, area.y);
    mrf_image_fill(&means.sums, 0);
    calibrate(&means, job->noise);
    for (int dy = 0; dy <= SEARCH; dy++)
        for (int dx = dy ? -SEARCH : 1; dx <= SEARCH; dx++) {
            const float length = hypotf((float)dx, (float)dy);
            if (length < SEARCH + 0.5f)
                mrf_nlmeans_kernels(job->context->level)
                    ->add_offset(&means, dx, dy, powf(length, -calibration->search_falloff));
        }
    for (int c = 0; c < colours; c++)
        for (int y = 0; y < job->result.height; y++) {
            const float *own = mrf_image_row(&means.pixels, c, MARGIN + y) + MARGIN;
            const float *weight = mrf_image_row(&means.weight, 0, MARGIN + y) + MARGIN;
            const float *sum = mrf_image_row(&means.sums, c, MARGIN + y) + MARGIN;
            const float *total = mrf_image_row(&means.sums, colours, MARGIN + y) + MARGIN;
            float *restrict result = mrf_image_row(&job->result, c, y);
            for (int x = 0; x < job->result.width; x++)
                result[x] =
                    own[x] + sum[x] / (total[x] + calibration->own_weight * weight[x] + 1e-20f);
        }
    return true;
}

const MrfDenoiseMethod mrf_denoise_nlmeans = {
    {"nlmeans", N_("Non-local means"), N_("A baseline: averages pixels with similar surroundings")},
    .plan = plan,
    .run = run,
};
