#include "segment/dialog.h"

#include <glib/gi18n-lib.h>

#include "segment/brush.h"
#include "segment/view.h"

typedef struct {
    MrfCall *call;
    MrfDialog *dialog;
    MrfInputs inputs;
    MrfId opened[2];  /* the photograph and the strokes that the inputs were read from */
    GError *unopened; /* why that failed */
    MrfBrush brush;

    /* The worker's. */
    MrfSegmenter *segmenter;
    MrfStrokes *strokes, *outside;
} Segment;

/* Follows the menus of layers. The worker is idle. Returns whether they had changed. */
static bool reopen(Segment *segment)
{
    const MrfCall *call = segment->call;
    const MrfId wanted[] = {call->drawable, call->arguments[MRF_ARGUMENT_SCRIBBLES].id};
    if (memcmp(wanted, segment->opened, sizeof wanted) == 0)
        return false;
    if (wanted[0] != segment->opened[0])
        g_clear_pointer(&segment->segmenter, mrf_segmenter_free);
    memcpy(segment->opened, wanted, sizeof wanted);
    g_clear_error(&segment->unopened);
    mrf_inputs_clear(&segment->inputs);
    mrf_inputs_open(&segment->inputs, call, &segment->unopened);
    return true;
}

/* OK waits for strokes that can work, since a run that fails would lose what was painted. */
static void enable_buttons(const Segment *segment)
{
    const MrfStrokes *strokes = segment->brush.strokes;
    const MrfSegmentSettings *settings = segment->call->settings;
    const bool ready =
        !segment->unopened &&
        mrf_segment_check(strokes, mrf_inputs_outside(&segment->inputs, strokes, settings),
                          settings, NULL);
    const bool painted = mrf_brush_has_painted(&segment->brush);
    GtkWidget *undo = segment->brush.undo;
    gtk_widget_set_sensitive(undo, painted);
    gtk_dialog_set_response_sensitive(GTK_DIALOG(gtk_widget_get_toplevel(undo)), GTK_RESPONSE_OK,
                                      ready || !painted);
}

static void on_painted(void *data)
{
    const Segment *segment = data;
    enable_buttons(segment);
    mrf_preview_update(mrf_dialog_preview(segment->dialog), MRF_PREVIEW_FOLLOW);
}

static void on_changed(void *data)
{
    Segment *segment = data;
    mrf_brush_set_regions(&segment->brush,
                          ((const MrfSegmentSettings *)segment->call->settings)->regions);
    enable_buttons(segment);
}

static void hand_over(MrfStrokes **copy, const MrfStrokes *strokes)
{
    g_clear_pointer(copy, mrf_strokes_free);
    *copy = strokes ? mrf_strokes_copy(strokes) : NULL;
}

static bool begin(void *data, MrfPreviewJob *job, GError **error)
{
    Segment *segment = data;
    if (reopen(segment)) {
        mrf_brush_replay(&segment->brush);
        enable_buttons(segment);
    }
    if (!segment->inputs.photograph) {
        g_propagate_error(error, g_error_copy(segment->unopened));
        return false;
    }
    const MrfStrokes *strokes = segment->brush.strokes;
    hand_over(&segment->strokes, strokes);
    hand_over(&segment->outside, mrf_inputs_outside(&segment->inputs, strokes, job->settings));
    job->source = &segment->inputs.photograph->source;
    return true;
}

static bool render(void *data, MrfPreviewJob *job, GError **error)
{
    Segment *segment = data;
    if (segment->unopened) {
        g_propagate_error(error, g_error_copy(segment->unopened));
        return false;
    }
    if (!segment->segmenter &&
        !(segment->segmenter = mrf_segmenter_new(job->source, &job->context, error)))
        return false;
    if (!segment->strokes && !segment->outside) {
        job->status = g_strdup(_("Paint on the object with the left button, and on the background "
                                 "with the right."));
        return true;
    }
    MrfSegmentSettings settings = *(const MrfSegmentSettings *)job->settings;
    settings.clean_colours = false; /* the view shows only the mask */
    return mrf_segmenter_cut(segment->segmenter, segment->strokes, segment->outside, &settings,
                             &job->context, error) &&
           mrf_view_render(segment->segmenter, job, error);
}

static bool point(void *data, const MrfPointer *pointer)
{
    Segment *segment = data;
    mrf_preview_update(mrf_dialog_preview(segment->dialog), MRF_PREVIEW_REDRAW);
    return mrf_brush_point(&segment->brush, pointer);
}

static void draw(void *data, cairo_t *cairo, double zoom)
{
    mrf_brush_draw(&((const Segment *)data)->brush, cairo, zoom);
}

static bool run_dialog(Segment *segment, MrfStrokes **painted)
{
    MrfCall *call = segment->call;
    MrfSegmentSettings *settings = call->settings;
    settings->inside = !segment->inputs.strokes && segment->inputs.outside;
    const MrfPreviewClient preview = {
        .begin = begin,
        .render = render,
        .pointer = point,
        .draw = draw,
        .data = segment,
        .focus = mrf_source_bounds(&segment->inputs.photograph->source),
    };
    MrfDialog *dialog = segment->dialog =
        mrf_dialog_new(call, &preview, &(MrfDialogHooks){.changed = on_changed, .data = segment});
    mrf_dialog_add_drawable(dialog, _("P_hotograph"), NULL, &call->drawable);
    mrf_dialog_add_drawable(dialog, _("S_trokes"), _("None"),
                            &call->arguments[MRF_ARGUMENT_SCRIBBLES].id);
    mrf_brush_init(&segment->brush, dialog, &segment->inputs, on_painted, segment);
    const bool confirmed = mrf_dialog_run(dialog);
    if (confirmed && mrf_brush_has_painted(&segment->brush)) {
        /* The image may have changed under the dialog. */
        segment->opened[0] = MRF_NONE;
        reopen(segment);
        mrf_brush_replay(&segment->brush);
        *painted = g_steal_pointer(&segment->brush.strokes);
    }
    mrf_brush_clear(&segment->brush);
    return confirmed;
}

bool mrf_segment_dialog(MrfCall *call, MrfStrokes **painted, GError **error)
{
    Segment segment = {.call = call, .opened = {MRF_NONE, MRF_NONE}};
    reopen(&segment);
    const bool confirmed = segment.inputs.photograph && run_dialog(&segment, painted);
    if (!segment.dialog)
        g_propagate_error(error, g_steal_pointer(&segment.unopened));
    g_clear_error(&segment.unopened);
    mrf_inputs_clear(&segment.inputs);
    g_clear_pointer(&segment.segmenter, mrf_segmenter_free);
    g_clear_pointer(&segment.strokes, mrf_strokes_free);
    g_clear_pointer(&segment.outside, mrf_strokes_free);
    return confirmed;
}
