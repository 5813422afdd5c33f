/* A view of a task's result that the user zooms and pans. A worker thread computes it, one job at a
 * time, so the window never waits. */
#pragma once

#include <gtk/gtk.h>

#include "common/procedure.h"
#include "mrf/stream.h"

typedef struct {
    /* Set by `begin`. They stay valid until the next `begin`, or the dialog's end. */
    const MrfSource *source;
    const MrfSource *coverage; /* optional, as in MrfOutput */

    MrfRect region; /* what is in view of the source; its corner is a multiple of `shrink` */
    int shrink;     /* a power of 2: the side of the square that one pixel of `after` stands for */
    /* `region` reduced by `shrink`, as red, green and blue times alpha, and alpha. It starts as the
     * source, and is shown when `render` succeeds. Change it directly, or through `sink`. */
    MrfImage after;
    /* Takes full-size pixels as an MrfOutput copy does, anywhere, and shows them as they come. */
    MrfSink sink;
    const void *settings; /* a copy of the call's */
    MrfContext context;   /* cancelled when the job is out of date */
    char *status; /* optional: `render` may leave a line for the user, which the job frees */
} MrfPreviewJob;

typedef enum {
    MRF_POINTER_PRESS,
    MRF_POINTER_DRAG,
    MRF_POINTER_RELEASE,
    MRF_POINTER_HOVER,
    MRF_POINTER_LEAVE,
} MrfPointerAction;

typedef struct {
    MrfPointerAction action;
    double x, y; /* in the source; the first pixel's centre is at 0.5, 0.5 */
    int button;  /* 1 or 3, from press to release */
    GdkModifierType modifiers;
} MrfPointer;

/* All but `render` run on the host thread. An error is shown under the unchanged source. */
typedef struct {
    /* Sets the job's source. The worker is idle, so this is also where to hand it new data. */
    bool (*begin)(void *data, MrfPreviewJob *job, GError **error);
    /* On the worker. It may read drawables and keep caches, and calls neither GTK nor libgimp. */
    bool (*render)(void *data, MrfPreviewJob *job, GError **error);
    /* Optional: after every job, however it ended, with the worker idle. */
    void (*end)(void *data);
    /* Optional. Returns true to take a press and its drag, which otherwise pans the view. */
    bool (*pointer)(void *data, const MrfPointer *pointer);
    /* Optional: draws on top, in the source's coordinates. A screen pixel is 1 / `zoom` wide. */
    void (*draw)(void *data, cairo_t *cairo, double zoom);
    void *data;
    /* The part of the source to start at, at 100% or zoomed out to hold it; empty for the centre.
     */
    MrfRect focus;
} MrfPreviewClient;

typedef struct MrfPreview MrfPreview;

typedef enum {
    MRF_PREVIEW_REDRAW,  /* only what `draw` shows has changed */
    MRF_PREVIEW_FOLLOW,  /* compute again once the running job is done, as during a stroke */
    MRF_PREVIEW_RESTART, /* cancel it, and compute again */
    MRF_PREVIEW_RELOAD,  /* likewise, and `begin` will give another source */
} MrfPreviewChange;

/* A change of a setting restarts the preview by itself. */
void mrf_preview_update(MrfPreview *preview, MrfPreviewChange change);

/* For dialog.c. */
MrfPreview *mrf_preview_new(const MrfPreviewClient *client, const MrfCall *call);
GtkWidget *mrf_preview_widget(const MrfPreview *preview);

/* Cancels the running job, and runs the main loop until it has ended. */
void mrf_preview_stop(MrfPreview *preview);

/* Once it is stopped, and its widget destroyed. */
void mrf_preview_free(MrfPreview *preview);
