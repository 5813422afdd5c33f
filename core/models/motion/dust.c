/* All tests read the luma of the estimates. Removing something real is worse than leaving a speck,
 * so a speck has to pass every one of them. */
#include "models/motion/dust.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"

enum {
    WITNESSES = 2,  /* frames that a speck is missing from */
    CELL = 4,       /* pixels share a flow vector in squares of this side */
    LARGEST = 1024, /* pixels of a speck */
    FRINGE = 2,     /* pixels around a speck that are replaced with it */
    SURROUND = 6,   /* pixels around it that have to match the other frames */
    SLIP = 4,       /* pixels that the flow may be off by, as it is along an edge */
    TRAVEL = 48,    /* pixels that a small object may move in a frame, and still be known as one */
};

static const float least_contrast = 0.12f;    /* of white */
static const float contrast_per_sigma = 1.5f; /* in stronger noise */

typedef enum { PLAIN, SEED, VISITED, NEAR_SPECK } Mark;

typedef struct {
    int x, y;
} Point;

typedef struct {
    const MrfLinkFrame *frame, *witnesses[WITNESSES];
    int width, height;
    float threshold;
    guint8 *marks; /* Mark */
} Search;

typedef struct {
    Point shift[WITNESSES];
    Point pixels[LARGEST];
    int count;
    MrfRect box;
    float contrast; /* its mean, signed */
} Speck;

static guint8 *mark_at(const Search *search, Point at)
{
    return &search->marks[(size_t)at.y * search->width + at.x];
}

static Point moved(Point at, Point shift)
{
    return (Point){at.x + shift.x, at.y + shift.y};
}

static bool inside(const Search *search, Point at)
{
    return at.x >= 0 && at.y >= 0 && at.x < search->width && at.y < search->height;
}

/* NaN outside the frame and for a missing pixel, which fails every comparison. */
static float luma(const Search *search, const MrfLinkFrame *frame, Point at)
{
    if (!inside(search, at) || mrf_frame_known(frame, at.x, at.y) == 0)
        return NAN;
    return mrf_image_row(&frame->estimate, 0, at.y)[at.x];
}

static Point shift_at(const Search *search, int witness, Point at)
{
    const MrfLinkFrame *to = search->witnesses[witness];
    const MrfSide side = to > search->frame ? MRF_LATER : MRF_EARLIER;
    MrfMotion motion = {0};
    for (const MrfLinkFrame *from = search->frame; from != to; from += mrf_side_step(side))
        motion = mrf_motion_follow(&from->motion[side], (float)at.x, (float)at.y, motion);
    return (Point){(int)lrintf(motion.x), (int)lrintf(motion.y)};
}

/* By how much a pixel is brighter or darker than both its destinations, and all within `slack` of
 * them. */
static float excess(const Search *search, Point at, const Point shift[WITNESSES], int slack)
{
    const float own = luma(search, search->frame, at);
    float least = INFINITY, most = -INFINITY;
    for (int witness = 0; witness < WITNESSES; witness++)
        for (int y = -slack; y <= slack; y++)
            for (int x = -slack; x <= slack; x++) {
                const Point there = moved(moved(at, shift[witness]), (Point){x, y});
                const float gap = own - luma(search, search->witnesses[witness], there);
                if (isnan(gap))
                    return 0;
                least = MIN(least, gap);
                most = MAX(most, gap);
            }
    return MAX(least, 0) + MIN(most, 0);
}

static void find_seeds(void *data, int row, G_GNUC_UNUSED int thread)
{
    const Search *search = data;
    for (Point corner = {0, row * CELL}; corner.x < search->width; corner.x += CELL) {
        const Point centre = moved(corner, (Point){CELL / 2, CELL / 2});
        const Point shift[] = {shift_at(search, 0, centre), shift_at(search, 1, centre)};
        for (int i = 0; i < CELL * CELL; i++) {
            const Point at = moved(corner, (Point){i % CELL, i / CELL});
            const float gap = luma(search, search->frame, at) -
                              luma(search, search->witnesses[1], moved(at, shift[1]));
            if (fabsf(gap) > search->threshold &&
                fabsf(excess(search, at, shift, 1)) > search->threshold)
                *mark_at(search, at) = SEED;
        }
    }
}

/* Collects the connected pixels that differ as the seed does. Fails if they are too many. */
static bool grow(const Search *search, Speck *speck, Point seed)
{
    const float sign = copysignf(1, excess(search, seed, speck->shift, 0));
    Point low = seed, high = seed;
    speck->pixels[0] = seed;
    speck->count = 1;
    *mark_at(search, seed) = VISITED;
    float sum = 0;
    for (int next = 0; next < speck->count; next++) {
        const Point from = speck->pixels[next];
        sum += excess(search, from, speck->shift, 0);
        low = (Point){MIN(low.x, from.x), MIN(low.y, from.y)};
        high = (Point){MAX(high.x, from.x), MAX(high.y, from.y)};
        for (int i = 0; i < 9; i++) {
            const Point at = moved(from, (Point){i % 3 - 1, i / 3 - 1});
            if (!(sign * excess(search, at, speck->shift, 0) > search->threshold / 2) ||
                *mark_at(search, at) >= VISITED)
                continue;
            if (speck->count == LARGEST)
                return false;
            *mark_at(search, at) = VISITED;
            speck->pixels[speck->count++] = at;
        }
    }
    speck->box = (MrfRect){low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
    speck->contrast = sum / (float)speck->count;
    return true;
}

static void mark_fringe(const Search *search, const Speck *speck, Mark mark)
{
    for (int i = 0; i < speck->count; i++)
        for (int y = -FRINGE; y <= FRINGE; y++)
            for (int x = -FRINGE; x <= FRINGE; x++) {
                const Point at = moved(speck->pixels[i], (Point){x, y});
                if (inside(search, at))
                    *mark_at(search, at) = mark;
            }
}

/* The mean square difference around the speck, between this frame and a witness. */
static float surround_error(const Search *search, const Speck *speck, int witness, Point shift)
{
    const MrfRect area = mrf_rect_grow(speck->box, SURROUND);
    float sum = 0;
    int count = 0;
    for (Point at = {.y = area.y}; at.y < area.y + area.height; at.y++)
        for (at.x = area.x; at.x < area.x + area.width; at.x++) {
            const float gap = luma(search, search->frame, at) -
                              luma(search, search->witnesses[witness], moved(at, shift));
            if (!isnan(gap) && *mark_at(search, at) != NEAR_SPECK) {
                sum += gap * gap;
                count++;
            }
        }
    return count ? sum / (float)count : INFINITY;
}

/* A speck bends the flow, so the motion is taken from whichever corner around it fits best. */
static bool surroundings_match(const Search *search, Speck *speck, int witness)
{
    const MrfRect area = mrf_rect_grow(speck->box, 2 * SURROUND);
    float best = surround_error(search, speck, witness, speck->shift[witness]);
    for (int i = 0; i < 4; i++) {
        const Point corner = {area.x + i % 2 * area.width, area.y + i / 2 * area.height};
        const Point shift = shift_at(search, witness, corner);
        const float error = surround_error(search, speck, witness, shift);
        if (error < best) {
            best = error;
            speck->shift[witness] = shift;
        }
    }
    return sqrtf(best) < fabsf(speck->contrast) / 4;
}

static bool hidden_parts_match(const Search *search, const Speck *speck)
{
    float sum = 0;
    for (int i = 0; i < speck->count; i++) {
        const Point at = speck->pixels[i];
        sum += fabsf(luma(search, search->witnesses[0], moved(at, speck->shift[0])) -
                     luma(search, search->witnesses[1], moved(at, speck->shift[1])));
    }
    return sum / (float)speck->count < fabsf(speck->contrast) / 3;
}

/* Whether, `travel` away, the other frame has most of a speck like this one that this frame lacks.
 */
static bool found_at(const Search *search, const Speck *speck, int witness, Point travel)
{
    int misses = 0;
    for (int i = 0; i < speck->count; i++) {
        const Point at = moved(speck->pixels[i], travel);
        const float there =
            luma(search, search->witnesses[witness], moved(at, speck->shift[witness]));
        const float standing_out = (there - luma(search, search->frame, at)) / speck->contrast;
        const float fainter =
            (luma(search, search->frame, speck->pixels[i]) - there) / speck->contrast;
        misses += !(standing_out > 0.4f && fainter < 0.6f);
        /* The first pixel, the seed, rules out nearly every place at once. */
        if (misses > (i ? speck->count / 2 : 0))
            return false;
    }
    return true;
}

static bool is_moving_object(const Search *search, const Speck *speck, int witness)
{
    for (Point travel = {.y = -TRAVEL}; travel.y <= TRAVEL; travel.y++)
        for (travel.x = -TRAVEL; travel.x <= TRAVEL; travel.x++)
            if (found_at(search, speck, witness, travel))
                return true;
    return false;
}

/* Whether the witness has the speck and its fringe at this shift. */
static bool same_at(const Search *search, const Speck *speck, int witness, Point shift)
{
    const float allowed = speck->contrast * speck->contrast / 9;
    float spare = 0;
    for (int i = 0; i < 9 * speck->count; i++) {
        const Point at = moved(speck->pixels[i / 9], (Point){i % 3 - 1, i / 3 % 3 - 1});
        const float gap = luma(search, search->frame, at) -
                          luma(search, search->witnesses[witness], moved(at, shift));
        spare += isnan(gap) ? 0 : allowed - gap * gap;
    }
    return spare > 0;
}

/* Such as a line that the flow slid off, or a frame's dark border, which never moves. */
static bool is_scenery(const Search *search, const Speck *speck, int witness)
{
    for (Point slip = {.y = -SLIP}; slip.y <= SLIP; slip.y++)
        for (slip.x = -SLIP; slip.x <= SLIP; slip.x++)
            if (same_at(search, speck, witness, moved(speck->shift[witness], slip)))
                return true;
    return same_at(search, speck, witness, (Point){0});
}

static bool is_dust(const Search *search, Speck *speck)
{
    for (int witness = 0; witness < WITNESSES; witness++)
        if (!surroundings_match(search, speck, witness))
            return false;
    if (!hidden_parts_match(search, speck))
        return false;
    for (int witness = 0; witness < WITNESSES; witness++)
        if (is_scenery(search, speck, witness) || is_moving_object(search, speck, witness))
            return false;
    return true;
}

static void replace_pixel(const Search *search, const Speck *speck, const MrfLinked *linked,
                          Point at)
{
    const MrfLinkFrame *const *frames = search->witnesses;
    const Point first = moved(at, speck->shift[0]), second = moved(at, speck->shift[1]);
    if (isnan(luma(search, frames[0], first) + luma(search, frames[1], second)))
        return;
    for (int c = 0; c < linked->pixels.planes; c++)
        mrf_image_row(&linked->pixels, c, at.y)[at.x] =
            (mrf_image_row(&frames[0]->observed, c, first.y)[first.x] +
             mrf_image_row(&frames[1]->observed, c, second.y)[second.x]) /
            WITNESSES;
    mrf_image_row(&linked->weight, 0, at.y)[at.x] = WITNESSES;
}

static void examine(const Search *search, const MrfLinked *linked, Point seed)
{
    Speck speck;
    for (int witness = 0; witness < WITNESSES; witness++)
        speck.shift[witness] = shift_at(search, witness, seed);
    if (!grow(search, &speck, seed))
        return;
    mark_fringe(search, &speck, NEAR_SPECK);
    const bool dust = is_dust(search, &speck);
    const MrfRect area = mrf_rect_grow(speck.box, FRINGE);
    for (Point at = {.y = area.y}; dust && at.y < area.y + area.height; at.y++)
        for (at.x = area.x; at.x < area.x + area.width; at.x++)
            if (inside(search, at) && *mark_at(search, at) == NEAR_SPECK)
                replace_pixel(search, &speck, linked, at);
    mark_fringe(search, &speck, VISITED);
}

bool mrf_dust_detach(const MrfLinkJob *job, const MrfLinked *linked, const MrfContext *context,
                     GError **error)
{
    const int earlier = job->neighbours[MRF_EARLIER], later = job->neighbours[MRF_LATER];
    if (earlier + later < WITNESSES)
        return true;
    const MrfImage *pixels = &linked->pixels;
    g_autofree guint8 *marks = mrf_new(guint8, (size_t)pixels->width * pixels->height, error);
    if (!marks)
        return false;
    const float threshold = MAX(least_contrast * sqrtf((float)pixels->planes),
                                contrast_per_sigma * mrf_noise_channel_sigma(job->noise, 0));
    Search search = {
        job->frame,    {job->frame + (earlier ? -1 : 2), job->frame + (later ? 1 : -2)},
        pixels->width, pixels->height,
        threshold,     marks};
    mrf_parallel_for(context, (search.height + CELL - 1) / CELL, find_seeds, &search);
    for (Point at = {0}; at.y < search.height; at.y++)
        for (at.x = 0; at.x < search.width; at.x++)
            if (*mark_at(&search, at) == SEED)
                examine(&search, linked, at);
    return true;
}
