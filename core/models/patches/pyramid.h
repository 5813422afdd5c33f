/* What patches are compared by, at each scale. */
#pragma once

#include "models/patches/patches.h"

enum {
    MRF_FEATURE_ALPHA = 3,   /* after red, green and blue */
    MRF_FEATURE_TEXTURE = 4, /* the root of the mean gradient, in four directions */
    MRF_FEATURES = 8,
    /* With these bounds, the distance between two patches fits 32 bits. */
    MRF_FEATURE_MAX = 1023,
    MRF_FEATURE_MAX_WEIGHT = 8,
    MRF_WHOLLY_KNOWN = 128,
};

typedef int16_t MrfFeatures __attribute__((vector_size(2 * MRF_FEATURES)));

/* Colours become features as `gain` (colour - `low`), after a logarithm outside 0 to 1. */
typedef struct {
    float low, gain;
} MrfFeatureScale;

typedef struct {
    int width, height;
    /* Without the last column or row, where they stand for less than the others. */
    int whole_width, whole_height;
    MrfFeatures *features; /* the mean of the known part of what a pixel stands for, or 0 */
    uint8_t *known;        /* the size of that part: MRF_WHOLLY_KNOWN only when it is all */
    /* From mrf_patch_level_find_sources(): the corners of the patches that may be copied. */
    uint8_t *is_source;
    size_t sources;
} MrfPatchLevel;

MrfFeatureScale mrf_feature_scale(const MrfPatches *model);

bool mrf_patch_level_init(MrfPatchLevel *level, const MrfPartialImage *image, MrfFeatureScale scale,
                          MrfArena *arena, const MrfContext *context, GError **error);

bool mrf_patch_level_halve(MrfPatchLevel *coarse, const MrfPatchLevel *fine, MrfArena *arena,
                           const MrfContext *context, GError **error);

bool mrf_patch_level_find_sources(MrfPatchLevel *level, MrfArena *arena, GError **error);

static inline bool mrf_patch_level_is_source(const MrfPatchLevel *level, int x, int y)
{
    return x >= 0 && y >= 0 && x < level->width && y < level->height &&
           level->is_source[(ptrdiff_t)y * level->width + x];
}

static inline MrfFeatures mrf_features_clamp(MrfFeatures features)
{
    features &= features > 0;
    return features - ((features - MRF_FEATURE_MAX) & (features > MRF_FEATURE_MAX));
}

/* The feature that a plane of an image becomes. */
static inline int mrf_feature_of_plane(const MrfImage *image, int plane)
{
    return image->planes == 2 && plane == 1 ? MRF_FEATURE_ALPHA : plane;
}
