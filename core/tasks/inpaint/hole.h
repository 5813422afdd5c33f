/* The hole as a list of its pixels, kept in a grid of cells, so that memory follows its area. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "mrf/inpaint.h"

enum { MRF_CELL_SIDE = 64 };

/* The thin parts of the hole are filled first, and then count as known. */
typedef enum { MRF_STAGE_THIN, MRF_STAGE_THICK, MRF_STAGES } MrfStage;

typedef struct {
    uint8_t x, y;  /* in the cell */
    uint8_t stage; /* MrfStage */
    float strength;
    float value[4]; /* the fill: colours, then alpha, which is there even if the picture has none */
} MrfHolePixel;

/* What one stage has of a cell. */
typedef struct {
    MrfRect bounds; /* in the picture */
    int count;
    bool filled;
} MrfCellPart;

typedef struct {
    int x, y; /* of its corner in the picture */
    MrfCellPart parts[MRF_STAGES];
    int count;
    MrfHolePixel pixels[];
} MrfCell;

struct MrfFill {
    MrfRect picture;
    int colours;
    int columns, rows;
    MrfCell **cells; /* NULL where there is no hole */
    size_t count;
};

/* The grown selection, with all its pixels in the thick stage. */
MrfFill *mrf_hole_read(const MrfInpaintInput *input, int grow, const MrfContext *context,
                       GError **error);

/* Moves to the thin stage the pixels that no disc of about 9 pixels across covers while it lies
 * inside the hole. */
bool mrf_hole_find_thin(const MrfFill *hole, const MrfContext *context, GError **error);

/* The cells that a rectangle of the picture touches, as a rectangle of the grid. */
MrfRect mrf_hole_cells_in(const MrfFill *hole, MrfRect rect);

static inline MrfCell *mrf_hole_cell(const MrfFill *hole, int column, int row)
{
    return hole->cells[(ptrdiff_t)row * hole->columns + column];
}

/* Where a cell lies in the picture, whether or not it has a hole. */
static inline MrfRect mrf_hole_cell_rect(const MrfFill *hole, int column, int row)
{
    return mrf_rect_intersect(hole->picture, (MrfRect){column * MRF_CELL_SIDE, row * MRF_CELL_SIDE,
                                                       MRF_CELL_SIDE, MRF_CELL_SIDE});
}

/* Walks over the pixels of the hole inside a rectangle: `while (mrf_hole_next(&walk))`. */
typedef struct {
    const MrfFill *hole;
    MrfRect rect, cells;
    int cell_index, pixel_index;
    MrfCell *cell;
    MrfHolePixel *pixel;
    int x, y; /* of the pixel, from the rectangle's corner */
} MrfHoleWalk;

static inline MrfHoleWalk mrf_hole_walk(const MrfFill *hole, MrfRect rect)
{
    return (MrfHoleWalk){hole, rect, .cells = mrf_hole_cells_in(hole, rect)};
}

static inline bool mrf_hole_next(MrfHoleWalk *walk)
{
    for (;;) {
        while (walk->cell && walk->pixel_index < walk->cell->count) {
            walk->pixel = &walk->cell->pixels[walk->pixel_index++];
            walk->x = walk->cell->x + walk->pixel->x - walk->rect.x;
            walk->y = walk->cell->y + walk->pixel->y - walk->rect.y;
            if (walk->x >= 0 && walk->y >= 0 && walk->x < walk->rect.width &&
                walk->y < walk->rect.height)
                return true;
        }
        const MrfRect cells = walk->cells;
        if (walk->cell_index >= cells.width * cells.height)
            return false;
        walk->cell = mrf_hole_cell(walk->hole, cells.x + walk->cell_index % cells.width,
                                   cells.y + walk->cell_index / cells.width);
        walk->cell_index++;
        walk->pixel_index = 0;
    }
}

/* Reads a mask piece by piece, and gives `visit` what lies in each cell of the grid. */
typedef bool (*MrfCellFunc)(void *data, MrfRect rect, const MrfImage *pixels, GError **error);
bool mrf_mask_scan(const MrfInpaintMask *mask, MrfCellFunc visit, void *data,
                   const MrfContext *context, GError **error);
