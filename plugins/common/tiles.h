/* A drawable's stored pixels, in the tiles in which they travel between GIMP and the plug-in.
 *
 * This uses libgimp's older tile interface. GeglBuffer is built on the same transfers, but adds a
 * copy of every tile, and starting GEGL takes longer than all the rest of a small call. */
#pragma once

#include "common/format.h"
#include "common/host.h"

typedef struct {
    MrfId id;
    int width, height;
    MrfFormat format;
    struct _GimpDrawable *link; /* NOLINT(bugprone-reserved-identifier): libgimp's name */
} MrfTiles;

/* The part of a rectangle that lies in one tile. */
typedef struct {
    int index;
    MrfRect tile, rect; /* both in the drawable */
} MrfPiece;

bool mrf_tiles_open(MrfTiles *tiles, MrfId drawable, GError **error);
void mrf_tiles_close(MrfTiles *tiles);
int mrf_tiles_count(const MrfTiles *tiles);

/* Steps `piece`, which starts zeroed, through `rect`, which lies in the drawable. */
bool mrf_tiles_next(const MrfTiles *tiles, MrfRect rect, MrfPiece *piece);

/* The bytes from the start of the piece's tile to the start of row `y` of its `rect`. */
size_t mrf_tiles_offset(const MrfTiles *tiles, const MrfPiece *piece, int y);

/* Valid until the next read of any drawable. Recent tiles are kept, up to a fixed total size. */
const uint8_t *mrf_tiles_read(const MrfTiles *tiles, int index);

/* A zeroed tile to fill, which `send` then gives to GIMP, and `drop` does not. */
uint8_t *mrf_tiles_begin(const MrfTiles *tiles, int index);
void mrf_tiles_send(const MrfTiles *tiles, int index);
void mrf_tiles_drop(const MrfTiles *tiles, int index);
