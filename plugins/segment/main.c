/* plug-in-mrf-segment */
#include <glib/gi18n-lib.h>

#include "common/cutout.h"
#include "segment/dialog.h"

enum { RESULT_LAYER, RESULT_CHANNEL };

/* Where each stage ends on the progress bar. */
static const double loaded = 0.35, cut = 0.4, refined = 0.65;

/* The stroke layer's strokes and the dialog's, if any were painted there. */
static MrfStrokes *painted;

static bool dialog(MrfCall *call, GError **error)
{
    mrf_inputs_choose(call);
    return mrf_segment_dialog(call, &painted, error);
}

static GPtrArray *make_cutouts(const MrfCall *call, const MrfDrawable *photograph,
                               const MrfSegmenter *segmenter, GError **error)
{
    const MrfSegmentSettings *settings = call->settings;
    const int count = mrf_segmenter_regions(segmenter);
    const MrfContext matting = mrf_context_part(&call->context, refined, 1);
    g_autoptr(GPtrArray) cutouts = g_ptr_array_new_with_free_func((GDestroyNotify)mrf_cutout_free);
    for (int i = 0; i < count; i++) {
        const MrfContext part = mrf_context_part(&matting, (double)i / count, (i + 1.0) / count);
        g_autofree char *name =
            settings->regions == MRF_REGIONS_OBJECT
                ? g_strdup(_("Cut-out"))
                : g_strdup_printf(_("Region %06x"), mrf_segmenter_ink(segmenter, i) & 0xffffff);
        MrfCutout *cutout = mrf_cutout_new(photograph, call->image, name, settings->channel, error);
        if (!cutout)
            return NULL;
        g_ptr_array_add(cutouts, cutout);
        if (!mrf_segmenter_matte(segmenter, i, mrf_source_bounds(&photograph->source),
                                 &cutout->sink, &part, error))
            return NULL;
    }
    return g_steal_pointer(&cutouts);
}

static GPtrArray *segment(const MrfCall *call, const MrfInputs *inputs, GError **error)
{
    const MrfContext loading = mrf_context_part(&call->context, 0, loaded);
    const MrfContext cutting = mrf_context_part(&call->context, loaded, cut);
    const MrfContext refining = mrf_context_part(&call->context, cut, refined);
    const MrfSource *source = &inputs->photograph->source;
    const MrfStrokes *strokes = painted ? painted : inputs->strokes;
    const MrfStrokes *outside = mrf_inputs_outside(inputs, strokes, call->settings);
    if (!mrf_segment_check(strokes, outside, call->settings, error))
        return NULL;
    g_autoptr(MrfSegmenter) segmenter = mrf_segmenter_new(source, &loading, error);
    return segmenter &&
                   mrf_segmenter_cut(segmenter, strokes, outside, call->settings, &cutting,
                                     error) &&
                   mrf_segmenter_refine(segmenter, mrf_source_bounds(source), 1, &refining, error)
               ? make_cutouts(call, inputs->photograph, segmenter, error)
               : NULL;
}

static MrfOutput *store_painted(MrfId image, MrfRect bounds, GError **error)
{
    const MrfSource source = mrf_strokes_source(painted);
    g_autoptr(MrfOutput) layer = mrf_output_new_layer(image, _("Strokes"), bounds, true, error);
    g_auto(MrfImage) row = {0};
    if (!layer || !mrf_image_init(&row, bounds.width, 1, 4, error))
        return NULL;
    layer->hidden = true;
    for (int y = 0; y < bounds.height; y++) {
        const MrfRect rect = {0, y, bounds.width, 1};
        if (!source.read(source.data, rect, &row, error) ||
            !layer->sink.write(layer->sink.data, rect, &row, error))
            return NULL;
    }
    return g_steal_pointer(&layer);
}

static bool run(MrfCall *call, GError **error)
{
    const MrfSegmentSettings *settings = call->settings;
    if (call->mode == MRF_RUN_REPEAT)
        mrf_inputs_choose(call);
    g_auto(MrfInputs) inputs = {0};
    if (!mrf_inputs_open(&inputs, call, error))
        return false;
    g_autoptr(GPtrArray) array = segment(call, &inputs, error);
    g_autoptr(MrfOutput) strokes = NULL;
    if (!array ||
        (painted && !(strokes = store_painted(call->image, inputs.photograph->bounds, error))))
        return false;
    MrfCutout *const *cutouts = (MrfCutout **)array->pdata;
    const MrfCutoutPlan plan = {
        .image = call->image,
        .source = call->drawable,
        .strokes = call->arguments[MRF_ARGUMENT_SCRIBBLES].id,
        .painted = strokes,
        .group = settings->regions == MRF_REGIONS_COLOURS ? _("Regions") : NULL,
        .select = settings->selection,
    };
    call->results[RESULT_LAYER].id = mrf_cutouts_insert(cutouts, (int)array->len, &plan, error);
    call->results[RESULT_CHANNEL].id = settings->channel ? cutouts[0]->channel->id : MRF_NONE;
    return call->results[RESULT_LAYER].id != MRF_NONE;
}

int main(int argc, char **argv)
{
    static const MrfProcedure procedure = {
        .name = "plug-in-mrf-segment",
        .title = N_("Segment from Scribbles"),
        .menu_label = N_("_Segment from Scribbles..."),
        .blurb = N_("Cut out an object from a few strokes or a rough selection"),
        .help = "Puts a copy of the drawable above it, with a layer mask that keeps what green or "
                "white strokes mark and discards what red or black ones do. Without strokes it "
                "finds the object inside the selection. Hides the drawable and the strokes.",
        .settings = mrf_segment_settings,
        .settings_size = sizeof(MrfSegmentSettings),
        .arguments = {{MRF_VALUE_DRAWABLE, "scribbles",
                       "The layer of strokes, or -1 to use the selection"}},
        .results = {{MRF_VALUE_LAYER, "layer", "The cut-out, or the group of them"},
                    {MRF_VALUE_CHANNEL, "channel", "The first new channel, or -1"}},
        .dialog = dialog,
        .run = run,
    };
    return mrf_procedure_main(&procedure, argc, argv);
}
