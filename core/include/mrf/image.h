/* Planar float images, and views into them.
 *
 * Colours are on the perceptual (gamma-encoded) scale, 0 for black and 1 for white, and may lie
 * outside that range. Alpha, where there is one, is straight and is the plane after the colours. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "mrf/error.h"

typedef struct {
    int x, y, width, height;
} MrfRect;

typedef struct {
    float *data;
    int width, height, planes;
    ptrdiff_t row_stride, plane_stride; /* in floats */
    void *memory;                       /* what mrf_image_clear() frees; NULL in a view */
} MrfImage;

static inline bool mrf_rect_is_empty(MrfRect rect)
{
    return rect.width <= 0 || rect.height <= 0;
}

static inline MrfRect mrf_rect_grow(MrfRect rect, int margin)
{
    return (MrfRect){rect.x - margin, rect.y - margin, rect.width + 2 * margin,
                     rect.height + 2 * margin};
}

/* Extends it up and to the left, so that its corner is a multiple of `step`. */
static inline MrfRect mrf_rect_align(MrfRect rect, int step)
{
    const int left = rect.x % step, top = rect.y % step;
    return (MrfRect){rect.x - left, rect.y - top, rect.width + left, rect.height + top};
}

/* `rect` as seen from the corner of `frame`. */
static inline MrfRect mrf_rect_within(MrfRect rect, MrfRect frame)
{
    return (MrfRect){rect.x - frame.x, rect.y - frame.y, rect.width, rect.height};
}

MrfRect mrf_rect_intersect(MrfRect a, MrfRect b);

/* The box round both. An empty rectangle adds nothing to it. */
static inline MrfRect mrf_rect_union(MrfRect a, MrfRect b)
{
    if (mrf_rect_is_empty(a) || mrf_rect_is_empty(b))
        return mrf_rect_is_empty(a) ? b : a;
    const int x = MIN(a.x, b.x);
    const int y = MIN(a.y, b.y);
    return (MrfRect){x, y, MAX(a.x + a.width, b.x + b.width) - x,
                     MAX(a.y + a.height, b.y + b.height) - y};
}

static inline float *mrf_image_row(const MrfImage *image, int plane, int y)
{
    return image->data + plane * image->plane_stride + y * image->row_stride;
}

static inline MrfRect mrf_image_bounds(const MrfImage *image)
{
    return (MrfRect){0, 0, image->width, image->height};
}

/* Allocates a zeroed image. Rows start on 64 bytes and are padded to whole vectors, so a kernel may
 * run past `width` to the next multiple of 16. One more vector may be read beyond either end of
 * the whole image. */
bool mrf_image_init(MrfImage *image, int width, int height, int planes, GError **error);
void mrf_image_clear(MrfImage *image);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MrfImage, mrf_image_clear)

MrfImage mrf_image_crop(const MrfImage *image, MrfRect rect);
MrfImage mrf_image_planes(const MrfImage *image, int first, int count);

/* Fills all of `to`; `from` is at least as large. */
void mrf_image_copy(const MrfImage *to, const MrfImage *from);
void mrf_image_fill(const MrfImage *image, float value);

/* to += amount (from - to) */
void mrf_image_blend(const MrfImage *to, const MrfImage *from, float amount);

/* To and from packed pixels of `image->planes` floats each. */
void mrf_image_from_packed(const MrfImage *image, const float *packed);
void mrf_image_to_packed(const MrfImage *image, float *packed);
