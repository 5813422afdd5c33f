#include "gimp/harness.h"

#include <gio/gio.h>

const GimpPrecision precisions[PRECISION_COUNT] = {
    GIMP_PRECISION_U8_GAMMA,     GIMP_PRECISION_U8_LINEAR,    GIMP_PRECISION_U16_GAMMA,
    GIMP_PRECISION_U16_LINEAR,   GIMP_PRECISION_U32_GAMMA,    GIMP_PRECISION_U32_LINEAR,
    GIMP_PRECISION_HALF_GAMMA,   GIMP_PRECISION_HALF_LINEAR,  GIMP_PRECISION_FLOAT_GAMMA,
    GIMP_PRECISION_FLOAT_LINEAR, GIMP_PRECISION_DOUBLE_GAMMA, GIMP_PRECISION_DOUBLE_LINEAR,
};

int reply_length;

int image_new(int width, int height, int colours, GimpPrecision precision)
{
    const int image = gimp_image_new_with_precision(width, height,
                                                    colours == 3 ? GIMP_RGB : GIMP_GRAY, precision);
    ck_assert_msg(image > 0, "%s", gimp_get_pdb_error());
    return image;
}

int layer_add(int image, const MrfImage *pixels, int x, int y)
{
    static const GimpImageType types[] = {GIMP_GRAY_IMAGE, GIMP_GRAYA_IMAGE, GIMP_RGB_IMAGE,
                                          GIMP_RGBA_IMAGE};
    const int layer = gimp_layer_new(image, "Photograph", pixels->width, pixels->height,
                                     types[pixels->planes - 1], 100, GIMP_LAYER_MODE_NORMAL);
    ck_assert(gimp_image_insert_layer(image, layer, 0, 0));
    gimp_layer_set_offsets(layer, x, y);
    drawable_write(layer, pixels);
    return layer;
}

int layer_in_new_image(const MrfImage *pixels, GimpPrecision precision)
{
    const int colours = pixels->planes < 3 ? 1 : 3;
    return layer_add(image_new(pixels->width, pixels->height, colours, precision), pixels, 0, 0);
}

int layer_count(int image)
{
    int count = 0;
    g_free(gimp_image_get_layers(image, &count));
    return count;
}

static const Babl *float_format(int drawable)
{
    static const char *const names[] = {"Y' float", "Y'A float", "R'G'B' float", "R'G'B'A float"};
    const Babl *stored = gimp_drawable_get_format(drawable);
    if (gimp_item_is_channel(drawable) && babl_get_name(stored)[1] != '\'')
        return babl_format("Y float");
    return babl_format(names[babl_format_get_n_components(stored) - 1]);
}

MrfImage drawable_read(int drawable)
{
    g_autoptr(GeglBuffer) buffer = gimp_drawable_get_buffer(drawable);
    const Babl *format = float_format(drawable);
    MrfImage pixels =
        picture_constant(gegl_buffer_get_width(buffer), gegl_buffer_get_height(buffer),
                         babl_format_get_n_components(format), 0);
    g_autofree float *packed = g_new(float, (size_t)pixels.width *pixels.height *pixels.planes);
    gegl_buffer_get(buffer, NULL, 1, format, packed, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
    mrf_image_from_packed(&pixels, packed);
    return pixels;
}

void drawable_write(int drawable, const MrfImage *pixels)
{
    GeglBuffer *buffer = gimp_drawable_get_buffer(drawable);
    g_autofree float *packed =
        g_new(float, (size_t)pixels->width * pixels->height * pixels->planes);
    mrf_image_to_packed(pixels, packed);
    gegl_buffer_set(buffer, NULL, 0, float_format(drawable), packed, GEGL_AUTO_ROWSTRIDE);
    g_object_unref(buffer);
    gimp_drawable_update(drawable, 0, 0, pixels->width, pixels->height);
}

MrfImage canvas_read(int image)
{
    const int merged = gimp_layer_new_from_visible(image, image, "Canvas");
    const MrfImage pixels = drawable_read(merged);
    gimp_item_delete(merged);
    return pixels;
}

GBytes *drawable_bytes(int drawable, MrfRect rect)
{
    g_autoptr(GeglBuffer) buffer = gimp_drawable_get_buffer(drawable);
    const GeglRectangle area = mrf_rect_is_empty(rect)
                                   ? *gegl_buffer_get_extent(buffer)
                                   : (GeglRectangle){rect.x, rect.y, rect.width, rect.height};
    const size_t size = (size_t)area.width * area.height * gimp_drawable_bpp(drawable);
    void *bytes = g_malloc(size);
    gegl_buffer_get(buffer, &area, 1, NULL, bytes, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
    return g_bytes_new_take(bytes, size);
}

bool drawables_equal(int a, int b, MrfRect rect)
{
    g_autoptr(GBytes) first = drawable_bytes(a, rect);
    g_autoptr(GBytes) second = drawable_bytes(b, rect);
    return g_bytes_equal(first, second);
}

Reply reply_of(const GimpParam *values)
{
    Reply reply = {.status = values[0].data.d_status};
    g_strlcpy(reply.message, gimp_get_pdb_error(), sizeof reply.message);
    for (int i = 1; i < reply_length && i <= (int)G_N_ELEMENTS(reply.values); i++)
        reply.values[i - 1] = values[i].data;
    return reply;
}

Reply call_from_menu(const char *name, GimpRunMode mode, int image, int drawable)
{
    return call_procedure(name, GIMP_PDB_INT32, mode, GIMP_PDB_IMAGE, image, GIMP_PDB_DRAWABLE,
                          drawable);
}

static GSubprocess *start_driver(const char *title, const char *script)
{
    g_autofree char *driver =
        g_build_filename(g_getenv("MRF_SOURCE"), "tests/gimp/dialog.sh", NULL);
    GSubprocess *shell =
        g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, "bash", driver, title, script, NULL);
    ck_assert_ptr_nonnull(shell);
    return shell;
}

Reply call_with_dialog(const char *name, int image, int drawable, const char *title,
                       const char *script)
{
    g_autoptr(GSubprocess) shell = start_driver(title, script);
    const Reply reply = call_from_menu(name, GIMP_RUN_INTERACTIVE, image, drawable);
    ck_assert_msg(g_subprocess_wait_check(shell, NULL, NULL), "The dialog's script failed. %s",
                  reply.message);
    return reply;
}

void drive_window(const char *title, const char *script)
{
    g_autoptr(GSubprocess) shell = start_driver(title, script);
    ck_assert_msg(g_subprocess_wait_check(shell, NULL, NULL), "The script for %s failed.", title);
}
