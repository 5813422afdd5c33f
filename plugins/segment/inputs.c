#include "segment/inputs.h"

#include <glib/gi18n-lib.h>

#include "common/cutout.h"

static MrfStrokes *read_strokes(MrfId id, MrfRect frame, GError **error)
{
    g_autoptr(MrfDrawable) layer = mrf_drawable_open_in(id, frame, error);
    return layer ? mrf_strokes_read(&layer->source, error) : NULL;
}

/* Whether `upper` holds strokes for `lower`, or is blank and `blank` allows that. */
static bool is_painted_over(MrfId upper, MrfId lower, bool blank)
{
    if (upper == MRF_NONE || lower == MRF_NONE)
        return false;
    g_autoptr(MrfDrawable) photograph = mrf_drawable_open(lower, NULL);
    g_autoptr(MrfStrokes) strokes =
        photograph ? read_strokes(upper, photograph->bounds, NULL) : NULL;
    return strokes && (mrf_strokes_is_empty(strokes) ? blank : mrf_strokes_look_painted(strokes));
}

static bool has_selection(MrfId image)
{
    g_auto(MrfSelection) selection = {0};
    return mrf_selection_open(&selection, image, (MrfRect){0, 0, 1, 1}, NULL) && selection.coverage;
}

void mrf_inputs_choose(MrfCall *call)
{
    MrfId *scribbles = &call->arguments[MRF_ARGUMENT_SCRIBBLES].id;
    const MrfId active = call->drawable;
    const MrfId source = mrf_cutout_source(active);
    const MrfId below = mrf_layer_beside(active, 1);
    if (source != MRF_NONE) {
        call->drawable = source;
    } else if (is_painted_over(active, below, true)) {
        call->drawable = below;
        *scribbles = is_painted_over(active, below, false) ? active : MRF_NONE;
        return;
    }
    /* A selection is a newer wish than the hidden strokes of an earlier run. */
    const MrfId above = mrf_layer_beside(call->drawable, -1);
    if (above != MRF_NONE && (mrf_layer_is_visible(above) || !has_selection(call->image)) &&
        is_painted_over(above, call->drawable, false))
        *scribbles = above;
}

bool mrf_inputs_open(MrfInputs *inputs, const MrfCall *call, GError **error)
{
    const MrfId scribbles = call->arguments[MRF_ARGUMENT_SCRIBBLES].id;
    *inputs = (MrfInputs){mrf_drawable_open(call->drawable, error), NULL, NULL};
    if (!inputs->photograph ||
        !mrf_memory_check(mrf_segmenter_bytes(&inputs->photograph->source), error))
        return false;
    if (scribbles == call->drawable) {
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT,
                            _("The photograph and the strokes are the same layer. Paint the "
                              "strokes on a transparent layer of their own."));
        return false;
    }
    const MrfRect frame = inputs->photograph->bounds;
    if (scribbles != MRF_NONE && !(inputs->strokes = read_strokes(scribbles, frame, error)))
        return false;
    g_auto(MrfSelection) selection = {0};
    return mrf_selection_open(&selection, call->image, frame, error) &&
           (!selection.coverage ||
            (inputs->outside = mrf_strokes_outside(selection.coverage, error)));
}

void mrf_inputs_clear(MrfInputs *inputs)
{
    g_clear_pointer(&inputs->photograph, mrf_drawable_free);
    g_clear_pointer(&inputs->strokes, mrf_strokes_free);
    g_clear_pointer(&inputs->outside, mrf_strokes_free);
}
