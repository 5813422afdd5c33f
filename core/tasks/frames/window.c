/* Restoration and motion refine each other in rounds. Round 0 restores a frame alone, and gives the
 * flow. Each later round infers the frame's links from the estimates of the round before (equation
 * 14), and restores it given those links (equation 15). The rounds follow one another along the
 * clip, each as far behind the last as a link reaches. */
#include "tasks/frames/window.h"

#include <math.h>

#include "base/colour.h"
#include "base/missing.h"
#include "base/parallel.h"
#include "models/motion/cuts.h"
#include "models/motion/dust.h"
#include "tasks/frames/directions.h"

static const float least_agreement = 0.15f;
static const float estimate_noise = 0.15f;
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
static void detach_missing(Frame *frame, size_t missing)
{
    const MrfImage *estimate = &frame->rounds[0].estimate;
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

static bool load(const Window *window, int index, const MrfContext *context, GError **error)
{
    const MrfFramesRun *run = window->run;
    const MrfSource *source = &run->clip->frames[index];
    MrfNoise *noise = &run->noises[index];
    Frame *frame = frame_at(window, index);
    MrfImage *estimate = &frame->rounds[0].estimate;
    MrfDenoiseSettings first = run->still;
    first.quality = MAX(first.quality - 1, MRF_QUALITY_FAST);
    first.strength = MAX(first.strength, 1);
    const MrfContext measuring = mrf_context_part(context, 0, 0.2);
    const MrfContext restoring = mrf_context_part(context, 0.2, 1);
    g_auto(MrfImage) pixels = {0};
    frame_clear(frame);
    if ((!noise->colours && !mrf_denoise_measure(source, &run->still, &measuring, noise, error)) ||
        !init_like_area(window, &pixels, mrf_source_planes(source), error) ||
        !init_like_area(window, &frame->observed, source->colours, error) ||
        !init_like_area(window, &frame->known, 1, error) ||
        !init_like_area(window, estimate, source->colours, error) ||
        !source->read(source->data, window->area, &pixels, error) ||
        !mrf_denoise_image(&pixels, NULL, &first, noise, estimate, &restoring, error))
        return false;
    frame->noise = *noise;
    if (mrf_noise_sigma(noise) < least_sigma)
        frame->noise = mrf_noise_white(source->colours, least_sigma);
    frame->noise.shot_density = noise->shot_density;
    mrf_image_copy(&frame->observed, &pixels);
    detach_missing(frame, mrf_missing_find(&pixels, source->colours, &frame->known));
    mrf_colour_to_opponent(&frame->observed, &frame->observed);
    mrf_colour_to_opponent(estimate, estimate);
    return true;
}

/* Two consecutive frames. Both flows are found at once, each indexed by the side that it leads to.
 */
typedef struct {
    Frame *from[MRF_SIDES];
    MrfMotionDetail detail;
    MrfContext context;
    float agreement[MRF_SIDES];
    GError *errors[MRF_SIDES];
} Pair;

static void find_flow(void *data, int side, G_GNUC_UNUSED int thread)
{
    Pair *pair = data;
    Frame *from = pair->from[side];
    const Frame *to = pair->from[!side];
    const MrfLuma here = {from->rounds[0].estimate, from->known};
    const MrfLuma there = {to->rounds[0].estimate, to->known};
    const float sigma =
        MAX(mrf_noise_channel_sigma(&from->noise, 0), mrf_noise_channel_sigma(&to->noise, 0));
    if (mrf_motion_estimate(&from->motion[side], &here, &there, estimate_noise * sigma,
                            pair->detail, &pair->context, &pair->errors[side]))
        pair->agreement[side] = mrf_motion_agreement(&here, &there, &from->motion[side], sigma);
}

static bool join_to_previous(const Window *window, int index, const MrfContext *context,
                             GError **error)
{
    Pair pair = {
        .from =
            {[MRF_EARLIER] = frame_at(window, index), [MRF_LATER] = frame_at(window, index - 1)},
        .detail =
            window->run->still.quality == MRF_QUALITY_BEST ? MRF_MOTION_FINE : MRF_MOTION_COARSE,
        .context = *context,
    };
    pair.context.threads = (context->threads + 1) / 2;
    mrf_parallel_for(context, MRF_SIDES, find_flow, &pair);
    if (pair.errors[0] || pair.errors[1]) {
        g_propagate_error(error, g_steal_pointer(&pair.errors[!pair.errors[0]]));
        g_clear_error(&pair.errors[1]);
        return false;
    }
    const bool cut = MAX(pair.agreement[0], pair.agreement[1]) < least_agreement;
    for (MrfSide side = 0; cut && side < MRF_SIDES; side++)
        mrf_motion_clear(&pair.from[side]->motion[side]);
    return true;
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

/* The frames whose estimates of this round the wanted frames depend on. */
static MrfFrameRange needed(const Window *window, int round)
{
    const MrfFramesRun *run = window->run;
    const int margin = (window->rounds - round) * window->reach;
    return (MrfFrameRange){MAX(run->wanted.first - margin, 0),
                           MIN(run->wanted.last + margin, run->clip->count - 1)};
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
