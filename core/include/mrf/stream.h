/* How pixels enter and leave a task without the whole image being in memory.
 * Callbacks run on the thread that called the task, one at a time. */
#pragma once

#include "mrf/image.h"

typedef struct {
    int width, height;
    int colours; /* 1 or 3 */
    bool has_alpha;
    /* Fills `pixels`, which has the size of `rect` and mrf_source_planes() planes.
     * `rect` lies inside the source. */
    bool (*read)(void *data, MrfRect rect, const MrfImage *pixels, GError **error);
    void *data;
} MrfSource;

typedef struct {
    /* Takes the finished pixels of `rect`. Rectangles do not overlap, and come row by row. */
    bool (*write)(void *data, MrfRect rect, const MrfImage *pixels, GError **error);
    void *data;
} MrfSink;

static inline int mrf_source_planes(const MrfSource *source)
{
    return source->colours + source->has_alpha;
}

static inline MrfRect mrf_source_bounds(const MrfSource *source)
{
    return (MrfRect){0, 0, source->width, source->height};
}

/* Reads `image`, which must outlive the source. An image of 2 or 4 planes has alpha. */
MrfSource mrf_source_from_image(const MrfImage *image);

/* A sink that keeps the rectangle of the result at (x, y) that `image` has room for. */
typedef struct {
    const MrfImage *image;
    int x, y;
} MrfWindow;

MrfSink mrf_sink_from_window(MrfWindow *window);

/* A sink that passes rectangles on to `sink` as they are seen from the corner of `frame`. */
typedef struct {
    const MrfSink *sink;
    MrfRect frame;
} MrfShift;

MrfSink mrf_sink_from_shift(MrfShift *shift);
