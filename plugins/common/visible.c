#include "common/visible.h"

#include <libgimp/gimp.h>

/* A duplicate shares the image's tiles, and cutting its canvas down leaves the layers alone. */
MrfDrawable *mrf_visible_open(MrfId image, MrfRect bounds, GError **error)
{
    const MrfId copy = gimp_image_duplicate(image);
    if (!mrf_host_check(copy != MRF_NONE, error))
        return NULL;
    gimp_image_undo_disable(copy);
    gimp_image_resize(copy, bounds.width, bounds.height, -bounds.x, -bounds.y);
    const MrfId layer = gimp_layer_new_from_visible(copy, image, "");
    const bool ok = mrf_host_check(layer != MRF_NONE, error);
    gimp_image_delete(copy);
    if (!ok)
        return NULL;
    gimp_layer_set_offsets(layer, bounds.x, bounds.y);
    MrfDrawable *merged = mrf_drawable_open(layer, error);
    if (!merged)
        gimp_item_delete(layer);
    return merged;
}

void mrf_visible_close(MrfDrawable *merged)
{
    const MrfId layer = merged->id;
    mrf_drawable_free(merged);
    if (gimp_item_is_valid(layer))
        gimp_item_delete(layer);
}

MrfRect mrf_visible_bounds(MrfId image)
{
    return (MrfRect){0, 0, gimp_image_width(image), gimp_image_height(image)};
}

MrfId mrf_visible_top_layer(MrfId image)
{
    int count = 0;
    g_autofree MrfId *layers = gimp_image_get_layers(image, &count);
    return count > 0 ? layers[0] : MRF_NONE;
}

bool mrf_layer_is_plain(MrfId layer)
{
    const GimpLayerMode mode = gimp_layer_get_mode(layer);
    return (mode == GIMP_LAYER_MODE_NORMAL || mode == GIMP_LAYER_MODE_NORMAL_LEGACY ||
            mode == GIMP_LAYER_MODE_PASS_THROUGH) &&
           gimp_layer_get_composite_mode(layer) <= GIMP_LAYER_COMPOSITE_UNION &&
           gimp_layer_get_opacity(layer) == 100 && gimp_layer_get_mask(layer) == MRF_NONE &&
           gimp_item_get_visible(layer);
}

MrfOutput *mrf_output_new_patch(MrfId image, const char *name, MrfRect bounds, GError **error)
{
    MrfOutput *output = mrf_output_new_layer(image, name, bounds, true, error);
    if (output)
        gimp_layer_set_composite_space(output->id, GIMP_LAYER_COLOR_SPACE_RGB_PERCEPTUAL);
    return output;
}
