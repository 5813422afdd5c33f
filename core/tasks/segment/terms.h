/* What each label costs at each pixel of the top level. */
#pragma once

#include "tasks/segment/colours.h"
#include "tasks/segment/seeds.h"

/* Its images lie in an arena. */
typedef struct {
    MrfColours colours;
    MrfImage volumes[MRF_MAX_REGIONS]; /* of the regions' colours, as mrf_colours_fit() gives */
    MrfImage costs;                    /* a plane for each label */
    MrfImage stroke_costs;             /* their part that does not follow the regions' colours */
} MrfTerms;

/* `sets` has the seeds of each pixel, row by row. Where the object is to be guessed, its likely
 * core is added to them. */
bool mrf_terms_init(MrfTerms *terms, const MrfImage *features, MrfLabelSet *sets,
                    const MrfSeeds *seeds, bool object, MrfArena *arena, const MrfContext *context,
                    GError **error);

/* Takes the regions' colours from the `labels` of a cut, and updates the costs. */
bool mrf_terms_learn(MrfTerms *terms, const uint8_t *labels, MrfArena *arena, GError **error);

/* Fills `distance` with the way to the nearest seed of a label, as mrf_distance_spread() does. */
void mrf_terms_distance(const MrfImage *distance, const MrfLabelSet *sets, int label,
                        const MrfImage *steps);

/* Adds to the one plane `cost` of keeping a pixel what follows from strokes that discard being
 * drawn around an object. In enclosure.c. */
bool mrf_terms_add_enclosure(const MrfImage *cost, const MrfColours *colours,
                             const MrfLabelSet *sets, MrfArena *scratch, GError **error);
