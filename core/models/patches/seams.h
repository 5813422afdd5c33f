/* From the labels of patches to pixels. The mean of overlapping patches would blur texture, so each
 * pixel is copied from one place, and the steps between places are blended away. */
#pragma once

#include "models/patches/canvas.h"

/* Fills the model's hole from the solved canvas of its finest level. */
bool mrf_seams_render(const MrfPatches *model, const MrfCanvas *canvas, MrfFeatureScale scale,
                      MrfArena *scratch, const MrfContext *context, GError **error);
