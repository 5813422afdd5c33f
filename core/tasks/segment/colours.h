/* Colour models: smoothed histograms of the features. Everything lies in an arena. */
#pragma once

#include "base/arena.h"

typedef struct {
    float origin[3], per_feature[3]; /* a feature's bin is (feature - origin) * per_feature */
    MrfImage all;                    /* the whole picture's density, as a volume */
    int *bins;                       /* where each of its pixels lies in a volume, row by row */
    int width, height;
} MrfColours;

bool mrf_colours_init(MrfColours *colours, const MrfImage *features, MrfArena *arena,
                      GError **error);

/* Where any features lie in a volume's data. */
static inline int mrf_colours_bin(const MrfColours *colours, const float features[3])
{
    const MrfImage *all = &colours->all;
    const int sizes[] = {all->width, all->height, all->planes};
    int at[3];
    for (int c = 0; c < 3; c++) {
        const float bin = (features[c] - colours->origin[c]) * colours->per_feature[c];
        at[c] = (int)CLAMP(bin, 0, (float)(sizes[c] - 1));
    }
    return (int)(at[2] * all->plane_stride + at[1] * all->row_stride + at[0]);
}

/* For each plane of `shares`, which says how much each pixel belongs to a label, gives a volume of
 * the label's negative log-likelihoods. */
bool mrf_colours_fit(const MrfColours *colours, const MrfImage *shares, MrfImage *volumes,
                     MrfArena *arena, GError **error);

/* Each pixel's value in each volume. */
void mrf_colours_look_up(const MrfColours *colours, const MrfImage *volumes, const MrfImage *costs);
