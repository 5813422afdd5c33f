/* The denoised picture of one input, computed as it is asked for.
 *
 * GEGL asks for chunks of a few rows, and the denoiser would spend most of its time on their halos.
 * So this computes the whole tiles that the plug-in would, enough at once for all threads, and
 * keeps them. */
#pragma once

#include <gegl.h>

#include "mrf/denoise.h"

typedef struct MrfRendering MrfRendering;

/* `input` is valid in all of `bounds`, and may change afterwards. */
MrfRendering *mrf_rendering_new(GeglBuffer *input, const GeglRectangle *bounds, const Babl *format);
void mrf_rendering_free(MrfRendering *rendering);

/* Call this when the settings change. It keeps the input and the noise. */
void mrf_rendering_discard(MrfRendering *rendering);

/* A buffer of the rendering's that is valid in `wanted`. When the settings cannot be applied, it
 * complains once, and gives the input. */
GeglBuffer *mrf_rendering_get(MrfRendering *rendering, const MrfDenoiseSettings *settings,
                              const GeglRectangle *wanted);

/* An operation cannot fail, so this tells the user why the input passes unchanged. */
void mrf_rendering_complain(const char *message);
