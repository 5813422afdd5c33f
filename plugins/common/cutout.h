/* Cut-outs: copies of a layer under a new mask, and how they join the image. Host thread only. */
#pragma once

#include "common/output.h"

typedef struct {
    MrfOutput *layer, *mask;
    MrfOutput *channel; /* optional */
    MrfSink sink;       /* takes a matte, as mrf_segmenter_matte() gives it */

    /* Private. */
    MrfDrawable *old_mask; /* the source's, if it has one in force */
} MrfCutout;

/* `source` must outlive it. */
MrfCutout *mrf_cutout_new(const MrfDrawable *source, MrfId image, const char *name,
                          bool with_channel, GError **error);
void mrf_cutout_free(MrfCutout *cutout);

typedef struct {
    MrfId image, source;
    MrfId strokes;      /* the drawable that they were read from, or MRF_NONE */
    MrfOutput *painted; /* optional: a new layer of strokes that supersedes it */
    const char *group;  /* the name of a group to hold the cut-outs, or NULL */
    bool select;        /* whether the first one's mask becomes the selection */
} MrfCutoutPlan;

/* In one undo step, stacks the cut-outs on the source, the first on top. Hides the source, the
 * strokes, and what was cut from the two before. Returns the first cut-out or the group, which is
 * then active, or MRF_NONE. */
MrfId mrf_cutouts_insert(MrfCutout *const *cutouts, int count, const MrfCutoutPlan *plan,
                         GError **error);

/* The layer that a cut-out, or a group of them, was made from; MRF_NONE for any other layer. */
MrfId mrf_cutout_source(MrfId layer);

/* The nearest layer above (-1) or below (1) in the same group that is no cut-out, or MRF_NONE. */
MrfId mrf_layer_beside(MrfId layer, int direction);

bool mrf_layer_is_visible(MrfId layer);
