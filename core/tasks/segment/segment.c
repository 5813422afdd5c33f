/* The stages of a segmentation, in order. */
#include "tasks/segment/segmenter.h"

bool mrf_segment_check(const MrfStrokes *strokes, const MrfStrokes *outside,
                       const MrfSegmentSettings *settings, GError **error)
{
    MrfSeeds seeds;
    const bool ok = mrf_seeds_init(&seeds, strokes, outside, settings->regions, error);
    mrf_seeds_clear(&seeds);
    return ok;
}

double mrf_segmenter_bytes(const MrfSource *source)
{
    const double levels = 4 / 3.0; /* all together, as a multiple of the largest */
    return levels * source->width * source->height * (double)(source->colours * sizeof(float) + 2);
}

MrfSegmenter *mrf_segmenter_new(const MrfSource *source, const MrfContext *context, GError **error)
{
    g_autoptr(MrfSegmenter) segmenter = g_new0(MrfSegmenter, 1);
    segmenter->arena = mrf_arena_new();
    return mrf_pyramid_init(&segmenter->pyramid, source, context, error)
               ? g_steal_pointer(&segmenter)
               : NULL;
}

void mrf_segmenter_free(MrfSegmenter *segmenter)
{
    mrf_pyramid_clear(&segmenter->pyramid);
    mrf_seeds_clear(&segmenter->seeds);
    mrf_arena_free(segmenter->arena);
    g_free(segmenter);
}

bool mrf_segmenter_cut(MrfSegmenter *segmenter, const MrfStrokes *strokes,
                       const MrfStrokes *outside, const MrfSegmentSettings *settings,
                       const MrfContext *context, GError **error)
{
    mrf_seeds_clear(&segmenter->seeds);
    mrf_arena_reset(segmenter->arena, 0);
    segmenter->settings = *settings;
    segmenter->finest = mrf_pyramid_top(&segmenter->pyramid);
    return mrf_seeds_init(&segmenter->seeds, strokes, outside, settings->regions, error) &&
           mrf_segment_coarse(segmenter, context, error) && mrf_context_step(context, 1, error);
}

int mrf_segmenter_regions(const MrfSegmenter *segmenter)
{
    return segmenter->seeds.labels - mrf_segment_first_label(segmenter);
}

MrfInk mrf_segmenter_ink(const MrfSegmenter *segmenter, int region)
{
    return segmenter->seeds.inks[region + mrf_segment_first_label(segmenter)];
}

bool mrf_segmenter_refine(MrfSegmenter *segmenter, MrfRect rect, double shrink,
                          const MrfContext *context, GError **error)
{
    const MrfPyramid *pyramid = &segmenter->pyramid;
    const MrfPyramidLevel *levels = pyramid->levels;
    int finest = pyramid->count - 1;
    while (finest > 0 && (levels[finest].shrink > shrink || shrink <= 1))
        finest--;

    /* A matte learns colours from far around, for which the inherited labels will do. */
    const int halo = finest ? 0 : mrf_segment_matte_halo(segmenter);
    const MrfRect wanted = mrf_pyramid_rect(levels, &levels[finest], rect);
    MrfRect cut[MRF_MAX_LEVELS], filled[MRF_MAX_LEVELS];
    cut[finest] = mrf_rect_grow(wanted, halo / 4 + 1);
    filled[finest] = mrf_rect_grow(wanted, halo + halo / 4 + 1);
    for (int i = finest; i + 1 < pyramid->count; i++) {
        cut[i + 1] = mrf_segment_parent_rect(&levels[i], cut[i]);
        filled[i + 1] = mrf_segment_parent_rect(&levels[i], filled[i]);
    }

    segmenter->finest = mrf_pyramid_top(pyramid);
    for (int i = pyramid->count - 2; i >= finest; i--) {
        const MrfPyramidLevel *level = &levels[i];
        const MrfRect area = mrf_rect_intersect(filled[i], mrf_image_bounds(&level->pixels));
        const MrfContext part = mrf_context_part(context, 1 / level[1].shrink, 1 / level->shrink);
        if (!mrf_segment_refine(segmenter, level, area, cut[i], &part, error))
            return false;
        mrf_segment_follow_thin(segmenter, level, area);
        segmenter->finest = level;
    }
    return true;
}

int mrf_segmenter_region_at(const MrfSegmenter *segmenter, int x, int y)
{
    const MrfImage *picture = &segmenter->pyramid.levels[0].pixels;
    const MrfPyramidLevel *level = segmenter->finest;
    return *mrf_level_labels(level, mrf_rescale(x, picture->width, level->pixels.width),
                             mrf_rescale(y, picture->height, level->pixels.height)) -
           mrf_segment_first_label(segmenter);
}
