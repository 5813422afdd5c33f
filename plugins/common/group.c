#include "common/group.h"

#include <libgimp/gimp.h>

#include "common/clip.h"
#include "common/visible.h"

MrfDrawable *mrf_output_reopen(MrfOutput *output, GError **error)
{
    mrf_output_finish(output);
    return mrf_drawable_open(output->id, error);
}

void mrf_output_rename(const MrfOutput *output, const char *name)
{
    gimp_item_set_name(output->id, name);
}

MrfId mrf_group_insert(MrfOutput *const *outputs, int count, const char *name, MrfId image,
                       const MrfDrawable *source, GError **error)
{
    if (!mrf_item_check(source->id, image, "layer", error))
        return MRF_NONE;
    for (int i = 0; i < count; i++) {
        mrf_output_finish(outputs[i]);
        gimp_item_set_visible(outputs[i]->id, !outputs[i]->hidden);
        if (gimp_layer_get_mask(outputs[i]->id) != MRF_NONE)
            gimp_layer_set_edit_mask(outputs[i]->id, FALSE);
    }
    const MrfId group = gimp_layer_group_new(image);
    gimp_item_set_name(group, name);
    gimp_layer_set_mode(group, GIMP_LAYER_MODE_PASS_THROUGH);

    gimp_image_undo_group_start(image);
    bool ok = gimp_image_insert_layer(image, group, gimp_item_get_parent(source->id),
                                      gimp_image_get_item_position(image, source->id));
    for (int i = 0; ok && i < count; i++)
        ok = outputs[i]->kept = gimp_image_insert_layer(image, outputs[i]->id, group, i);
    ok = mrf_host_check(ok && gimp_image_set_active_layer(image, group), error);
    if (ok && (source->source.has_alpha || !mrf_layer_is_plain(source->id)))
        gimp_item_set_visible(source->id, FALSE);
    gimp_image_undo_group_end(image);
    return ok ? group : MRF_NONE;
}

void mrf_layer_display(MrfId layer, MrfId image)
{
    const MrfId own = mrf_clip_image_new(image, NULL);
    const MrfId copy = gimp_layer_new_from_drawable(layer, own);
    gimp_item_set_visible(copy, TRUE);
    gimp_image_insert_layer(own, copy, MRF_NONE, 0);
    gimp_image_resize_to_layers(own);
    gimp_image_undo_enable(own);
    gimp_image_clean_all(own);
    gimp_display_new(own);
}
