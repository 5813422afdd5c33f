/* A layer, group, channel or selection as a source of pixels for the core. */
#pragma once

#include "common/tiles.h"
#include "mrf/stream.h"

typedef struct {
    MrfId id;
    MrfRect bounds; /* on the canvas */
    MrfRect frame;  /* the part of the canvas that `source` shows */
    /* Colours are perceptual at every precision; channels and masks give their coverage as it is.
     * During a dialog any thread may read it. Reading is cheap, and cached, for any rectangle. */
    MrfSource source;
    MrfTiles tiles;
} MrfDrawable;

/* The frame is the drawable's own bounds. A group is read as its composite. */
MrfDrawable *mrf_drawable_open(MrfId id, GError **error);

/* Shows `frame`, which is usually another drawable's bounds. All planes are 0 beyond the drawable's
 * edge, and a layer's source always has alpha, so that it is transparent there. */
MrfDrawable *mrf_drawable_open_in(MrfId id, MrfRect frame, GError **error);

void mrf_drawable_free(MrfDrawable *drawable);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfDrawable, mrf_drawable_free)

/* The selection as `frame` sees it. Start it zeroed. */
typedef struct {
    /* One plane, from 0 to 1, in the frame's coordinates; NULL when nothing is selected. */
    const MrfSource *coverage;
    /* Encloses what is selected in the frame, in its coordinates. The whole frame when nothing is
     * selected, and empty when the selection's box misses it. */
    MrfRect box;
    MrfDrawable *drawable;
} MrfSelection;

bool mrf_selection_open(MrfSelection *selection, MrfId image, MrfRect frame, GError **error);
void mrf_selection_clear(MrfSelection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfSelection, mrf_selection_clear)
