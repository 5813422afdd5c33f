/* The driver: find the hole, cut it into pieces, and fill those that are independent at once. */
#include "mrf/inpaint.h"

#include <glib/gi18n-lib.h>

#include "base/forecast.h"
#include "base/parallel.h"
#include "tasks/inpaint/window.h"

enum {
    SHARED_PIXELS = 1 << 18, /* a larger window has all the threads to itself */
    PIECES_A_THREAD = 4,     /* in one batch */
    WINDOW_BYTES = 100,      /* about, for each pixel */
    THICK_COST = 20,         /* of a pixel to fill, as a multiple of one to look at */
};

static const double planning_share = 0.05; /* of the progress bar */

typedef struct {
    MrfPieceWindow window;
    GError *error;
} Slot;

typedef struct {
    Slot *slots;
    int capacity, count;
    MrfContext single;
} Batch;

static double area(MrfRect rect)
{
    return (double)rect.width * rect.height;
}

static double piece_cost(const MrfPiece *piece)
{
    return area(piece->window) +
           (piece->stage == MRF_STAGE_THICK ? THICK_COST * (double)piece->count : 0);
}

static bool is_large(const MrfPiece *piece)
{
    return area(piece->window) + area(piece->donor) > SHARED_PIXELS;
}

/* How many of the first `available` pieces can be filled at once. */
static int batch_size(const MrfPiece *pieces, int available)
{
    for (int count = 1; count < available; count++) {
        if (is_large(&pieces[0]) || is_large(&pieces[count]))
            return count;
        for (int i = 0; i < count; i++)
            if (mrf_piece_depends(&pieces[count], &pieces[i]))
                return count;
    }
    return available;
}

static void fill_slot(void *data, int index, G_GNUC_UNUSED int thread)
{
    const Batch *batch = data;
    Slot *slot = &batch->slots[index];
    mrf_window_fill(&slot->window, &batch->single, &slot->error);
}

static void mark_filled(const MrfFill *hole, const MrfPiece *piece)
{
    const MrfRect cells = mrf_hole_cells_in(hole, piece->rect);
    for (int row = cells.y; row < cells.y + cells.height; row++)
        for (int column = cells.x; column < cells.x + cells.width; column++)
            if (mrf_hole_cell(hole, column, row))
                mrf_hole_cell(hole, column, row)->parts[piece->stage].filled = true;
}

static bool run_batch(Batch *batch, const MrfPiece *pieces, const MrfContext *context,
                      GError **error)
{
    for (int i = 0; i < batch->count; i++) {
        batch->slots[i].window.piece = &pieces[i];
        if (!mrf_window_read(&batch->slots[i].window, error))
            return false;
    }
    if (batch->count == 1)
        mrf_window_fill(&batch->slots[0].window, context, &batch->slots[0].error);
    else
        mrf_parallel_for(context, batch->count, fill_slot, batch);
    for (int i = 0; i < batch->count; i++) {
        if (batch->slots[i].error) {
            g_propagate_error(error, g_steal_pointer(&batch->slots[i].error));
            return false;
        }
        mark_filled(batch->slots[i].window.repair->hole, &pieces[i]);
    }
    return mrf_context_step(context, 1, error);
}

static bool run_batches(Batch *batch, const GArray *plan, const MrfContext *context, GError **error)
{
    const MrfPiece *pieces = (const MrfPiece *)plan->data;
    const int count = (int)plan->len;
    double total = 0;
    for (int i = 0; i < count; i++)
        total += piece_cost(&pieces[i]);
    double done = 0;
    bool saw_colour = count == 0;
    for (int first = 0; first < count; first += batch->count) {
        const double before = done;
        batch->count = batch_size(&pieces[first], MIN(count - first, batch->capacity));
        for (int i = 0; i < batch->count; i++)
            done += piece_cost(&pieces[first + i]);
        const MrfContext part = mrf_context_part(context, before / total, done / total);
        if (!run_batch(batch, &pieces[first], &part, error))
            return false;
        for (int i = 0; i < batch->count; i++)
            saw_colour |= batch->slots[i].window.saw_colour;
    }
    return saw_colour ||
           mrf_refuse(error, MRF_ERROR_INPUT,
                      _("The layer is empty round the selection, so nothing is known to fill it "
                        "from. Choose the photograph's layer, or turn on sample merged."));
}

static bool fill_pieces(const MrfRepair *repair, const GArray *plan, const MrfContext *context,
                        GError **error)
{
    const int capacity = PIECES_A_THREAD * context->threads;
    g_autofree Slot *slots = g_new(Slot, capacity);
    for (int i = 0; i < capacity; i++)
        slots[i] = (Slot){.window = {repair, .arena = mrf_arena_new()}};
    Batch batch = {slots, capacity, .single = {1, .level = context->level}};
    const bool ok = run_batches(&batch, plan, context, error);
    for (int i = 0; i < capacity; i++) {
        mrf_arena_free(slots[i].window.arena);
        g_clear_error(&slots[i].error);
    }
    return ok;
}

static bool check_hole(const MrfFill *hole, GError **error)
{
    if (hole->count == 0)
        return mrf_refuse(error, MRF_ERROR_INPUT,
                          _("The selection does not touch the layer. Select the part of the "
                            "layer to fill."));
    if (hole->count == (size_t)hole->picture.width * hole->picture.height)
        return mrf_refuse(error, MRF_ERROR_INPUT,
                          _("The selection covers the whole layer, so nothing is known to fill "
                            "it from. Select only the part to fill."));
    return true;
}

/* A fill must come from the source where there is one, so "auto" then copies all of it. */
static void choose_methods(const MrfInpaintInput *input, const MrfInpaintSettings *settings,
                           const MrfInpaintMethod *methods[MRF_STAGES])
{
    if (settings->method > 0) {
        methods[MRF_STAGE_THIN] = methods[MRF_STAGE_THICK] =
            (const MrfInpaintMethod *)mrf_inpaint_method(settings);
    } else {
        methods[MRF_STAGE_THIN] =
            input->allowed ? &mrf_inpaint_patches : &mrf_inpaint_switchable_foe;
        methods[MRF_STAGE_THICK] = &mrf_inpaint_patches;
    }
}

typedef struct {
    MrfFill *hole;
    MrfAllowed allowed;
    GArray *pieces;
} Plan;

static void plan_clear(Plan *plan)
{
    g_clear_pointer(&plan->hole, mrf_fill_free);
    g_clear_pointer(&plan->pieces, g_array_unref);
    mrf_allowed_clear(&plan->allowed);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static double plan_bytes(const Plan *plan)
{
    double largest = 0;
    for (unsigned i = 0; i < plan->pieces->len; i++) {
        const MrfPiece *piece = &g_array_index(plan->pieces, MrfPiece, i);
        largest = MAX(largest, area(piece->window) + area(piece->donor));
    }
    return (double)plan->hole->count * sizeof(MrfHolePixel) + largest * WINDOW_BYTES;
}

static bool make_plan(Plan *plan, const MrfInpaintInput *input, MrfRect region,
                      const MrfInpaintSettings *settings, const MrfContext *context, GError **error)
{
    const MrfInpaintMethod *methods[MRF_STAGES];
    choose_methods(input, settings, methods);
    const MrfContext reading = mrf_context_part(context, 0, 0.5);
    const MrfContext sorting = mrf_context_part(context, 0.5, 1);
    plan->hole = mrf_hole_read(input, settings->grow, &reading, error);
    if (!plan->hole || !check_hole(plan->hole, error) ||
        !(methods[MRF_STAGE_THIN]->copies
              ? mrf_allowed_init(&plan->allowed, input->allowed, plan->hole, &sorting, error)
              : mrf_hole_find_thin(plan->hole, &sorting, error)))
        return false;
    plan->pieces = mrf_pieces_plan(plan->hole, methods, &plan->allowed, region);
    return mrf_memory_check(plan_bytes(plan), error);
}

MrfFill *mrf_inpaint(const MrfInpaintInput *input, MrfRect region,
                     const MrfInpaintSettings *settings, const MrfContext *context, GError **error)
{
    const MrfContext planning = mrf_context_part(context, 0, planning_share);
    const MrfContext filling = mrf_context_part(context, planning_share, 1);
    g_auto(Plan) plan = {0};
    if (!make_plan(&plan, input, region, settings, &planning, error))
        return NULL;
    const MrfRepair repair = {&input->picture, &plan.allowed, settings, plan.hole};
    return fill_pieces(&repair, plan.pieces, &filling, error) ? g_steal_pointer(&plan.hole) : NULL;
}

double mrf_inpaint_expected_seconds(const MrfInpaintInput *input,
                                    const MrfInpaintSettings *settings, const MrfContext *context)
{
    const MrfInpaintMethod *methods[MRF_STAGES];
    choose_methods(input, settings, methods);
    const MrfInpaintMethod *method = methods[MRF_STAGE_THIN];
    const MrfContext quiet = {context->threads, .level = context->level};
    g_auto(Plan) plan = {0};
    if (method->cost.hole == 0 ||
        !make_plan(&plan, input, mrf_source_bounds(&input->picture), settings, &quiet, NULL))
        return 0;
    double pixels = 0;
    for (unsigned i = 0; i < plan.pieces->len; i++)
        pixels += area(g_array_index(plan.pieces, MrfPiece, i).window);
    return input->picture.colours *
           (mrf_forecast_seconds(context, method->cost.window, pixels) +
            mrf_forecast_seconds(context, method->cost.hole, (double)plan.hole->count));
}

bool mrf_inpaint_image(const MrfImage *image, const MrfImage *selection,
                       const MrfInpaintSettings *settings, const MrfContext *context,
                       GError **error)
{
    const MrfRect bounds = mrf_image_bounds(image);
    const MrfInpaintInput input = {mrf_source_from_image(image),
                                   .selection = {mrf_source_from_image(selection), bounds}};
    g_autoptr(MrfFill) fill = mrf_inpaint(&input, bounds, settings, context, error);
    if (fill)
        mrf_fill_apply(fill, bounds, image);
    return fill != NULL;
}
