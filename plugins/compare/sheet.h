/* The side-by-side sheet: the same part of several pictures at full size, each over its label. */
#pragma once

#include "common/output.h"

typedef struct {
    const MrfSource *picture;
    const char *title;
    char *figures;
} MrfPanel;

/* A layer for `image`. The pictures have one size, and the part is the middle of `box` in them. */
MrfOutput *mrf_sheet_new(MrfId image, const MrfPanel *panels, int count, MrfRect box,
                         GError **error);
