#include "tasks/inpaint/grain.h"

#include <math.h>

#include "base/colour.h"
#include "base/random.h"
#include "mrf/denoise.h"

enum {
    BANDS = 8, /* across the spectrum */
    RADIUS = 3,
    SIDE = 2 * RADIUS + 1,
};

bool mrf_grain_measure(const MrfPartialImage *image, MrfNoise *noise, MrfArena *scratch,
                       const MrfContext *context, GError **error)
{
    const unsigned mark = mrf_arena_mark(scratch);
    MrfImage pixels;
    if (!mrf_arena_image(scratch, &pixels, image->pixels.width, image->pixels.height,
                         image->pixels.planes, error))
        return false;
    mrf_image_copy(&pixels, &image->pixels);
    for (int y = 0; y < pixels.height; y++) {
        const float *known = mrf_image_row(&image->known, 0, y);
        float *row = mrf_image_row(&pixels, 0, y);
        for (int x = 0; x < pixels.width; x++)
            row[x] = known[x] > 0 ? row[x] : NAN;
    }
    MrfDenoiseSettings settings;
    mrf_settings_reset(mrf_denoise_settings, &settings);
    const MrfSource source = mrf_source_from_image(&pixels);
    const MrfContext quiet = {context->threads, .level = context->level};
    const bool ok = mrf_denoise_measure(&source, &settings, &quiet, noise, error);
    mrf_arena_reset(scratch, mark);
    return ok;
}

/* The filter that gives white noise of deviation 1 this spectrum: the inverse cosine transform of
 * its root, by the trapezoid rule, with the last band standing in for the Nyquist frequency. */
static void shaping_filter(const float spectrum[MRF_NOISE_BANDS], float filter[SIDE][SIDE])
{
    float waves[SIDE][BANDS] = {{0}};
    for (int i = 0; i < SIDE; i++)
        for (int band = 0; band <= BANDS; band++)
            waves[i][MIN(band, BANDS - 1)] +=
                (band % BANDS ? 1.f : 0.5f) / BANDS *
                cosf((float)G_PI * (float)(band * (i - RADIUS)) / BANDS);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            filter[y][x] = 0;
            for (int band = 0; band < MRF_NOISE_BANDS; band++)
                filter[y][x] +=
                    sqrtf(spectrum[band]) * waves[y][band / BANDS] * waves[x][band % BANDS];
        }
}

/* The sum of four uniform numbers is Gaussian enough for grain, and far cheaper. */
static void fill_white(const MrfImage *white, MrfRandom *random)
{
    for (int y = 0; y < white->height; y++)
        for (int x = 0; x < white->width; x++) {
            const uint64_t bits = mrf_random_next(random);
            const int sum = (int16_t)bits + (int16_t)(bits >> 16) + (int16_t)(bits >> 32) +
                            (int16_t)(bits >> 48);
            mrf_image_row(white, 0, y)[x] = (float)sum * (sqrtf(3) / 65536);
        }
}

static void shape(const MrfImage *grain, const MrfImage *white, const MrfImage *known,
                  const float spectrum[MRF_NOISE_BANDS])
{
    float filter[SIDE][SIDE];
    shaping_filter(spectrum, filter);
    for (int y = 0; y < grain->height; y++)
        for (int x = 0; x < grain->width; x++) {
            float sums[SIDE] = {0};
            float *value = &mrf_image_row(grain, 0, y)[x];
            *value = 0;
            if (mrf_image_row(known, 0, y)[x] > 0)
                continue;
            for (int row = 0; row < SIDE; row++)
                for (int i = 0; i < SIDE; i++)
                    sums[i] += filter[row][i] * mrf_image_row(white, 0, y + row)[x + i];
            for (int i = 0; i < SIDE; i++)
                *value += sums[i];
        }
}

bool mrf_grain_add(const MrfPartialImage *image, const MrfNoise *noise, float amount, uint64_t seed,
                   MrfArena *scratch, GError **error)
{
    const MrfImage *pixels = &image->pixels;
    const int colours = noise->colours;
    MrfImage grain, white;
    if (!mrf_arena_image(scratch, &grain, pixels->width, pixels->height, colours, error) ||
        !mrf_arena_image(scratch, &white, pixels->width + SIDE - 1, pixels->height + SIDE - 1, 1,
                         error))
        return false;
    MrfRandom random = mrf_random_new(seed, 0);
    for (int channel = 0; channel < colours; channel++) {
        const MrfImage plane = mrf_image_planes(&grain, channel, 1);
        fill_white(&white, &random);
        shape(&plane, &white, &image->known, noise->spectrum[channel]);
    }
    mrf_colour_from_opponent(&grain, &grain);

    for (int y = 0; y < pixels->height; y++)
        for (int x = 0; x < pixels->width; x++) {
            if (mrf_image_row(&image->known, 0, y)[x] > 0)
                continue;
            float tone = 0;
            for (int plane = 0; plane < colours; plane++)
                tone += mrf_image_row(pixels, plane, y)[x] / (float)colours;
            const float gain = amount * mrf_noise_tone_gain(noise, tone);
            for (int plane = 0; plane < colours; plane++)
                mrf_image_row(pixels, plane, y)[x] += gain * mrf_image_row(&grain, plane, y)[x];
        }
    return true;
}
