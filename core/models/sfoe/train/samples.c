#include "models/sfoe/train/samples.h"

#include <math.h>

#include "base/colour.h"
#include "base/missing.h"
#include "base/parallel.h"
#include "models/training/camera.h"

enum { SIDE = 88 }; /* 24 cliques, which the products take 6 at a time */

struct MrfSfoeSamples {
    GPtrArray *photos; /* of GdkPixbuf */
    MrfShot *shots;
    int shot_count;
    uint64_t seed;
};

static const GdkPixbuf *any_photo(const MrfSfoeSamples *samples, MrfRandom *random)
{
    return samples->photos->pdata[mrf_random_below(random, (int)samples->photos->len)];
}

static void shoot(void *data, int index, G_GNUC_UNUSED int thread)
{
    const MrfSfoeSamples *samples = data;
    MrfRandom random = mrf_random_new(~samples->seed, index);
    g_autoptr(GError) error = NULL;
    if (!mrf_shot_init(&samples->shots[index], any_photo(samples, &random), &random, &error))
        g_error("%s", error->message);
}

MrfSfoeSamples *mrf_sfoe_samples_new(const char *folder, int shots, uint64_t seed,
                                     const MrfContext *context, GError **error)
{
    g_autoptr(GPtrArray) paths = mrf_photo_list(folder, error);
    if (!paths)
        return NULL;
    g_autoptr(MrfSfoeSamples) samples = g_new(MrfSfoeSamples, 1);
    *samples = (MrfSfoeSamples){g_ptr_array_new_with_free_func(g_object_unref),
                                g_new0(MrfShot, shots), shots, seed};
    for (unsigned i = 0; i < paths->len; i++) {
        GdkPixbuf *photo = gdk_pixbuf_new_from_file(paths->pdata[i], error);
        if (!photo)
            return NULL;
        g_ptr_array_add(samples->photos, photo);
        if (MIN(gdk_pixbuf_get_width(photo), gdk_pixbuf_get_height(photo)) < 2 * SIDE) {
            g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT, "%s is under %d pixels wide or high.",
                        (const char *)paths->pdata[i], 2 * SIDE);
            return NULL;
        }
    }
    mrf_parallel_for(context, shots, shoot, samples);
    return g_steal_pointer(&samples);
}

void mrf_sfoe_samples_free(MrfSfoeSamples *samples)
{
    for (int i = 0; i < samples->shot_count; i++)
        mrf_shot_clear(&samples->shots[i]);
    g_free(samples->shots);
    g_ptr_array_unref(samples->photos);
    g_free(samples);
}

typedef struct {
    int x, y, scale; /* a scale of 2 halves the photograph, which gives denser detail */
    bool flip_x, flip_y, transpose;
} Crop;

static Crop choose_crop(const GdkPixbuf *photo, int scale, bool may_transpose, MrfRandom *random)
{
    Crop crop = {.scale = scale};
    crop.x = mrf_random_below(random, gdk_pixbuf_get_width(photo) - scale * SIDE + 1);
    crop.y = mrf_random_below(random, gdk_pixbuf_get_height(photo) - scale * SIDE + 1);
    crop.flip_x = mrf_random_chance(random, 0.5f);
    crop.flip_y = mrf_random_chance(random, 0.5f);
    crop.transpose = may_transpose && mrf_random_chance(random, 0.5f);
    return crop;
}

/* In opponent colours; a grey image takes the luma. */
static void cut(const MrfImage *image, const GdkPixbuf *photo, Crop crop)
{
    const ptrdiff_t step = gdk_pixbuf_get_n_channels(photo);
    const ptrdiff_t stride = gdk_pixbuf_get_rowstride(photo);
    const guint8 *corner = gdk_pixbuf_read_pixels(photo) + crop.y * stride + crop.x * step;
    const ptrdiff_t right = (crop.scale - 1) * step, down = (crop.scale - 1) * stride;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const int u = crop.flip_x ? SIDE - 1 - x : x;
            const int v = crop.flip_y ? SIDE - 1 - y : y;
            const guint8 *at = corner + crop.scale * (crop.transpose ? u * stride + v * step
                                                                     : v * stride + u * step);
            float rgb[3];
            for (int c = 0; c < 3; c++)
                rgb[c] =
                    (float)(at[c] + at[c + right] + at[c + down] + at[c + right + down]) / 1020;
            if (image->planes == 1)
                rgb[0] = 0.299f * rgb[0] + 0.587f * rgb[1] + 0.114f * rgb[2];
            for (int c = 0; c < MIN(image->planes, 3); c++)
                mrf_image_row(image, c, y)[x] = rgb[c];
        }
    mrf_colour_to_opponent(image, image);
}

/* Most photographs have been JPEG files, with their chroma at half the size. */
static void soften_chroma(const MrfImage *image, const MrfImage *scratch, float saturation)
{
    for (int plane = 1; plane < image->planes; plane++) {
        for (int y = 0; y < SIDE; y++) {
            const float *above = mrf_image_row(image, plane, MAX(y - 1, 0));
            const float *below = mrf_image_row(image, plane, MIN(y + 1, SIDE - 1));
            for (int x = 0; x < SIDE; x++)
                mrf_image_row(scratch, 0, y)[x] =
                    above[x] + 2 * mrf_image_row(image, plane, y)[x] + below[x];
        }
        for (int y = 0; y < SIDE; y++) {
            const float *row = mrf_image_row(scratch, 0, y);
            for (int x = 0; x < SIDE; x++)
                mrf_image_row(image, plane, y)[x] =
                    (row[MAX(x - 1, 0)] + 2 * row[x] + row[MIN(x + 1, SIDE - 1)]) * saturation / 16;
        }
    }
}

static bool make_images(MrfSfoeSample *sample, int colours, MrfArena *arena, GError **error)
{
    if (!mrf_arena_image(arena, &sample->clean, SIDE, SIDE, colours, error) ||
        !mrf_arena_image(arena, &sample->pixels, SIDE, SIDE, colours, error) ||
        !mrf_arena_image(arena, &sample->weight, SIDE, SIDE, 1, error))
        return false;
    mrf_image_fill(&sample->weight, 1);
    return true;
}

static bool start_clean(const MrfSfoeSamples *samples, MrfSfoeSample *sample, MrfRandom *random,
                        MrfArena *arena, GError **error)
{
    if (!make_images(sample, mrf_random_chance(random, 0.25f) ? 1 : 3, arena, error))
        return false;
    const GdkPixbuf *photo = any_photo(samples, random);
    const int scale = mrf_random_chance(random, 0.3f) ? 2 : 1;
    cut(&sample->clean, photo, choose_crop(photo, scale, true, random));
    if (mrf_random_chance(random, 0.55f))
        soften_chroma(&sample->clean, &sample->pixels, mrf_random_between(random, 0.4f, 1));
    return true;
}

static void add_white_noise(MrfSfoeSample *sample, float sigma, float chroma, MrfRandom *random)
{
    sample->noise = mrf_noise_white(sample->clean.planes, sigma);
    for (int plane = 0; plane < sample->clean.planes; plane++) {
        const float deviation = plane ? sigma * chroma : sigma;
        for (int band = 0; band < MRF_NOISE_BANDS; band++)
            sample->noise.spectrum[plane][band] = deviation * deviation;
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                mrf_image_row(&sample->pixels, plane, y)[x] =
                    mrf_image_row(&sample->clean, plane, y)[x] +
                    deviation * mrf_random_normal(random);
    }
}

static bool sample_shot(const MrfShot *shot, MrfSfoeSample *sample, MrfRandom *random,
                        MrfArena *arena, GError **error)
{
    if (!make_images(sample, shot->noise.colours, arena, error))
        return false;
    const Crop crop = choose_crop(shot->clean, 1, false, random);
    cut(&sample->clean, shot->clean, crop);
    cut(&sample->pixels, shot->noisy, crop);
    sample->noise = shot->noise;
    mrf_noise_weigh_by_tone(&sample->noise, &sample->pixels, &sample->weight);
    return true;
}

bool mrf_sfoe_sample_noise(const void *data, uint64_t number, MrfSfoeSample *sample,
                           MrfArena *arena, GError **error)
{
    const MrfSfoeSamples *samples = data;
    MrfRandom random = mrf_random_new(samples->seed, number);
    if (samples->shot_count && number % 8 < 3)
        return sample_shot(&samples->shots[mrf_random_below(&random, samples->shot_count)], sample,
                           &random, arena, error);
    if (!start_clean(samples, sample, &random, arena, error))
        return false;
    const float sigma = mrf_random_chance(&random, 0.75f) ? mrf_random_scale(&random, 12, 60)
                                                          : mrf_random_scale(&random, 2, 110);
    const float chroma = mrf_random_chance(&random, 0.1f) ? mrf_random_scale(&random, 0.2f, 4) : 1;
    add_white_noise(sample, sigma / 255, chroma, &random);
    return true;
}

/* A stroke that wanders by `bend` radians a step. */
static void scratch_out(const MrfImage *weight, float width, int length, float bend,
                        MrfRandom *random)
{
    float x = mrf_random_between(random, 0, SIDE);
    float y = mrf_random_between(random, 0, SIDE);
    float angle = mrf_random_chance(random, 0.3f)
                      ? (float)G_PI_2 * (float)mrf_random_below(random, 4)
                      : mrf_random_between(random, 0, 2 * (float)G_PI);
    for (int step = 0; step < length; step++) {
        const MrfRect box =
            mrf_rect_intersect(mrf_rect_grow((MrfRect){(int)x, (int)y, 1, 1}, (int)(width / 2) + 1),
                               mrf_image_bounds(weight));
        for (int v = box.y; v < box.y + box.height; v++)
            for (int u = box.x; u < box.x + box.width; u++) {
                const float dx = (float)u - x, dy = (float)v - y;
                if (4 * (dx * dx + dy * dy) < width * width)
                    mrf_image_row(weight, 0, v)[u] = 0;
            }
        angle += bend * mrf_random_normal(random);
        x += cosf(angle);
        y += sinf(angle);
    }
}

static void make_holes(const MrfImage *weight, bool scattered, MrfRandom *random)
{
    if (scattered) {
        const float density = mrf_random_scale(random, 0.04f, 0.6f);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                mrf_image_row(weight, 0, y)[x] = !mrf_random_chance(random, density);
        return;
    }
    for (int i = 2 + mrf_random_below(random, 5); i > 0; i--)
        scratch_out(weight, mrf_random_scale(random, 1.5f, 10), SIDE, 0.03f, random);
    const float pen = mrf_random_between(random, 1.5f, 5);
    for (int i = mrf_random_below(random, 50); i > 0; i--)
        scratch_out(weight, pen, 4 + mrf_random_below(random, 20), 0.3f, random);
}

static bool sample_missing(const MrfSfoeSamples *samples, bool scattered, float largest_sigma,
                           MrfRandom *random, MrfSfoeSample *sample, MrfArena *arena,
                           GError **error)
{
    if (!start_clean(samples, sample, random, arena, error))
        return false;
    add_white_noise(sample, mrf_random_scale(random, 0.7f, largest_sigma) / 255, 1, random);
    make_holes(&sample->weight, scattered, random);
    return mrf_missing_fill(&sample->pixels, &sample->weight, arena, error);
}

bool mrf_sfoe_sample_shots(const void *data, uint64_t number, MrfSfoeSample *sample,
                           MrfArena *arena, GError **error)
{
    const MrfSfoeSamples *samples = data;
    MrfRandom random = mrf_random_new(samples->seed, number);
    return sample_missing(samples, number % 8 > 0, number % 2 ? 50 : 4, &random, sample, arena,
                          error);
}

bool mrf_sfoe_sample_holes(const void *data, uint64_t number, MrfSfoeSample *sample,
                           MrfArena *arena, GError **error)
{
    const MrfSfoeSamples *samples = data;
    MrfRandom random = mrf_random_new(samples->seed, number);
    return sample_missing(samples, number % 8 < 3, 4, &random, sample, arena, error);
}
