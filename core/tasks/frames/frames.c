/* Checks a clip, and cuts large frames into pieces for the sliding window. */
#include "mrf/frames.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "tasks/frames/window.h"

enum {
    WHOLE_PIXELS = 2400000, /* up to 2K film, a frame is one piece */
    PIECE_SIDE = 1280,
    PIECE_STEP = 128, /* GIMP's tiles: a sink holds on to those that are half written */
    MARGIN = 128,     /* around a piece: how far its links can lead out of it */
    GRID = 16,        /* pieces start on this grid, so that their cliques and arrows line up */
};

bool mrf_frames_wanted(const MrfClip *clip, const MrfFramesSettings *settings, MrfFrameRange *range,
                       GError **error)
{
    *range = settings->output == MRF_FRAMES_ACTIVE
                 ? (MrfFrameRange){clip->active, clip->active}
                 : (MrfFrameRange){settings->skip_first, clip->count - 1 - settings->skip_last};
    if (range->first > range->last) {
        g_set_error(error, MRF_ERROR, MRF_ERROR_SETTING,
                    _("skip-first=%d and skip-last=%d leave none of the %d frames. Skip fewer."),
                    settings->skip_first, settings->skip_last, clip->count);
        return false;
    }
    if (settings->directions && (clip->active < range->first || clip->active > range->last)) {
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_SETTING,
                            _("The link directions are those of the active frame, which is "
                              "skipped. Choose another frame."));
        return false;
    }
    return true;
}

/* At a strength of 0: the frames as they are, and a picture of no links. */
static bool copy_piece(const MrfFramesRun *run, MrfRect kept, const MrfContext *context,
                       GError **error)
{
    const MrfFrameSink *sink = run->sink;
    const double count = run->wanted.last - run->wanted.first + 1;
    for (int index = run->wanted.first; index <= run->wanted.last; index++) {
        const MrfSource *source = &run->clip->frames[index];
        g_auto(MrfImage) pixels = {0};
        if (!mrf_image_init(&pixels, kept.width, kept.height, mrf_source_planes(source), error) ||
            !source->read(source->data, kept, &pixels, error))
            return false;
        const MrfImage colours = mrf_image_planes(&pixels, 0, source->colours);
        const bool directions = run->settings->directions && index == run->clip->active;
        if (!sink->write(sink->data, index, kept, &colours, error) ||
            (directions && !sink->write(sink->data, MRF_FRAME_DIRECTIONS, kept, &colours, error)) ||
            !mrf_context_step(context, (index - run->wanted.first + 1) / count, error))
            return false;
    }
    return true;
}

static int piece_side(int length, bool whole)
{
    const int count = whole ? 1 : (length + PIECE_SIDE - 1) / PIECE_SIDE;
    return mrf_round_up((length + count - 1) / count, PIECE_STEP);
}

static bool run_pieces(const MrfFramesRun *run, MrfRect region, const MrfContext *context,
                       GError **error)
{
    const MrfRect bounds = mrf_source_bounds(run->clip->frames);
    const bool whole = (gint64)region.width * region.height <= WHOLE_PIXELS;
    const MrfRect covered = mrf_rect_align(region, PIECE_STEP);
    const int width = piece_side(covered.width, whole), height = piece_side(covered.height, whole);
    const int columns = (covered.width + width - 1) / width;
    const int rows = (covered.height + height - 1) / height;
    const double count = columns * rows;
    for (int i = 0; i < count; i++) {
        const MrfRect kept =
            mrf_rect_intersect(region, (MrfRect){covered.x + i % columns * width,
                                                 covered.y + i / columns * height, width, height});
        const MrfRect area =
            mrf_rect_align(mrf_rect_intersect(mrf_rect_grow(kept, MARGIN), bounds), GRID);
        const MrfContext part = mrf_context_part(context, i / count, (i + 1) / count);
        if (!(run->settings->strength > 0 ? mrf_frames_slide(run, area, kept, &part, error)
                                          : copy_piece(run, kept, &part, error)))
            return false;
    }
    return true;
}

bool mrf_frames_denoise(const MrfClip *clip, MrfRect region, const MrfFramesSettings *settings,
                        const MrfFrameSink *sink, const MrfContext *context, GError **error)
{
    g_return_val_if_fail(clip->active >= 0 && clip->active < clip->count, false);
    for (const MrfSource *frame = clip->frames; frame < clip->frames + clip->count; frame++)
        g_return_val_if_fail(frame->width == clip->frames->width &&
                                 frame->height == clip->frames->height &&
                                 frame->colours == clip->frames->colours,
                             false);
    MrfFramesRun run = {clip, settings, (const MrfFramesMethod *)mrf_frames_method(settings),
                        .sink = sink};
    mrf_settings_reset(mrf_denoise_settings, &run.still);
    run.still.strength = settings->strength;
    run.still.quality = settings->quality;
    run.still.sigma = settings->sigma;
    g_autofree MrfNoise *noises = NULL;
    if (!mrf_frames_wanted(clip, settings, &run.wanted, error) ||
        !mrf_setting_parse(mrf_settings_find(mrf_denoise_settings, "method"), &run.still,
                           run.method->still, error) ||
        !(noises = mrf_new(MrfNoise, clip->count, error)))
        return false;
    run.noises = noises;
    region = mrf_rect_intersect(region, mrf_source_bounds(clip->frames));
    return mrf_rect_is_empty(region) || run_pieces(&run, region, context, error);
}
