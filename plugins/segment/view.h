/* How the preview shows a cut. */
#pragma once

#include "common/preview.h"
#include "mrf/segment.h"

/* Refines the last cut as far as the job's zoom shows it, and draws it on the job's picture: what
 * is discarded is veiled, so that it can still be painted on, and regions are tinted. */
bool mrf_view_render(MrfSegmenter *segmenter, MrfPreviewJob *job, GError **error);
