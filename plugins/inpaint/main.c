/* plug-in-mrf-inpaint */
#include <glib/gi18n-lib.h>

#include "common/visible.h"
#include "inpaint/dialog.h"
#include "inpaint/scene.h"

static MrfOutput *new_patch(const MrfScene *scene, const MrfFill *fill, MrfId image,
                            const char *name, GError **error)
{
    const MrfRect bounds = mrf_fill_bounds(fill);
    const MrfRect on_canvas = {scene->picture->bounds.x + bounds.x,
                               scene->picture->bounds.y + bounds.y, bounds.width, bounds.height};
    g_autoptr(MrfOutput) output = mrf_output_new_patch(image, name, on_canvas, error);
    if (!output)
        return NULL;
    MrfShift shift = {&output->sink, bounds};
    const MrfSink sink = mrf_sink_from_shift(&shift);
    return mrf_fill_write(fill, &sink, error) ? g_steal_pointer(&output) : NULL;
}

static MrfOutput *new_whole_layer(const MrfScene *scene, const MrfFill *fill, MrfId image,
                                  const char *name, GError **error)
{
    if (scene->merged) {
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT,
                            _("The fill is partly transparent, so no layer on top can show it. "
                              "Turn off sample merged, and choose the layer to repair."));
        return NULL;
    }
    g_autoptr(MrfOutput) output = mrf_output_new_copy(scene->picture, image, name, error);
    if (!output)
        return NULL;
    const MrfSource footprint = mrf_fill_footprint(fill);
    output->coverage = &footprint;
    const bool ok = mrf_fill_write_repaired(fill, &scene->input.picture, mrf_fill_bounds(fill),
                                            &output->sink, error);
    output->coverage = NULL;
    return ok ? g_steal_pointer(&output) : NULL;
}

static bool run(MrfCall *call, GError **error)
{
    const MrfInpaintSettings *settings = call->settings;
    g_auto(MrfScene) scene = {0};
    if (!mrf_scene_open(&scene, call, error))
        return false;
    g_autoptr(MrfFill) fill = mrf_inpaint(&scene.input, mrf_source_bounds(&scene.input.picture),
                                          settings, &call->context, error);
    if (!fill)
        return false;
    g_autofree char *name =
        g_strdup_printf(_("Inpainted (%s)"), mrf_inpaint_method(settings)->name);
    const bool patch =
        mrf_fill_is_opaque(fill) && (scene.merged || mrf_layer_is_plain(call->drawable));
    g_autoptr(MrfOutput) output =
        (patch ? new_patch : new_whole_layer)(&scene, fill, call->image, name, error);
    if (!output)
        return false;
    call->results[0].id = output->id;
    const MrfId above = scene.merged ? mrf_visible_top_layer(call->image) : call->drawable;
    return mrf_outputs_insert(&output, 1, call->image, above, error);
}

int main(int argc, char **argv)
{
    static const MrfProcedure procedure = {
        .name = "plug-in-mrf-inpaint",
        .title = N_("Inpaint Selection"),
        .menu_label = N_("_Inpaint Selection..."),
        .blurb = N_("Fill the selection from its surroundings, into a new layer"),
        .help = "Replaces what is selected, from specks to whole objects, with what its "
                "surroundings suggest. The result is a new layer above the source, which holds "
                "only the patch wherever that can show it.",
        .settings = mrf_inpaint_settings,
        .settings_size = sizeof(MrfInpaintSettings),
        .arguments = {{MRF_VALUE_SETTING, "method", NULL},
                      {MRF_VALUE_DRAWABLE, "source",
                       "A layer or channel that marks where the fill may come from, or -1"}},
        .results = {{MRF_VALUE_LAYER, "layer", "The new layer"}},
        .dialog = mrf_inpaint_dialog,
        .run = run,
    };
    return mrf_procedure_main(&procedure, argc, argv);
}
