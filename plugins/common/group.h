/* Results that join the image as one group. Host thread only. */
#pragma once

#include "common/output.h"

/* Finishes an output, and opens it as the pixels that GIMP now holds. */
MrfDrawable *mrf_output_reopen(MrfOutput *output, GError **error);

void mrf_output_rename(const MrfOutput *output, const char *name);

/* In one undo step, puts the layers into a new group on `source`, the first on top. The one that
 * is not `hidden` stands for the source, which is hidden if it may show through. Returns the group,
 * which is then active, or MRF_NONE. */
MrfId mrf_group_insert(MrfOutput *const *outputs, int count, const char *name, MrfId image,
                       const MrfDrawable *source, GError **error);

/* Shows a copy of a layer of `image` in a window of its own. */
void mrf_layer_display(MrfId layer, MrfId image);
