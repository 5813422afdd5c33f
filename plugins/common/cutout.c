#include "common/cutout.h"

#include <libgimp/gimp.h>

#include "mrf/segment.h"

/* Saved with a cut-out: the format's version, and the tattoos of its source and its strokes. */
static const char origin_key[] = "mrf-segment-origin";
enum { ORIGIN_VERSION, ORIGIN_SOURCE, ORIGIN_STROKES, ORIGIN_FIELDS };

static bool write_masked(const MrfCutout *cutout, MrfRect rect, const MrfImage *matte,
                         GError **error)
{
    const MrfSink *sink = &cutout->mask->sink;
    if (!cutout->old_mask)
        return sink->write(sink->data, rect, matte, error);
    const MrfSource *old = &cutout->old_mask->source;
    g_auto(MrfImage) both = {0};
    if (!mrf_image_init(&both, rect.width, rect.height, 1, error) ||
        !old->read(old->data, rect, &both, error))
        return false;
    for (int y = 0; y < rect.height; y++)
        for (int x = 0; x < rect.width; x++)
            mrf_image_row(&both, 0, y)[x] *= mrf_image_row(matte, 0, y)[x];
    return sink->write(sink->data, rect, &both, error);
}

typedef struct {
    MrfImage plane;
    MrfRect rect; /* where it lies */
} Patch;

static bool read_patch(void *data, MrfRect rect, const MrfImage *pixels,
                       G_GNUC_UNUSED GError **error)
{
    const Patch *patch = data;
    const MrfImage part = mrf_image_crop(&patch->plane, mrf_rect_within(rect, patch->rect));
    mrf_image_copy(pixels, &part);
    return true;
}

static bool write_cleaned(MrfOutput *layer, MrfRect rect, const MrfImage *planes, GError **error)
{
    Patch cleaned = {mrf_image_planes(planes, MRF_MATTE_CLEANED, 1), rect};
    const MrfSource coverage = {.colours = 1, .read = read_patch, .data = &cleaned};
    const MrfImage colours =
        mrf_image_planes(planes, MRF_MATTE_COLOURS, planes->planes - MRF_MATTE_COLOURS);
    layer->coverage = &coverage;
    const bool ok = layer->sink.write(layer->sink.data, rect, &colours, error);
    layer->coverage = NULL;
    return ok;
}

static bool write_matte(void *data, MrfRect rect, const MrfImage *planes, GError **error)
{
    const MrfCutout *cutout = data;
    const MrfImage matte = mrf_image_planes(planes, MRF_MATTE_ALPHA, 1);
    const MrfRect bounds = cutout->layer->source->bounds;
    const MrfRect on_canvas = {bounds.x + rect.x, bounds.y + rect.y, rect.width, rect.height};
    const MrfOutput *channel = cutout->channel;
    return write_masked(cutout, rect, &matte, error) &&
           (!channel || channel->sink.write(channel->sink.data, on_canvas, &matte, error)) &&
           (planes->planes == 1 || write_cleaned(cutout->layer, rect, planes, error));
}

/* The mask is the layer's from the start, and goes with it. */
static bool open_mask(MrfCutout *cutout, MrfId source, GError **error)
{
    const MrfId layer = cutout->layer->id;
    const MrfId old = gimp_layer_get_mask(source);
    if (old == MRF_NONE &&
        !mrf_host_check(
            gimp_layer_add_mask(layer, gimp_layer_create_mask(layer, GIMP_ADD_MASK_BLACK)), error))
        return false;
    if (!(cutout->mask = mrf_output_adopt(gimp_layer_get_mask(layer), error)))
        return false;
    cutout->mask->kept = true;
    gimp_layer_set_apply_mask(layer, TRUE);
    gimp_layer_set_show_mask(layer, FALSE);
    gimp_layer_set_edit_mask(layer, FALSE);
    gimp_item_set_visible(layer, TRUE);
    return old == MRF_NONE || !gimp_layer_get_apply_mask(source) ||
           (cutout->old_mask = mrf_drawable_open(old, error));
}

static MrfOutput *new_channel(MrfId image, const char *name, GError **error)
{
    const MrfId channel = gimp_channel_new(image, name, gimp_image_width(image),
                                           gimp_image_height(image), 50, &(GimpRGB){.a = 1});
    if (channel != MRF_NONE)
        gimp_item_set_visible(channel, FALSE);
    return mrf_output_adopt(channel, error);
}

MrfCutout *mrf_cutout_new(const MrfDrawable *source, MrfId image, const char *name,
                          bool with_channel, GError **error)
{
    MrfCutout *cutout = g_new(MrfCutout, 1);
    *cutout =
        (MrfCutout){mrf_output_new_copy(source, image, name, error), .sink = {write_matte, cutout}};
    if (cutout->layer && open_mask(cutout, source->id, error) &&
        (!with_channel || (cutout->channel = new_channel(image, name, error))))
        return cutout;
    mrf_cutout_free(cutout);
    return NULL;
}

void mrf_cutout_free(MrfCutout *cutout)
{
    g_clear_pointer(&cutout->old_mask, mrf_drawable_free);
    g_clear_pointer(&cutout->channel, mrf_output_free);
    g_clear_pointer(&cutout->mask, mrf_output_free);
    g_clear_pointer(&cutout->layer, mrf_output_free);
    g_free(cutout);
}

static bool read_origin(MrfId layer, guint32 origin[ORIGIN_FIELDS])
{
    GimpParasite *parasite = gimp_item_get_parasite(layer, origin_key);
    const bool found = parasite && gimp_parasite_data_size(parasite) >= ORIGIN_FIELDS * 4L;
    for (int i = 0; found && i < ORIGIN_FIELDS; i++)
        origin[i] = GUINT32_FROM_BE(((const guint32 *)gimp_parasite_data(parasite))[i]);
    g_clear_pointer(&parasite, gimp_parasite_free);
    return found;
}

static guint32 tattoo_of(MrfId item)
{
    return item == MRF_NONE ? 0 : gimp_item_get_tattoo(item);
}

static void write_origin(MrfId layer, const MrfCutoutPlan *plan)
{
    const guint32 origin[ORIGIN_FIELDS] = {
        GUINT32_TO_BE(1), GUINT32_TO_BE(tattoo_of(plan->source)),
        GUINT32_TO_BE(tattoo_of(plan->painted ? plan->painted->id : plan->strokes))};
    GimpParasite *parasite =
        gimp_parasite_new(origin_key, GIMP_PARASITE_PERSISTENT, sizeof origin, origin);
    gimp_item_attach_parasite(layer, parasite);
    gimp_parasite_free(parasite);
}

MrfId mrf_cutout_source(MrfId layer)
{
    guint32 origin[ORIGIN_FIELDS];
    return read_origin(layer, origin)
               ? gimp_image_get_layer_by_tattoo(gimp_item_get_image(layer), origin[ORIGIN_SOURCE])
               : MRF_NONE;
}

/* From the top. The caller frees them. */
static MrfId *siblings(MrfId layer, int *count)
{
    const MrfId parent = gimp_item_get_parent(layer);
    return parent == MRF_NONE ? gimp_image_get_layers(gimp_item_get_image(layer), count)
                              : gimp_item_get_children(parent, count);
}

MrfId mrf_layer_beside(MrfId layer, int direction)
{
    int count = 0;
    g_autofree MrfId *layers = siblings(layer, &count);
    for (int i = gimp_image_get_item_position(gimp_item_get_image(layer), layer) + direction;
         i >= 0 && i < count; i += direction)
        if (mrf_cutout_source(layers[i]) == MRF_NONE)
            return layers[i];
    return MRF_NONE;
}

bool mrf_layer_is_visible(MrfId layer)
{
    return gimp_item_get_visible(layer);
}

/* An earlier cut from the same strokes would fill in what they now discard. */
static void hide_superseded(const MrfCutoutPlan *plan)
{
    int count = 0;
    g_autofree MrfId *layers = siblings(plan->source, &count);
    guint32 origin[ORIGIN_FIELDS];
    for (int i = 0; i < count; i++)
        if (read_origin(layers[i], origin) && origin[ORIGIN_SOURCE] == tattoo_of(plan->source) &&
            origin[ORIGIN_STROKES] == tattoo_of(plan->strokes))
            gimp_item_set_visible(layers[i], FALSE);
    if (!gimp_item_is_layer_mask(plan->strokes))
        gimp_item_set_visible(plan->strokes, FALSE);
}

static bool gather(MrfCutout *const *cutouts, int count, MrfId group, MrfId image)
{
    const MrfId top = cutouts[0]->layer->id;
    bool ok = gimp_image_insert_layer(image, group, gimp_item_get_parent(top),
                                      gimp_image_get_item_position(image, top));
    for (int i = 0; ok && i < count; i++)
        ok = gimp_image_reorder_item(image, cutouts[i]->layer->id, group, i);
    return ok;
}

static bool insert_all(MrfCutout *const *cutouts, int count, const MrfCutoutPlan *plan,
                       MrfId result, GError **error)
{
    g_autofree MrfOutput **layers = g_new(MrfOutput *, count + 1);
    for (int i = 0; i < count; i++)
        layers[count - 1 - i] = cutouts[i]->layer;
    layers[count] = plan->painted;
    if (plan->strokes != MRF_NONE)
        hide_superseded(plan);
    if (!mrf_outputs_insert(layers, count + (plan->painted != NULL), plan->image, plan->source,
                            error))
        return false;
    bool ok = !plan->group || gather(cutouts, count, result, plan->image);
    for (int i = 0; ok && i < count && cutouts[i]->channel; i++)
        ok = cutouts[i]->channel->kept =
            gimp_image_insert_channel(plan->image, cutouts[i]->channel->id, MRF_NONE, i);
    if (ok && plan->select) {
        gimp_context_push();
        gimp_context_set_feather(FALSE);
        ok = gimp_image_select_item(plan->image, GIMP_CHANNEL_OP_REPLACE, cutouts[0]->mask->id);
        gimp_context_pop();
    }
    return mrf_host_check(ok && gimp_image_set_active_layer(plan->image, result), error);
}

MrfId mrf_cutouts_insert(MrfCutout *const *cutouts, int count, const MrfCutoutPlan *plan,
                         GError **error)
{
    if (!mrf_item_check(plan->source, plan->image, "layer", error))
        return MRF_NONE;
    for (int i = 0; i < count; i++) {
        mrf_output_finish(cutouts[i]->mask);
        if (cutouts[i]->channel)
            mrf_output_finish(cutouts[i]->channel);
    }
    const MrfId result = plan->group ? gimp_layer_group_new(plan->image) : cutouts[0]->layer->id;
    if (plan->group)
        gimp_item_set_name(result, plan->group);
    write_origin(result, plan);
    gimp_image_undo_group_start(plan->image);
    const bool ok = insert_all(cutouts, count, plan, result, error);
    gimp_image_undo_group_end(plan->image);
    return ok ? result : MRF_NONE;
}
