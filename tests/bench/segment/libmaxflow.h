#pragma once

#include "inference/graphcut/maxflow.h"

/* The flow of an unsolved grid by Boykov and Kolmogorov's library. `seconds` leaves out building
 * its graph. */
int64_t libmaxflow_solve(const MrfFlowGrid *grid, double *seconds);
