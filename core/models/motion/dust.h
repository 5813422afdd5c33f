/* Observation switches from time: dust, hairs and sparkle that show in a single frame. */
#pragma once

#include "models/motion/links.h"

/* Finds the small specks that the frames on both sides lack, or at the end of a scene the next two,
 * and that did not move there from nearby. In `linked`, their pixels become the mean of those two
 * frames'. */
bool mrf_dust_detach(const MrfLinkJob *job, const MrfLinked *linked, const MrfContext *context,
                     GError **error);
