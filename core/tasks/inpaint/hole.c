#include "tasks/inpaint/hole.h"

#include "base/filters/dilate.h"
#include "base/memory.h"

enum {
    SCAN_COLUMNS = 16, /* cells that are read at once */
    SCAN_ROWS = 2,
    THIN_RADIUS = 4,
    /* The thick part reaches this far from its core, which takes in the corners of a rectangle. */
    THICK_REACH = 7,
};

static MrfRect grid_rect(MrfRect rect)
{
    if (mrf_rect_is_empty(rect))
        return (MrfRect){0};
    const int column = rect.x / MRF_CELL_SIDE;
    const int row = rect.y / MRF_CELL_SIDE;
    return (MrfRect){column, row, (rect.x + rect.width - 1) / MRF_CELL_SIDE - column + 1,
                     (rect.y + rect.height - 1) / MRF_CELL_SIDE - row + 1};
}

static MrfRect pixel_rect(MrfRect cells)
{
    return (MrfRect){cells.x * MRF_CELL_SIDE, cells.y * MRF_CELL_SIDE, cells.width * MRF_CELL_SIDE,
                     cells.height * MRF_CELL_SIDE};
}

MrfRect mrf_hole_cells_in(const MrfFill *hole, MrfRect rect)
{
    return grid_rect(mrf_rect_intersect(rect, hole->picture));
}

static bool visit_cells(MrfRect block, const MrfImage *pixels, MrfCellFunc visit, void *data,
                        GError **error)
{
    const MrfRect cells = grid_rect(block);
    for (int row = cells.y; row < cells.y + cells.height; row++)
        for (int column = cells.x; column < cells.x + cells.width; column++) {
            const MrfRect rect =
                mrf_rect_intersect(pixel_rect((MrfRect){column, row, 1, 1}), block);
            const MrfImage view = mrf_image_crop(pixels, mrf_rect_within(rect, block));
            if (!visit(data, rect, &view, error))
                return false;
        }
    return true;
}

bool mrf_mask_scan(const MrfInpaintMask *mask, MrfCellFunc visit, void *data,
                   const MrfContext *context, GError **error)
{
    const MrfSource *source = &mask->source;
    const MrfRect bounds = mrf_rect_intersect(mask->bounds, mrf_source_bounds(source));
    const MrfRect cells = grid_rect(bounds);
    g_auto(MrfImage) buffer = {0};
    if (!mrf_image_init(&buffer, SCAN_COLUMNS * MRF_CELL_SIDE, SCAN_ROWS * MRF_CELL_SIDE,
                        mrf_source_planes(source), error))
        return false;
    for (int row = 0; row < cells.height; row += SCAN_ROWS) {
        for (int column = 0; column < cells.width; column += SCAN_COLUMNS) {
            const MrfRect block = mrf_rect_intersect(
                pixel_rect((MrfRect){cells.x + column, cells.y + row, SCAN_COLUMNS, SCAN_ROWS}),
                bounds);
            const MrfImage pixels = mrf_image_crop(&buffer, mrf_rect_within(block, block));
            if (!source->read(source->data, block, &pixels, error) ||
                !visit_cells(block, &pixels, visit, data, error))
                return false;
        }
        if (!mrf_context_step(context, (double)row / cells.height, error))
            return false;
    }
    return true;
}

static void sum_up_parts(MrfCell *cell)
{
    for (MrfStage stage = 0; stage < MRF_STAGES; stage++)
        cell->parts[stage] = (MrfCellPart){0};
    for (int i = 0; i < cell->count; i++) {
        const MrfHolePixel *pixel = &cell->pixels[i];
        MrfCellPart *part = &cell->parts[pixel->stage];
        part->bounds =
            mrf_rect_union(part->bounds, (MrfRect){cell->x + pixel->x, cell->y + pixel->y, 1, 1});
        part->count++;
    }
}

static bool add_cell(void *data, MrfRect rect, const MrfImage *strength, GError **error)
{
    MrfFill *hole = data;
    int count = 0;
    for (int y = 0; y < rect.height; y++) {
        const float *row = mrf_image_row(strength, 0, y);
        for (int x = 0; x < rect.width; x++)
            count += row[x] > 0;
    }
    if (count == 0)
        return true;
    /* The window round a hole takes several times the hole's own memory. */
    if (!mrf_memory_check(4.0 * (double)hole->count * sizeof(MrfHolePixel), error))
        return false;
    MrfCell *cell = mrf_alloc(1, sizeof(MrfCell) + count * sizeof(MrfHolePixel), error);
    if (!cell)
        return false;
    const MrfRect place = grid_rect(rect);
    hole->cells[(ptrdiff_t)place.y * hole->columns + place.x] = cell;
    hole->count += count;
    cell->x = place.x * MRF_CELL_SIDE;
    cell->y = place.y * MRF_CELL_SIDE;
    for (int y = 0; y < rect.height; y++)
        for (int x = 0; x < rect.width; x++) {
            const float value = mrf_image_row(strength, 0, y)[x];
            if (value > 0)
                cell->pixels[cell->count++] =
                    (MrfHolePixel){rect.x + x - cell->x, rect.y + y - cell->y, MRF_STAGE_THICK,
                                   .strength = MIN(value, 1)};
        }
    sum_up_parts(cell);
    return true;
}

static MrfFill *hole_new(const MrfSource *picture, GError **error)
{
    const MrfRect grid = grid_rect(mrf_source_bounds(picture));
    MrfCell **cells = mrf_new(MrfCell *, (size_t)grid.width * grid.height, error);
    if (!cells)
        return NULL;
    MrfFill *hole = g_new(MrfFill, 1);
    *hole = (MrfFill){mrf_source_bounds(picture), picture->colours, grid.width, grid.height,
                      .cells = cells};
    return hole;
}

void mrf_fill_free(MrfFill *fill)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)fill->columns * fill->rows; i++)
        g_free(fill->cells[i]);
    g_free(fill->cells);
    g_free(fill);
}

static bool grow_cell(MrfFill *grown, const MrfFill *hole, MrfRect rect, int radius,
                      MrfArena *scratch, GError **error)
{
    const MrfRect around = mrf_rect_grow(rect, radius);
    MrfHoleWalk walk = mrf_hole_walk(hole, around);
    if (!mrf_hole_next(&walk))
        return true;
    MrfImage before, after;
    mrf_arena_reset(scratch, 0);
    if (!mrf_arena_image(scratch, &before, around.width, around.height, 1, error) ||
        !mrf_arena_image(scratch, &after, around.width, around.height, 1, error))
        return false;
    mrf_image_fill(&before, 0);
    do
        mrf_image_row(&before, 0, walk.y)[walk.x] = walk.pixel->strength;
    while (mrf_hole_next(&walk));
    const MrfImage inner = mrf_image_crop(&after, mrf_rect_within(rect, around));
    return mrf_dilate(&after, &before, radius, scratch, error) &&
           add_cell(grown, rect, &inner, error);
}

MrfFill *mrf_hole_read(const MrfInpaintInput *input, int grow, const MrfContext *context,
                       GError **error)
{
    g_autoptr(MrfFill) hole = hole_new(&input->picture, error);
    if (!hole || !mrf_mask_scan(&input->selection, add_cell, hole, context, error))
        return NULL;
    if (grow == 0)
        return g_steal_pointer(&hole);

    g_autoptr(MrfArena) scratch = mrf_arena_new();
    g_autoptr(MrfFill) grown = hole_new(&input->picture, error);
    for (int row = 0; grown && row < hole->rows; row++)
        for (int column = 0; column < hole->columns; column++)
            if (!grow_cell(grown, hole, mrf_hole_cell_rect(hole, column, row), grow, scratch,
                           error))
                return NULL;
    return g_steal_pointer(&grown);
}

/* Turns "near a known pixel" into its opposite, the core, and says whether there is any. */
static bool invert(const MrfImage *mask)
{
    int count = 0;
    for (int y = 0; y < mask->height; y++) {
        float *row = mrf_image_row(mask, 0, y);
        for (int x = 0; x < mask->width; x++) {
            count += row[x] == 0;
            row[x] = 1 - row[x];
        }
    }
    return count > 0;
}

/* A morphological opening. */
static bool find_thin_in_cell(const MrfFill *hole, MrfCell *cell, MrfArena *scratch, GError **error)
{
    const MrfRect around = mrf_rect_intersect(
        mrf_rect_grow(cell->parts[MRF_STAGE_THICK].bounds, THIN_RADIUS + THICK_REACH),
        hole->picture);
    MrfImage mask, core;
    mrf_arena_reset(scratch, 0);
    if (!mrf_arena_image(scratch, &mask, around.width, around.height, 1, error) ||
        !mrf_arena_image(scratch, &core, around.width, around.height, 1, error))
        return false;
    mrf_image_fill(&mask, 1);
    int known = around.width * around.height;
    for (MrfHoleWalk walk = mrf_hole_walk(hole, around); mrf_hole_next(&walk); known--)
        mrf_image_row(&mask, 0, walk.y)[walk.x] = 0;
    if (known == 0)
        return true;
    if (!mrf_dilate(&core, &mask, THIN_RADIUS, scratch, error))
        return false;
    const bool has_core = invert(&core);
    if (has_core && !mrf_dilate(&mask, &core, THICK_REACH, scratch, error))
        return false;
    for (int i = 0; i < cell->count; i++) {
        MrfHolePixel *pixel = &cell->pixels[i];
        const float *thick = mrf_image_row(&mask, 0, cell->y + pixel->y - around.y);
        if (!has_core || thick[cell->x + pixel->x - around.x] == 0)
            pixel->stage = MRF_STAGE_THIN;
    }
    sum_up_parts(cell);
    return true;
}

bool mrf_hole_find_thin(const MrfFill *hole, const MrfContext *context, GError **error)
{
    g_autoptr(MrfArena) scratch = mrf_arena_new();
    for (int row = 0; row < hole->rows; row++) {
        for (int column = 0; column < hole->columns; column++) {
            MrfCell *cell = mrf_hole_cell(hole, column, row);
            if (cell && !find_thin_in_cell(hole, cell, scratch, error))
                return false;
        }
        if (!mrf_context_step(context, (double)row / hole->rows, error))
            return false;
    }
    return true;
}
