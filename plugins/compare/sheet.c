#include "compare/sheet.h"

#include <cairo.h>
#include <glib/gi18n-lib.h>
#include <math.h>

enum {
    LONGEST_SIDE = 512, /* of a panel's picture */
    SURROUNDINGS = 16,  /* that show round a selection */
    GAP = 6,
    FONT_SIZE = 13,
    LINE = 17,
    LABEL_HEIGHT = 2 * LINE + GAP,
};

static MrfRect shown_part(MrfRect box, const MrfSource *picture)
{
    const MrfRect wide =
        mrf_rect_intersect(mrf_rect_grow(box, SURROUNDINGS), mrf_source_bounds(picture));
    const int width = MIN(wide.width, LONGEST_SIDE);
    const int height = MIN(wide.height, LONGEST_SIDE);
    return (MrfRect){wide.x + (wide.width - width) / 2, wide.y + (wide.height - height) / 2, width,
                     height};
}

/* Cairo's own text needs none of GIMP's fonts, which batch runs do not load. */
static cairo_t *new_label(int width)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, width, LABEL_HEIGHT);
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo, FONT_SIZE);
    return cairo;
}

static int widest_label(const MrfPanel *panels, int count)
{
    cairo_t *cairo = new_label(1);
    double widest = 0;
    for (int i = 0; i < 2 * count; i++) {
        cairo_text_extents_t extents;
        cairo_text_extents(cairo, i % 2 ? panels[i / 2].figures : panels[i / 2].title, &extents);
        widest = fmax(widest, extents.x_advance);
    }
    cairo_destroy(cairo);
    return (int)ceil(widest);
}

static bool write_label(const MrfSink *sink, MrfRect rect, const MrfPanel *panel, GError **error)
{
    g_auto(MrfImage) ink = {0};
    if (!mrf_image_init(&ink, rect.width, rect.height, 1, error))
        return false;
    cairo_t *cairo = new_label(rect.width);
    cairo_move_to(cairo, 0, LINE);
    cairo_show_text(cairo, panel->title);
    cairo_move_to(cairo, 0, 2 * LINE);
    cairo_show_text(cairo, panel->figures);
    cairo_surface_t *surface = cairo_get_target(cairo);
    cairo_surface_flush(surface);
    const uint8_t *bytes = cairo_image_surface_get_data(surface);
    const int stride = cairo_image_surface_get_stride(surface);
    for (int y = 0; y < rect.height; y++)
        for (int x = 0; x < rect.width; x++)
            mrf_image_row(&ink, 0, y)[x] = (float)bytes[y * stride + x] / UINT8_MAX;
    cairo_destroy(cairo);
    return sink->write(sink->data, rect, &ink, error);
}

/* Over the sheet's black. */
static bool write_picture(const MrfSink *sink, int left, int top, const MrfSource *picture,
                          MrfRect part, GError **error)
{
    g_auto(MrfImage) pixels = {0};
    if (!mrf_image_init(&pixels, part.width, part.height, mrf_source_planes(picture), error) ||
        !picture->read(picture->data, part, &pixels, error))
        return false;
    const MrfImage colours = mrf_image_planes(&pixels, 0, picture->colours);
    for (int colour = 0; colour < colours.planes; colour++)
        for (int y = 0; y < part.height; y++)
            for (int x = 0; x < part.width; x++) {
                float *value = &mrf_image_row(&colours, colour, y)[x];
                *value *= picture->has_alpha ? mrf_image_row(&pixels, colours.planes, y)[x] : 1;
                *value = isfinite(*value) ? *value : 0;
            }
    return sink->write(sink->data, (MrfRect){left, top, part.width, part.height}, &colours, error);
}

MrfOutput *mrf_sheet_new(MrfId image, const MrfPanel *panels, int count, MrfRect box,
                         GError **error)
{
    const MrfRect part = shown_part(box, panels[0].picture);
    const int label_width = widest_label(panels, count);
    const int width = MAX(part.width, label_width) + GAP;
    const int height = part.height + LABEL_HEIGHT + GAP;
    const int rows = (int)sqrt(count);
    const int columns = (count + rows - 1) / rows;
    const MrfRect bounds = {0, 0, GAP + columns * width, GAP + rows * height};
    g_autoptr(MrfOutput) sheet = mrf_output_new_layer(image, _("Sheet"), bounds, false, error);
    for (int i = 0; sheet && i < count; i++) {
        const int left = GAP + i % columns * width;
        const int top = GAP + i / columns * height;
        const MrfRect label = {left, top + part.height, width, LABEL_HEIGHT};
        if (!write_picture(&sheet->sink, left, top, panels[i].picture, part, error) ||
            !write_label(&sheet->sink, label, &panels[i], error))
            return NULL;
    }
    return g_steal_pointer(&sheet);
}
