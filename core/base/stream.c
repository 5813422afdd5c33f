#include "mrf/stream.h"

static bool read_image(void *data, MrfRect rect, const MrfImage *pixels,
                       G_GNUC_UNUSED GError **error)
{
    const MrfImage view = mrf_image_crop(data, rect);
    mrf_image_copy(pixels, &view);
    return true;
}

MrfSource mrf_source_from_image(const MrfImage *image)
{
    return (MrfSource){.width = image->width,
                       .height = image->height,
                       .colours = image->planes >= 3 ? 3 : 1,
                       .has_alpha = image->planes % 2 == 0,
                       .read = read_image,
                       .data = (void *)image};
}

static bool write_window(void *data, MrfRect rect, const MrfImage *pixels,
                         G_GNUC_UNUSED GError **error)
{
    const MrfWindow *window = data;
    const MrfRect frame = {window->x, window->y, window->image->width, window->image->height};
    const MrfRect shared = mrf_rect_intersect(rect, frame);
    if (mrf_rect_is_empty(shared))
        return true;
    MrfImage to = mrf_image_crop(window->image, mrf_rect_within(shared, frame));
    const MrfImage from = mrf_image_crop(pixels, mrf_rect_within(shared, rect));
    to.planes = MIN(to.planes, from.planes);
    mrf_image_copy(&to, &from);
    return true;
}

MrfSink mrf_sink_from_window(MrfWindow *window)
{
    return (MrfSink){write_window, window};
}

static bool write_shifted(void *data, MrfRect rect, const MrfImage *pixels, GError **error)
{
    const MrfShift *shift = data;
    return shift->sink->write(shift->sink->data, mrf_rect_within(rect, shift->frame), pixels,
                              error);
}

MrfSink mrf_sink_from_shift(MrfShift *shift)
{
    return (MrfSink){write_shifted, shift};
}
