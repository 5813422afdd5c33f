/* What the canvas shows, and patches that are laid over it. Host thread only. */
#pragma once

#include "common/output.h"

/* The merged visible layers inside `bounds` on the canvas. GIMP merges that part alone. */
MrfDrawable *mrf_visible_open(MrfId image, MrfRect bounds, GError **error);

/* For what mrf_visible_open() returned, in place of mrf_drawable_free(). */
void mrf_visible_close(MrfDrawable *merged);

MrfRect mrf_visible_bounds(MrfId image);
MrfId mrf_visible_top_layer(MrfId image);

/* Whether the canvas shows the layer's pixels as they are: no mode, opacity or mask changes them,
 * and it is visible. Only then does a patch above it look like an edit of it. */
bool mrf_layer_is_plain(MrfId layer);

/* A transparent layer whose partial alpha mixes perceptual colours, as a selection's feather does
 * in every other result. */
MrfOutput *mrf_output_new_patch(MrfId image, const char *name, MrfRect bounds, GError **error);
