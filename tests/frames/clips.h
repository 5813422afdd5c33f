/* Synthetic clips whose motion is known exactly, and a way to run the task on them. */
#pragma once

#include <stdint.h>

#include "models/motion/flow.h"
#include "mrf/frames.h"

enum { CLIP_LONGEST = 24 };

typedef struct {
    MrfImage frames[CLIP_LONGEST];
    int count;
    MrfImage directions;
} Clip;

void clip_clear(Clip *clip);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clip, clip_clear)

/* Paints a sum of waves, moved by `shift`. It is computed and not interpolated, so that a fraction
 * of a pixel is as exact as a whole one. */
void clip_paint(const MrfImage *image, MrfMotion shift, uint64_t seed);

/* The waves, moving by `step` in each frame. */
Clip clip_panning(int count, int width, int height, int planes, MrfMotion step, uint64_t seed);
Clip clip_noisy(const Clip *clean, float sigma);

/* Frames that are not written stay NaN. `options` may hold `method` and `strength` too. */
Clip clip_denoise(const MrfImage *frames, int count, int active, const char *options);
Clip clip_denoise_with(const MrfImage *frames, int count, int active, const char *options,
                       const MrfContext *context);

MrfFramesSettings clip_settings(const char *options);
