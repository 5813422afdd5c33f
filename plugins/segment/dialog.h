#pragma once

#include "segment/inputs.h"

/* As MrfProcedure's dialog. If the user painted, OK leaves all the strokes in `*painted`. */
bool mrf_segment_dialog(MrfCall *call, MrfStrokes **painted, GError **error);
