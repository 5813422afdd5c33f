/* What all denoising methods share: tiles, missing pixels, colour space, amounts and grain. */
#include "mrf/denoise.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/colour.h"
#include "base/forecast.h"
#include "base/missing.h"
#include "base/tiles.h"
#include "models/noise/clipping.h"
#include "models/noise/measure.h"
#include "tasks/denoise/method.h"

enum { GRAIN_RADIUS = 2 }; /* grain is what a mean over this radius removes */

/* Under this amount, a channel fades back to its input: the models are not calibrated for noise
 * that differs far more between the channels. */
static const float least_amount = 0.5f;

/* Less noise than this is none, and its square is still a normal float. */
static const float least_sigma = 1e-12f;

typedef struct {
    const MrfDenoiseMethod *method;
    const MrfDenoiseSettings *settings;
    const MrfImage *weight;
    MrfNoise noise;
    float mix[3];           /* the share of the method's result in each channel */
    float clipped_sigma[2]; /* near black and near white; 0 to leave the clipping alone */
    void *prepared;
} Denoiser;

static const MrfDenoiseMethod *method_of(const MrfDenoiseSettings *settings)
{
    return (const MrfDenoiseMethod *)mrf_denoise_method(settings);
}

const char *const *mrf_denoise_extras(const MrfDenoiseSettings *settings)
{
    static const char *const none[] = {NULL};
    const char *const *extras = method_of(settings)->plan(settings, 1, NULL).extras;
    return extras ? extras : none;
}

double mrf_denoise_expected_seconds(const MrfDenoiseSettings *settings, double pixels, int colours,
                                    const MrfContext *context)
{
    return mrf_forecast_seconds(context, method_of(settings)->plan(settings, colours, NULL).cost,
                                pixels);
}

static bool flat_area(const MrfSource *source, const MrfDenoiseSettings *settings, MrfRect *area,
                      GError **error)
{
    if (!(settings->flat_x < source->width && settings->flat_y < source->height)) {
        g_set_error(error, MRF_ERROR, MRF_ERROR_SETTING,
                    _("Give both flat-x and flat-y, inside the layer's %d by %d pixels."),
                    source->width, source->height);
        return false;
    }
    const int side = settings->flat_size;
    *area = mrf_rect_intersect(*area, (MrfRect){(int)settings->flat_x - side / 2,
                                                (int)settings->flat_y - side / 2, side, side});
    return true;
}

bool mrf_denoise_measure(const MrfSource *source, const MrfDenoiseSettings *settings,
                         const MrfContext *context, MrfNoise *noise, GError **error)
{
    MrfRect area = mrf_source_bounds(source);
    const bool flat = !isnan(settings->flat_x) || !isnan(settings->flat_y);
    if ((flat && !flat_area(source, settings, &area, error)) ||
        !mrf_noise_measure(source, area, flat, context, noise, error))
        return false;
    if (!isnan(settings->sigma)) {
        const MrfNoise measured = *noise;
        const float sigma = (float)settings->sigma / 255;
        *noise = mrf_noise_white(source->colours, sigma);
        noise->clipped = measured.clipped && mrf_noise_sigma(&measured) > 0.7f * sigma;
        noise->hot_pixels = measured.hot_pixels;
        noise->darkest = measured.darkest;
        noise->brightest = measured.brightest;
    }
    return true;
}

static bool same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

bool mrf_denoise_measures_alike(const MrfDenoiseSettings *a, const MrfDenoiseSettings *b)
{
    return same(a->sigma, b->sigma) && same(a->flat_x, b->flat_x) && same(a->flat_y, b->flat_y) &&
           a->flat_size == b->flat_size;
}

MrfRect mrf_denoise_first_tile(const MrfSource *source, const MrfDenoiseSettings *settings)
{
    return mrf_tiles_first(source,
                           method_of(settings)->plan(settings, source->colours, NULL).tile_size);
}

static bool observe(const Denoiser *denoiser, const MrfTile *tile, MrfDenoiseJob *job,
                    GError **error)
{
    job->pixels = mrf_image_planes(&tile->input, 0, denoiser->noise.colours);
    if (!mrf_arena_image(tile->scratch, &job->weight, tile->area.width, tile->area.height, 1,
                         error))
        return false;
    size_t missing = mrf_missing_find(&tile->input, denoiser->noise.colours, &job->weight);
    for (int y = 0; denoiser->weight && y < tile->area.height; y++) {
        const float *given = mrf_image_row(denoiser->weight, 0, tile->area.y + y) + tile->area.x;
        float *weight = mrf_image_row(&job->weight, 0, y);
        for (int x = 0; x < tile->area.width; x++) {
            weight[x] *= given[x];
            missing += given[x] == 0;
        }
    }
    return !missing || mrf_missing_fill(&job->pixels, &job->weight, tile->scratch, error);
}

/* Gives luma back the fine part of what was removed from it, but for shot noise. */
static bool keep_grain(const MrfDenoiseJob *job, GError **error)
{
    const int width = job->result.width;
    const int height = job->result.height;
    const int side = 2 * GRAIN_RADIUS + 1;
    const float limit = 3 * mrf_noise_channel_sigma(job->noise, 0);
    const float grain = (float)job->settings->grain;
    const MrfImage input = mrf_image_crop(&job->pixels, job->wanted);
    MrfImage removed, padded;
    if (!mrf_arena_image(job->scratch, &removed, width, height, 1, error) ||
        !mrf_arena_image(job->scratch, &padded, width + side - 1, height + side - 1, 1, error))
        return false;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const float gap = mrf_image_row(&input, 0, y)[x] - mrf_image_row(&job->result, 0, y)[x];
            mrf_image_row(&removed, 0, y)[x] = grain * CLAMP(gap, -limit, limit);
        }
    mrf_image_copy_mirrored(&padded, &removed, -GRAIN_RADIUS, -GRAIN_RADIUS);
    for (int y = 0; y < height; y++) {
        float *restrict luma = mrf_image_row(&job->result, 0, y);
        for (int i = 0; i < side * side; i++) {
            const float *restrict near = mrf_image_row(&padded, 0, y + i / side) + i % side;
            const float share = (float)(i == side * side / 2) - 1 / (float)(side * side);
            for (int x = 0; x < width; x++)
                luma[x] += share * near[x];
        }
    }
    return true;
}

static void mix_with_input(const Denoiser *denoiser, const MrfDenoiseJob *job)
{
    const MrfImage input = mrf_image_crop(&job->pixels, job->wanted);
    for (int channel = 0; channel < input.planes; channel++) {
        const MrfImage before = mrf_image_planes(&input, channel, 1);
        const MrfImage after = mrf_image_planes(&job->result, channel, 1);
        if (denoiser->mix[channel] < 1)
            mrf_image_blend(&after, &before, 1 - denoiser->mix[channel]);
    }
}

static bool denoise_tile(void *data, const MrfTile *tile, GError **error)
{
    const Denoiser *denoiser = data;
    const int colours = denoiser->noise.colours;
    const bool grainy = denoiser->settings->grain > 0;
    MrfDenoiseJob job = {
        .area = tile->area,
        .wanted = mrf_rect_intersect(mrf_rect_grow(tile->wanted, grainy ? GRAIN_RADIUS : 0),
                                     mrf_image_bounds(&tile->input)),
        .noise = &denoiser->noise,
        .settings = denoiser->settings,
        .prepared = denoiser->prepared,
        .scratch = tile->scratch,
        .context = tile->context,
    };
    if (!observe(denoiser, tile, &job, error))
        return false;
    if (denoiser->mix[0] == 0 && denoiser->mix[colours - 1] == 0) {
        const MrfImage input = mrf_image_crop(&job.pixels, tile->wanted);
        const MrfImage output = mrf_image_planes(&tile->output, 0, colours);
        mrf_image_fill(&tile->output, 0);
        mrf_image_copy(&output, &input);
        return true;
    }
    mrf_colour_to_opponent(&job.pixels, &job.pixels);
    mrf_noise_weigh_by_tone(job.noise, &job.pixels, &job.weight);

    MrfImage output = tile->output;
    if (grainy && !mrf_arena_image(tile->scratch, &output, job.wanted.width, job.wanted.height,
                                   output.planes, error))
        return false;
    job.result = mrf_image_planes(&output, 0, colours);
    job.extras = mrf_image_planes(&output, colours, output.planes - colours);
    if (!denoiser->method->run(&job, error) || (grainy && !keep_grain(&job, error)))
        return false;
    mix_with_input(denoiser, &job);
    mrf_colour_from_opponent(&job.result, &job.result);
    if (denoiser->clipped_sigma[0] > 0)
        mrf_clipping_kernels(tile->context->level)
            ->undo(&job.result, denoiser->clipped_sigma[0], denoiser->clipped_sigma[1]);
    if (grainy) {
        const MrfImage inner = mrf_image_crop(&output, mrf_rect_within(tile->wanted, job.wanted));
        mrf_image_copy(&tile->output, &inner);
    }
    return true;
}

/* The bias goes only as far as the noise does. Three deviations from the ends, the measured noise
 * is nearly what it was before the clipping. */
static void find_clipping(Denoiser *denoiser)
{
    const MrfDenoiseSettings *settings = denoiser->settings;
    const MrfNoise *noise = &denoiser->noise;
    const float sigma = mrf_noise_sigma(noise);
    const float removed =
        (float)fmin(settings->strength * fmin(settings->luma, settings->chroma), 1);
    if (!noise->clipped || !settings->unclip || sigma * removed < least_sigma)
        return;
    const float inside = fminf(3 * sigma, 0.5f);
    denoiser->clipped_sigma[0] = removed * sigma * mrf_noise_tone_gain(noise, inside);
    denoiser->clipped_sigma[1] = removed * sigma * mrf_noise_tone_gain(noise, 1 - inside);
}

/* Turns the measured noise into the noise to remove. */
static void apply_amounts(Denoiser *denoiser)
{
    const MrfDenoiseSettings *settings = denoiser->settings;
    MrfNoise *noise = &denoiser->noise;
    mrf_noise_scale(noise, (float)settings->strength);
    const float sigma = mrf_noise_sigma(noise);
    for (int channel = 0; channel < noise->colours; channel++) {
        const float amount = (float)(channel ? settings->chroma : settings->luma);
        const float factor = MAX(amount, least_amount);
        denoiser->mix[channel] = sigma < least_sigma ? 0 : amount / factor;
        for (int band = 0; band < MRF_NOISE_BANDS; band++)
            noise->spectrum[channel][band] *= factor * factor;
    }
    mrf_noise_raise_floor(noise, least_sigma);
}

static bool run(const MrfSource *source, const MrfImage *weight, MrfRect region,
                const MrfDenoiseSettings *settings, const MrfNoise *noise, const MrfSink *sink,
                const MrfContext *context, GError **error)
{
    g_return_val_if_fail(noise->colours == source->colours, false);
    Denoiser denoiser = {method_of(settings), settings, weight, .noise = *noise};
    find_clipping(&denoiser);
    apply_amounts(&denoiser);
    if (denoiser.method->prepare &&
        !(denoiser.prepared = denoiser.method->prepare(settings, &denoiser.noise, error)))
        return false;
    const MrfDenoisePlan plan = denoiser.method->plan(settings, source->colours, &denoiser.noise);
    const MrfTiling tiling = {
        .size = plan.tile_size,
        .halo = plan.halo + MRF_NOISE_TONE_BLOCK + (settings->grain > 0 ? GRAIN_RADIUS : 0),
        .align = plan.align,
        .output_planes = source->colours + (int)g_strv_length((GStrv)mrf_denoise_extras(settings)),
        .process = denoise_tile,
        .data = &denoiser,
    };
    const bool ok = mrf_tiles_run(&tiling, source, region, sink, context, error);
    g_free(denoiser.prepared);
    return ok;
}

bool mrf_denoise(const MrfSource *source, MrfRect region, const MrfDenoiseSettings *settings,
                 const MrfNoise *noise, const MrfSink *sink, const MrfContext *context,
                 GError **error)
{
    return run(source, NULL, region, settings, noise, sink, context, error);
}

bool mrf_denoise_image(const MrfImage *image, const MrfImage *weight,
                       const MrfDenoiseSettings *settings, const MrfNoise *noise,
                       const MrfImage *result, const MrfContext *context, GError **error)
{
    const MrfSource source = mrf_source_from_image(image);
    MrfWindow window = {.image = result};
    const MrfSink sink = mrf_sink_from_window(&window);
    return run(&source, weight, mrf_image_bounds(image), settings, noise, &sink, context, error);
}
