#include "models/noise/outliers.h"

#include <math.h>

#include "base/missing.h"

static MrfShotModel shot_model(const MrfNoise *noise)
{
    const float sigma = mrf_noise_sigma(noise);
    const float white = noise->brightest * sqrtf((float)noise->colours);
    const float odds = noise->shot_density / (1 - noise->shot_density);
    /* "Exactly grey" and "exactly white" are cells of this many to the range, about as wide as the
     * attached pixels' own scatter in a plain grey or white area. */
    const float cells = white / (2.7f * fminf(sigma, noise->brightest * 3 / 255));
    const float chroma_cells = noise->colours == 1 ? 1 : cells * cells;
    return (MrfShotModel){
        .variance = sigma * sigma,
        .white = white,
        .if_extreme = odds * noise->shot_extremes * chroma_cells * cells / 2,
        .if_grey = odds * noise->shot_greys * chroma_cells,
        .if_any = odds * (1.001f - noise->shot_extremes - noise->shot_greys) *
                  powf((float)noise->colours, (float)noise->colours / 2),
    };
}

bool mrf_detach_shots(const MrfImage *pixels, const MrfImage *weight, const MrfNoise *noise,
                      MrfLevel level, MrfArena *scratch, GError **error)
{
    const int width = pixels->width, height = pixels->height;
    const unsigned mark = mrf_arena_mark(scratch);
    MrfImage bordered, attached;
    if (!mrf_arena_image(scratch, &bordered, width + 2, height + 2, pixels->planes + 1, error) ||
        !mrf_arena_image(scratch, &attached, width, height, 1, error))
        return false;
    const MrfImage colours = mrf_image_planes(&bordered, 0, pixels->planes);
    const MrfImage switches = mrf_image_planes(&bordered, pixels->planes, 1);
    MrfShotModel model = shot_model(noise);
    model.pixels = mrf_image_crop(&colours, (MrfRect){1, 1, width, height});
    model.attached = mrf_image_crop(&switches, (MrfRect){1, 1, width, height});
    mrf_image_copy_mirrored(&colours, pixels, -1, -1);
    /* Blacks and whites start out doubted, or a few together would vouch for one another. */
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const float luma = mrf_image_row(pixels, 0, y)[x] / model.white;
            const bool extreme = fabsf(fabsf(luma - 0.5f) - 0.5f) < 1e-4f;
            mrf_image_row(&attached, 0, y)[x] = extreme ? 1 - noise->shot_extremes : 1;
        }
    for (int round = 0; round < MRF_OUTLIER_REACH; round++) {
        /* Strict at first, while shots still widen their neighbours' variance. */
        model.unexplained = 0.12f * powf(0.7f, (float)MAX(MRF_OUTLIER_REACH - 2 - round, 0));
        mrf_image_copy_mirrored(&switches, &attached, -1, -1);
        for (int y = 0; y < height; y++)
            mrf_outlier_kernels(level)->update_row(mrf_image_row(&attached, 0, y), &model, y);
    }
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            mrf_image_row(weight, 0, y)[x] *=
                mrf_image_row(&attached, 0, y)[x] > 0.5f ? 1.0f : 0.0f;
    mrf_arena_reset(scratch, mark);
    return true;
}

static bool is_hot(const float *at, ptrdiff_t down, float sigma, bool expected)
{
    float sum = 0, squares = 0;
    const float sides = (at[-1] + at[1] + at[-down] + at[down]) / 4;
    for (int i = 0; i < 25; i++) {
        const float value = i == 12 ? 0 : at[(i / 5 - 2) * down + i % 5 - 2] - sides;
        sum += value;
        squares += value * value;
    }
    const float spill = -sum / 20; /* of the four sides over the other twenty */
    const float height = *at - sides + spill;
    const float variance = squares / 24 - sum * sum / (24 * 24);
    const float texture = sqrtf(fmaxf(variance - 2 * sigma * sigma, 0));
    return fabsf(height) > 5.5f * sigma + (expected ? 5.0f : 25.0f) * texture &&
           spill / height < 0.02f + (1.2f * sigma + (expected ? texture : 0)) / fabsf(height);
}

int mrf_mend_hot_pixels(const MrfImage *pixels, const MrfImage *weight, const MrfNoise *noise,
                        MrfLevel level)
{
    const MrfOutlierKernels *kernels = mrf_outlier_kernels(level);
    const ptrdiff_t down = pixels->row_stride;
    const float sigma = mrf_noise_channel_sigma(noise, 0);
    const float gap = fmaxf(4 * sigma, 0.1f * noise->brightest);
    int count = 0;
    for (int y = 2; y < pixels->height - 2; y++)
        for (int x = 2; (x = kernels->next_peak(pixels, x, y, gap)) < pixels->width - 2; x++) {
            const float precision = mrf_image_row(weight, 0, y)[x];
            if (precision == 0 || !is_hot(mrf_image_row(pixels, 0, y) + x, down,
                                          sigma / sqrtf(precision), noise->hot_pixels))
                continue;
            count++;
            for (int plane = 0; plane < pixels->planes; plane++) {
                float *at = mrf_image_row(pixels, plane, y) + x;
                *at = (at[-1] + at[1] + at[-down] + at[down]) / 4;
            }
        }
    return count;
}
