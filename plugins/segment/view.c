#include "segment/view.h"

static const MrfInk veil = 0xff101a50;
static const float veil_opacity = 0.72f, tint_opacity = 0.35f, outline_opacity = 0.8f;

static void cover(const MrfImage *after, int x, int y, MrfInk ink, float opacity)
{
    for (int plane = 0; plane < 4; plane++) {
        float *value = &mrf_image_row(after, plane, y)[x];
        *value += opacity * ((plane < 3 ? mrf_ink_channel(ink, plane) : 1) - *value);
    }
}

static bool veil_by_matte(void *data, MrfRect rect, const MrfImage *matte,
                          G_GNUC_UNUSED GError **error)
{
    const MrfPreviewJob *job = data;
    const MrfImage after = mrf_image_crop(&job->after, mrf_rect_within(rect, job->region));
    for (int y = 0; y < rect.height; y++)
        for (int x = 0; x < rect.width; x++)
            cover(&after, x, y, veil,
                  veil_opacity * (1 - mrf_image_row(matte, MRF_MATTE_ALPHA, y)[x]));
    return true;
}

static void sample_row(const MrfSegmenter *segmenter, const MrfPreviewJob *job, int y, int *regions)
{
    const MrfRect region = job->region;
    const int row = region.y + MIN(y * job->shrink + job->shrink / 2, region.height - 1);
    for (int x = 0; x < job->after.width; x++)
        regions[x] = mrf_segmenter_region_at(
            segmenter, region.x + MIN(x * job->shrink + job->shrink / 2, region.width - 1), row);
}

/* `shade` is false where the matte has done that. */
static void draw_regions(const MrfSegmenter *segmenter, const MrfPreviewJob *job, bool shade)
{
    const MrfImage *after = &job->after;
    const bool tinted = mrf_segmenter_regions(segmenter) > 1;
    g_autofree int *rows = g_new(int, 2 * after->width);
    sample_row(segmenter, job, 0, rows + after->width);
    for (int y = 0; y < after->height; y++) {
        int *regions = rows + y % 2 * after->width;
        const int *above = rows + (y + 1) % 2 * after->width;
        sample_row(segmenter, job, y, regions);
        for (int x = 0; x < after->width; x++)
            if (regions[x] != above[x] || regions[x] != regions[MAX(x - 1, 0)])
                cover(after, x, y, MRF_INK_WHITE, outline_opacity);
            else if (tinted)
                cover(after, x, y, mrf_segmenter_ink(segmenter, regions[x]), tint_opacity);
            else if (shade && regions[x] < 0)
                cover(after, x, y, veil, veil_opacity);
    }
}

bool mrf_view_render(MrfSegmenter *segmenter, MrfPreviewJob *job, GError **error)
{
    if (!mrf_segmenter_refine(segmenter, job->region, job->shrink, &job->context, error))
        return false;
    const bool matted = job->shrink == 1 && mrf_segmenter_regions(segmenter) == 1;
    if (matted && !mrf_segmenter_matte(segmenter, 0, job->region, &(MrfSink){veil_by_matte, job},
                                       &job->context, error))
        return false;
    draw_regions(segmenter, job, !matted);
    return true;
}
