#include "frames/dialog.h"

#include <glib/gi18n-lib.h>

#include "common/clip.h"
#include "common/dialog.h"

typedef struct {
    MrfCall *call;
    MrfDialog *dialog;
    MrfLayerClip *layers; /* its active frame is the slider's */
    MrfClip shown;        /* the worker's copy */
    MrfSelection selection;
} State;

static bool begin(void *data, MrfPreviewJob *job, G_GNUC_UNUSED GError **error)
{
    State *state = data;
    state->shown = state->layers->clip;
    job->source = &state->shown.frames[state->shown.active];
    job->coverage = state->selection.coverage;
    return true;
}

static bool show_frame(void *data, G_GNUC_UNUSED int frame, MrfRect rect, const MrfImage *pixels,
                       GError **error)
{
    const MrfSink *sink = data;
    return sink->write(sink->data, rect, pixels, error);
}

static bool render(void *data, MrfPreviewJob *job, GError **error)
{
    const State *state = data;
    MrfFramesSettings settings = *(const MrfFramesSettings *)job->settings;
    settings.output = MRF_FRAMES_ACTIVE;
    settings.directions = false;
    job->status = g_strdup_printf(_("Frame %d of %d"), state->shown.active + 1, state->shown.count);
    return mrf_frames_denoise(&state->shown, mrf_rect_intersect(job->region, state->selection.box),
                              &settings, &(MrfFrameSink){show_frame, &job->sink}, &job->context,
                              error);
}

static const char *method_name(const MrfCall *call)
{
    return mrf_frames_method(call->settings)->name;
}

static void slide(GtkRange *slider, void *data)
{
    State *state = data;
    const int frame = (int)(gtk_range_get_value(slider) + 0.5) - 1;
    if (frame == state->layers->clip.active)
        return;
    const MrfDrawable *layer = state->layers->layers->pdata[frame];
    state->layers->clip.active = frame;
    state->call->drawable = layer->id;
    mrf_preview_update(mrf_dialog_preview(state->dialog), MRF_PREVIEW_RELOAD);
}

static void add_slider(State *state)
{
    const MrfClip *clip = &state->layers->clip;
    GtkWidget *slider = gtk_hscale_new_with_range(1, clip->count, 1);
    gtk_scale_set_value_pos(GTK_SCALE(slider), GTK_POS_RIGHT);
    gtk_range_set_value(GTK_RANGE(slider), clip->active + 1);
    gtk_widget_set_tooltip_text(slider, _("The active frame, which the preview shows"));
    g_signal_connect(slider, "value-changed", G_CALLBACK(slide), state);
    mrf_dialog_add(state->dialog, MRF_DIALOG_PREVIEW, _("_Frame"), slider);
}

bool mrf_frames_dialog(MrfCall *call, GError **error)
{
    g_autoptr(MrfLayerClip) layers = mrf_layer_clip_open(call->image, call->drawable, error);
    State state = {call, .layers = layers};
    if (!layers || !mrf_selection_open(&state.selection, call->image, layers->frame, error))
        return false;
    const MrfPreviewClient preview = {begin, render, .data = &state,
                                      .focus = state.selection.coverage ? state.selection.box
                                                                        : (MrfRect){0}};
    state.dialog = mrf_dialog_new(call, &preview, &(MrfDialogHooks){.method = method_name});
    if (layers->clip.count > 1)
        add_slider(&state);
    const bool ok = mrf_dialog_run(state.dialog);
    mrf_selection_clear(&state.selection);
    return ok;
}
