/* A method for frames: a kind of temporal link, and the still model that restores a frame from what
 * its links observe. A new one is a row in the table in settings.c. */
#pragma once

#include "models/motion/links.h"
#include "mrf/frames.h"

enum { MRF_MAX_RADIUS = 16 };

typedef struct {
    MrfChoice choice;
    const char *still; /* the name of a denoise method */
    bool (*link)(const MrfLinkJob *job, MrfLinked *linked, const MrfContext *context,
                 GError **error);
    /* Whether links reach only the next frame, so that it takes a round for each of the radius. */
    bool stepwise;
    bool reads_chroma; /* of the estimates; if not, the window keeps only their luma */
} MrfFramesMethod;
