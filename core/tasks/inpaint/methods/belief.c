/* The methods of Roth's talk. Each refines the Gaussian MRF's fill, tile by tile. */
#include <glib/gi18n-lib.h>

#include "base/colour.h"
#include "base/tiles.h"
#include "models/foe/foe.h"
#include "models/potentials/pairwise.h"
#include "tasks/inpaint/method.h"

enum { TILE_SIDE = 320, HALO = 16 };

typedef struct {
    bool (*refine)(const MrfImage *pixels, const MrfImage *weight, MrfArena *scratch,
                   const MrfContext *context, GError **error);
} Model;

/* The last plane of the input says which pixels are known. */
static bool refine_tile(void *data, const MrfTile *tile, GError **error)
{
    const Model *model = data;
    const MrfImage pixels = mrf_image_planes(&tile->input, 0, tile->output.planes);
    const MrfImage known = mrf_image_planes(&tile->input, tile->output.planes, 1);
    mrf_colour_to_opponent(&pixels, &pixels);
    if (!model->refine(&pixels, &known, tile->scratch, tile->context, error))
        return false;
    mrf_colour_from_opponent(&pixels, &pixels);
    const MrfImage wanted = mrf_image_crop(&pixels, tile->wanted);
    mrf_image_copy(&tile->output, &wanted);
    return true;
}

static bool run(const MrfInpaintJob *job, Model model, GError **error)
{
    const MrfPartialImage *target = &job->problem.target;
    const int colours = target->pixels.planes;
    const MrfContext smoothing = mrf_context_part(job->context, 0, 0.1);
    const MrfContext refining = mrf_context_part(job->context, 0.1, 1);
    MrfInpaintJob smooth = *job;
    smooth.context = &smoothing;
    MrfImage start;
    if (!mrf_arena_image(job->scratch, &start, target->pixels.width, target->pixels.height,
                         colours + 1, error) ||
        !mrf_inpaint_gaussian.run(&smooth, error))
        return false;
    const MrfImage start_pixels = mrf_image_planes(&start, 0, colours);
    const MrfImage start_known = mrf_image_planes(&start, colours, 1);
    mrf_image_copy(&start_pixels, &target->pixels);
    mrf_image_copy(&start_known, &target->known);

    const MrfTiling tiling = {TILE_SIDE, HALO, .output_planes = colours, .process = refine_tile,
                              .data = &model};
    const MrfSource source = mrf_source_from_image(&start);
    MrfWindow window = {.image = &target->pixels};
    const MrfSink sink = mrf_sink_from_window(&window);
    return mrf_tiles_run(&tiling, &source, mrf_image_bounds(&start), &sink, &refining, error);
}

static bool run_foe(const MrfInpaintJob *job, GError **error)
{
    return run(job, (Model){mrf_foe_fill}, error);
}

static bool run_bp_student(const MrfInpaintJob *job, GError **error)
{
    return run(job, (Model){mrf_pairwise_fill}, error);
}

static bool run_bp_foe(const MrfInpaintJob *job, GError **error)
{
    return run(job, (Model){mrf_foe_bp_fill}, error);
}

const MrfInpaintMethod mrf_inpaint_foe = {
    {"foe", N_("Field of Experts"), N_("Learned 5x5 filters, by gradient descent. Slow")},
    .run = run_foe,
    .cost = {2.8, 0.2},
};

const MrfInpaintMethod mrf_inpaint_bp_student = {
    {"bp-student", N_("BP, Student-t"),
     N_("Belief propagation with a heavy-tailed potential between neighbours. Slow")},
    .run = run_bp_student,
    .cost = {0.4, 6.5},
};

const MrfInpaintMethod mrf_inpaint_bp_foe = {
    {"bp-foe", N_("BP, Field of Experts"),
     N_("Belief propagation with 2x2 filters, in the range that a pairwise pass finds. Slow")},
    .run = run_bp_foe,
    .cost = {0.5, 14},
};
