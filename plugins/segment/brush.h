/* The dialog's brush: its controls, and what it has painted, which can be undone. */
#pragma once

#include "common/dialog.h"
#include "segment/inputs.h"

typedef struct {
    /* The layer's strokes and the painted ones; NULL while there are neither. */
    MrfStrokes *strokes;
    GtkWidget *undo;

    /* Private. */
    const MrfInputs *inputs;
    GArray *lines;
    MrfPoint pointer;
    bool hovering, by_colour;
    GtkWidget *keep, *discard, *erase, *colour, *size;
    void (*changed)(void *data);
    void *data;
} MrfBrush;

/* Adds the controls. `changed` runs whenever the user changes the strokes. */
void mrf_brush_init(MrfBrush *brush, MrfDialog *dialog, const MrfInputs *inputs,
                    void (*changed)(void *data), void *data);
void mrf_brush_clear(MrfBrush *brush);

/* Paints everything again, after the inputs have changed. It stays where it is on the canvas. */
void mrf_brush_replay(MrfBrush *brush);

void mrf_brush_set_regions(MrfBrush *brush, MrfRegions regions);
bool mrf_brush_has_painted(const MrfBrush *brush);

/* As in MrfPreviewClient. */
bool mrf_brush_point(MrfBrush *brush, const MrfPointer *pointer);
void mrf_brush_draw(const MrfBrush *brush, cairo_t *cairo, double zoom);
