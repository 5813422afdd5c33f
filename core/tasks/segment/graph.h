/* The graph that is cut: the posterior mean graph of the switchable MRF (section 5.3). */
#pragma once

#include "base/arena.h"
#include "mrf/segment.h"
#include "tasks/segment/pyramid.h"

/* Its images lie in an arena. */
typedef struct {
    MrfImage features; /* of the posterior mean */
    MrfImage links;    /* the Potts model's, as MrfPotts takes them */
} MrfGraph;

/* For `rect` of a level. With `labels` for the rectangle, their potentials are added to the
 * switches' log-odds (equation 14). */
bool mrf_graph_init(MrfGraph *graph, const MrfPyramid *pyramid, const MrfPyramidLevel *level,
                    MrfRect rect, const uint8_t *labels, const MrfSegmentSettings *settings,
                    MrfArena *arena, const MrfContext *context, GError **error);

/* The squared difference along each of the MRF_LINKS_8 links, summed over the planes. It is 0 for
 * links that leave the image. */
bool mrf_graph_gaps(MrfImage *gaps, const MrfImage *image, MrfArena *arena, GError **error);

static inline float mrf_link_length(int link)
{
    return link < 2 ? 1 : (float)G_SQRT2;
}
