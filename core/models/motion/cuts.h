/* Scene cuts. Between unrelated pictures some flat or chance patches always agree, so the links'
 * own "no link" state is not enough to keep them apart. */
#pragma once

#include "models/motion/flow.h"

/* Of the patches of `from` that show structure above noise of deviation `sigma`, the share that is
 * found again in `to` along `flow`; 1 if there are none.  */
float mrf_motion_agreement(const MrfLuma *from, const MrfLuma *to, const MrfMotionField *flow,
                           float sigma);
