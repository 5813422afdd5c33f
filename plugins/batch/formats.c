#include "batch/formats.h"

#include <glib.h>

/* Without a display, GIMP 2.10.34 writes neither TGA nor PFM. */
static const MrfFileFormat formats[] = {
    {"jpg", {"jpeg", "jpe"}, false}, {"png", {NULL}, true},  {"tif", {"tiff"}, true},
    {"xcf", {NULL}, true},           {"psd", {NULL}, true},  {"webp", {NULL}, true},
    {"heic", {"heif"}, true},        {"avif", {NULL}, true}, {"exr", {NULL}, true},
    {"pnm", {"ppm", "pgm"}, false},  {"bmp", {NULL}, false}, {"gif", {NULL}, false},
};

const MrfFileFormat *mrf_file_format(const char *extension)
{
    g_autofree char *lower = g_ascii_strdown(extension, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_equal(formats[i].name, lower) ||
            g_strv_contains(formats[i].other_extensions, lower))
            return &formats[i];
    return NULL;
}

char *mrf_file_formats_list(void)
{
    GString *list = g_string_new(formats[0].name);
    for (size_t i = 1; i < G_N_ELEMENTS(formats); i++)
        g_string_append_printf(list, ", %s", formats[i].name);
    return g_string_free(list, FALSE);
}
