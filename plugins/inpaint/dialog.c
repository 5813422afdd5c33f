#include "inpaint/dialog.h"

#include <glib/gi18n-lib.h>

#include "common/dialog.h"
#include "common/forecast.h"
#include "inpaint/scene.h"

enum {
    WHOLE_PREVIEW_PIXELS = 1 << 20, /* a selection's box up to this size is filled all at once */
    FOCUS_MARGIN = 32,
};

typedef struct {
    MrfCall *call;
    MrfDialog *dialog;
    GtkWidget *forecast;
    MrfScene scene; /* without a picture if it failed to open */

    /* The worker's: the last fill, so that panning does not compute it again. */
    MrfFill *fill;
    MrfInpaintSettings filled_with;
    MrfRect filled;
} Inpaint;

static bool scene_is_current(const Inpaint *inpaint)
{
    const MrfScene *scene = &inpaint->scene;
    const MrfInpaintSettings *settings = inpaint->call->settings;
    return scene->picture && scene->merged == (bool)settings->sample_merged &&
           (scene->source ? scene->source->id : MRF_NONE) ==
               inpaint->call->arguments[MRF_INPAINT_ARGUMENT_SOURCE].id;
}

static void show_forecast(const Inpaint *inpaint)
{
    const MrfCall *call = inpaint->call;
    mrf_forecast_show(
        inpaint->forecast,
        mrf_inpaint_expected_seconds(&inpaint->scene.input, call->settings, &call->context));
}

static void changed(void *data)
{
    const Inpaint *inpaint = data;
    if (scene_is_current(inpaint))
        show_forecast(inpaint);
    else
        mrf_preview_update(mrf_dialog_preview(inpaint->dialog), MRF_PREVIEW_RELOAD);
}

static bool begin(void *data, MrfPreviewJob *job, GError **error)
{
    Inpaint *inpaint = data;
    job->source = &inpaint->scene.input.picture;
    if (scene_is_current(inpaint))
        return true;
    g_clear_pointer(&inpaint->fill, mrf_fill_free);
    mrf_scene_clear(&inpaint->scene);
    if (!mrf_scene_open(&inpaint->scene, inpaint->call, error)) {
        mrf_scene_clear(&inpaint->scene);
        return false;
    }
    show_forecast(inpaint);
    return true;
}

static bool fill_is_current(const Inpaint *inpaint, const MrfPreviewJob *job)
{
    const MrfRect both = mrf_rect_union(inpaint->filled, job->region);
    bool same = both.width == inpaint->filled.width && both.height == inpaint->filled.height;
    for (const MrfSetting *setting = mrf_inpaint_settings; setting->key; setting++)
        same &= mrf_setting_get(setting, job->settings) ==
                mrf_setting_get(setting, &inpaint->filled_with);
    return inpaint->fill && same;
}

static bool render(void *data, MrfPreviewJob *job, GError **error)
{
    Inpaint *inpaint = data;
    const MrfInpaintInput *input = &inpaint->scene.input;
    if (!fill_is_current(inpaint, job)) {
        const MrfRect box = input->selection.bounds;
        const bool small = (double)box.width * box.height <= WHOLE_PREVIEW_PIXELS;
        g_clear_pointer(&inpaint->fill, mrf_fill_free);
        inpaint->filled_with = *(const MrfInpaintSettings *)job->settings;
        inpaint->filled =
            small ? mrf_rect_union(mrf_source_bounds(job->source), job->region) : job->region;
        inpaint->fill = mrf_inpaint(input, inpaint->filled, job->settings, &job->context, error);
    }
    return inpaint->fill &&
           mrf_fill_write_repaired(inpaint->fill, job->source, job->region, &job->sink, error);
}

static void try_another(Inpaint *inpaint)
{
    MrfInpaintSettings *settings = inpaint->call->settings;
    const int seeds = (int)mrf_settings_find(mrf_inpaint_settings, "seed")->maximum + 1;
    settings->seed = (settings->seed + 1) % seeds;
    mrf_dialog_changed(inpaint->dialog);
}

static bool run_dialog(Inpaint *inpaint)
{
    MrfCall *call = inpaint->call;
    const MrfPreviewClient preview = {
        .begin = begin,
        .render = render,
        .data = inpaint,
        .focus = mrf_rect_intersect(mrf_rect_grow(inpaint->scene.selection.box, FOCUS_MARGIN),
                                    mrf_source_bounds(&inpaint->scene.input.picture)),
    };
    inpaint->dialog =
        mrf_dialog_new(call, &preview, &(MrfDialogHooks){.changed = changed, .data = inpaint});
    mrf_dialog_add_drawable(inpaint->dialog, _("Copy _from"), _("Anywhere"),
                            &call->arguments[MRF_INPAINT_ARGUMENT_SOURCE].id);
    GtkWidget *another = gtk_button_new_with_mnemonic(_("_Try another"));
    gtk_widget_set_tooltip_text(another, _("Fills the selection again, with the next seed"));
    g_signal_connect_swapped(another, "clicked", G_CALLBACK(try_another), inpaint);
    mrf_dialog_add(inpaint->dialog, MRF_DIALOG_MIDDLE, NULL, another);
    inpaint->forecast = mrf_forecast_add(inpaint->dialog);
    return mrf_dialog_run(inpaint->dialog);
}

bool mrf_inpaint_dialog(MrfCall *call, GError **error)
{
    Inpaint inpaint = {.call = call};
    const bool confirmed = mrf_scene_open(&inpaint.scene, call, error) && run_dialog(&inpaint);
    g_clear_pointer(&inpaint.fill, mrf_fill_free);
    mrf_scene_clear(&inpaint.scene);
    return confirmed;
}
