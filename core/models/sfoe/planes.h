/* Planes with a margin for the cliques that overhang the image, and their change of scale. Each
 * linear step has its adjoint beside it, for training. */
#pragma once

#include "base/arena.h"

/* `planes` is a view of the image alone; the margin lies around it. Contents are unspecified. */
bool mrf_planes_new(MrfArena *arena, MrfImage *planes, int width, int height, int count,
                    GError **error);
MrfImage mrf_planes_with_margin(const MrfImage *planes);

/* Fills the margin with the image's mirror image, where `rect` borders on it. The adjoint takes
 * the whole margin, and leaves it zero. */
void mrf_planes_mirror(const MrfImage *planes, MrfRect rect);
void mrf_planes_mirror_adjoint(const MrfImage *planes);

/* The means of 4x4 pixels. `fine` has a mirrored margin. */
void mrf_planes_shrink(const MrfImage *coarse, const MrfImage *fine);

/* fine = base + the bilinear enlargement of `coarse`, which has a mirrored margin, inside `rect`.
 * The adjoint adds to `coarse` and its margin. */
void mrf_planes_add_enlarged(const MrfImage *fine, const MrfImage *base, const MrfImage *coarse,
                             MrfRect rect);
void mrf_planes_enlarge_adjoint(const MrfImage *coarse, const MrfImage *fine);
