#include "tasks/inpaint/pieces.h"

#include <math.h>

#include "base/memory.h"

enum {
    HALO = 24,        /* for a method that does not copy */
    COPY_MARGIN = 96, /* the least for one that does */
    THIN_CELLS = 4,   /* the longest side of a thin piece */
    THICK_CELLS = 8,  /* a thick piece is not cut below this, */
    SPARSE_CELLS = 2, /* or below this if its box is nearly empty */
    DONOR_SHARE = 4,  /* pixels to copy from, for each one to fill */
    LEAST_DONORS = 4096,
};

static bool is_painted(const MrfImage *mask, int x, int y)
{
    return mask->planes % 2 || mrf_image_row(mask, mask->planes - 1, y)[x] > 0.5f;
}

static bool is_light(const MrfImage *mask, int x, int y)
{
    const int colours = mask->planes >= 3 ? 3 : 1;
    float sum = 0;
    for (int plane = 0; plane < colours; plane++)
        sum += mrf_image_row(mask, plane, y)[x];
    return sum > 0.5f * (float)colours;
}

bool mrf_allowed_pixel(const MrfAllowed *allowed, const MrfImage *mask, int x, int y)
{
    return allowed->by_alpha ? is_painted(mask, x, y) : is_light(mask, x, y);
}

typedef struct {
    const MrfFill *hole;
    int *painted, *light;
    bool any_transparent;
} Census;

static bool count_allowed(void *data, MrfRect rect, const MrfImage *mask,
                          G_GNUC_UNUSED GError **error)
{
    Census *census = data;
    const MrfRect place = mrf_hole_cells_in(census->hole, rect);
    const ptrdiff_t cell = (ptrdiff_t)place.y * census->hole->columns + place.x;
    for (int y = 0; y < rect.height; y++)
        for (int x = 0; x < rect.width; x++) {
            census->painted[cell] += is_painted(mask, x, y);
            census->light[cell] += is_light(mask, x, y);
        }
    census->any_transparent |= census->painted[cell] < rect.width * rect.height;
    return true;
}

bool mrf_allowed_init(MrfAllowed *allowed, const MrfInpaintMask *mask, const MrfFill *hole,
                      const MrfContext *context, GError **error)
{
    *allowed = (MrfAllowed){.mask = mask};
    if (!mask)
        return true;
    const size_t cells = (size_t)hole->columns * hole->rows;
    g_autofree int *painted = mrf_new(int, cells, error);
    g_autofree int *light = painted ? mrf_new(int, cells, error) : NULL;
    Census census = {hole, painted, light, false};
    if (!light || !mrf_mask_scan(mask, count_allowed, &census, context, error))
        return false;
    allowed->by_alpha = census.any_transparent;
    allowed->counts = allowed->by_alpha ? g_steal_pointer(&painted) : g_steal_pointer(&light);
    return true;
}

void mrf_allowed_clear(MrfAllowed *allowed)
{
    g_clear_pointer(&allowed->counts, g_free);
}

typedef struct {
    const MrfFill *hole;
    const MrfAllowed *allowed;
    const MrfInpaintMethod *method;
    MrfStage stage;
    GArray *pieces;
} Planner;

static MrfCellPart part_at(const Planner *planner, int column, int row)
{
    const MrfCell *cell = mrf_hole_cell(planner->hole, column, row);
    return cell ? cell->parts[planner->stage] : (MrfCellPart){0};
}

/* About how many pixels of `rect` may be copied, and the box round them. */
static double count_donors(const Planner *planner, const int *counts, MrfRect rect, MrfRect *box)
{
    const MrfRect cells = mrf_hole_cells_in(planner->hole, rect);
    double donors = 0;
    *box = (MrfRect){0};
    for (int row = cells.y; row < cells.y + cells.height; row++)
        for (int column = cells.x; column < cells.x + cells.width; column++) {
            const MrfRect whole = mrf_hole_cell_rect(planner->hole, column, row);
            const MrfRect shared = mrf_rect_intersect(whole, rect);
            const int area = whole.width * whole.height;
            const int count =
                counts ? counts[(ptrdiff_t)row * planner->hole->columns + column] : area;
            const int spare = MAX(count - part_at(planner, column, row).count, 0);
            donors += (double)spare * shared.width * shared.height / area;
            if (count > 0)
                *box = mrf_rect_union(*box, shared);
        }
    return donors;
}

/* Widens the margin round `rect` until it holds `wanted` donors, or all that there are. */
static MrfRect find_donors(const Planner *planner, const int *counts, MrfRect rect, int margin,
                           double wanted)
{
    const MrfRect picture = planner->hole->picture;
    for (MrfRect box;; margin += margin / 4)
        if (count_donors(planner, counts, mrf_rect_grow(rect, margin), &box) >= wanted ||
            margin > MAX(picture.width, picture.height))
            return box;
}

static void add_piece(const Planner *planner, MrfRect rect, size_t count)
{
    MrfPiece piece = {planner->method, planner->stage, rect, .count = count};
    const double wanted = MAX((double)DONOR_SHARE * count, LEAST_DONORS);
    if (planner->method->copies)
        piece.window = find_donors(planner, NULL, rect, COPY_MARGIN, wanted);
    else if (planner->stage == MRF_STAGE_THICK)
        piece.window = find_donors(planner, NULL, rect, HALO, HALO * HALO);
    else
        piece.window = mrf_rect_intersect(mrf_rect_grow(rect, HALO), planner->hole->picture);
    if (planner->method->copies && planner->allowed->mask)
        piece.donor = mrf_rect_intersect(
            find_donors(planner, planner->allowed->counts, rect, COPY_MARGIN, wanted),
            planner->allowed->mask->bounds);
    g_array_append_val(planner->pieces, piece);
}

/* How many of the lines of cells across `cells` go to the first half. The best cut passes through
 * little of the hole, and near the middle. */
static int find_cut(const Planner *planner, MrfRect cells, bool upright)
{
    const int lines = upright ? cells.width : cells.height;
    int best = 1;
    double least = INFINITY;
    for (int line = 1; line < lines; line++) {
        double crossed = 1;
        for (int i = 0; i < (upright ? cells.height : cells.width); i++) {
            const int column = cells.x + (upright ? line : i);
            const int row = cells.y + (upright ? i : line);
            crossed += MIN(part_at(planner, column, row).count,
                           part_at(planner, column - upright, row - !upright).count);
        }
        const double cost = crossed / MIN(line, lines - line);
        if (cost < least) {
            least = cost;
            best = line;
        }
    }
    return best;
}

/* A thick piece is cut only where that saves much, since the second half must then continue
 * whatever the first one made up. */
static bool should_cut(const Planner *planner, MrfRect cells, int occupied, size_t count)
{
    const int side = MAX(cells.width, cells.height);
    const double area = (double)cells.width * cells.height;
    if (planner->stage == MRF_STAGE_THIN)
        return side > THIN_CELLS || occupied < 0.7 * area;
    const double density = (double)count / (area * MRF_CELL_SIDE * MRF_CELL_SIDE);
    return side > THICK_CELLS ? density < 0.2 : side > SPARSE_CELLS && density < 0.04;
}

static void cut_into_pieces(const Planner *planner, MrfRect cells)
{
    MrfRect rect = {0};
    size_t count = 0;
    int occupied = 0;
    for (int row = cells.y; row < cells.y + cells.height; row++)
        for (int column = cells.x; column < cells.x + cells.width; column++) {
            const MrfCellPart part = part_at(planner, column, row);
            rect = mrf_rect_union(rect, part.bounds);
            count += part.count;
            occupied += part.count > 0;
        }
    if (count == 0)
        return;
    cells = mrf_hole_cells_in(planner->hole, rect);
    if (!should_cut(planner, cells, occupied, count)) {
        add_piece(planner, rect, count);
        return;
    }
    MrfRect first = cells;
    MrfRect second = cells;
    if (cells.width >= cells.height) {
        first.width = find_cut(planner, cells, true);
        second.x += first.width;
        second.width -= first.width;
    } else {
        first.height = find_cut(planner, cells, false);
        second.y += first.height;
        second.height -= first.height;
    }
    cut_into_pieces(planner, first);
    cut_into_pieces(planner, second);
}

static bool overlap(MrfRect a, MrfRect b)
{
    return !mrf_rect_is_empty(mrf_rect_intersect(a, b));
}

bool mrf_piece_depends(const MrfPiece *piece, const MrfPiece *earlier)
{
    return piece->stage == MRF_STAGE_THICK &&
           (overlap(piece->window, earlier->rect) || overlap(piece->donor, earlier->rect));
}

static void drop_unneeded(GArray *pieces, MrfRect region)
{
    for (unsigned i = pieces->len; i-- > 0;) {
        const MrfPiece *piece = &g_array_index(pieces, MrfPiece, i);
        bool needed = overlap(piece->rect, region);
        for (unsigned later = i + 1; !needed && later < pieces->len; later++)
            needed = mrf_piece_depends(&g_array_index(pieces, MrfPiece, later), piece);
        if (!needed)
            g_array_remove_index(pieces, i);
    }
}

GArray *mrf_pieces_plan(const MrfFill *hole, const MrfInpaintMethod *const methods[MRF_STAGES],
                        const MrfAllowed *allowed, MrfRect region)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(MrfPiece));
    for (MrfStage stage = 0; stage < MRF_STAGES; stage++)
        cut_into_pieces(&(Planner){hole, allowed, methods[stage], stage, pieces},
                        (MrfRect){0, 0, hole->columns, hole->rows});
    drop_unneeded(pieces, region);
    return pieces;
}
