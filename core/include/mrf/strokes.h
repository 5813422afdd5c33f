/* Painted strokes, held as runs of one colour, so that memory follows the paint and not the image.
 */
#pragma once

#include <stdint.h>

#include "mrf/stream.h"

/* Opaque colours are 0xffRRGGBB. */
typedef uint32_t MrfInk;

#define MRF_INK_NONE 0u
#define MRF_INK_BLACK 0xff000000u
#define MRF_INK_WHITE 0xffffffffu
#define MRF_INK_RED 0xffff0000u
#define MRF_INK_GREEN 0xff00ff00u

/* Red, green or blue, from 0 to 1. */
static inline float mrf_ink_channel(MrfInk ink, int channel)
{
    return (float)(ink >> (16 - 8 * channel) & 0xff) / 255;
}

typedef struct MrfStrokes MrfStrokes;

MrfStrokes *mrf_strokes_new(int width, int height);
MrfStrokes *mrf_strokes_copy(const MrfStrokes *strokes);
void mrf_strokes_free(MrfStrokes *strokes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfStrokes, mrf_strokes_free)

/* The strokes on a layer: what is at least half opaque, and the spine of fainter ones. Plain paper
 * under strokes of several hues is left out. Fails for a layer that looks like a photograph. */
MrfStrokes *mrf_strokes_read(const MrfSource *layer, GError **error);

/* Black wherever the one plane of `selection` is less than a half. */
MrfStrokes *mrf_strokes_outside(const MrfSource *selection, GError **error);

/* In pixels from the image's corner: the first pixel's centre is at (0.5, 0.5). */
typedef struct {
    double x, y;
} MrfPoint;

/* A line with round ends. MRF_INK_NONE erases. */
void mrf_strokes_paint(MrfStrokes *strokes, MrfPoint from, MrfPoint to, double width, MrfInk ink);

bool mrf_strokes_is_empty(const MrfStrokes *strokes);

/* Whether what was read is flat paint on less than half of the image, and so no picture. */
bool mrf_strokes_look_painted(const MrfStrokes *strokes);

/* The pixels of a row from `start` up to `end`. */
typedef struct {
    int start, end;
    MrfInk ink;
} MrfRun;

/* From left to right. They last until the strokes change. */
const MrfRun *mrf_strokes_row(const MrfStrokes *strokes, int y, int *count);

/* The strokes as RGB with alpha. They must outlive the source. */
MrfSource mrf_strokes_source(const MrfStrokes *strokes);
