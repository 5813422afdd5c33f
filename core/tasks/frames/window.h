/* The sliding window: one piece of every frame, from the start of the clip to its end. */
#pragma once

#include "mrf/denoise.h"
#include "tasks/frames/method.h"

/* What all pieces share. */
typedef struct {
    const MrfClip *clip;
    const MrfFramesSettings *settings;
    const MrfFramesMethod *method;
    MrfDenoiseSettings still;
    MrfFrameRange wanted;
    MrfNoise *noises; /* of each frame; `colours` is 0 until it is measured */
    const MrfFrameSink *sink;
} MrfFramesRun;

/* Works on `area` of the frames, and writes the part of it that is `kept`. */
bool mrf_frames_slide(const MrfFramesRun *run, MrfRect area, MrfRect kept,
                      const MrfContext *context, GError **error);
