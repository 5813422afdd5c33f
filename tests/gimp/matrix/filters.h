/* The five procedures behind one face, each with a job on the same picture. */
#pragma once

#include "gimp/harness.h"
#include "mrf/settings.h"

typedef struct {
    int image, layer;
    int drawable; /* the layer, or its group */
    int x, y;     /* the layer's offsets */
    int strokes;  /* Segment's */
} Stage;

typedef struct {
    const MrfSetting *settings; /* with the row "method", if there are methods to go through */
    /* Turns the clean picture into the input, and into what the canvas should show afterwards. */
    void (*pose)(const MrfImage *input, const MrfImage *wanted);
    /* Optional: adds what the procedure needs besides the layer. */
    void (*furnish)(Stage *stage, const MrfImage *wanted);
    /* Returns the call's reply, with the new layer or group as its first value. */
    Reply (*call)(const Stage *stage, const char *method);
    double gain;         /* the least, in dB, of any method */
    bool uses_selection; /* for its own ends, and so it may change pixels outside */
} Filter;

enum { DENOISE, SEGMENT, FRAMES, COMPARE, INPAINT, FILTER_COUNT };
extern const Filter filters[FILTER_COUNT];

/* A shaded disc on a ramp. Alpha, if any, is 0 in the leftmost columns and 1 elsewhere. */
MrfImage clean_picture(int width, int height, int planes);

enum { HIDDEN_COLUMNS = 6 };
