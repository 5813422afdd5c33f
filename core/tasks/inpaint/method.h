/* What an inpainting method provides. A new one is an MrfInpaintMethod in methods/, and a row in
 * the table in settings.c. The driver sees to the hole's parts, transparency and grain. */
#pragma once

#include "models/patches/patches.h"
#include "mrf/inpaint.h"

/* The noise that a model takes the known pixels to have. */
#define MRF_INPAINT_SIGMA (1 / 255.f)

typedef struct {
    /* Fill `target`, whose pixels that are not known hold 0. Only a method that copies is given
     * a donor, and alpha among the planes; the others get alpha as a grey picture of its own. */
    MrfPatches problem;
    bool thick; /* whether the hole may be more than about 8 pixels thick */
    MrfArena *scratch;
    const MrfContext *context;
} MrfInpaintJob;

typedef struct {
    MrfChoice choice;
    bool copies; /* so it needs wide surroundings, and brings their grain along */
    bool (*run)(const MrfInpaintJob *job, GError **error);
    /* For a slow method, as mrf_forecast_seconds() takes it: for each channel of the windows, and
     * on top of that for each channel of the hole. */
    struct {
        double window, hole;
    } cost;
} MrfInpaintMethod;

extern const MrfInpaintMethod mrf_inpaint_switchable_foe, mrf_inpaint_patches,
    mrf_inpaint_switchable, mrf_inpaint_gaussian, mrf_inpaint_foe, mrf_inpaint_bp_student,
    mrf_inpaint_bp_foe;
