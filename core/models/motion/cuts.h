/* Scene cuts. Between unrelated pictures some flat or chance patches always agree, so the links'
 * own "no link" state is not enough to keep them apart. */
#pragma once

#include "models/motion/links.h"

/* Two consecutive frames. Arrays are indexed by the side that a flow leads to. */
typedef struct {
    MrfLuma from[MRF_SIDES];          /* restored from noise of the deviation `sigma` */
    MrfMotionField *flows[MRF_SIDES]; /* empty; one may be NULL, if it is not wanted */
    float sigma;
    MrfMotionDetail detail;
} MrfFramePair;

/* Finds the flows, or leaves them empty if the scene is cut between the frames. Which of them are
 * wanted changes neither them nor that verdict. */
bool mrf_motion_join(const MrfFramePair *pair, const MrfContext *context, GError **error);
