/* Filling by copying: an MRF whose nodes are overlapping patches and whose labels are offsets into
 * a donor picture. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "mrf/context.h"

enum { MRF_PATCH_SIDE = 8 };

typedef struct {
    MrfImage pixels; /* finite: grey or RGB, and perhaps alpha */
    MrfImage known;  /* 1 or 0 */
} MrfPartialImage;

/* Widens the range from `low` to `high` to hold the known values of a plane. */
void mrf_partial_image_range(const MrfPartialImage *image, int plane, float *low, float *high);

typedef struct {
    MrfPartialImage target; /* the pixels that are not known get filled, */
    MrfRect wanted;         /* inside this part of it, which has some */
    MrfPartialImage donor;  /* its known pixels may be copied; may be `target` itself */
    int donor_x, donor_y;   /* where the donor lies in the target: near patches are preferred */
    uint64_t seed;
} MrfPatches;

/* Whether the donor has a whole patch of known pixels, which filling needs. */
bool mrf_patches_can_copy(const MrfPartialImage *donor);

/* Takes back the scratch that it uses. */
bool mrf_patches_fill(const MrfPatches *model, MrfArena *scratch, const MrfContext *context,
                      GError **error);
