#include "common/monitor.h"

#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

/* The profile of the perceptual values that a source gives. */
static GimpColorProfile *perceptual_profile(MrfId image)
{
    GimpColorProfile *profile =
        gimp_image_base_type(image) == GIMP_RGB ? gimp_image_get_color_profile(image) : NULL;
    if (!profile)
        return gimp_color_profile_new_rgb_srgb();
    /* GIMP numbers each linear precision with a round hundred. */
    if (gimp_image_get_precision(image) % 100 != 0)
        return profile;
    GimpColorProfile *curved = gimp_color_profile_new_srgb_trc_from_color_profile(profile);
    g_object_unref(profile);
    return curved;
}

GObject *mrf_monitor_transform_new(MrfId image, GtkWidget *widget)
{
    GimpColorProfile *profile = perceptual_profile(image);
    if (!profile)
        return NULL;
    GimpColorConfig *config = gimp_get_color_configuration();
    const Babl *format = babl_format("cairo-ARGB32");
    GimpColorTransform *transform =
        gimp_widget_get_color_transform(widget, config, profile, format, format);
    g_object_unref(config);
    g_object_unref(profile);
    return (GObject *)transform;
}

cairo_surface_t *mrf_monitor_convert(GObject *transform, cairo_surface_t *surface)
{
    const Babl *format = babl_format("cairo-ARGB32");
    const int width = cairo_image_surface_get_width(surface);
    const int height = cairo_image_surface_get_height(surface);
    cairo_surface_t *converted = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    cairo_surface_flush(surface);
    gimp_color_transform_process_pixels(
        GIMP_COLOR_TRANSFORM(transform), format, cairo_image_surface_get_data(surface), format,
        cairo_image_surface_get_data(converted), (size_t)width * height);
    cairo_surface_mark_dirty(converted);
    return converted;
}
