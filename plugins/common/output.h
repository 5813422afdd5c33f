/* A new drawable as a sink for the core. It stays outside the image until it is inserted, so that
 * a failure or a cancel leaves nothing behind. Host thread only. */
#pragma once

#include "common/drawable.h"

typedef struct {
    MrfId id;
    /* Takes rectangles in the drawable's own coordinates, in any order, that do not overlap.
     * Pixels have 1 or 3 colours (grey suits any image), and with 2 or 4 planes also alpha.
     * Without that plane a copy keeps its source's alpha exactly, and other layers get opaque. */
    MrfSink sink;
    /* Optional, for a copy: how much of each written pixel replaces the source's. One plane.
     * Where it is 0, the source's pixel stays bit for bit. */
    const MrfSource *coverage;
    bool hidden; /* set it to insert the layer invisible */
    bool kept;   /* set it after giving the drawable to an image by other means than insert */

    /* Private. */
    MrfTiles tiles;
    const MrfDrawable *source;
    bool has_source_pixels; /* GIMP has copied them already */
    struct MrfOutputTile *states;
    int64_t opaque_pixels;
} MrfOutput;

/* Fails if GIMP could not hold `count` results that differ from `source` in `box`. */
bool mrf_output_check_room(const MrfDrawable *source, MrfRect box, int count, GError **error);

/* A whole-layer result for `image`: it has the pixels of `source` wherever none are written, and
 * its offsets, mode, opacity, visibility and mask. `source` must outlive it, and `image` be its own
 * or one of the same type, precision and profile. */
MrfOutput *mrf_output_new_copy(const MrfDrawable *source, MrfId image, const char *name,
                               GError **error);

/* A normal layer at `bounds` on the canvas: transparent, or black, wherever nothing is written. */
MrfOutput *mrf_output_new_layer(MrfId image, const char *name, MrfRect bounds, bool has_alpha,
                                GError **error);

/* Takes over a blank layer, mask or channel that is in no image yet; MRF_NONE gives GIMP's error.
 */
MrfOutput *mrf_output_adopt(MrfId drawable, GError **error);

/* Sends GIMP the last pixels. Nothing may be written afterwards. Inserting does this itself. */
void mrf_output_finish(MrfOutput *output);

/* In one undo step, stacks the layers on `above` in its group, the first lowest and active.
 * Hides `above` if the first is a copy of it that it would show through. */
bool mrf_outputs_insert(MrfOutput *const *outputs, int count, MrfId image, MrfId above,
                        GError **error);

/* Deletes the drawable too, unless it was inserted or kept. */
void mrf_output_free(MrfOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfOutput, mrf_output_free)
