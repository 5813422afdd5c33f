#include "gegl/pixels.h"

#include <string.h>

/* Pixels pass through a band of this many rows, which stays in the processor's cache. */
enum { BAND_HEIGHT = 32 };

const Babl *mrf_pixels_format(const Babl *format)
{
    static const char *const models[] = {"R'G'B' ", "R'G'B'A ", "RGB ", "RGBA ",
                                         "Y' ",     "Y'A ",     "Y ",   "YA "};
    const char *encoding = format ? babl_format_get_encoding(format) : "";
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++)
        if (g_str_has_prefix(encoding, models[i]) && mrf_format_parse(encoding, &(MrfFormat){0}))
            return format;
    const BablModelFlag flags = format ? babl_get_model_flags(format) : 0;
    return babl_format_with_space(flags & BABL_MODEL_FLAG_GRAY ? "Y'A float" : "R'G'B'A float",
                                  flags & BABL_MODEL_FLAG_CMYK ? NULL : format);
}

/* Some rows of a rectangle, packed and as planes. */
typedef struct {
    GeglRectangle rect; /* in the buffers */
    MrfImage planes;
    uint8_t *packed;
} Band;

static void fetch(const MrfPixels *pixels, const Band *band)
{
    gegl_buffer_get(pixels->input, &band->rect, 1, pixels->babl, band->packed, GEGL_AUTO_ROWSTRIDE,
                    GEGL_ABYSS_NONE);
}

static void convert(const MrfFormat *format, const Band *band,
                    void (*convert_run)(const MrfFormat *format, uint8_t *packed, float **rows,
                                        int count))
{
    const size_t step = mrf_format_pixel_bytes(format);
    const int width = band->rect.width;
    for (int y = 0; y < band->rect.height; y++)
        for (int x = 0; x < width; x += MRF_FORMAT_RUN) {
            float *rows[4] = {NULL};
            for (int plane = 0; plane < band->planes.planes; plane++)
                rows[plane] = mrf_image_row(&band->planes, plane, y) + x;
            convert_run(format, band->packed + ((size_t)y * width + x) * step, rows,
                        MIN(width - x, MRF_FORMAT_RUN));
        }
}

static void decode_run(const MrfFormat *format, uint8_t *packed, float **rows, int count)
{
    mrf_format_decode(format, packed, rows, count);
}

/* Alpha keeps its bytes. */
static void encode_run(const MrfFormat *format, uint8_t *packed, float **rows, int count)
{
    if (!format->has_alpha) {
        mrf_format_encode(format, (const float *const *)rows, packed, count);
        return;
    }
    MrfFormat opaque = *format;
    opaque.has_alpha = false;
    double colours[3 * MRF_FORMAT_RUN];
    mrf_format_encode(&opaque, (const float *const *)rows, (uint8_t *)colours, count);
    const size_t size = mrf_format_pixel_bytes(&opaque);
    const size_t step = mrf_format_pixel_bytes(format);
    for (int x = 0; x < count; x++)
        memcpy(packed + x * step, (const uint8_t *)colours + x * size, size);
}

static void read_band(const MrfPixels *pixels, const Band *band)
{
    fetch(pixels, band);
    convert(&pixels->format, band, decode_run);
}

static void write_band(const MrfPixels *pixels, const Band *band)
{
    if (pixels->format.has_alpha)
        fetch(pixels, band);
    convert(&pixels->format, band, encode_run);
    gegl_buffer_set(pixels->output, &band->rect, 0, pixels->babl, band->packed,
                    GEGL_AUTO_ROWSTRIDE);
}

static bool by_bands(const MrfPixels *pixels, MrfRect rect, const MrfImage *planes,
                     void (*move)(const MrfPixels *pixels, const Band *band))
{
    g_autofree uint8_t *packed =
        g_malloc_n((size_t)rect.width * BAND_HEIGHT, mrf_format_pixel_bytes(&pixels->format));
    for (int y = 0; y < rect.height; y += BAND_HEIGHT) {
        const MrfRect rows = {0, y, rect.width, MIN(BAND_HEIGHT, rect.height - y)};
        const GeglRectangle place = {pixels->bounds.x + rect.x, pixels->bounds.y + rect.y + y,
                                     rows.width, rows.height};
        move(pixels, &(Band){place, mrf_image_crop(planes, rows), packed});
    }
    return true;
}

static bool read_pixels(void *data, MrfRect rect, const MrfImage *planes,
                        G_GNUC_UNUSED GError **error)
{
    return by_bands(data, rect, planes, read_band);
}

static bool write_pixels(void *data, MrfRect rect, const MrfImage *planes,
                         G_GNUC_UNUSED GError **error)
{
    return by_bands(data, rect, planes, write_band);
}

void mrf_pixels_init(MrfPixels *pixels, GeglBuffer *input, const GeglRectangle *bounds,
                     const Babl *format)
{
    *pixels = (MrfPixels){gegl_buffer_dup(input), .bounds = *bounds, .babl = format,
                          .sink = {write_pixels, pixels}};
    mrf_format_parse(babl_format_get_encoding(format), &pixels->format);
    pixels->source =
        (MrfSource){bounds->width, bounds->height, pixels->format.colours, pixels->format.has_alpha,
                    read_pixels,   pixels};
}

void mrf_pixels_restart(MrfPixels *pixels)
{
    g_clear_object(&pixels->output);
    pixels->output = gegl_buffer_new(&pixels->bounds, pixels->babl);
}

void mrf_pixels_clear(MrfPixels *pixels)
{
    g_clear_object(&pixels->input);
    g_clear_object(&pixels->output);
}
