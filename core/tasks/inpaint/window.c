#include "tasks/inpaint/window.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/missing.h"
#include "base/random.h"
#include "tasks/inpaint/grain.h"

/* Blending leaves a haze of alpha this faint, which is taken for none. */
static const float alpha_haze = 0.01f;

static bool read_rect(const MrfSource *source, MrfRect rect, MrfImage *pixels, MrfArena *arena,
                      GError **error)
{
    return mrf_arena_image(arena, pixels, rect.width, rect.height, mrf_source_planes(source),
                           error) &&
           source->read(source->data, rect, pixels, error);
}

static bool has_own_donor(const MrfPieceWindow *window)
{
    return window->piece->method->copies && window->repair->allowed->mask;
}

static bool refuse_source(GError **error)
{
    g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT,
                _("The source marks no area of %d by %d pixels outside the selection. Paint more "
                  "of where the fill may come from, or choose no source."),
                MRF_PATCH_SIDE, MRF_PATCH_SIDE);
    return false;
}

/* Pixels that are not allowed become missing ones. */
static bool read_donor(MrfPieceWindow *window, GError **error)
{
    const MrfRepair *repair = window->repair;
    const MrfRect rect = window->piece->donor;
    const MrfImage *pixels = &window->donor.pixels;
    MrfImage mask;
    if (mrf_rect_is_empty(rect))
        return refuse_source(error);
    if (!read_rect(repair->picture, rect, &window->donor.pixels, window->arena, error) ||
        !read_rect(&repair->allowed->mask->source, rect, &mask, window->arena, error))
        return false;
    for (int y = 0; y < rect.height; y++)
        for (int x = 0; x < rect.width; x++)
            if (!mrf_allowed_pixel(repair->allowed, &mask, x, y))
                mrf_image_row(pixels, pixels->planes - 1, y)[x] = NAN;
    return true;
}

bool mrf_window_read(MrfPieceWindow *window, GError **error)
{
    mrf_arena_reset(window->arena, 0);
    return read_rect(window->repair->picture, window->piece->window, &window->target.pixels,
                     window->arena, error) &&
           (!has_own_donor(window) || read_donor(window, error));
}

/* Replaces what the hole held with its fill so far, or with NaN. */
static void cut_hole(const MrfFill *hole, MrfRect rect, bool see_fill, const MrfImage *pixels)
{
    for (MrfHoleWalk walk = mrf_hole_walk(hole, rect); mrf_hole_next(&walk);) {
        const bool filled = see_fill && walk.cell->parts[walk.pixel->stage].filled;
        for (int plane = 0; plane < pixels->planes; plane++)
            mrf_image_row(pixels, plane, walk.y)[walk.x] = filled ? walk.pixel->value[plane] : NAN;
    }
}

/* Sets `pixels` to 0 where `weight`, which may be one of their planes, is 0. */
static void clear_where_zero(const MrfImage *pixels, const MrfImage *weight)
{
    for (int plane = 0; plane < pixels->planes; plane++)
        for (int y = 0; y < pixels->height; y++) {
            const float *keep = mrf_image_row(weight, 0, y);
            float *row = mrf_image_row(pixels, plane, y);
            for (int x = 0; x < pixels->width; x++)
                row[x] = keep[x] == 0 ? 0 : row[x];
        }
}

typedef struct {
    float low[4], high[4];
} Range;

/* Finds the known pixels, and widens `range` to hold them. A transparent pixel is known, and takes
 * the colour of its visible neighbours in place of the one that it hides. */
static bool observe(MrfPartialImage *image, int colours, Range *range, MrfArena *arena,
                    GError **error)
{
    const MrfImage *pixels = &image->pixels;
    const MrfImage colour = mrf_image_planes(pixels, 0, colours);
    const MrfImage alpha = mrf_image_planes(pixels, colours, pixels->planes - colours);
    if (!mrf_arena_image(arena, &image->known, pixels->width, pixels->height, 1, error))
        return false;
    if (alpha.planes)
        clear_where_zero(&colour, &alpha);
    const size_t unknown = mrf_missing_find(pixels, pixels->planes, &image->known);
    if (alpha.planes) {
        MrfImage visible;
        if (!mrf_arena_image(arena, &visible, pixels->width, pixels->height, 1, error) ||
            (mrf_missing_find(pixels, colours, &visible) > unknown &&
             !mrf_missing_fill(&colour, &visible, arena, error)))
            return false;
    }
    clear_where_zero(pixels, &image->known);
    for (int plane = 0; plane < pixels->planes; plane++)
        mrf_partial_image_range(image, plane, &range->low[plane], &range->high[plane]);
    return true;
}

/* Alpha is filled only where it varies. */
static bool run_method(const MrfInpaintMethod *method, MrfInpaintJob *job, int colours,
                       bool alpha_varies, GError **error)
{
    MrfPartialImage *target = &job->problem.target;
    const MrfImage alpha = mrf_image_planes(&target->pixels, colours, 1);
    target->pixels.planes = job->problem.donor.pixels.planes =
        colours + (method->copies && alpha_varies);
    if (!method->run(job, error))
        return false;
    target->pixels = alpha;
    return method->copies || !alpha_varies || method->run(job, error);
}

/* No value leaves the range of the surroundings, so nothing overshoots, and flat stays flat. */
static void keep_fill(const MrfPieceWindow *window, const Range *range)
{
    const MrfPiece *piece = window->piece;
    const int colours = window->repair->hole->colours;
    const MrfImage pixels =
        mrf_image_crop(&window->target.pixels, mrf_rect_within(piece->rect, piece->window));
    for (MrfHoleWalk walk = mrf_hole_walk(window->repair->hole, piece->rect);
         mrf_hole_next(&walk);) {
        if (walk.pixel->stage != piece->stage)
            continue;
        walk.pixel->value[colours] = 1;
        for (int plane = 0; plane < pixels.planes; plane++) {
            float value = mrf_image_row(&pixels, plane, walk.y)[walk.x];
            if (plane == colours && (value < alpha_haze || value > 1 - alpha_haze))
                value = roundf(value);
            walk.pixel->value[plane] = CLAMP(value, range->low[plane], range->high[plane]);
        }
    }
}

static bool pose_problem(MrfPieceWindow *window, MrfPatches *problem, Range *range, GError **error)
{
    const MrfFill *hole = window->repair->hole;
    const MrfPiece *piece = window->piece;
    cut_hole(hole, piece->window, piece->stage == MRF_STAGE_THICK, &window->target.pixels);
    if (!observe(&window->target, hole->colours, range, window->arena, error))
        return false;
    MrfRandom random =
        mrf_random_new(window->repair->settings->seed,
                       (uint64_t)piece->rect.y << 32 | (uint64_t)piece->rect.x << 1 | piece->stage);
    /* The fill runs on into the next piece, so that this one's edge can be continued. */
    const MrfRect wanted = mrf_rect_intersect(
        mrf_rect_grow(piece->rect, MRF_PATCH_SIDE + (int)sqrt((double)piece->count) / 2),
        piece->window);
    *problem = (MrfPatches){window->target, mrf_rect_within(wanted, piece->window), window->target,
                            .seed = mrf_random_next(&random)};
    if (!has_own_donor(window))
        return true;

    cut_hole(hole, piece->donor, false, &window->donor.pixels);
    if (!observe(&window->donor, hole->colours, range, window->arena, error))
        return false;
    problem->donor = window->donor;
    problem->donor_x = piece->donor.x - piece->window.x;
    problem->donor_y = piece->donor.y - piece->window.y;
    return mrf_patches_can_copy(&window->donor) || refuse_source(error);
}

bool mrf_window_fill(MrfPieceWindow *window, const MrfContext *context, GError **error)
{
    const MrfRepair *repair = window->repair;
    const int colours = repair->hole->colours;
    const bool has_alpha = repair->picture->has_alpha;
    Range range = {{INFINITY, INFINITY, INFINITY, INFINITY},
                   {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    MrfInpaintJob job = {.thick = window->piece->stage == MRF_STAGE_THICK,
                         .scratch = window->arena,
                         .context = context};
    if (!pose_problem(window, &job.problem, &range, error))
        return false;
    window->saw_colour = range.low[0] <= range.high[0] && (!has_alpha || range.high[colours] > 0);
    if (!window->saw_colour) {
        keep_fill(window, &(Range){0});
        return true;
    }

    /* Where no whole patch is left to copy, there is no texture to speak of either. */
    const MrfInpaintMethod *method = window->piece->method;
    if (method->copies && !mrf_patches_can_copy(&job.problem.donor))
        method = &mrf_inpaint_switchable;
    const bool grainy = !method->copies && repair->settings->grain > 0;
    MrfNoise noise;
    if ((grainy && !mrf_grain_measure(&window->target, &noise, window->arena, context, error)) ||
        !run_method(method, &job, colours, has_alpha && range.low[colours] < range.high[colours],
                    error) ||
        (grainy && !mrf_grain_add(&window->target, &noise, (float)repair->settings->grain,
                                  job.problem.seed, window->arena, error)))
        return false;
    keep_fill(window, &range);
    return true;
}
