/* How outputs become layers of the image. output.c fills them. */
#include <libgimp/gimp.h>

#include "common/output.h"

bool mrf_output_check_room(const MrfDrawable *source, MrfRect box, int count, GError **error)
{
    return mrf_memory_check((double)box.width * box.height * count *
                                mrf_format_pixel_bytes(&source->tiles.format),
                            error);
}

MrfOutput *mrf_output_new_layer(MrfId image, const char *name, MrfRect bounds, bool has_alpha,
                                GError **error)
{
    static const GimpImageType types[2][2] = {{GIMP_RGB_IMAGE, GIMP_RGBA_IMAGE},
                                              {GIMP_GRAY_IMAGE, GIMP_GRAYA_IMAGE}};
    const GimpImageType type = types[gimp_image_base_type(image) == GIMP_GRAY][has_alpha];
    MrfOutput *output = mrf_output_adopt(
        gimp_layer_new(image, name, bounds.width, bounds.height, type, 100, GIMP_LAYER_MODE_NORMAL),
        error);
    if (output)
        gimp_layer_set_offsets(output->id, bounds.x, bounds.y);
    return output;
}

static bool copy_mask(MrfId from, MrfId to, GError **error)
{
    const MrfId mask = gimp_layer_get_mask(from);
    if (mask == MRF_NONE)
        return true;
    g_autoptr(MrfDrawable) source = mrf_drawable_open(mask, error);
    g_autoptr(MrfOutput) copy =
        source ? mrf_output_adopt(gimp_layer_create_mask(to, GIMP_ADD_MASK_BLACK), error) : NULL;
    if (!copy)
        return false;
    copy->source = source;
    mrf_output_finish(copy);
    copy->kept = gimp_layer_add_mask(to, copy->id);
    return mrf_host_check(copy->kept &&
                              gimp_layer_set_apply_mask(to, gimp_layer_get_apply_mask(from)) &&
                              gimp_layer_set_show_mask(to, gimp_layer_get_show_mask(from)),
                          error);
}

/* A plain layer in place of a group or a text layer, whose duplicate would be one too. */
static MrfOutput *new_likeness(const MrfDrawable *source, MrfId image, const char *name,
                               GError **error)
{
    const MrfId from = source->id;
    g_autoptr(MrfOutput) output =
        mrf_output_new_layer(image, name, source->bounds, source->tiles.format.has_alpha, error);
    if (!output || !copy_mask(from, output->id, error))
        return NULL;
    const GimpLayerMode mode = gimp_layer_get_mode(from);
    if (mode != GIMP_LAYER_MODE_PASS_THROUGH) {
        gimp_layer_set_mode(output->id, mode);
        gimp_layer_set_blend_space(output->id, gimp_layer_get_blend_space(from));
        gimp_layer_set_composite_space(output->id, gimp_layer_get_composite_space(from));
        gimp_layer_set_composite_mode(output->id, gimp_layer_get_composite_mode(from));
    }
    gimp_layer_set_opacity(output->id, gimp_layer_get_opacity(from));
    gimp_item_set_visible(output->id, gimp_item_get_visible(from));
    return g_steal_pointer(&output);
}

/* GIMP shares the tiles of a duplicate, so what is not written costs nothing. */
static MrfOutput *new_duplicate(const MrfDrawable *source, MrfId image, const char *name,
                                GError **error)
{
    MrfOutput *output = mrf_output_adopt(gimp_layer_new_from_drawable(source->id, image), error);
    if (output) {
        output->has_source_pixels = true;
        gimp_item_set_lock_content(output->id, FALSE);
        gimp_item_set_name(output->id, name);
    }
    return output;
}

MrfOutput *mrf_output_new_copy(const MrfDrawable *source, MrfId image, const char *name,
                               GError **error)
{
    const bool plain = !gimp_item_is_group(source->id) && !gimp_item_is_text_layer(source->id);
    MrfOutput *output = (plain ? new_duplicate : new_likeness)(source, image, name, error);
    if (output)
        output->source = source;
    return output;
}

static bool covers_source(const MrfOutput *output)
{
    const MrfTiles *tiles = &output->tiles;
    if (tiles->format.has_alpha && output->opaque_pixels < (int64_t)tiles->width * tiles->height)
        return false;
    const GimpLayerMode mode = gimp_layer_get_mode(output->id);
    return (mode == GIMP_LAYER_MODE_NORMAL || mode == GIMP_LAYER_MODE_NORMAL_LEGACY) &&
           gimp_layer_get_opacity(output->id) == 100;
}

bool mrf_outputs_insert(MrfOutput *const *outputs, int count, MrfId image, MrfId above,
                        GError **error)
{
    for (int i = 0; i < count; i++) {
        mrf_output_finish(outputs[i]);
        if (outputs[i]->hidden)
            gimp_item_set_visible(outputs[i]->id, FALSE);
    }
    /* With its mask as the target of edits, the next filter would get that and not the layer. */
    const bool masked = gimp_layer_get_mask(outputs[0]->id) != MRF_NONE;
    if (masked)
        gimp_layer_set_edit_mask(outputs[0]->id, FALSE);
    const bool hide = outputs[0]->source && outputs[0]->source->id == above &&
                      (masked || !covers_source(outputs[0]));
    const MrfId parent = gimp_item_get_parent(above);
    int position = gimp_image_get_item_position(image, above);
    if (gimp_get_pdb_status() != GIMP_PDB_SUCCESS)
        return mrf_item_check(above, image, "layer", error) && mrf_host_check(false, error);

    bool ok = true;
    gimp_image_undo_group_start(image);
    for (int i = count - 1; ok && i >= 0; i--) {
        outputs[i]->kept = gimp_image_insert_layer(image, outputs[i]->id, parent, position++);
        ok = mrf_host_check(outputs[i]->kept, error);
    }
    if (ok && hide)
        gimp_item_set_visible(above, FALSE);
    gimp_image_undo_group_end(image);
    return ok;
}
