/* Image-sized memory, which may be refused. */
#pragma once

#include "mrf/error.h"
#include "mrf/image.h"

enum {
    MRF_ALIGNMENT = 64, /* bytes: the widest vector */
    MRF_MAX_LANES = MRF_ALIGNMENT / sizeof(float),
};

/* `count` zeroed items, or NULL with MRF_ERROR_MEMORY. Free with g_free(). */
void *mrf_alloc(size_t count, size_t size, GError **error) G_GNUC_MALLOC;
#define mrf_new(Type, count, error) ((Type *)mrf_alloc(count, sizeof(Type), error))

/* The same, with unspecified contents. */
void *mrf_alloc_unset(size_t count, size_t size, GError **error) G_GNUC_MALLOC;

/* The first aligned address at or after `memory`. */
void *mrf_align(void *memory);

/* Sets an image's shape as mrf_image_init() promises it, and returns the floats that it needs,
 * margins included, or SIZE_MAX. Its `data` belongs MRF_MAX_LANES floats into them. */
size_t mrf_image_layout(MrfImage *image, int width, int height, int planes);

static inline int mrf_round_up(int value, int step)
{
    return (value + step - 1) / step * step;
}
