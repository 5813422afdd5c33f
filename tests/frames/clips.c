#include "frames/clips.h"

#include <math.h>

#include "base/random.h"
#include "support/pictures.h"
#include "support/suite.h"

enum { WAVES = 14 };

void clip_clear(Clip *clip)
{
    for (int i = 0; i < clip->count; i++)
        mrf_image_clear(&clip->frames[i]);
    mrf_image_clear(&clip->directions);
}

void clip_paint(const MrfImage *image, MrfMotion shift, uint64_t seed)
{
    MrfRandom random = mrf_random_new(seed, 7);
    mrf_image_fill(image, 0.5f);
    for (int wave = 0; wave < WAVES; wave++) {
        const float frequency = 0.07f * powf(20, (float)wave / WAVES);
        const float angle = 7 * mrf_random_uniform(&random),
                    phase = 7 * mrf_random_uniform(&random);
        const float across = frequency * cosf(angle), down = frequency * sinf(angle);
        const float tint = 0.4f * mrf_random_uniform(&random) - 0.2f;
        for (int y = 0; y < image->height; y++)
            for (int x = 0; x < image->width; x++) {
                const float value = 0.035f * sinf(across * ((float)x - shift.x) +
                                                  down * ((float)y - shift.y) + phase);
                for (int c = 0; c < image->planes; c++)
                    mrf_image_row(image, c, y)[x] += value * (1 + tint * (float)c);
            }
    }
}

Clip clip_panning(int count, int width, int height, int planes, MrfMotion step, uint64_t seed)
{
    Clip clip = {.count = count};
    for (int i = 0; i < count; i++) {
        clip.frames[i] = picture_constant(width, height, planes, 0);
        clip_paint(&clip.frames[i], (MrfMotion){(float)i * step.x, (float)i * step.y}, seed);
    }
    return clip;
}

Clip clip_noisy(const Clip *clean, float sigma)
{
    Clip clip = {.count = clean->count};
    for (int i = 0; i < clip.count; i++)
        clip.frames[i] = picture_noisy(&clean->frames[i], sigma, 100 + i);
    return clip;
}

MrfFramesSettings clip_settings(const char *options)
{
    MrfFramesSettings settings;
    mrf_settings_reset(mrf_frames_settings, &settings);
    g_auto(GStrv) words = g_strsplit_set(options, " =", -1);
    for (char **word = words; *word; word += 2)
        ck_assert(mrf_setting_parse(mrf_settings_find(mrf_frames_settings, word[0]), &settings,
                                    word[1], NULL));
    return settings;
}

static bool keep(void *data, int frame, MrfRect rect, const MrfImage *pixels,
                 G_GNUC_UNUSED GError **error)
{
    const Clip *clip = data;
    const MrfImage to = mrf_image_crop(
        frame == MRF_FRAME_DIRECTIONS ? &clip->directions : &clip->frames[frame], rect);
    mrf_image_copy(&to, pixels);
    return true;
}

Clip clip_denoise_with(const MrfImage *frames, int count, int active, const char *options,
                       const MrfContext *context)
{
    MrfSource sources[CLIP_LONGEST];
    const int colours = mrf_source_from_image(frames).colours;
    Clip result = {.count = count,
                   .directions = picture_constant(frames->width, frames->height, colours, NAN)};
    for (int i = 0; i < count; i++) {
        sources[i] = mrf_source_from_image(&frames[i]);
        result.frames[i] = picture_copy(&result.directions);
    }
    const MrfFramesSettings settings = clip_settings(options);
    ck_assert(mrf_frames_denoise(&(MrfClip){sources, count, active}, mrf_image_bounds(frames),
                                 &settings, &(MrfFrameSink){keep, &result}, context, NULL));
    return result;
}

Clip clip_denoise(const MrfImage *frames, int count, int active, const char *options)
{
    const MrfContext context = mrf_context_new(1);
    return clip_denoise_with(frames, count, active, options, &context);
}
