#include "common/clip.h"

#include <glib/gi18n-lib.h>
#include <libgimp/gimp.h>
#include <string.h>

/* Whether `below` has a visible pixel where `above` has none. Both have alpha. */
static bool shows_through(const MrfSource *below, const MrfSource *above, bool *shows,
                          GError **error)
{
    const int rows = (int)gimp_tile_height();
    g_auto(MrfImage) lower = {0}, upper = {0};
    if (!mrf_image_init(&lower, below->width, rows, mrf_source_planes(below), error) ||
        !mrf_image_init(&upper, above->width, rows, mrf_source_planes(above), error))
        return false;
    for (int top = 0; !*shows && top < below->height; top += rows) {
        const MrfRect strip = {0, top, below->width, MIN(rows, below->height - top)};
        lower.height = upper.height = strip.height;
        if (!below->read(below->data, strip, &lower, error) ||
            !above->read(above->data, strip, &upper, error))
            return false;
        for (int y = 0; y < strip.height; y++)
            for (int x = 0; x < strip.width; x++)
                *shows |= mrf_image_row(&lower, below->colours, y)[x] > 0 &&
                          mrf_image_row(&upper, above->colours, y)[x] == 0;
    }
    return true;
}

/* Playback draws a frame over the one before unless its name says "(replace)". An untagged layer of
 * the full size is taken as whole all the same: that is what a burst with alpha looks like. */
static bool check_whole(const MrfLayerClip *clip, int index, GError **error)
{
    const MrfDrawable *before = clip->layers->pdata[index - 1], *layer = clip->layers->pdata[index];
    g_autofree char *name = mrf_item_name(layer->id);
    const bool smaller =
        layer->bounds.width < before->bounds.width || layer->bounds.height < before->bounds.height;
    bool partial = false;
    if (!strstr(name, "(replace)") && (smaller || strstr(name, "(combine)")) &&
        !shows_through(&before->source, &layer->source, &partial, error))
        return false;
    if (partial)
        g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT,
                    _("The layer \"%s\" is only part of a frame. Use Filters > Animation > "
                      "Unoptimize first, or add \"(replace)\" to its name if it is a whole frame."),
                    name);
    return !partial;
}

MrfLayerClip *mrf_layer_clip_open(MrfId image, MrfId active, GError **error)
{
    g_autoptr(MrfLayerClip) clip = g_new0(MrfLayerClip, 1);
    clip->layers = g_ptr_array_new_with_free_func((GDestroyNotify)mrf_drawable_free);
    clip->sources = g_array_new(FALSE, FALSE, sizeof(MrfSource));
    const MrfId parent = gimp_item_get_parent(active);
    int count = 0;
    g_autofree MrfId *ids =
        parent > 0 ? gimp_item_get_children(parent, &count) : gimp_image_get_layers(image, &count);
    if (!mrf_host_check(count > 0, error))
        return NULL;
    for (int i = 0; i < count; i++) {
        MrfRect bounds = {0, 0, gimp_drawable_width(ids[i]), gimp_drawable_height(ids[i])};
        gimp_drawable_offsets(ids[i], &bounds.x, &bounds.y);
        clip->frame = mrf_rect_union(clip->frame, bounds);
    }
    for (int index = 0; index < count; index++) {
        MrfDrawable *layer = mrf_drawable_open_in(ids[count - 1 - index], clip->frame, error);
        if (!layer)
            return NULL;
        g_ptr_array_add(clip->layers, layer);
        g_array_append_val(clip->sources, layer->source);
        if (layer->id == active)
            clip->clip.active = index;
        if (index > 0 && !check_whole(clip, index, error))
            return NULL;
    }
    clip->clip.frames = &g_array_index(clip->sources, MrfSource, 0);
    clip->clip.count = count;
    return g_steal_pointer(&clip);
}

void mrf_layer_clip_free(MrfLayerClip *clip)
{
    g_ptr_array_unref(clip->layers);
    g_array_unref(clip->sources);
    g_free(clip);
}

MrfId mrf_clip_image_new(MrfId image, GError **error)
{
    static const char *const parasites[] = {"icc-profile", "gimp-comment"};
    const MrfId copy =
        gimp_image_new_with_precision(gimp_image_width(image), gimp_image_height(image),
                                      gimp_image_base_type(image), gimp_image_get_precision(image));
    if (!mrf_host_check(copy != MRF_NONE, error))
        return MRF_NONE;
    gimp_image_undo_disable(copy);
    double across = 0, down = 0;
    gimp_image_get_resolution(image, &across, &down);
    gimp_image_set_resolution(copy, across, down);
    gimp_image_set_unit(copy, gimp_image_get_unit(image));
    for (size_t i = 0; i < G_N_ELEMENTS(parasites); i++) {
        GimpParasite *parasite = gimp_image_get_parasite(image, parasites[i]);
        if (parasite) {
            gimp_image_attach_parasite(copy, parasite);
            gimp_parasite_free(parasite);
        }
    }
    return copy;
}

bool mrf_clip_image_fill(MrfId image, MrfOutput *const *outputs, int count, MrfId active,
                         bool display, GError **error)
{
    for (int i = 0; i < count; i++) {
        MrfOutput *output = outputs[i];
        mrf_output_finish(output);
        if (output->hidden)
            gimp_item_set_visible(output->id, FALSE);
        output->kept = gimp_image_insert_layer(image, output->id, 0, 0);
        if (!mrf_host_check(output->kept, error))
            return false;
    }
    gimp_image_set_active_layer(image, active);
    gimp_image_undo_enable(image);
    if (display)
        gimp_display_new(image);
    return true;
}

void mrf_clip_image_delete(MrfId image)
{
    gimp_image_delete(image);
}
