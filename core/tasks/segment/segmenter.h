/* The state of a segmentation, and its stages. */
#pragma once

#include "tasks/segment/graph.h"
#include "tasks/segment/terms.h"

struct MrfSegmenter {
    MrfPyramid pyramid;
    /* The rest belongs to the last cut. */
    MrfSegmentSettings settings;
    MrfSeeds seeds;
    MrfTerms terms;
    MrfArena *arena;
    const MrfPyramidLevel *finest; /* that was last refined */
};

/* Labels the top level, and fills in the terms. */
bool mrf_segment_coarse(MrfSegmenter *segmenter, const MrfContext *context, GError **error);

/* Labels `rect` of a level from the next smaller one, and inside `cut` by cuts in a band along
 * the outlines. */
bool mrf_segment_refine(const MrfSegmenter *segmenter, const MrfPyramidLevel *level, MrfRect rect,
                        MrfRect cut, const MrfContext *context, GError **error);

/* What that reads of the smaller level to label `rect`. */
MrfRect mrf_segment_parent_rect(const MrfPyramidLevel *level, MrfRect rect);

/* Follows the parts that were too thin for smaller levels, from the outlines in `rect`. */
void mrf_segment_follow_thin(const MrfSegmenter *segmenter, const MrfPyramidLevel *level,
                             MrfRect rect);

/* How far around a rectangle its matte reads the labels. */
int mrf_segment_matte_halo(const MrfSegmenter *segmenter);

/* The label of region 0. */
static inline int mrf_segment_first_label(const MrfSegmenter *segmenter)
{
    return segmenter->settings.regions == MRF_REGIONS_OBJECT ? MRF_KEEP : 0;
}
