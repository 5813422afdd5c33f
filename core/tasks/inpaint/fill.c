/* Handing over the finished fill. */
#include <math.h>

#include "tasks/inpaint/hole.h"

static bool next_filled(MrfHoleWalk *walk)
{
    while (mrf_hole_next(walk))
        if (walk->cell->parts[walk->pixel->stage].filled)
            return true;
    return false;
}

static MrfRect cell_bounds(const MrfCell *cell)
{
    return cell ? mrf_rect_union(cell->parts[MRF_STAGE_THIN].bounds,
                                 cell->parts[MRF_STAGE_THICK].bounds)
                : (MrfRect){0};
}

MrfRect mrf_fill_bounds(const MrfFill *fill)
{
    MrfRect bounds = {0};
    for (ptrdiff_t i = 0; i < (ptrdiff_t)fill->columns * fill->rows; i++)
        bounds = mrf_rect_union(bounds, cell_bounds(fill->cells[i]));
    return bounds;
}

bool mrf_fill_is_opaque(const MrfFill *fill)
{
    for (MrfHoleWalk walk = mrf_hole_walk(fill, fill->picture); next_filled(&walk);)
        if (walk.pixel->value[fill->colours] < 1)
            return false;
    return true;
}

/* Each colour counts by its alpha, so what is hidden stays out; so does what is not finite. */
static void blend_pixel(const MrfHolePixel *pixel, int colours, const MrfImage *pixels, int x,
                        int y)
{
    float *alpha = pixels->planes > colours ? &mrf_image_row(pixels, colours, y)[x] : NULL;
    const float old_alpha = alpha && isfinite(*alpha) ? *alpha : 1;
    const float new_alpha = pixel->value[colours];
    const float kept = (1 - pixel->strength) * old_alpha;
    const float old_share = kept > 0 ? kept / (kept + pixel->strength * new_alpha) : 0;
    for (int plane = 0; plane < colours; plane++) {
        float *colour = &mrf_image_row(pixels, plane, y)[x];
        const float gap = old_share > 0 && isfinite(*colour) ? *colour - pixel->value[plane] : 0;
        *colour = pixel->value[plane] + old_share * gap;
    }
    if (alpha)
        *alpha = new_alpha + (1 - pixel->strength) * (old_alpha - new_alpha);
}

void mrf_fill_apply(const MrfFill *fill, MrfRect rect, const MrfImage *pixels)
{
    for (MrfHoleWalk walk = mrf_hole_walk(fill, rect); next_filled(&walk);)
        blend_pixel(walk.pixel, fill->colours, pixels, walk.x, walk.y);
}

static void draw_layer(const MrfFill *fill, MrfRect rect, const MrfImage *pixels)
{
    mrf_image_fill(pixels, 0);
    for (MrfHoleWalk walk = mrf_hole_walk(fill, rect); next_filled(&walk);) {
        for (int plane = 0; plane <= fill->colours; plane++)
            mrf_image_row(pixels, plane, walk.y)[walk.x] = walk.pixel->value[plane];
        mrf_image_row(pixels, fill->colours, walk.y)[walk.x] *= walk.pixel->strength;
    }
}

/* Over `picture`, or over nothing. */
static bool write_cells(const MrfFill *fill, const MrfSource *picture, MrfRect region,
                        const MrfSink *sink, GError **error)
{
    g_auto(MrfImage) buffer = {0};
    if (!mrf_image_init(&buffer, MRF_CELL_SIDE, MRF_CELL_SIDE,
                        picture ? mrf_source_planes(picture) : fill->colours + 1, error))
        return false;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)fill->columns * fill->rows; i++) {
        const MrfRect rect = mrf_rect_intersect(cell_bounds(fill->cells[i]), region);
        if (mrf_rect_is_empty(rect))
            continue;
        const MrfImage pixels = mrf_image_crop(&buffer, mrf_rect_within(rect, rect));
        if (picture && !picture->read(picture->data, rect, &pixels, error))
            return false;
        (picture ? mrf_fill_apply : draw_layer)(fill, rect, &pixels);
        if (!sink->write(sink->data, rect, &pixels, error))
            return false;
    }
    return true;
}

bool mrf_fill_write(const MrfFill *fill, const MrfSink *sink, GError **error)
{
    return write_cells(fill, NULL, fill->picture, sink, error);
}

bool mrf_fill_write_repaired(const MrfFill *fill, const MrfSource *picture, MrfRect region,
                             const MrfSink *sink, GError **error)
{
    return write_cells(fill, picture, region, sink, error);
}

static bool read_footprint(void *data, MrfRect rect, const MrfImage *pixels,
                           G_GNUC_UNUSED GError **error)
{
    mrf_image_fill(pixels, 0);
    for (MrfHoleWalk walk = mrf_hole_walk(data, rect); next_filled(&walk);)
        mrf_image_row(pixels, 0, walk.y)[walk.x] = 1;
    return true;
}

MrfSource mrf_fill_footprint(const MrfFill *fill)
{
    return (MrfSource){fill->picture.width, fill->picture.height, 1, false,
                       read_footprint,      (void *)fill};
}
