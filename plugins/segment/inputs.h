/* What a call of Segment reads from the image. */
#pragma once

#include "common/drawable.h"
#include "common/procedure.h"
#include "mrf/segment.h"

enum { MRF_ARGUMENT_SCRIBBLES };

typedef struct {
    MrfDrawable *photograph;
    /* In the photograph's coordinates. NULL without a stroke layer, or without a selection. */
    MrfStrokes *strokes, *outside;
} MrfInputs;

/* For a call from the menu: tells the photograph from the strokes, starting at the active layer. */
void mrf_inputs_choose(MrfCall *call);

bool mrf_inputs_open(MrfInputs *inputs, const MrfCall *call, GError **error);
void mrf_inputs_clear(MrfInputs *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfInputs, mrf_inputs_clear)

/* What is discarded besides `strokes`, which may be NULL. */
static inline const MrfStrokes *mrf_inputs_outside(const MrfInputs *inputs,
                                                   const MrfStrokes *strokes,
                                                   const MrfSegmentSettings *settings)
{
    return settings->inside || !strokes ? inputs->outside : NULL;
}
