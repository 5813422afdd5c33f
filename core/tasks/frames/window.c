/* Restoration and motion refine each other in rounds. Round 0 restores a frame alone, and gives the
 * flow. Each later round infers the frame's links from the estimates of the round before (equation
 * 14), and restores it given those links (equation 15). The rounds follow one another along the
 * clip, each as far behind the last as a link reaches. */
#include "tasks/frames/window.h"

#include <math.h>

#include "base/colour.h"
#include "base/missing.h"
#include "models/motion/cuts.h"
#include "models/motion/dust.h"
#include "tasks/frames/directions.h"

/* Links are weighed against the noise, so a clean frame is given this much. */
static const float least_sigma = 1e-6f;

typedef struct {
    MrfImage estimate, messages[MRF_SIDES];
} Round;

typedef struct {
    MrfImage observed, known;         /* as in MrfLinkFrame */
    MrfMotionField motion[MRF_SIDES]; /* empty across a cut, and where the window ends */
    MrfNoise noise;                   /* for the links */
    Round rounds[MRF_MAX_RADIUS];
} Frame;

typedef struct {
    const MrfFramesRun *run;
    MrfRect area, kept;
    int rounds, reach; /* of one round's links */
    Frame *ring;
    int length;
} Window;

static Frame *frame_at(const Window *window, int index)
{
    return &window->ring[index % window->length];
}

static void round_clear(Round *round)
{
    mrf_image_clear(&round->estimate);
    for (MrfSide side = 0; side < MRF_SIDES; side++)
        mrf_image_clear(&round->messages[side]);
}

static void frame_clear(Frame *frame)
{
    mrf_image_clear(&frame->observed);
    mrf_image_clear(&frame->known);
    for (MrfSide side = 0; side < MRF_SIDES; side++)
        mrf_motion_clear(&frame->motion[side]);
    for (int round = 0; round < MRF_MAX_RADIUS; round++)
        round_clear(&frame->rounds[round]);
}

static bool init_like_area(const Window *window, MrfImage *image, int planes, GError **error)
{
    return mrf_image_init(image, window->area.width, window->area.height, planes, error);
}

/* Missing pixels, and those that shot noise replaced, take the first estimate and lose their
 * weight, so that no mean over the frames has them in it. */
static void detach_missing(Frame *frame, const MrfImage *estimate, size_t missing)
{
    const float limit = 4 * mrf_noise_sigma(&frame->noise) + 0.1f;
    const bool shots = frame->noise.shot_density > 0;
    for (int y = 0; (missing || shots) && y < estimate->height; y++)
        for (int x = 0; x < estimate->width; x++) {
            float *known = &mrf_image_row(&frame->known, 0, y)[x];
            for (int c = 0; shots && c < estimate->planes; c++)
                if (fabsf(mrf_image_row(&frame->observed, c, y)[x] -
                          mrf_image_row(estimate, c, y)[x]) > limit)
                    *known = 0;
            for (int c = 0; *known == 0 && c < estimate->planes; c++)
                mrf_image_row(&frame->observed, c, y)[x] = mrf_image_row(estimate, c, y)[x];
        }
    if (!missing && !shots)
        mrf_image_clear(&frame->known);
}

/* A frame's noise is measured once, on all of it. */
static bool measure(const Window *window, int index, const MrfImage *pixels,
                    const MrfContext *context, GError **error)
{
    const MrfFramesRun *run = window->run;
    const MrfSource *source = &run->clip->frames[index], loaded = mrf_source_from_image(pixels);
    const bool whole = pixels->width == source->width && pixels->height == source->height;
    MrfNoise *noise = &run->noises[index], *for_links = &frame_at(window, index)->noise;
    if (!noise->colours &&
        !mrf_denoise_measure(whole ? &loaded : source, &run->still, context, noise, error))
        return false;
    *for_links = mrf_noise_sigma(noise) < least_sigma
                     ? mrf_noise_white(source->colours, least_sigma)
                     : *noise;
    for_links->shot_density = noise->shot_density;
    return true;
}

static bool load(const Window *window, int index, const MrfContext *context, GError **error)
{
    const MrfFramesRun *run = window->run;
    const MrfSource *source = &run->clip->frames[index];
    Frame *frame = frame_at(window, index);
    MrfImage *kept = &frame->rounds[0].estimate;
    MrfDenoiseSettings first = run->still;
    first.quality = MAX(first.quality - 1, MRF_QUALITY_FAST);
    first.strength = MAX(first.strength, 1);
    const MrfContext measuring = mrf_context_part(context, 0, 0.2);
    const MrfContext restoring = mrf_context_part(context, 0.2, 1);
    g_auto(MrfImage) pixels = {0}, estimate = {0};
    frame_clear(frame);
    if (!init_like_area(window, &pixels, mrf_source_planes(source), error) ||
        !init_like_area(window, &estimate, source->colours, error) ||
        !init_like_area(window, &frame->observed, source->colours, error) ||
        !init_like_area(window, &frame->known, 1, error) ||
        !init_like_area(window, kept, run->method->reads_chroma ? source->colours : 1, error) ||
        !source->read(source->data, window->area, &pixels, error) ||
        !measure(window, index, &pixels, &measuring, error) ||
        !mrf_denoise_image(&pixels, NULL, &first, &run->noises[index], &estimate, &restoring,
                           error))
        return false;
    mrf_image_copy(&frame->observed, &pixels);
    detach_missing(frame, &estimate, mrf_missing_find(&pixels, source->colours, &frame->known));
    mrf_colour_to_opponent(&frame->observed, &frame->observed);
    mrf_colour_to_opponent(&estimate, &estimate);
    mrf_image_copy(kept, &estimate);
    return true;
}

/* The frames whose estimates of this round the wanted frames depend on. */
static MrfFrameRange needed(const Window *window, int round)
{
    const MrfFramesRun *run = window->run;
    const int margin = (window->rounds - round) * window->reach;
    return (MrfFrameRange){MAX(run->wanted.first - margin, 0),
                           MIN(run->wanted.last + margin, run->clip->count - 1)};
}

/* Links lead away from the frames that they restore, so around those one flow of a pair is enough.
 */
static bool join_to_previous(const Window *window, int index, const MrfContext *context,
                             GError **error)
{
    Frame *earlier = frame_at(window, index - 1), *later = frame_at(window, index);
    const MrfFrameRange restored = needed(window, 1);
    const MrfFramePair pair = {
        .from = {[MRF_EARLIER] = {later->rounds[0].estimate, later->known},
                 [MRF_LATER] = {earlier->rounds[0].estimate, earlier->known}},
        .flows = {[MRF_EARLIER] = index <= restored.last ? &later->motion[MRF_EARLIER] : NULL,
                  [MRF_LATER] = index > restored.first ? &earlier->motion[MRF_LATER] : NULL},
        .sigma = MAX(mrf_noise_channel_sigma(&earlier->noise, 0),
                     mrf_noise_channel_sigma(&later->noise, 0)),
        .detail =
            window->run->still.quality == MRF_QUALITY_BEST ? MRF_MOTION_FINE : MRF_MOTION_COARSE,
    };
    return mrf_motion_join(&pair, context, error);
}

static MrfLinkFrame view_of(const Frame *frame, int round)
{
    const Round *state = &frame->rounds[round];
    return (MrfLinkFrame){frame->observed,
                          frame->known,
                          state->estimate,
                          {frame->motion[0], frame->motion[1]},
                          {state->messages[0], state->messages[1]}};
}

static bool link_frame(const Window *window, int index, int round, MrfLinked *linked,
                       const MrfContext *context, GError **error)
{
    const MrfFramesSettings *settings = window->run->settings;
    MrfLinkFrame views[2 * MRF_MAX_RADIUS + 1];
    MrfLinkFrame *centre = &views[MRF_MAX_RADIUS];
    *centre = view_of(frame_at(window, index), round - 1);
    /* Under a strength of 1 the links fade, or their mean alone would remove most of the noise. */
    MrfLinkJob job = {centre, .noise = &frame_at(window, index)->noise,
                      .trust = (float)pow(MIN(settings->strength, 1), 3)};
    for (MrfSide side = 0; side < MRF_SIDES; side++) {
        const int step = mrf_side_step(side);
        for (int at = 0;
             job.neighbours[side] < window->reach && centre[at].motion[side].vectors.data;
             job.neighbours[side]++) {
            at += step;
            centre[at] = view_of(frame_at(window, index + at), round - 1);
        }
    }
    return window->run->method->link(&job, linked, context, error) &&
           (!settings->dust || round < window->rounds ||
            mrf_dust_detach(&job, linked, context, error));
}

static bool write_kept(const Window *window, int index, const MrfImage *pixels, GError **error)
{
    const MrfFrameSink *sink = window->run->sink;
    const MrfImage kept = mrf_image_crop(pixels, mrf_rect_within(window->kept, window->area));
    return sink->write(sink->data, index, window->kept, &kept, error);
}

static void linked_clear(MrfLinked *linked)
{
    mrf_image_clear(&linked->pixels);
    mrf_image_clear(&linked->weight);
    mrf_image_clear(&linked->directions);
    for (MrfSide side = 0; side < MRF_SIDES; side++)
        mrf_image_clear(&linked->messages[side]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfLinked, linked_clear)

static bool restore(const Window *window, int index, int round, const MrfContext *context,
                    GError **error)
{
    const MrfFramesRun *run = window->run;
    const int colours = run->clip->frames[index].colours;
    const bool last = round == window->rounds;
    const bool directions = last && run->settings->directions && index == run->clip->active;
    const MrfContext restoring = mrf_context_part(context, 0.5, 1);
    g_auto(MrfLinked) linked = {0};
    g_auto(MrfImage) result = {0};
    if (!init_like_area(window, &linked.pixels, colours, error) ||
        !init_like_area(window, &linked.weight, 1, error) ||
        (directions && !init_like_area(window, &linked.directions, 2, error)) ||
        !init_like_area(window, &result, colours, error) ||
        !link_frame(window, index, round, &linked, context, error))
        return false;
    mrf_colour_from_opponent(&linked.pixels, &linked.pixels);
    if (!mrf_denoise_image(&linked.pixels, &linked.weight, &run->still, &run->noises[index],
                           &result, &restoring, error))
        return false;
    if (!last) {
        mrf_colour_to_opponent(&result, &result);
        frame_at(window, index)->rounds[round] =
            (Round){result, {linked.messages[0], linked.messages[1]}};
        result = linked.messages[0] = linked.messages[1] = (MrfImage){0};
        return true;
    }
    if (!write_kept(window, index, &result, error))
        return false;
    if (directions)
        mrf_draw_directions(&result, &linked.directions);
    return !directions || write_kept(window, MRF_FRAME_DIRECTIONS, &result, error);
}

static bool slide(const Window *window, const MrfContext *context, GError **error)
{
    double steps = 0, done = 0;
    for (int round = 0; round <= window->rounds; round++)
        steps += needed(window, round).last - needed(window, round).first + 1;
    for (int head = needed(window, 0).first; done < steps; head++)
        for (int round = 0; round <= window->rounds; round++) {
            const MrfFrameRange range = needed(window, round);
            const int index = head - round * window->reach;
            if (index < range.first || index > range.last)
                continue;
            const MrfContext part = mrf_context_part(context, done / steps, (done + 1) / steps);
            done++;
            const bool joins = round == 0 && index > range.first && window->reach > 0;
            if (!(round ? restore(window, index, round, &part, error)
                        : load(window, index, &part, error)) ||
                (joins && !join_to_previous(window, index, &part, error)) ||
                !mrf_context_step(&part, 1, error))
                return false;
            if (round && index >= window->reach)
                round_clear(&frame_at(window, index - window->reach)->rounds[round - 1]);
        }
    return true;
}

bool mrf_frames_slide(const MrfFramesRun *run, MrfRect area, MrfRect kept,
                      const MrfContext *context, GError **error)
{
    const int radius = run->settings->radius;
    Window window = {run, area, kept, .rounds = run->method->stepwise ? MAX(radius, 1) : 1};
    window.reach = radius / window.rounds;
    window.length = radius + window.reach + 1;
    window.ring = g_new0(Frame, window.length);
    const bool ok = slide(&window, context, error);
    for (int i = 0; i < window.length; i++)
        frame_clear(&window.ring[i]);
    g_free(window.ring);
    return ok;
}
