/* Exact maximum flow on a grid of pixels with 8 neighbours. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

enum {
    /* Directions 0 to 3 are the first of mrf_link_offsets, and 4 to 7 are their opposites. */
    MRF_FLOW_DIRECTIONS = 8,
    /* An arc and its reverse then fit in 16 bits, whatever flows between them. */
    MRF_FLOW_MAX_CAPACITY = INT16_MAX / 2,
};

/* The pixels have a border of idle nodes around them, so each has all its neighbours. */
typedef struct {
    int width, height, stride;
    int steps[MRF_FLOW_DIRECTIONS];       /* from a node to its neighbours */
    int32_t *terminal;                    /* from the source if positive, else to the sink */
    int16_t (*arcs)[MRF_FLOW_DIRECTIONS]; /* out of each node; none may lead into the border */
    uint8_t *state;
    struct MrfFlowMark *marks;
    int32_t *active, *orphans;
} MrfFlowGrid;

/* A grid without any capacity. It lives in `arena`. */
bool mrf_flow_init(MrfFlowGrid *grid, int width, int height, MrfArena *arena, GError **error);

static inline int mrf_flow_node(const MrfFlowGrid *grid, int x, int y)
{
    return (y + 1) * grid->stride + x + 1;
}

static inline int mrf_flow_opposite(int direction)
{
    return direction ^ (MRF_FLOW_DIRECTIONS / 2);
}

/* Returns the flow, and leaves the residual capacities in the grid. Call it once. */
int64_t mrf_flow_solve(MrfFlowGrid *grid);

/* Of all minimum cuts, this is the one with the fewest nodes on the source's side. */
bool mrf_flow_is_source(const MrfFlowGrid *grid, int node);
