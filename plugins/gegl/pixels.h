/* GEGL's buffers as the core's source and sink. They use the plug-ins' own conversions on the
 * stored numbers, so that both give the same pixels. */
#pragma once

#include <gegl.h>

#include "common/format.h"
#include "mrf/stream.h"

/* `format` itself if a layer could have it, and else floats in its colour space. It may be NULL. */
const Babl *mrf_pixels_format(const Babl *format);

/* Do not move it. The core's coordinates start at the corner of `bounds`. */
typedef struct {
    GeglBuffer *input, *output;
    GeglRectangle bounds;
    const Babl *babl;
    MrfFormat format;
    MrfSource source; /* reads `input` */
    MrfSink sink;     /* writes colours to `output`, with the input's alpha */
} MrfPixels;

/* Takes a copy of `input`, which shares its tiles. `format` is from mrf_pixels_format(). */
void mrf_pixels_init(MrfPixels *pixels, GeglBuffer *input, const GeglRectangle *bounds,
                     const Babl *format);

/* Replaces `output` by a blank one. Whoever still holds the old one keeps its pixels. */
void mrf_pixels_restart(MrfPixels *pixels);

void mrf_pixels_clear(MrfPixels *pixels);
