#include "models/noise/measure.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* White noise, from the median of the finest diagonal Haar band. */
bool mrf_noise_measure(const MrfSource *source, MrfRect area, G_GNUC_UNUSED bool flat,
                       G_GNUC_UNUSED const MrfContext *context, MrfNoise *noise, GError **error)
{
    g_auto(MrfImage) sample = {0};
    area = mrf_rect_intersect(area, (MrfRect){area.x, area.y, 512, 512});
    if (!mrf_image_init(&sample, area.width, area.height, mrf_source_planes(source), error) ||
        !source->read(source->data, area, &sample, error))
        return false;
    g_autoptr(GArray) details = g_array_new(FALSE, FALSE, sizeof(float));
    for (int y = 0; y + 1 < area.height; y += 2)
        for (int x = 0; x + 1 < area.width; x += 2) {
            const float *at = mrf_image_row(&sample, 0, y) + x;
            const float *below = at + sample.row_stride;
            const float detail = fabsf(at[0] - at[1] - below[0] + below[1]) / 2;
            if (isfinite(detail))
                g_array_append_val(details, detail);
        }
    g_array_sort(details, compare);
    const float median = details->len ? g_array_index(details, float, details->len / 2) : 0;
    *noise = mrf_noise_white(source->colours, median / 0.6745f);
    return true;
}
