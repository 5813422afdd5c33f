/* Dense optical flow, coarse to fine: robust constancy of brightness and of its gradient, with
 * total variation that gives way at edges. */
#pragma once

#include "mrf/context.h"
#include "mrf/image.h"

typedef enum {
    MRF_MOTION_COARSE, /* a vector for each 2x2 pixels, in about a fifth of the time */
    MRF_MOTION_FINE,   /* a vector for each pixel */
} MrfMotionDetail;

typedef struct {
    float x, y;
} MrfMotion;

typedef struct {
    MrfImage vectors; /* x and y, in units of `spacing` */
    int spacing;      /* pixels between vectors */
} MrfMotionField;

/* A frame as the flow sees it. */
typedef struct {
    MrfImage luma;  /* the first plane counts: finite, with about 1 for white */
    MrfImage known; /* 1, or 0 where a pixel is missing; empty when none is */
} MrfLuma;

static inline float mrf_known_at(const MrfImage *known, int x, int y)
{
    return known->data ? mrf_image_row(known, 0, y)[x] : 1;
}

/* Finds where each pixel of `from` is in `to`. Both have the same size, and hold noise of about the
 * deviation `sigma`. */
bool mrf_motion_estimate(MrfMotionField *flow, const MrfLuma *from, const MrfLuma *to, float sigma,
                         MrfMotionDetail detail, const MrfContext *context, GError **error);
void mrf_motion_clear(MrfMotionField *flow);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfMotionField, mrf_motion_clear)

/* The motion in pixels at any position; outside the frame, that of the nearest border. */
static inline MrfMotion mrf_motion_at(const MrfMotionField *flow, float x, float y)
{
    const MrfImage *vectors = &flow->vectors;
    const float spacing = (float)flow->spacing;
    x = CLAMP((x + 0.5f) / spacing - 0.5f, 0, (float)(vectors->width - 1));
    y = CLAMP((y + 0.5f) / spacing - 0.5f, 0, (float)(vectors->height - 1));
    const int left = (int)x, top = (int)y;
    const int right = MIN(left + 1, vectors->width - 1);
    const float across = x - (float)left, down = y - (float)top;
    float motion[2];
    for (int axis = 0; axis < 2; axis++) {
        const float *upper = mrf_image_row(vectors, axis, top);
        const float *lower = mrf_image_row(vectors, axis, MIN(top + 1, vectors->height - 1));
        const float above = upper[left] + across * (upper[right] - upper[left]);
        const float below = lower[left] + across * (lower[right] - lower[left]);
        motion[axis] = spacing * (above + down * (below - above));
    }
    return (MrfMotion){motion[0], motion[1]};
}

/* Chains flows: what started at (x, y) and has moved by `so_far` goes one frame further. */
static inline MrfMotion mrf_motion_follow(const MrfMotionField *flow, float x, float y,
                                          MrfMotion so_far)
{
    const MrfMotion step = mrf_motion_at(flow, x + so_far.x, y + so_far.y);
    return (MrfMotion){so_far.x + step.x, so_far.y + step.y};
}
