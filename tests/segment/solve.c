#include "segment/solve.h"

MrfSegmentSettings parse_settings(const char *options)
{
    MrfSegmentSettings settings;
    mrf_settings_reset(mrf_segment_settings, &settings);
    ck_assert(
        mrf_settings_parse(mrf_segment_settings, &settings, MRF_SETTINGS_OPTIONS, options, NULL));
    return settings;
}

MrfSegmenter *solve(const MrfImage *picture, const MrfStrokes *strokes, const MrfStrokes *outside,
                    const char *options, const MrfContext *context)
{
    const MrfSegmentSettings settings = parse_settings(options);
    const MrfSource source = mrf_source_from_image(picture);
    MrfSegmenter *segmenter = mrf_segmenter_new(&source, context, NULL);
    ck_assert_ptr_nonnull(segmenter);
    ck_assert(mrf_segmenter_cut(segmenter, strokes, outside, &settings, context, NULL));
    ck_assert(mrf_segmenter_refine(segmenter, mrf_image_bounds(picture), 1, context, NULL));
    return segmenter;
}

static bool write_planes(void *data, MrfRect rect, const MrfImage *pixels, GError **error)
{
    const MrfWindow *window = data;
    const MrfImage planes = mrf_image_planes(window->image, 0, pixels->planes);
    MrfWindow narrowed = {&planes, window->x, window->y};
    const MrfSink sink = mrf_sink_from_window(&narrowed);
    return sink.write(sink.data, rect, pixels, error);
}

MrfImage solved_matte(const MrfSegmenter *segmenter, int region, MrfRect rect,
                      const MrfContext *context)
{
    MrfImage matte = picture_constant(rect.width, rect.height, MRF_MATTE_COLOURS + 3, 0);
    MrfWindow window = {&matte, rect.x, rect.y};
    ck_assert(mrf_segmenter_matte(segmenter, region, rect, &(MrfSink){write_planes, &window},
                                  context, NULL));
    return matte;
}

MrfImage cut_out(const MrfImage *picture, const MrfStrokes *strokes, const char *options)
{
    const MrfContext context = mrf_context_new(1);
    g_autoptr(MrfSegmenter) segmenter = solve(picture, strokes, NULL, options, &context);
    return solved_matte(segmenter, 0, mrf_image_bounds(picture), &context);
}
