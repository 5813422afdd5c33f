#include "models/noise/measure.h"

#include "base/colour.h"
#include "models/noise/outliers.h"
#include "models/noise/shots.h"
#include "models/noise/spectrum.h"

enum { FEWEST_BLOCKS = 8, FEWEST_HOT_PIXELS = 6, PIXELS_PER_HOT_PIXEL = 30000 };

/* Spoils the sample. */
static bool find_hot_pixels(MrfNoise *noise, const MrfSample *sample, MrfLevel level,
                            GError **error)
{
    size_t count = 0;
    for (const MrfImage *window = sample->windows; window < sample->windows + sample->count;
         window++) {
        g_auto(MrfImage) weight = {0};
        if (!mrf_image_init(&weight, window->width, window->height, 1, error))
            return false;
        mrf_image_fill(&weight, 1);
        mrf_colour_to_opponent(window, window);
        count += mrf_mend_hot_pixels(window, &weight, noise, level);
    }
    noise->hot_pixels = count >= FEWEST_HOT_PIXELS + sample->pixels / PIXELS_PER_HOT_PIXEL;
    return true;
}

bool mrf_noise_measure_floor(const MrfSource *source, MrfRect area, bool flat,
                             const MrfContext *context, MrfNoise *noise, MrfTextureSigns *signs,
                             GError **error)
{
    g_auto(MrfSample) sample = {0};
    g_auto(MrfBlocks) blocks = {0};
    *noise = mrf_noise_white(source->colours, 0);
    signs->applies = false;
    if (!mrf_sample_init(&sample, source, area, error))
        return false;
    if (mrf_shots_measure(noise, &sample))
        return true;
    if (!mrf_blocks_init(&blocks, &sample, context->level, error))
        return false;
    if (blocks.count < FEWEST_BLOCKS) {
        *noise = mrf_noise_white(source->colours, mrf_sample_thin_sigma(&sample));
        return true;
    }
    noise->clipped = sample.darkest >= 0 && sample.brightest <= 1 &&
                     (sample.darkest == 0 || sample.brightest == 1);
    return mrf_spectrum_measure(noise, signs, &blocks, flat, context->level, error) &&
           find_hot_pixels(noise, &sample, context->level, error);
}

bool mrf_noise_measure(const MrfSource *source, MrfRect area, bool flat, const MrfContext *context,
                       MrfNoise *noise, GError **error)
{
    MrfTextureSigns signs;
    if (!mrf_noise_measure_floor(source, area, flat, context, noise, &signs, error))
        return false;
    mrf_texture_discount(noise, &signs);
    return true;
}
