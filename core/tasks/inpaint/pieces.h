/* Cutting the hole into pieces that are filled one by one, so that the cost follows its area and
 * not its bounding box. */
#pragma once

#include "tasks/inpaint/hole.h"
#include "tasks/inpaint/method.h"

typedef struct {
    const MrfInpaintMethod *method;
    MrfStage stage;
    MrfRect rect;   /* the piece is all that its stage has in here */
    MrfRect window; /* what the method sees */
    MrfRect donor;  /* what it may copy from, where that is not the window; else empty */
    size_t count;
} MrfPiece;

/* Where the user allows a fill to come from. */
typedef struct {
    const MrfInpaintMask *mask; /* NULL for everywhere */
    bool by_alpha;              /* and not by brightness */
    int *counts;                /* of the allowed pixels in each cell */
} MrfAllowed;

bool mrf_allowed_init(MrfAllowed *allowed, const MrfInpaintMask *mask, const MrfFill *hole,
                      const MrfContext *context, GError **error);
void mrf_allowed_clear(MrfAllowed *allowed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfAllowed, mrf_allowed_clear)

/* Whether a pixel of the mask, as its source gives it, is allowed. */
bool mrf_allowed_pixel(const MrfAllowed *allowed, const MrfImage *mask, int x, int y);

/* The MrfPieces that the pixels in `region` depend on, in the order of filling. */
GArray *mrf_pieces_plan(const MrfFill *hole, const MrfInpaintMethod *const methods[MRF_STAGES],
                        const MrfAllowed *allowed, MrfRect region);

/* Whether `piece` sees the fill of an earlier one. Thin pieces see none: their windows overlap by
 * enough to agree. */
bool mrf_piece_depends(const MrfPiece *piece, const MrfPiece *earlier);
