/* Denoising a clip. Each frame is restored from the frames around it, through a window that slides
 * along the clip, so memory does not grow with its length. */
#pragma once

#include "mrf/context.h"
#include "mrf/settings.h"
#include "mrf/stream.h"

typedef enum { MRF_FRAMES_ALL, MRF_FRAMES_ACTIVE } MrfFramesOutput;

/* mrf_frames_settings describes each field. */
typedef struct {
    int method;
    double strength;
    int output; /* MrfFramesOutput */
    int radius;
    int quality; /* MrfQuality */
    int dust;
    double sigma;
    int directions;
    int skip_first, skip_last;
} MrfFramesSettings;

extern const MrfSetting mrf_frames_settings[];

typedef struct {
    const MrfSource *frames; /* in order, of one size and number of colours */
    int count, active;
} MrfClip;

typedef struct {
    int first, last; /* both included */
} MrfFrameRange;

/* In place of a frame's index: the picture of the active frame's mean link directions. */
enum { MRF_FRAME_DIRECTIONS = -1 };

typedef struct {
    /* Takes the colours of `rect`, without alpha. Large frames come in several rectangles, and all
     * frames get one rectangle before any gets the next. */
    bool (*write)(void *data, int frame, MrfRect rect, const MrfImage *pixels, GError **error);
    void *data;
} MrfFrameSink;

/* The method that runs, which is never "auto". */
const MrfChoice *mrf_frames_method(const MrfFramesSettings *settings);

/* The frames that the settings ask for. Fails if there are none. */
bool mrf_frames_wanted(const MrfClip *clip, const MrfFramesSettings *settings, MrfFrameRange *range,
                       GError **error);

/* Gives `sink` the `region` of each wanted frame. A result depends on `radius` frames on each side,
 * and on no others. Motion is found from the region and a margin, so a region is close to that crop
 * of the whole result but does not equal it. Transparent and non-finite pixels count as missing. */
bool mrf_frames_denoise(const MrfClip *clip, MrfRect region, const MrfFramesSettings *settings,
                        const MrfFrameSink *sink, const MrfContext *context, GError **error);
