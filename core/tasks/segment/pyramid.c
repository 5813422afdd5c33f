#include "tasks/segment/pyramid.h"

#include <math.h>

#include "base/colour.h"
#include "base/filters/shrink.h"
#include "base/memory.h"
#include "models/noise/measure.h"

enum { STRIP = 128, CONTRAST_SAMPLES = 160 };

/* The pixels of the top level. Distances and blurs there are tuned to this. */
static const float top_area = 160 * 160;

/* Hue tells objects apart better than shading does. */
static const float chroma_gain = 4.5f;

/* What a missing pixel shows, and the brightest that any does. */
static const float missing_tone = 0.5f;
static const float brightest = 1e4f;

static bool needs_repair(const MrfImage *strip, int colours, int y)
{
    int wrong = 0;
    for (int plane = 0; plane < strip->planes; plane++) {
        const float *row = mrf_image_row(strip, plane, y);
        const float least = plane < colours ? -brightest : 0;
        for (int x = 0; x < strip->width; x++)
            wrong |= !(row[x] > least) | !(row[x] < brightest);
    }
    return wrong;
}

static void repair(const MrfImage *strip, int colours, int y, bool *missing)
{
    for (int x = 0; x < strip->width; x++) {
        missing[x] = strip->planes > colours && !(mrf_image_row(strip, colours, y)[x] > 0);
        for (int c = 0; c < colours; c++)
            missing[x] |= !isfinite(mrf_image_row(strip, c, y)[x]);
        for (int c = 0; c < colours; c++) {
            float *value = &mrf_image_row(strip, c, y)[x];
            *value = missing[x] ? missing_tone : CLAMP(*value, -brightest, brightest);
        }
    }
}

static bool read_picture(MrfPyramid *pyramid, const MrfSource *source, const MrfContext *context,
                         GError **error)
{
    const int width = source->width;
    MrfImage *pixels = &pyramid->levels[0].pixels;
    g_auto(MrfImage) buffer = {0};
    if (!mrf_image_init(pixels, width, source->height, source->colours, error) ||
        !mrf_image_init(&buffer, width, MIN(STRIP, source->height), mrf_source_planes(source),
                        error))
        return false;
    for (int top = 0; top < source->height; top += STRIP) {
        const MrfRect rect = {0, top, width, MIN(STRIP, source->height - top)};
        const MrfImage strip = mrf_image_crop(&buffer, mrf_rect_within(rect, rect));
        if (!source->read(source->data, rect, &strip, error) ||
            !mrf_context_step(context, (double)top / source->height, error))
            return false;
        for (int y = 0; y < rect.height; y++) {
            if (!needs_repair(&strip, source->colours, y))
                continue;
            if (!pyramid->missing &&
                !(pyramid->missing = mrf_new(bool, (size_t)width * source->height, error)))
                return false;
            repair(&strip, source->colours, y, pyramid->missing + (size_t)(top + y) * width);
        }
        const MrfImage rows = mrf_image_crop(pixels, rect);
        mrf_image_copy(&rows, &strip);
    }
    return true;
}

/* Levels halve, but for the last step, which lands on the top level's area. A smaller picture
 * is repeated, since only a cut in a band places an outline to the pixel. */
static bool add_levels(MrfPyramid *pyramid, const MrfContext *context, GError **error)
{
    g_autoptr(MrfArena) scratch = mrf_arena_new();
    for (pyramid->levels[0].shrink = 1;;) {
        MrfPyramidLevel *level = &pyramid->levels[pyramid->count++];
        const MrfImage *pixels = &level->pixels;
        const size_t area = (size_t)pixels->width * pixels->height;
        const double excess = sqrt((double)area / top_area);
        if (!(level->labels = mrf_new(uint8_t, area, error)))
            return false;
        if ((excess < 1.2 && pyramid->count > 1) || pyramid->count == MRF_MAX_LEVELS)
            return true;
        const double step = excess < 3.5 ? fmax(excess, 1) : 2;
        level[1].shrink = level->shrink * step;
        if (!mrf_image_init(&level[1].pixels, (int)ceil(pixels->width / step),
                            (int)ceil(pixels->height / step), pixels->planes, error) ||
            !mrf_shrink(&level[1].pixels, pixels, scratch, context, error))
            return false;
    }
}

/* A mean over squares keeps the bands that are longer than the square, and a share of each. */
static MrfNoise shrink_noise(const MrfNoise *noise, double shrink)
{
    const float shot_variance = 0.2f; /* about, of a replaced pixel */
    const int bands = CLAMP((int)(8 / shrink), 2, 8);
    MrfNoise shrunk = mrf_noise_white(noise->colours, 0);
    for (int c = 0; c < noise->colours; c++) {
        float variance = c ? 0 : noise->shot_density * shot_variance * (float)noise->colours;
        for (int i = 0; i < bands * bands; i++)
            variance += noise->spectrum[c][i / bands * 8 + i % bands] / (float)(bands * bands);
        for (int band = 0; band < MRF_NOISE_BANDS; band++)
            shrunk.spectrum[c][band] = variance / (float)(shrink * shrink);
    }
    return shrunk;
}

/* Doubles `start` once more than it takes to leave only a twentieth of the values beyond it. */
static float find_limit(const MrfImage *top, float start)
{
    for (int doublings = 0;; doublings++) {
        const float limit = ldexpf(start, doublings);
        int beyond = 0;
        for (int i = 0; i < top->planes * top->height; i++) {
            const float *row = mrf_image_row(top, i / top->height, i % top->height);
            for (int x = 0; x < top->width; x++)
                beyond += row[x] / limit > 1.001f;
        }
        if (20 * beyond <= top->width * top->height * top->planes)
            return 2 * limit;
    }
}

static void set_gains(MrfPyramid *pyramid)
{
    const float usual_deviation = 0.22f; /* of a photograph's values */
    const MrfImage *top = &mrf_pyramid_top(pyramid)->pixels;
    pyramid->low = find_limit(top, -0.25f);
    pyramid->high = find_limit(top, 1);
    const double count = (double)top->width * top->height * top->planes;
    double sum = 0, squares = 0;
    for (int plane = 0; plane < top->planes; plane++)
        for (int y = 0; y < top->height; y++)
            for (int x = 0; x < top->width; x++) {
                const double value = mrf_pyramid_limit(pyramid, mrf_image_row(top, plane, y)[x]);
                sum += value;
                squares += value * value;
            }
    const double deviation = sqrt(fmax(squares / count - pow(sum / count, 2), 0));
    pyramid->gains[0] = usual_deviation /
                        (float)(fmax(deviation, 1e-3 * fabs(sum / count)) + 1e-9) /
                        sqrtf((float)top->planes);
    pyramid->gains[1] = pyramid->gains[2] = chroma_gain * pyramid->gains[0];

    const MrfImage primaries = {pyramid->mixing[0], top->planes, 1, top->planes, 3, 3, NULL};
    for (int c = 0; c < top->planes; c++)
        pyramid->mixing[c][c] = 1;
    mrf_colour_to_opponent(&primaries, &primaries);
}

float mrf_pyramid_noise_gap(const MrfPyramid *pyramid, const MrfPyramidLevel *level)
{
    float gap = 0;
    for (int c = 0; c < level->noise.colours; c++)
        gap += 2 * powf(pyramid->gains[c] * mrf_noise_channel_sigma(&level->noise, c), 2);
    return gap;
}

static void measure_contrast(const MrfPyramid *pyramid, MrfPyramidLevel *level)
{
    const MrfImage *pixels = &level->pixels;
    double noise = mrf_pyramid_noise_gap(pyramid, level);
    double sum = 0;
    int count = 0, quiet = 0;
    for (int y = 0; y < pixels->height; y += 1 + pixels->height / CONTRAST_SAMPLES)
        for (int x = 0; x < pixels->width; x += 1 + pixels->width / CONTRAST_SAMPLES, count++) {
            float here[3], next[3];
            mrf_pyramid_features(pyramid, level, x, y, here);
            mrf_pyramid_features(pyramid, level, MIN(x + count % 2, pixels->width - 1),
                                 MIN(y + 1 - count % 2, pixels->height - 1), next);
            float gap = 0;
            for (int c = 0; c < 3; c++)
                gap += (here[c] - next[c]) * (here[c] - next[c]);
            sum += gap;
            quiet += gap < noise / 50;
        }
    /* In a drawing, whose flat areas tell nothing, the edges may have been taken for noise. */
    if (2 * quiet > count && level->noise.shot_density == 0) {
        level->noise = mrf_noise_white(pixels->planes, 0);
        noise = 0;
    }
    const double mean = sum / MAX(count, 1);
    level->contrast = (float)(fmax(mean - noise, 0.05 * mean) + 1e-4);
}

bool mrf_pyramid_init(MrfPyramid *pyramid, const MrfSource *source, const MrfContext *context,
                      GError **error)
{
    const MrfContext reading = mrf_context_part(context, 0, 0.8);
    const MrfContext measuring = mrf_context_part(context, 0.9, 1);
    MrfPyramidLevel *levels = pyramid->levels;
    *pyramid = (MrfPyramid){0};
    if (!read_picture(pyramid, source, &reading, error) || !add_levels(pyramid, context, error))
        return false;
    const MrfSource loaded = mrf_source_from_image(&levels[0].pixels);
    if (!mrf_noise_measure(&loaded, mrf_source_bounds(source), false, &measuring, &levels[0].noise,
                           error))
        return false;
    set_gains(pyramid);
    for (int i = 0; i < pyramid->count; i++) {
        if (i > 0)
            levels[i].noise = levels[i].shrink > 1
                                  ? shrink_noise(&levels[0].noise, levels[i].shrink)
                                  : levels[0].noise;
        measure_contrast(pyramid, &levels[i]);
    }
    return true;
}

void mrf_pyramid_clear(MrfPyramid *pyramid)
{
    for (int i = 0; i < MRF_MAX_LEVELS; i++) {
        mrf_image_clear(&pyramid->levels[i].pixels);
        g_clear_pointer(&pyramid->levels[i].labels, g_free);
    }
    g_clear_pointer(&pyramid->missing, g_free);
}

MrfRect mrf_pyramid_rect(const MrfPyramidLevel *from, const MrfPyramidLevel *level, MrfRect rect)
{
    const double across = (double)level->pixels.width / from->pixels.width;
    const double down = (double)level->pixels.height / from->pixels.height;
    const int left = (int)(rect.x * across);
    const int top = (int)(rect.y * down);
    return mrf_rect_intersect((MrfRect){left, top, (int)ceil((rect.x + rect.width) * across) - left,
                                        (int)ceil((rect.y + rect.height) * down) - top},
                              mrf_image_bounds(&level->pixels));
}
