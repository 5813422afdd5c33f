/* What the methods that treat each channel alone share. */
#pragma once

#include "models/potentials/range.h"
#include "tasks/denoise/method.h"

typedef bool (*MrfDenoiseChannel)(const MrfDenoiseJob *job, const MrfNoisyChannel *channel,
                                  const MrfContext *context, GError **error);

/* Gives each channel, with a mirrored margin of one pixel, to `denoise`. If the job has an extra,
 * that is luma's deviation. */
bool mrf_denoise_channels(const MrfDenoiseJob *job, MrfDenoiseChannel denoise, GError **error);

/* The plan of belief propagation that takes `cost` for each iteration and channel. */
MrfDenoisePlan mrf_denoise_belief_plan(const MrfDenoiseSettings *settings, int colours,
                                       double cost);
