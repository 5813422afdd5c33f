/* Lin and Fisher's switchable MRF: a Gaussian MRF with a switch on each observation and each link,
 * and all its weights derived from the noise. */
#pragma once

#include "inference/gaussian/field.h"
#include "mrf/noise.h"

typedef enum {
    MRF_SWITCHES_POOLED, /* neighbouring links share their evidence: the best picture */
    MRF_SWITCHES_EXACT,  /* equations 14 and 15, with the variances of equations 17 to 19 */
    MRF_SWITCHES_ON,     /* a plain Gaussian MRF */
} MrfSwitches;

/* An image without data is one that is not given. All have one size, and may be views. */
typedef struct {
    /* In the opponent colours of base/colour.h. Finite: what a hole holds is the first guess. */
    MrfImage pixels;
    /* Optional: each pixel's precision as a multiple of the noise's, and 0 in a hole. */
    MrfImage weight;
    /* Optional: what other tasks add to each link's log-odds of being on (section 4.2). A plane
     * for each of the first offsets; further links get nothing. */
    MrfImage link_odds;
    /* Positive. For a clean picture, white noise of about 1 / 255. Tone gains are not read. */
    const MrfNoise *noise;
    MrfSwitches switches;
    /* Solves each round to convergence, which holes more than a few pixels wide need. */
    bool large_holes;
} MrfSwitchable;

/* The caller gives the images that it wants filled. */
typedef struct {
    MrfImage mean;  /* may be the model's `pixels` */
    MrfImage links; /* the chance that each is on, for up to MRF_LINKS_8 offsets; 0 outside */
    MrfImage observations; /* the chance that each pixel is no outlier; 0 in a hole */
    MrfImage deviation;    /* of luma; tree-reweighted, so it errs on the high side */
} MrfSwitchablePosterior;

/* Uses the context's threads and about 130 bytes of scratch a pixel (three times that with exact
 * switches or large holes), which it takes back. */
bool mrf_switchable_infer(const MrfSwitchable *model, const MrfSwitchablePosterior *posterior,
                          MrfArena *scratch, const MrfContext *context, GError **error);
