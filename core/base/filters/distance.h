/* Shortest paths between pixels with 8 neighbours. */
#pragma once

#include "mrf/image.h"

/* What `distance` holds at first where no path starts. */
#define MRF_FAR 1e9f

/* Lowers each pixel of the one plane `distance` to the least that any pixel holds, plus the steps
 * from there. `steps` has the cost to the right, down, down right and down left of each pixel; NULL
 * means their lengths. Each round is a sweep down and a sweep up, so it finds the paths that turn
 * back once more. Lengths need one round. */
void mrf_distance_spread(const MrfImage *distance, const MrfImage *steps, int rounds);
