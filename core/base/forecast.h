/* Telling the user how long a slow method will take. */
#pragma once

#include "mrf/context.h"

/* `cost` is in seconds a megapixel on one AVX2 core. */
static inline double mrf_forecast_seconds(const MrfContext *context, double cost, double pixels)
{
    const double slowdown = context->level == MRF_LEVEL_BASELINE ? 3 : 1;
    return cost * pixels / 1e6 * slowdown / context->threads;
}
