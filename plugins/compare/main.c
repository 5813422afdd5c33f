/* plug-in-mrf-compare. Each step writes a layer that the next one reads back, so the scores are
 * those of the pixels as the image's precision stores them. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/group.h"
#include "compare/dialog.h"
#include "compare/sheet.h"
#include "mrf/compare.h"

enum { RESULT_GROUP, RESULT_TABLE };

/* The shares of the progress bar that the input has, and within a method's, its own run. */
static const double preparing = 0.1;
static const double running = 0.8;

typedef struct {
    const MrfCall *call;
    GArray *entrants;
    GPtrArray *outputs;   /* the group's layers, from the top */
    GPtrArray *drawables; /* all that are open */
    GArray *panels;
    MrfSelection selection;
    const MrfDrawable *layer;
    const MrfDrawable *subject;   /* what the methods get: the layer, or its damaged copy */
    const MrfDrawable *reference; /* or NULL */
    MrfScore before;
} Comparison;

static void comparison_clear(Comparison *comparison)
{
    g_array_unref(comparison->panels);
    g_ptr_array_unref(comparison->drawables);
    g_ptr_array_unref(comparison->outputs);
    g_clear_pointer(&comparison->entrants, g_array_unref);
    mrf_selection_clear(&comparison->selection);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

static void clear_panel(void *panel)
{
    g_free(((MrfPanel *)panel)->figures);
}

/* These two take over what they are given, and pass NULL on. */
static const MrfDrawable *keep(const Comparison *comparison, MrfDrawable *drawable)
{
    if (drawable)
        g_ptr_array_add(comparison->drawables, drawable);
    return drawable;
}

static MrfOutput *add_layer(const Comparison *comparison, int position, MrfOutput *output)
{
    if (output) {
        output->hidden = true;
        g_ptr_array_insert(comparison->outputs, position, output);
    }
    return output;
}

/* Below the methods' layers so far, and so above a damaged copy. */
static int next_position(const Comparison *comparison)
{
    return (int)comparison->outputs->len - (comparison->subject != comparison->layer);
}

static MrfCompareInput input_of(const Comparison *comparison, const MrfDrawable *picture)
{
    return (MrfCompareInput){&picture->source, comparison->selection.coverage,
                             comparison->selection.box};
}

static bool score(const Comparison *comparison, const MrfDrawable *picture,
                  const MrfContext *context, MrfScore *result, GError **error)
{
    const MrfCompareInput input = input_of(comparison, picture);
    return !comparison->reference ||
           mrf_compare_score(&input, &comparison->reference->source, context, result, error);
}

/* Gives the picture a panel on the sheet, and its layer, if it has a new one, the same words. */
static void label(const Comparison *comparison, const MrfDrawable *picture, const MrfOutput *output,
                  const char *title, double seconds, MrfScore result)
{
    const MrfPanel panel = {&picture->source, title, mrf_compare_figures(seconds, result)};
    g_array_append_val(comparison->panels, panel);
    g_autofree char *name = g_strdup_printf("%s (%s)", title, panel.figures);
    if (output)
        mrf_output_rename(output, name);
}

static bool open_inputs(Comparison *comparison, GError **error)
{
    const MrfCall *call = comparison->call;
    const MrfCompareSettings *settings = call->settings;
    const MrfId reference = call->arguments[MRF_COMPARE_ARGUMENT_REFERENCE].id;
    const MrfDrawable *layer = keep(comparison, mrf_drawable_open(call->drawable, error));
    if (!layer || !mrf_selection_open(&comparison->selection, call->image, layer->bounds, error))
        return false;
    if (settings->task == MRF_COMPARE_INPAINT && !comparison->selection.coverage)
        return mrf_refuse(error, MRF_ERROR_INPUT,
                          _("There is no selection. Select the part of the picture to fill."));
    if (mrf_rect_is_empty(comparison->selection.box))
        return mrf_refuse(error, MRF_ERROR_INPUT,
                          _("The selection does not touch the layer. Select a part of the layer."));
    const int layers = (int)comparison->entrants->len * (1 + settings->removed + settings->sheet) +
                       (settings->damage != MRF_DAMAGE_NONE);
    if (!mrf_output_check_room(layer, comparison->selection.box, layers, error))
        return false;
    comparison->layer = comparison->subject = layer;
    if (reference == MRF_NONE) {
        comparison->reference = settings->damage == MRF_DAMAGE_NONE ? NULL : layer;
        return true;
    }
    comparison->reference = keep(comparison, mrf_drawable_open_in(reference, layer->bounds, error));
    return comparison->reference != NULL;
}

static bool prepare_subject(Comparison *comparison, GError **error)
{
    const MrfCall *call = comparison->call;
    const MrfCompareSettings *settings = call->settings;
    const MrfContext damaging = mrf_context_part(&call->context, 0, preparing / 2);
    const MrfContext scoring = mrf_context_part(&call->context, preparing / 2, preparing);
    const MrfDrawable *layer = comparison->layer;
    MrfOutput *damaged = NULL;
    if (settings->damage != MRF_DAMAGE_NONE) {
        damaged = add_layer(comparison, 0, mrf_output_new_copy(layer, call->image, "", error));
        if (!damaged ||
            !mrf_compare_damage(&layer->source, settings, &damaged->sink, &damaging, error))
            return false;
        comparison->subject = keep(comparison, mrf_output_reopen(damaged, error));
    }
    if (!comparison->subject ||
        !score(comparison, comparison->subject, &scoring, &comparison->before, error))
        return false;
    if (comparison->reference) {
        /* A hole may be transparent, and the fill is scored all the same. */
        MrfScore own = comparison->before;
        if (isnan(own.psnr) && !score(comparison, comparison->reference, &scoring, &own, error))
            return false;
        if (isnan(own.psnr))
            return mrf_refuse(error, MRF_ERROR_INPUT,
                              _("The reference has no visible pixel in the part to compare. "
                                "Move it over the layer."));
        label(comparison, comparison->reference, NULL, _("Reference"), NAN, (MrfScore){NAN, NAN});
    }
    label(comparison, comparison->subject, damaged, damaged ? _("Damaged") : _("Input"), NAN,
          comparison->before);
    return true;
}

static bool add_removed(const Comparison *comparison, const MrfEntrant *entrant,
                        const MrfDrawable *result, const MrfContext *context, GError **error)
{
    const MrfCompareInput input = input_of(comparison, comparison->subject);
    const MrfRect bounds = {result->bounds.x + input.box.x, result->bounds.y + input.box.y,
                            input.box.width, input.box.height};
    g_autofree char *name = g_strdup_printf(_("Removed by %s"), entrant->name);
    const MrfOutput *output = add_layer(comparison, next_position(comparison),
                                        mrf_output_new_layer(comparison->call->image, name, bounds,
                                                             result->source.has_alpha, error));
    return output && mrf_compare_removed(&input, &result->source, &output->sink, context, error);
}

static bool add_entrant(const Comparison *comparison, MrfEntrant *entrant,
                        const MrfContext *context, GError **error)
{
    const MrfCall *call = comparison->call;
    const MrfCompareInput input = input_of(comparison, comparison->subject);
    const MrfContext run = mrf_context_part(context, 0, running);
    const MrfContext scoring = mrf_context_part(context, running, (running + 1) / 2);
    const MrfContext removing = mrf_context_part(context, (running + 1) / 2, 1);
    MrfOutput *output =
        add_layer(comparison, next_position(comparison),
                  mrf_output_new_copy(comparison->subject, call->image, entrant->name, error));
    if (!output || !mrf_entrant_run(entrant, &input, &output->sink, &output->coverage, &run, error))
        return false;
    const MrfDrawable *result = keep(comparison, mrf_output_reopen(output, error));
    if (!result || !score(comparison, result, &scoring, &entrant->score, error))
        return false;
    label(comparison, result, output, entrant->name, entrant->seconds, entrant->score);
    return !((const MrfCompareSettings *)call->settings)->removed ||
           add_removed(comparison, entrant, result, &removing, error);
}

static bool add_sheet(const Comparison *comparison, GError **error)
{
    return add_layer(comparison, -1,
                     mrf_sheet_new(comparison->call->image, (MrfPanel *)comparison->panels->data,
                                   (int)comparison->panels->len, comparison->selection.box, error));
}

static bool run(MrfCall *call, GError **error)
{
    const MrfCompareSettings *settings = call->settings;
    g_auto(Comparison) comparison = {
        call,
        mrf_entrants_parse(call->arguments[MRF_COMPARE_ARGUMENT_METHODS].text, settings, error),
        g_ptr_array_new_with_free_func((GDestroyNotify)mrf_output_free),
        g_ptr_array_new_with_free_func((GDestroyNotify)mrf_drawable_free),
        g_array_new(FALSE, FALSE, sizeof(MrfPanel)),
        .before = {NAN, NAN},
    };
    g_array_set_clear_func(comparison.panels, clear_panel);
    const GArray *entrants = comparison.entrants;
    if (!entrants || !open_inputs(&comparison, error) || !prepare_subject(&comparison, error))
        return false;
    const MrfContext methods = mrf_context_part(&call->context, preparing, 1);
    for (guint i = 0; i < entrants->len; i++) {
        const MrfContext part =
            mrf_context_part(&methods, (double)i / entrants->len, (i + 1.0) / entrants->len);
        if (!add_entrant(&comparison, &g_array_index(entrants, MrfEntrant, i), &part, error))
            return false;
    }
    if (settings->sheet && !add_sheet(&comparison, error))
        return false;

    MrfOutput *const *layers = (MrfOutput **)comparison.outputs->pdata;
    const int count = (int)comparison.outputs->len;
    layers[0]->hidden = false;
    const char *name =
        settings->task == MRF_COMPARE_DENOISE ? _("Denoising compared") : _("Inpainting compared");
    const MrfId group = mrf_group_insert(layers, count, name, call->image, comparison.layer, error);
    if (group == MRF_NONE)
        return false;
    if (settings->sheet && call->mode != MRF_RUN_SCRIPT)
        mrf_layer_display(layers[count - 1]->id, call->image);
    call->results[RESULT_GROUP].id = group;
    call->results[RESULT_TABLE].text = mrf_compare_table(entrants, comparison.before);
    return true;
}

int main(int argc, char **argv)
{
    static const MrfProcedure procedure = {
        .name = "plug-in-mrf-compare",
        .title = N_("Compare Methods"),
        .menu_label = N_("_Compare Methods..."),
        .blurb = N_("Run several methods on the layer, into a group with their times and scores"),
        .help = "Denoises or inpaints the layer with each method, and makes a group with a layer "
                "for each. With a clean reference, or damage added first, it also scores them.",
        .settings = mrf_compare_settings,
        .settings_size = sizeof(MrfCompareSettings),
        .arguments = {{MRF_VALUE_SETTING, "task", NULL},
                      {MRF_VALUE_TEXT, "methods",
                       "Names with spaces between, each perhaps with :key=value; \"all\"; or \"\" "
                       "for the usual set"},
                      {MRF_VALUE_DRAWABLE, "reference",
                       "The clean picture to score against, or -1"}},
        .results = {{MRF_VALUE_LAYER, "group", "The new group"},
                    {MRF_VALUE_TEXT, "table",
                     "CSV: method, seconds, psnr, ssim, input_psnr, input_ssim"}},
        .dialog = mrf_compare_dialog,
        .run = run,
    };
    return mrf_procedure_main(&procedure, argc, argv);
}
