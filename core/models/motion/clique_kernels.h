/* The temporal links of one clique. */
#pragma once

#include "base/kernels.h"
#include "models/motion/links.h"

enum {
    MRF_CLIQUE = 8,  /* pixels a side */
    MRF_PHASES = 32, /* destinations between two pixels */
    MRF_TAPS = 6,    /* of the interpolation */
};

typedef struct {
    _Alignas(64) float dct[MRF_NOISE_BANDS];
    float inverse_dct[MRF_NOISE_BANDS];
    float precision[3][MRF_NOISE_BANDS]; /* of the noise in each band */
    float taps[MRF_PHASES][MRF_TAPS];
    float variance[3]; /* of the noise in a pixel */
} MrfCliqueTables;

typedef struct {
    float change[3][MRF_CLIQUE * MRF_CLIQUE]; /* that the links make to the observed pixels */
    float removed;                            /* the share of the noise's variance */
    MrfMotion direction;
} MrfCliqueLinks;

typedef struct {
    /* For the clique with its corner at (x, y). */
    void (*link)(const MrfLinkJob *job, const MrfCliqueTables *tables, int x, int y,
                 MrfCliqueLinks *links);
} MrfCliqueKernels;

MRF_DECLARE_KERNELS(MrfCliqueKernels, mrf_clique_kernels)
