/* The inside of mrf/strokes.h. */
#pragma once

#include "mrf/strokes.h"

struct MrfStrokes {
    int width, height;
    GArray **rows; /* of MrfRun; NULL for a row that was never painted */
    MrfInk paper;  /* what was left out as paper, if anything */
};

/* Replaces what was there. The run lies inside the image; without ink it erases. */
void mrf_strokes_put(MrfStrokes *strokes, int y, MrfRun run);

/* Any position may be asked for. */
MrfInk mrf_strokes_at(const MrfStrokes *strokes, int x, int y);

/* What a person would call an ink. Hues are a bit for each strong channel, red lowest. */
typedef enum {
    MRF_HUE_BLACK = 0,
    MRF_HUE_RED = 1,
    MRF_HUE_GREEN = 2,
    MRF_HUE_WHITE = 7,
    MRF_HUE_GREY,
    MRF_HUES,
} MrfHue;

MrfHue mrf_ink_hue(MrfInk ink);
