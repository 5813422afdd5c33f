/* The labels that the strokes give to pixels. */
#pragma once

#include "mrf/segment.h"

enum { MRF_DISCARD, MRF_KEEP }; /* the labels of an object's cut */

/* A bit for each label. A large pixel may lie over strokes of several. */
typedef uint16_t MrfLabelSet;
G_STATIC_ASSERT(MRF_MAX_REGIONS <= 16);

typedef struct {
    MrfStrokes *runs; /* whose inks are label sets */
    int labels;
    MrfInk inks[MRF_MAX_REGIONS];
    bool guess; /* the object is somewhere in what is not discarded */
} MrfSeeds;

/* Fails when a kind of stroke is missing. `strokes` and `outside` may be NULL. */
bool mrf_seeds_init(MrfSeeds *seeds, const MrfStrokes *strokes, const MrfStrokes *outside,
                    MrfRegions regions, GError **error);
void mrf_seeds_clear(MrfSeeds *seeds);

/* Fills `sets`, row by row, for `rect` of the picture as shrunk to `width` by `height`. */
void mrf_seeds_draw(const MrfSeeds *seeds, int width, int height, MrfRect rect, MrfLabelSet *sets);

/* The label that a pixel must have, or -1. */
static inline int mrf_seeds_label(MrfLabelSet set)
{
    return set && !(set & (set - 1)) ? __builtin_ctz(set) : -1;
}

/* Of `to` pixels along an axis, the one under the centre of pixel `index` of `from`. */
static inline int mrf_rescale(int index, int from, int to)
{
    return (int)((2 * (int64_t)index + 1) * to / (2 * (int64_t)from));
}
