#include "common/tiles.h"

#include <glib/gi18n-lib.h>
#include <libgimp/gimp.h>

G_GNUC_BEGIN_IGNORE_DEPRECATIONS

/* Holds a row of the scheduler's tiles of a large photograph, so that halos are fetched once. */
enum { CACHE_BYTES = 48 << 20 };

static struct {
    GQueue order;      /* of GimpTile, the most recently read first */
    GHashTable *links; /* GimpTile -> its link in `order` */
    size_t bytes;
} cache;

/* gimp_drawable_get_format() would need babl. Asking also turns off GIMP's 8-bit view. */
static bool read_format(MrfId drawable, MrfFormat *format, GError **error)
{
    int count = 0;
    GimpParam *values = gimp_run_procedure("gimp-drawable-get-format", &count, GIMP_PDB_DRAWABLE,
                                           drawable, GIMP_PDB_END);
    bool ok = mrf_host_check(values[0].data.d_status == GIMP_PDB_SUCCESS, error);
    if (ok && !mrf_format_parse(values[1].data.d_string, format)) {
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT,
                            _("The image is indexed. Convert it first, with Image > Mode > RGB."));
        ok = false;
    }
    gimp_destroy_params(values, count);
    /* A channel's numbers are coverage, and not light. */
    if (ok && format->linear && format->colours == 1 && gimp_item_is_channel(drawable))
        format->linear = false;
    return ok;
}

bool mrf_tiles_open(MrfTiles *tiles, MrfId drawable, GError **error)
{
    *tiles = (MrfTiles){.id = drawable};
    if (!read_format(drawable, &tiles->format, error))
        return false;
    tiles->link = gimp_drawable_get(drawable);
    if (!mrf_host_check(tiles->link, error))
        return false;
    tiles->width = (int)tiles->link->width;
    tiles->height = (int)tiles->link->height;
    return true;
}

static size_t tile_bytes(const GimpTile *tile)
{
    return (size_t)tile->ewidth * tile->eheight * tile->bpp;
}

static void evict(GList *link)
{
    GimpTile *tile = link->data;
    cache.bytes -= tile_bytes(tile);
    g_hash_table_remove(cache.links, tile);
    g_queue_delete_link(&cache.order, link);
    gimp_tile_unref(tile, FALSE);
}

void mrf_tiles_close(MrfTiles *tiles)
{
    for (GList *link = cache.order.head, *next = NULL; link; link = next) {
        next = link->next;
        if (((GimpTile *)link->data)->drawable == tiles->link)
            evict(link);
    }
    g_clear_pointer(&tiles->link, gimp_drawable_detach);
}

int mrf_tiles_count(const MrfTiles *tiles)
{
    return (int)(tiles->link->ntile_rows * tiles->link->ntile_cols);
}

bool mrf_tiles_next(const MrfTiles *tiles, MrfRect rect, MrfPiece *piece)
{
    int x = piece->rect.width ? piece->rect.x + piece->rect.width : rect.x;
    int y = piece->rect.width ? piece->rect.y : rect.y;
    if (x == rect.x + rect.width) {
        x = rect.x;
        y += piece->rect.height;
    }
    if (mrf_rect_is_empty(rect) || y == rect.y + rect.height)
        return false;
    const int width = (int)gimp_tile_width();
    const int height = (int)gimp_tile_height();
    piece->index = y / height * (int)tiles->link->ntile_cols + x / width;
    piece->tile = mrf_rect_intersect((MrfRect){x - x % width, y - y % height, width, height},
                                     (MrfRect){0, 0, tiles->width, tiles->height});
    piece->rect = mrf_rect_intersect(piece->tile, rect);
    piece->rect.width -= x - piece->rect.x;
    piece->rect.x = x;
    piece->rect.width = MIN(piece->rect.width, MRF_FORMAT_RUN);
    return true;
}

size_t mrf_tiles_offset(const MrfTiles *tiles, const MrfPiece *piece, int y)
{
    const MrfRect rect = mrf_rect_within(piece->rect, piece->tile);
    return ((size_t)(rect.y + y) * piece->tile.width + rect.x) * tiles->link->bpp;
}

static GimpTile *tile_at(const MrfTiles *tiles, int index)
{
    const int columns = (int)tiles->link->ntile_cols;
    return gimp_drawable_get_tile(tiles->link, FALSE, index / columns, index % columns);
}

const uint8_t *mrf_tiles_read(const MrfTiles *tiles, int index)
{
    if (!cache.links)
        cache.links = g_hash_table_new(NULL, NULL);
    GimpTile *tile = tile_at(tiles, index);
    GList *link = g_hash_table_lookup(cache.links, tile);
    if (link) {
        g_queue_unlink(&cache.order, link);
        g_queue_push_head_link(&cache.order, link);
        return tile->data;
    }
    cache.bytes += tile_bytes(tile);
    while (cache.bytes > CACHE_BYTES)
        evict(cache.order.tail);
    gimp_tile_ref(tile);
    g_queue_push_head(&cache.order, tile);
    g_hash_table_insert(cache.links, tile, cache.order.head);
    return tile->data;
}

uint8_t *mrf_tiles_begin(const MrfTiles *tiles, int index)
{
    GimpTile *tile = tile_at(tiles, index);
    gimp_tile_ref_zero(tile);
    return tile->data;
}

void mrf_tiles_send(const MrfTiles *tiles, int index)
{
    gimp_tile_unref(tile_at(tiles, index), TRUE);
}

void mrf_tiles_drop(const MrfTiles *tiles, int index)
{
    gimp_tile_unref(tile_at(tiles, index), FALSE);
}

G_GNUC_END_IGNORE_DEPRECATIONS
