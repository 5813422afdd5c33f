#include "mrf/image.h"

#include <string.h>

#include "base/memory.h"

MrfRect mrf_rect_intersect(MrfRect a, MrfRect b)
{
    const int x = MAX(a.x, b.x);
    const int y = MAX(a.y, b.y);
    const int right = MIN(a.x + a.width, b.x + b.width);
    const int bottom = MIN(a.y + a.height, b.y + b.height);
    return (MrfRect){x, y, MAX(right - x, 0), MAX(bottom - y, 0)};
}

bool mrf_image_init(MrfImage *image, int width, int height, int planes, GError **error)
{
    const size_t floats = mrf_image_layout(image, width, height, planes);
    image->memory = mrf_new(float, floats, error);
    if (!image->memory)
        return false;
    image->data = (float *)mrf_align(image->memory) + MRF_MAX_LANES;
    return true;
}

void mrf_image_clear(MrfImage *image)
{
    g_free(image->memory);
    *image = (MrfImage){0};
}

MrfImage mrf_image_crop(const MrfImage *image, MrfRect rect)
{
    MrfImage view = mrf_image_planes(image, 0, image->planes);
    view.data += rect.y * image->row_stride + rect.x;
    view.width = rect.width;
    view.height = rect.height;
    return view;
}

MrfImage mrf_image_planes(const MrfImage *image, int first, int count)
{
    MrfImage view = *image;
    view.data += first * image->plane_stride;
    view.planes = count;
    view.memory = NULL;
    return view;
}

void mrf_image_copy(const MrfImage *to, const MrfImage *from)
{
    for (int plane = 0; plane < to->planes; plane++)
        for (int y = 0; y < to->height; y++)
            memcpy(mrf_image_row(to, plane, y), mrf_image_row(from, plane, y),
                   to->width * sizeof(float));
}

void mrf_image_fill(const MrfImage *image, float value)
{
    for (int plane = 0; plane < image->planes; plane++)
        for (int y = 0; y < image->height; y++) {
            float *row = mrf_image_row(image, plane, y);
            for (int x = 0; x < image->width; x++)
                row[x] = value;
        }
}

void mrf_image_blend(const MrfImage *to, const MrfImage *from, float amount)
{
    for (int plane = 0; plane < to->planes; plane++)
        for (int y = 0; y < to->height; y++) {
            float *row = mrf_image_row(to, plane, y);
            for (int x = 0; x < to->width; x++)
                row[x] += amount * (mrf_image_row(from, plane, y)[x] - row[x]);
        }
}

void mrf_image_from_packed(const MrfImage *image, const float *packed)
{
    const ptrdiff_t planes = image->planes;
    for (int y = 0; y < image->height; y++, packed += planes * image->width)
        for (int plane = 0; plane < planes; plane++) {
            float *restrict row = mrf_image_row(image, plane, y);
            for (int x = 0; x < image->width; x++)
                row[x] = packed[x * planes + plane];
        }
}

void mrf_image_to_packed(const MrfImage *image, float *packed)
{
    const ptrdiff_t planes = image->planes;
    for (int y = 0; y < image->height; y++, packed += planes * image->width)
        for (int plane = 0; plane < planes; plane++) {
            const float *restrict row = mrf_image_row(image, plane, y);
            for (int x = 0; x < image->width; x++)
                packed[x * planes + plane] = row[x];
        }
}
