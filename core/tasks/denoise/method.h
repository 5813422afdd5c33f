/* What a denoising method provides. A new one is a file that defines an MrfDenoiseMethod, and a
 * row in the table in settings.c. The driver sees to tiles, missing pixels, the colour space,
 * strength, the luma and chroma amounts, and grain. */
#pragma once

#include "base/arena.h"
#include "mrf/denoise.h"

typedef struct {
    int tile_size, halo, align; /* as in MrfTiling; `align` is a multiple of 4 */
    const char *const *extras;  /* as mrf_denoise_extras() returns them; NULL for none */
    double cost;                /* seconds a megapixel on one AVX2 core */
} MrfDenoisePlan;

/* One tile. Images are in the opponent colours of base/colour.h. */
typedef struct {
    MrfImage pixels; /* finite, with missing pixels filled from their neighbours */
    MrfImage weight; /* each pixel's precision as a multiple of the noise's; 0 where missing */
    MrfRect area;    /* where `pixels` lies in the image */
    MrfRect wanted;  /* where `result` and `extras` lie in `pixels` */
    MrfImage result; /* to fill; may be a view, so write nothing past its width */
    MrfImage extras; /* likewise, with values from 0 to 1 */
    const MrfNoise *noise; /* positive in every band; its tone gains are in `weight` already */
    const MrfDenoiseSettings *settings;
    const void *prepared;
    MrfArena *scratch;
    const MrfContext *context; /* one thread; step it during long work */
} MrfDenoiseJob;

typedef struct {
    MrfChoice choice;
    /* `noise` is NULL when only the extras or the cost are asked for. */
    MrfDenoisePlan (*plan)(const MrfDenoiseSettings *settings, int colours, const MrfNoise *noise);
    /* Optional: what all tiles share. The driver frees it with g_free(). */
    void *(*prepare)(const MrfDenoiseSettings *settings, const MrfNoise *noise, GError **error);
    bool (*run)(const MrfDenoiseJob *job, GError **error);
} MrfDenoiseMethod;

extern const MrfDenoiseMethod mrf_denoise_switchable_foe, mrf_denoise_switchable,
    mrf_denoise_gaussian, mrf_denoise_nlmeans, mrf_denoise_foe, mrf_denoise_bp_truncated,
    mrf_denoise_bp_student, mrf_denoise_bp_student_exact, mrf_denoise_bp_foe;
