/* Only the noise goes through the demosaicing and the filters, which are linear, so the clean
 * picture stays the truth. */
#include "models/training/camera.h"

#include <math.h>

#include "base/colour.h"
#include "base/filters/blur.h"
#include "base/missing.h"
#include "models/noise/measure.h"

enum { SIDE = 384 };

typedef struct {
    MrfRandom *random;
    MrfArena *arena;
    MrfImage clean, noise, spare, bordered;
    float sigma;
} Studio;

/* A shot is small, so a failure here ends the trainer as one of g_new() would. */
static void blur(const Studio *studio, const MrfImage *image, float sigma)
{
    g_autoptr(GError) error = NULL;
    if (!mrf_blur(image, sigma, studio->arena, &error))
        g_error("%s", error->message);
}

/* Moves some planes of the noise towards their blur, or with a negative amount sharpens them. */
static void soften(const Studio *studio, int first, int count, float sigma, float amount)
{
    const MrfImage planes = mrf_image_planes(&studio->noise, first, count);
    const MrfImage blurred = mrf_image_planes(&studio->spare, 0, count);
    mrf_image_copy(&blurred, &planes);
    blur(studio, &blurred, sigma);
    mrf_image_blend(&planes, &blurred, amount);
}

static float to_linear(float value)
{
    return value < 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

/* Red, green or blue, in a Bayer mosaic. */
static int site_colour(int x, int y)
{
    return x % 2 + y % 2;
}

/* Shot and read noise, after the white balance, in plane 0 of `spare`. */
static void expose(const Studio *studio, const float *linear)
{
    MrfRandom *random = studio->random;
    const float red = mrf_random_between(random, 1.2f, 2.4f);
    const float gains[] = {red, 1, mrf_random_between(random, 1.2f, 2.6f)};
    const float read = mrf_random_scale(random, 0.001f, 0.1f);
    for (int y = 0; y < studio->clean.height; y++)
        for (int x = 0; x < studio->clean.width; x++) {
            const int colour = site_colour(x, y);
            const float light = linear[(int)(mrf_image_row(&studio->clean, colour, y)[x] * 255.5f)];
            mrf_image_row(&studio->spare, 0, y)[x] =
                gains[colour] * sqrtf(light / gains[colour] + read) * mrf_random_normal(random);
        }
}

/* Bilinear, plus `sharing` times the detail of the pixel's own colour, as good demosaicing has. */
static void demosaic(const Studio *studio, float sharing)
{
    const ptrdiff_t down = studio->bordered.row_stride;
    const MrfImage mosaic = mrf_image_planes(&studio->spare, 0, 1);
    mrf_image_copy_mirrored(&studio->bordered, &mosaic, -2, -2);
    for (int y = 0; y < mosaic.height; y++)
        for (int x = 0; x < mosaic.width; x++) {
            const float *at = mrf_image_row(&studio->bordered, 0, y + 2) + x + 2;
            const float beside = (at[-1] + at[1]) / 2, above = (at[-down] + at[down]) / 2;
            const float corners = (at[-down - 1] + at[-down + 1] + at[down - 1] + at[down + 1]) / 4;
            const float ring = (at[-2] + at[2] + at[-2 * down] + at[2 * down]) / 4;
            const int own = site_colour(x, y);
            const float detail = sharing * (*at - (own == 1 ? (ring + corners) / 2 : ring));
            for (int colour = 0; colour < 3; colour++) {
                const float near = own == 1 ? (site_colour(x + 1, y) == colour ? beside : above)
                                   : colour == 1 ? (beside + above) / 2
                                                 : corners;
                mrf_image_row(&studio->noise, colour, y)[x] = colour == own ? *at : near + detail;
            }
        }
}

/* The colour matrix, and the slope of a tone curve whose toe is `contrast` flatter than sRGB's. */
static void develop(const Studio *studio, const float *linear, float saturation, float contrast)
{
    float slope[256];
    for (int level = 0; level < 256; level++)
        slope[level] = powf(linear[level] + 0.012f, -0.583f) * powf((float)level + 20, contrast);
    for (int y = 0; y < studio->noise.height; y++)
        for (int x = 0; x < studio->noise.width; x++) {
            float *rgb[3];
            for (int colour = 0; colour < 3; colour++)
                rgb[colour] = mrf_image_row(&studio->noise, colour, y) + x;
            const float grey = (*rgb[0] + 2 * *rgb[1] + *rgb[2]) / 4;
            for (int colour = 0; colour < 3; colour++)
                *rgb[colour] = (grey + saturation * (*rgb[colour] - grey)) *
                               slope[(int)(mrf_image_row(&studio->clean, colour, y)[x] * 255.5f)];
        }
}

static void make_sensor_noise(const Studio *studio)
{
    MrfRandom *random = studio->random;
    float linear[256];
    for (int level = 0; level < 256; level++)
        linear[level] = to_linear((float)level / 255);
    expose(studio, linear);
    demosaic(studio, mrf_random_between(random, 0.2f, 1));
    const float saturation = mrf_random_between(random, 1, 1.9f);
    develop(studio, linear, saturation, mrf_random_between(random, 0, 0.8f));
    mrf_colour_to_opponent(&studio->noise, &studio->noise);
}

/* Film grain, scans and whatever has been resized. */
static void make_plain_noise(const Studio *studio)
{
    const float chroma = mrf_random_scale(studio->random, 0.2f, 1.5f);
    for (int plane = 0; plane < 3; plane++)
        for (int y = 0; y < studio->noise.height; y++)
            for (int x = 0; x < studio->noise.width; x++)
                mrf_image_row(&studio->noise, plane, y)[x] =
                    mrf_random_normal(studio->random) * (plane ? chroma : 1);
}

/* Noise reduction that adapts to the picture leaves more noise in some places than in others. */
static void make_uneven(const Studio *studio, float scale, float depth)
{
    const MrfImage field = mrf_image_planes(&studio->spare, 0, 1);
    for (int y = 0; y < field.height; y++)
        for (int x = 0; x < field.width; x++)
            mrf_image_row(&field, 0, y)[x] = mrf_random_between(studio->random, -1.73f, 1.73f);
    blur(studio, &field, scale);
    for (int y = 0; y < field.height; y++)
        for (int x = 0; x < field.width; x++) {
            /* The blur left a deviation of 1 / (2 sqrt(pi) scale). */
            const float gain = expf(depth * 3.545f * scale * mrf_image_row(&field, 0, y)[x]);
            for (int plane = 0; plane < 3; plane++)
                mrf_image_row(&studio->noise, plane, y)[x] *= gain;
        }
}

/* A camera's own noise reduction, which leaves blotches of colour, and its sharpening. */
static void process(const Studio *studio)
{
    MrfRandom *random = studio->random;
    if (mrf_random_chance(random, 0.7f)) {
        const float sigma = mrf_random_scale(random, 0.7f, 4);
        const MrfImage chroma = mrf_image_planes(&studio->noise, 1, 2);
        soften(studio, 1, 2, sigma, 1 - mrf_random_scale(random, 0.01f, 0.5f));
        if (mrf_random_chance(random, 0.4f)) {
            mrf_image_fill(&studio->spare, 0);
            mrf_image_blend(&chroma, &studio->spare, -mrf_random_between(random, 0, 0.7f * sigma));
        }
    }
    if (mrf_random_chance(random, 0.75f)) {
        const float sigma = mrf_random_scale(random, 0.45f, 1.4f);
        soften(studio, 0, 3, sigma, 1 - mrf_random_scale(random, 0.01f, 0.5f));
    }
    if (mrf_random_chance(random, 0.5f)) {
        const float sigma = mrf_random_between(random, 0.7f, 2);
        soften(studio, 0, 1, sigma, -mrf_random_between(random, 0.3f, 1.5f));
    }
    if (mrf_random_chance(random, 0.75f)) {
        const float scale = mrf_random_scale(random, 1.5f, 9);
        make_uneven(studio, scale, mrf_random_between(random, 0.1f, 0.4f));
    }
    mrf_colour_from_opponent(&studio->noise, &studio->noise);
}

/* Adds the noise at a deviation of `sigma`. Noise reduction spares edges, so they keep more. */
static void add_noise(const Studio *studio, float sigma, float at_edges)
{
    const MrfImage *noise = &studio->noise;
    const MrfImage edges = mrf_image_planes(&studio->spare, 0, 1);
    double squares = 0;
    for (int y = 0; y < noise->height; y++)
        for (int x = 0; x < noise->width; x++) {
            const float *green = mrf_image_row(&studio->clean, 1, y) + x;
            mrf_image_row(&edges, 0, y)[x] =
                fabsf(*green - green[x ? -1 : 0]) +
                fabsf(*green - green[y ? -studio->clean.row_stride : 0]);
            for (int plane = 0; plane < 3; plane++)
                squares += mrf_image_row(noise, plane, y)[x] * mrf_image_row(noise, plane, y)[x];
        }
    blur(studio, &edges, 1.5f);
    const float scale = sigma / (float)sqrt(squares / (3.0 * noise->width * noise->height));
    for (int plane = 0; plane < 3; plane++)
        for (int y = 0; y < noise->height; y++)
            for (int x = 0; x < noise->width; x++) {
                const float edge = mrf_image_row(&edges, 0, y)[x];
                float *value = mrf_image_row(noise, plane, y) + x;
                *value = mrf_image_row(&studio->clean, plane, y)[x] +
                         *value * scale * (1 + at_edges * edge / (edge + sigma + 1e-6f));
            }
}

static GdkPixbuf *through_jpeg(GdkPixbuf *pixbuf, int quality, GError **error)
{
    g_autofree char *setting = g_strdup_printf("%d", quality);
    char *file = NULL;
    size_t size = 0;
    if (!gdk_pixbuf_save_to_buffer(pixbuf, &file, &size, "jpeg", error, "quality", setting, NULL))
        return NULL;
    g_autoptr(GInputStream) stream =
        g_memory_input_stream_new_from_data(file, (gssize)size, g_free);
    return gdk_pixbuf_new_from_stream(stream, NULL, error);
}

/* At full size a camera's picture is softer than a photograph that was scaled down for the web. */
static GdkPixbuf *frame(const GdkPixbuf *photo, float zoom, int side, MrfRandom *random)
{
    const int width = (int)((float)gdk_pixbuf_get_width(photo) * zoom);
    const int height = (int)((float)gdk_pixbuf_get_height(photo) * zoom);
    side = MIN(side, MIN(width, height));
    const int x = mrf_random_below(random, width - side + 1);
    const int y = mrf_random_below(random, height - side + 1);
    GdkPixbuf *framed = gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, side, side);
    gdk_pixbuf_scale(photo, framed, 0, 0, side, side, -x, -y, zoom, zoom, GDK_INTERP_BILINEAR);
    return framed;
}

static bool take_picture(Studio *studio, const GdkPixbuf *photo, GError **error)
{
    MrfRandom *random = studio->random;
    const float zoom =
        mrf_random_chance(random, 0.75f) ? mrf_random_between(random, 1.3f, 3.5f) : 1;
    g_autoptr(GdkPixbuf) framed = frame(photo, zoom, SIDE, random);
    const int side = gdk_pixbuf_get_width(framed);
    if (!mrf_photo_from_pixbuf(&studio->clean, framed, 3, error) ||
        !mrf_arena_image(studio->arena, &studio->noise, side, side, 3, error) ||
        !mrf_arena_image(studio->arena, &studio->spare, side, side, 3, error) ||
        !mrf_arena_image(studio->arena, &studio->bordered, side + 4, side + 4, 1, error))
        return false;
    if (zoom > 1)
        blur(studio, &studio->clean, 0.3f * zoom);
    if (mrf_random_chance(random, 0.85f))
        make_sensor_noise(studio);
    else
        make_plain_noise(studio);
    process(studio);
    /* Some shots are clean, so that a model learns to leave texture that looks like noise. */
    const bool clean = zoom == 1 && mrf_random_chance(random, 0.2f);
    studio->sigma = clean ? 0 : mrf_random_scale(random, 2.5f, 18) / 255;
    add_noise(studio, studio->sigma,
              mrf_random_chance(random, 0.6f) ? mrf_random_uniform(random) : 0);
    return true;
}

/* Perhaps saves the noisy picture as a JPEG, and measures it. */
static bool finish_shot(MrfShot *shot, float most_loss, MrfRandom *random, GError **error)
{
    if (mrf_random_chance(random, 0.5f)) {
        g_autoptr(GdkPixbuf) raw = shot->noisy;
        const int quality = 99 - (int)mrf_random_scale(random, 1, most_loss);
        if (!(shot->noisy = through_jpeg(raw, quality, error)))
            return false;
    }
    g_auto(MrfImage) seen = {0};
    if (!mrf_photo_from_pixbuf(&seen, shot->noisy, mrf_random_chance(random, 0.12f) ? 1 : 3, error))
        return false;
    const MrfSource source = mrf_source_from_image(&seen);
    const MrfContext context = mrf_context_new(1);
    if (!mrf_noise_measure_floor(&source, mrf_image_bounds(&seen), false, &context, &shot->noise,
                                 &shot->signs, error))
        return false;
    shot->floor = mrf_noise_sigma(&shot->noise);
    mrf_texture_discount(&shot->noise, &shot->signs);
    mrf_noise_raise_floor(&shot->noise, 1e-4f);
    return true;
}

bool mrf_shot_init_clean(MrfShot *shot, const GdkPixbuf *photo, MrfRandom *random, GError **error)
{
    const float zoom = fminf(mrf_random_between(random, 0.5f, 1.4f), 1);
    shot->clean = frame(photo, zoom, 160 + mrf_random_below(random, 200), random);
    shot->noisy = g_object_ref(shot->clean);
    shot->sigma = 0;
    return finish_shot(shot, 15, random, error);
}

bool mrf_shot_init(MrfShot *shot, const GdkPixbuf *photo, MrfRandom *random, GError **error)
{
    g_autoptr(MrfArena) arena = mrf_arena_new();
    Studio studio = {.random = random, .arena = arena};
    const bool ok = take_picture(&studio, photo, error);
    if (ok) {
        shot->clean = mrf_photo_to_pixbuf(&studio.clean);
        shot->noisy = mrf_photo_to_pixbuf(&studio.noise);
        shot->sigma = studio.sigma;
    }
    mrf_image_clear(&studio.clean);
    if (!ok || !finish_shot(shot, 35, random, error))
        return false;
    /* From a gross underestimate a model would learn to ignore the noise level that it is told. */
    const float least = (shot->noise.colours == 1 ? 0.55f : 0.75f) * shot->sigma;
    mrf_noise_scale(&shot->noise, fmaxf(least / mrf_noise_sigma(&shot->noise), 1));
    return true;
}

void mrf_shot_clear(MrfShot *shot)
{
    g_clear_object(&shot->clean);
    g_clear_object(&shot->noisy);
}
