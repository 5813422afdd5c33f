/* plug-in-mrf-denoise-frames */
#include <glib/gi18n-lib.h>

#include "common/clip.h"
#include "frames/dialog.h"

enum { RESULT_IMAGE, RESULT_LAYER };

typedef struct {
    const MrfLayerClip *clip;
    MrfFrameRange wanted;
    GPtrArray *outputs; /* one for each wanted frame, and then perhaps the directions */
    GArray *selections; /* as each wanted frame's layer sees it */
} Results;

static void results_clear(Results *results)
{
    g_ptr_array_unref(results->outputs);
    g_array_unref(results->selections);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Results, results_clear)

static bool write_frame(void *data, int frame, MrfRect rect, const MrfImage *pixels, GError **error)
{
    const Results *results = data;
    if (frame == MRF_FRAME_DIRECTIONS) {
        const MrfOutput *output = results->outputs->pdata[results->outputs->len - 1];
        return output->sink.write(output->sink.data, rect, pixels, error);
    }
    const MrfOutput *output = results->outputs->pdata[frame - results->wanted.first];
    const MrfDrawable *layer = results->clip->layers->pdata[frame];
    return output->sink.write(output->sink.data,
                              mrf_rect_within(rect, mrf_rect_within(layer->bounds, layer->frame)),
                              pixels, error);
}

static bool add_frame(Results *results, const MrfCall *call, MrfId image, int frame, GError **error)
{
    const MrfDrawable *layer = results->clip->layers->pdata[frame];
    g_autofree char *name =
        image == call->image
            ? g_strdup_printf(_("Merged frames (%s)"), mrf_frames_method(call->settings)->name)
            : mrf_item_name(layer->id);
    g_array_set_size(results->selections, results->selections->len + 1);
    MrfSelection *selection =
        &g_array_index(results->selections, MrfSelection, results->selections->len - 1);
    if (!mrf_selection_open(selection, call->image, layer->bounds, error))
        return false;
    MrfOutput *output = mrf_output_new_copy(layer, image, name, error);
    if (!output)
        return false;
    output->coverage = selection->coverage;
    g_ptr_array_add(results->outputs, output);
    return true;
}

static bool add_directions(Results *results, MrfId image, GError **error)
{
    MrfOutput *output =
        mrf_output_new_layer(image, _("Link directions"), results->clip->frame, true, error);
    if (!output)
        return false;
    output->hidden = true;
    g_ptr_array_add(results->outputs, output);
    return true;
}

/* `image` is the call's own, or a new one. */
static bool restore_into(MrfCall *call, const MrfLayerClip *clip, MrfFrameRange wanted, MrfId image,
                         GError **error)
{
    const MrfFramesSettings *settings = call->settings;
    g_auto(MrfSelection) selection = {0};
    g_auto(Results)
        results = {clip, wanted, g_ptr_array_new_with_free_func((GDestroyNotify)mrf_output_free),
                   g_array_new(FALSE, TRUE, sizeof(MrfSelection))};
    g_array_set_clear_func(results.selections, (GDestroyNotify)mrf_selection_clear);
    for (int frame = wanted.first; frame <= wanted.last; frame++)
        if (!add_frame(&results, call, image, frame, error))
            return false;
    const MrfFrameSink sink = {write_frame, &results};
    if ((settings->directions && !add_directions(&results, image, error)) ||
        !mrf_selection_open(&selection, call->image, clip->frame, error) ||
        (settings->strength > 0 &&
         !mrf_frames_denoise(&clip->clip, selection.box, settings, &sink, &call->context, error)))
        return false;

    MrfOutput *const *layers = (MrfOutput **)results.outputs->pdata;
    const int count = (int)results.outputs->len;
    const MrfId active =
        layers[CLAMP(clip->clip.active, wanted.first, wanted.last) - wanted.first]->id;
    call->results[RESULT_IMAGE].id = image;
    call->results[RESULT_LAYER].id = active;
    return image == call->image ? mrf_outputs_insert(layers, count, image, call->drawable, error)
                                : mrf_clip_image_fill(image, layers, count, active,
                                                      call->mode != MRF_RUN_SCRIPT, error);
}

static bool run(MrfCall *call, GError **error)
{
    const MrfFramesSettings *settings = call->settings;
    g_autoptr(MrfLayerClip) clip = mrf_layer_clip_open(call->image, call->drawable, error);
    MrfFrameRange wanted;
    if (!clip || !mrf_frames_wanted(&clip->clip, settings, &wanted, error) ||
        !mrf_output_check_room(clip->layers->pdata[wanted.first], clip->frame,
                               wanted.last - wanted.first + 1, error))
        return false;
    if (settings->output == MRF_FRAMES_ACTIVE)
        return restore_into(call, clip, wanted, call->image, error);
    const MrfId image = mrf_clip_image_new(call->image, error);
    if (image == MRF_NONE)
        return false;
    const bool ok = restore_into(call, clip, wanted, image, error);
    if (!ok)
        mrf_clip_image_delete(image);
    return ok;
}

int main(int argc, char **argv)
{
    static const MrfProcedure procedure = {
        .name = "plug-in-mrf-denoise-frames",
        .title = N_("Denoise Frames"),
        .menu_label = N_("Denoise _Frames..."),
        .blurb = N_("Remove noise and dust from an animation or a burst, following its motion"),
        .help = "Takes the drawable and the other layers at its level as frames, the bottom one "
                "first, and restores each from those around it. The result is a new image, or with "
                "output=active one new layer above the drawable.",
        .settings = mrf_frames_settings,
        .settings_size = sizeof(MrfFramesSettings),
        .arguments = {{MRF_VALUE_SETTING, "method", NULL}, {MRF_VALUE_SETTING, "strength", NULL}},
        .results = {{MRF_VALUE_IMAGE, "result-image", "The image that holds the result"},
                    {MRF_VALUE_LAYER, "layer",
                     "The drawable's result, or the nearest frame's if it was skipped"}},
        .dialog = mrf_frames_dialog,
        .run = run,
    };
    return mrf_procedure_main(&procedure, argc, argv);
}
