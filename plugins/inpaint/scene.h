/* A call's picture, selection and source, lined up as the core's input. */
#pragma once

#include "common/drawable.h"
#include "common/procedure.h"
#include "mrf/inpaint.h"

enum { MRF_INPAINT_ARGUMENT_METHOD, MRF_INPAINT_ARGUMENT_SOURCE };

/* Start it zeroed, and do not move it. */
typedef struct {
    MrfDrawable *picture;
    bool merged;
    MrfSelection selection;
    MrfDrawable *source; /* or NULL */
    MrfInpaintMask allowed;
    MrfInpaintInput input;
} MrfScene;

/* Fails when nothing is selected. */
bool mrf_scene_open(MrfScene *scene, const MrfCall *call, GError **error);
void mrf_scene_clear(MrfScene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfScene, mrf_scene_clear)
