/* Finds the stretches of an outline where strands of one side cross the other. There the pure
 * colours lie much further off than at a solid edge, and gaps need not be joined to the outline. */
#pragma once

#include "tasks/segment/mixture.h"
#include "tasks/segment/pyramid.h"

/* All but the picture has the top level's size, and lives in an arena. */
typedef struct {
    MrfOutline picture; /* only its pixels, and which are missing */
    float across, down; /* the top level's pixels for each of the picture's */
    MrfMixtures mixtures;
    MrfImage depth; /* signed */
    MrfImage share; /* from 0 to 1: how far these mixtures stand in for nearer ones */
} MrfHair;

/* Around the top level's `label`, to `reach` of the picture's pixels on each side. */
bool mrf_hair_init(MrfHair *hair, const MrfPyramid *pyramid, int label, double reach,
                   MrfArena *arena, GError **error);

/* Whether any pixel in `rect` of the picture may have a share. */
bool mrf_hair_meets(const MrfHair *hair, MrfRect rect);

/* How much `mixture` counts at a pixel of the picture. It is set only if it does. */
float mrf_hair_weigh(const MrfHair *hair, int x, int y, MrfMixture *mixture);
