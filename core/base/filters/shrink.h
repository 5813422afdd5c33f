/* Making an image smaller. */
#pragma once

#include "base/arena.h"
#include "mrf/context.h"

/* Each pixel of `to`, which is no larger, becomes the mean of the area of `from` that it covers.
 * Takes back the scratch that it uses. */
bool mrf_shrink(const MrfImage *to, const MrfImage *from, MrfArena *scratch,
                const MrfContext *context, GError **error);
