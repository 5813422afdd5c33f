/* What the suites of Segment share. */
#pragma once

#include "gimp/harness.h"
#include "segment/scenes.h"

#define SEGMENT "plug-in-mrf-segment"
#define TITLE "Segment from Scribbles"

typedef struct {
    int image, photograph, strokes;
} Stack;

/* A new image of scene_disc(), under scene_strokes() if it is `painted`. */
Stack stack_new(int width, int height, int colours, GimpPrecision precision, bool painted);

int stack_add_strokes(int image, const MrfStrokes *strokes, int x, int y);

Reply call_segment(Stack stack, const char *options);

/* Of a mask, channel or selection. */
void assert_is_disc(int drawable);

void add_dialog_tests(TCase *tests);
