/* GIMP's packed pixels, to and from the core's planes. Babl could do this, but starting it takes
 * several times as long as denoising a small layer. */
#pragma once

#include <stdint.h>

#include "mrf/image.h"

typedef enum {
    MRF_SAMPLE_U8,
    MRF_SAMPLE_U16,
    MRF_SAMPLE_U32,
    MRF_SAMPLE_HALF,
    MRF_SAMPLE_FLOAT,
    MRF_SAMPLE_DOUBLE,
} MrfSampleType;

typedef struct {
    MrfSampleType type;
    int colours; /* 1 or 3 */
    bool has_alpha;
    bool linear; /* the colours need the sRGB curve to become perceptual */
} MrfFormat;

/* The longest run of pixels that is converted at once. */
enum { MRF_FORMAT_RUN = 128 };

/* Reads a name such as "R'G'B'A u16". Fails for a palette. */
bool mrf_format_parse(const char *name, MrfFormat *format);

int mrf_format_sample_bytes(const MrfFormat *format);
int mrf_format_pixel_bytes(const MrfFormat *format);

/* `planes` has a row of `count` floats for each colour, and then one for alpha if there is any.
 * Decoding keeps NaNs and infinities. Encoding takes finite values, and rounds them to the nearest
 * that the type has. */
void mrf_format_decode(const MrfFormat *format, const uint8_t *packed, float *const *planes,
                       int count);
void mrf_format_encode(const MrfFormat *format, const float *const *planes, uint8_t *packed,
                       int count);
