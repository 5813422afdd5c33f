/* Layers as the frames of a clip, and the new image that takes its result. */
#pragma once

#include "common/output.h"
#include "mrf/frames.h"

typedef struct {
    MrfClip clip;      /* its sources show `frame` */
    MrfRect frame;     /* the part of the canvas that encloses every layer */
    GPtrArray *layers; /* of MrfDrawable, the bottom one first */
    GArray *sources;
} MrfLayerClip;

/* The frames are `active` and the other layers and groups at its level, hidden or not.
 * Refuses an animation whose frames hold only what changed. */
MrfLayerClip *mrf_layer_clip_open(MrfId image, MrfId active, GError **error);
void mrf_layer_clip_free(MrfLayerClip *clip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfLayerClip, mrf_layer_clip_free)

/* An image without layers that has the size, type, precision, resolution, profile and comment of
 * `image`, or MRF_NONE. */
MrfId mrf_clip_image_new(MrfId image, GError **error);

/* Stacks the layers in such an image, the first lowest, and shows it if `display`. */
bool mrf_clip_image_fill(MrfId image, MrfOutput *const *outputs, int count, MrfId active,
                         bool display, GError **error);

/* After its outputs have been freed. */
void mrf_clip_image_delete(MrfId image);
