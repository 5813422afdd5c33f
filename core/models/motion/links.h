/* Temporal links: multinomial switches that join a place in one frame to one of several
 * destinations in another, or to none (Lin and Fisher, section 4.1). The flow is their prior, and
 * the present estimates of the frames are their evidence. Given the switches, the linked pixels are
 * further observations of the frame, which a still model then restores. */
#pragma once

#include "models/motion/flow.h"
#include "mrf/noise.h"

typedef enum { MRF_EARLIER, MRF_LATER, MRF_SIDES } MrfSide;

static inline int mrf_side_step(MrfSide side)
{
    return side == MRF_LATER ? 1 : -1;
}

/* Views of one frame, finite and in opponent colours. */
typedef struct {
    MrfImage observed;                /* the estimate where a pixel is missing */
    MrfImage known;                   /* 1, or 0 where a pixel is missing; empty when none is */
    MrfImage estimate;                /* clique links and dust need only its luma */
    MrfMotionField motion[MRF_SIDES]; /* to the next frame on each side that has one */
    /* For pixel links, what each side has told this frame: colours, then their precision. */
    MrfImage messages[MRF_SIDES];
} MrfLinkFrame;

static inline float mrf_frame_known(const MrfLinkFrame *frame, int x, int y)
{
    return mrf_known_at(&frame->known, x, y);
}

typedef struct {
    const MrfLinkFrame *frame; /* in an array, between its neighbours */
    int neighbours[MRF_SIDES]; /* how many it may link to */
    const MrfNoise *noise;     /* more than none */
    float trust;               /* 0 to 1: multiplies the weight of every link */
} MrfLinkJob;

/* Images of the frame's size, from mrf_image_init() and still 0. */
typedef struct {
    MrfImage pixels; /* the frame's observations merged with those that it links to */
    MrfImage weight; /* their precision, as a multiple of the noise's */
    /* The mean link, x and y in pixels: to the next frame, or else from the one before. */
    MrfImage directions; /* may be empty */
    MrfImage messages[MRF_SIDES];
} MrfLinked;

/* The side whose links give the directions. */
static inline MrfSide mrf_link_shown_side(const MrfLinkJob *job)
{
    return job->neighbours[MRF_LATER] ? MRF_LATER : MRF_EARLIER;
}

/* Links each 8x8 clique to every neighbour, along the chained flows. */
bool mrf_link_cliques(const MrfLinkJob *job, MrfLinked *linked, const MrfContext *context,
                      GError **error);

/* The paper's links, from each pixel to the next frame on either side. It allocates
 * `linked->messages`, which carry the observations one frame further in each round. */
bool mrf_link_pixels(const MrfLinkJob *job, MrfLinked *linked, const MrfContext *context,
                     GError **error);
