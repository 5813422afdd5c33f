#include "inpaint/scene.h"

#include <glib/gi18n-lib.h>

#include "common/visible.h"

enum { MERGED_MARGIN = 256 };

static bool open_selection(MrfSelection *selection, MrfId image, MrfRect frame, GError **error)
{
    if (!mrf_selection_open(selection, image, frame, error))
        return false;
    if (!selection->coverage)
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT,
                            _("There is no selection. Select the part of the picture to fill."));
    return selection->coverage != NULL;
}

/* Merging is slow, so without a source it keeps to what a fill could draw on. */
static MrfDrawable *open_merged(const MrfCall *call, GError **error)
{
    MrfRect bounds = mrf_visible_bounds(call->image);
    g_auto(MrfSelection) selection = {0};
    if (!open_selection(&selection, call->image, bounds, error))
        return NULL;
    const int margin = MERGED_MARGIN + MIN(selection.box.width, selection.box.height);
    if (call->arguments[MRF_INPAINT_ARGUMENT_SOURCE].id == MRF_NONE)
        bounds = mrf_rect_intersect(bounds, mrf_rect_grow(selection.box, margin));
    return mrf_visible_open(call->image, bounds, error);
}

bool mrf_scene_open(MrfScene *scene, const MrfCall *call, GError **error)
{
    const MrfId source = call->arguments[MRF_INPAINT_ARGUMENT_SOURCE].id;
    scene->merged = ((const MrfInpaintSettings *)call->settings)->sample_merged;
    scene->picture =
        scene->merged ? open_merged(call, error) : mrf_drawable_open(call->drawable, error);
    if (!scene->picture ||
        !open_selection(&scene->selection, call->image, scene->picture->bounds, error))
        return false;
    scene->input = (MrfInpaintInput){
        scene->picture->source, .selection = {*scene->selection.coverage, scene->selection.box}};
    if (source == MRF_NONE)
        return true;

    const MrfRect frame = scene->picture->bounds;
    scene->source = mrf_drawable_open_in(source, frame, error);
    if (!scene->source)
        return false;
    scene->allowed =
        (MrfInpaintMask){scene->source->source, mrf_rect_within(scene->source->bounds, frame)};
    scene->input.allowed = &scene->allowed;
    return true;
}

void mrf_scene_clear(MrfScene *scene)
{
    if (scene->picture)
        (scene->merged ? mrf_visible_close : mrf_drawable_free)(scene->picture);
    g_clear_pointer(&scene->source, mrf_drawable_free);
    mrf_selection_clear(&scene->selection);
    *scene = (MrfScene){0};
}
