/* The work on one piece of the hole. */
#pragma once

#include "tasks/inpaint/pieces.h"

/* What all pieces share. */
typedef struct {
    const MrfSource *picture;
    const MrfAllowed *allowed;
    const MrfInpaintSettings *settings;
    const MrfFill *hole;
} MrfRepair;

typedef struct {
    const MrfRepair *repair;
    const MrfPiece *piece;
    MrfArena *arena;
    MrfPartialImage target, donor;
    bool saw_colour; /* whether any pixel round the piece was known and not transparent */
} MrfPieceWindow;

/* Resets the arena and reads the picture, so it belongs on the task's own thread. */
bool mrf_window_read(MrfPieceWindow *window, GError **error);

/* Puts the piece's fill into the hole's pixels. The caller marks them as filled. */
bool mrf_window_fill(MrfPieceWindow *window, const MrfContext *context, GError **error);
