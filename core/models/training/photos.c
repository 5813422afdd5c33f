#include "models/training/photos.h"

#include <math.h>

static bool list_into(GPtrArray *paths, const char *folder, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return false;
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!list_into(paths, path, error))
                return false;
        } else if (g_regex_match_simple("\\.(png|jpe?g)$", name, G_REGEX_CASELESS, 0)) {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return g_strcmp0(*(char *const *)a, *(char *const *)b);
}

GPtrArray *mrf_photo_list(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!list_into(paths, folder, error))
        return NULL;
    if (paths->len == 0) {
        g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT, "No PNG or JPEG file in %s.", folder);
        return NULL;
    }
    g_ptr_array_sort(paths, compare_paths);
    return g_steal_pointer(&paths);
}

bool mrf_photo_from_pixbuf(MrfImage *image, const GdkPixbuf *pixbuf, int colours, GError **error)
{
    if (!mrf_image_init(image, gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf), colours,
                        error))
        return false;
    const int step = gdk_pixbuf_get_n_channels(pixbuf);
    for (int y = 0; y < image->height; y++) {
        const guint8 *rgb =
            gdk_pixbuf_read_pixels(pixbuf) + (ptrdiff_t)y * gdk_pixbuf_get_rowstride(pixbuf);
        for (int x = 0; x < image->width; x++, rgb += step) {
            const float luma = roundf(0.299f * rgb[0] + 0.587f * rgb[1] + 0.114f * rgb[2]);
            for (int plane = 0; plane < colours; plane++)
                mrf_image_row(image, plane, y)[x] = (colours == 1 ? luma : rgb[plane]) / 255;
        }
    }
    return true;
}

bool mrf_photo_load(MrfImage *image, const char *path, int colours, GError **error)
{
    g_autoptr(GdkPixbuf) pixbuf = gdk_pixbuf_new_from_file(path, error);
    return pixbuf && mrf_photo_from_pixbuf(image, pixbuf, colours, error);
}

GdkPixbuf *mrf_photo_to_pixbuf(const MrfImage *image)
{
    GdkPixbuf *pixbuf = gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, image->width, image->height);
    for (int y = 0; y < image->height; y++) {
        guint8 *rgb =
            gdk_pixbuf_get_pixels(pixbuf) + (ptrdiff_t)y * gdk_pixbuf_get_rowstride(pixbuf);
        for (int channel = 0; channel < 3; channel++) {
            const float *row = mrf_image_row(image, image->planes >= 3 ? channel : 0, y);
            for (int x = 0; x < image->width; x++)
                rgb[3 * x + channel] = (guint8)(CLAMP(row[x], 0, 1) * 255 + 0.5f);
        }
    }
    return pixbuf;
}
