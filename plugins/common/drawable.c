#include "common/drawable.h"

#include <glib/gi18n-lib.h>
#include <libgimp/gimp.h>

/* The most pixels that another thread has the host thread fetch at once, between redraws. */
enum { PIXELS_A_TURN = 1 << 20 };

typedef struct {
    const MrfDrawable *drawable;
    MrfRect rect; /* in the drawable */
    MrfImage pixels;
} Reading;

static void decode(const Reading *reading)
{
    const MrfTiles *tiles = &reading->drawable->tiles;
    for (MrfPiece piece = {0}; mrf_tiles_next(tiles, reading->rect, &piece);) {
        const uint8_t *tile = mrf_tiles_read(tiles, piece.index);
        const MrfImage part =
            mrf_image_crop(&reading->pixels, mrf_rect_within(piece.rect, reading->rect));
        for (int y = 0; y < part.height; y++) {
            float *rows[4] = {NULL};
            for (int plane = 0; plane < part.planes; plane++)
                rows[plane] = mrf_image_row(&part, plane, y);
            mrf_format_decode(&tiles->format, tile + mrf_tiles_offset(tiles, &piece, y), rows,
                              part.width);
        }
    }
}

/* The user may edit the image under a dialog, and GIMP ends a plug-in that asks for a lost tile. */
static bool decode_if_unchanged(void *data, GError **error)
{
    const Reading *reading = data;
    const MrfTiles *tiles = &reading->drawable->tiles;
    if (!gimp_item_is_valid(tiles->id) || gimp_drawable_width(tiles->id) != tiles->width ||
        gimp_drawable_height(tiles->id) != tiles->height ||
        gimp_drawable_bpp(tiles->id) != mrf_format_pixel_bytes(&tiles->format)) {
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT,
                            _("The layer has been deleted, resized or converted. Start again."));
        return false;
    }
    decode(reading);
    return true;
}

static bool decode_by_host(const Reading *whole, GError **error)
{
    const int rows = MAX(PIXELS_A_TURN / whole->rect.width, 1);
    for (int y = 0; y < whole->rect.height; y += rows) {
        const MrfRect band = {0, y, whole->rect.width, MIN(rows, whole->rect.height - y)};
        Reading reading = {whole->drawable,
                           {whole->rect.x, whole->rect.y + y, band.width, band.height},
                           mrf_image_crop(&whole->pixels, band)};
        if (!mrf_host_invoke(decode_if_unchanged, &reading, error))
            return false;
    }
    return true;
}

static bool read_pixels(void *data, MrfRect rect, const MrfImage *pixels, GError **error)
{
    const MrfDrawable *drawable = data;
    const MrfFormat *format = &drawable->tiles.format;
    const MrfRect bounds = mrf_rect_within(drawable->bounds, drawable->frame);
    const MrfRect inside = mrf_rect_intersect(rect, bounds);
    if (inside.width < rect.width || inside.height < rect.height)
        mrf_image_fill(pixels, 0);
    if (mrf_rect_is_empty(inside))
        return true;
    const Reading reading = {drawable, mrf_rect_within(inside, bounds),
                             mrf_image_crop(pixels, mrf_rect_within(inside, rect))};
    if (drawable->source.has_alpha && !format->has_alpha) {
        const MrfImage alpha = mrf_image_planes(&reading.pixels, format->colours, 1);
        mrf_image_fill(&alpha, 1);
    }
    if (!mrf_host_is_this_thread())
        return decode_by_host(&reading, error);
    decode(&reading);
    return true;
}

MrfDrawable *mrf_drawable_open(MrfId id, GError **error)
{
    g_autoptr(MrfDrawable) drawable = g_new0(MrfDrawable, 1);
    const MrfTiles *tiles = &drawable->tiles;
    if (!mrf_tiles_open(&drawable->tiles, id, error))
        return NULL;
    drawable->id = id;
    drawable->bounds = (MrfRect){0, 0, tiles->width, tiles->height};
    gimp_drawable_offsets(id, &drawable->bounds.x, &drawable->bounds.y);
    drawable->frame = drawable->bounds;
    drawable->source =
        (MrfSource){tiles->width, tiles->height, tiles->format.colours, tiles->format.has_alpha,
                    read_pixels,  drawable};
    return g_steal_pointer(&drawable);
}

MrfDrawable *mrf_drawable_open_in(MrfId id, MrfRect frame, GError **error)
{
    MrfDrawable *drawable = mrf_drawable_open(id, error);
    if (drawable) {
        drawable->frame = frame;
        drawable->source.width = frame.width;
        drawable->source.height = frame.height;
        drawable->source.has_alpha = gimp_item_is_layer(id);
    }
    return drawable;
}

void mrf_drawable_free(MrfDrawable *drawable)
{
    mrf_tiles_close(&drawable->tiles);
    g_free(drawable);
}

bool mrf_selection_open(MrfSelection *selection, MrfId image, MrfRect frame, GError **error)
{
    gboolean any = FALSE;
    int left = 0, top = 0, right = 0, bottom = 0;
    *selection = (MrfSelection){.box = {0, 0, frame.width, frame.height}};
    if (!mrf_host_check(gimp_selection_bounds(image, &any, &left, &top, &right, &bottom), error))
        return false;
    if (!any)
        return true;
    selection->drawable = mrf_drawable_open_in(gimp_image_get_selection(image), frame, error);
    if (!selection->drawable)
        return false;
    const MrfRect box = {left, top, right - left, bottom - top};
    selection->coverage = &selection->drawable->source;
    selection->box = mrf_rect_within(mrf_rect_intersect(box, frame), frame);
    return true;
}

void mrf_selection_clear(MrfSelection *selection)
{
    g_clear_pointer(&selection->drawable, mrf_drawable_free);
    selection->coverage = NULL;
}
