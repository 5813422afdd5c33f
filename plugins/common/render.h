/* One job of a preview, on its worker thread. For preview.c. */
#pragma once

#include "common/preview.h"

/* A part of the source as the screen shows it. */
typedef struct {
    cairo_surface_t *surface; /* NULL when there is none */
    MrfRect region;
    int shrink;
} MrfPicture;

/* What outlives a job. The host thread may use `original` and `result` under the lock. */
typedef struct {
    GMutex lock;
    MrfPicture original, result;
    MrfImage before; /* `original` in floats */
    char *status;    /* the job's, from when it last showed pixels until the host thread takes it */
    double fraction;
    bool touched; /* a picture has changed */
    bool cancelled, closing;
} MrfStage;

typedef struct {
    MrfPreviewJob job;
    const MrfPreviewClient *client;
    MrfStage *stage;
    bool reload;   /* the source is not the last job's */
    bool rendered; /* false to load the source only */
    GError *error;
} MrfRender;

/* Takes a job that has its source, region, shrink, settings and number of threads. */
void mrf_render(MrfRender *render);

void mrf_picture_paint(const MrfPicture *picture, cairo_t *cairo, cairo_filter_t filter);
void mrf_stage_clear(MrfStage *stage);
