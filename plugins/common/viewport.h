/* A drawing area with scroll bars and zoom buttons, over a picture of any size. For preview.c. */
#pragma once

#include "common/preview.h"

typedef struct {
    void (*moved)(void *data);
    void (*draw)(void *data, cairo_t *cairo, double zoom); /* in the picture's coordinates */
    bool (*pointer)(void *data, const MrfPointer *pointer);
    void *data;
} MrfViewportClient;

typedef struct {
    GtkWidget *widget, *area;
    GtkWidget *buttons; /* for the caller to place */
    double zoom;

    /* Private. */
    MrfViewportClient client;
    GtkAdjustment *scroll[2]; /* x and y, in the picture's pixels */
    GtkWidget *percent;
    int size[2], screen[2]; /* of the picture, and of the area */
    int button;             /* the one held down, or 0 */
    bool panning;
    bool fitted;    /* zoomed out to the whole picture, which it stays in a resized window */
    double grip[2]; /* the picture's point under the pointer while panning */
} MrfViewport;

void mrf_viewport_init(MrfViewport *viewport, const MrfViewportClient *client);

/* Sets the picture's size and centres `focus`, zoomed out if it does not fit at 100%. */
void mrf_viewport_show(MrfViewport *viewport, int width, int height, MrfRect focus);

MrfRect mrf_viewport_visible(const MrfViewport *viewport);
