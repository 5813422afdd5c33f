/* Segmentation from strokes. Load a picture once; then cut, refine and take mattes as often as the
 * strokes change. */
#pragma once

#include "mrf/context.h"
#include "mrf/settings.h"
#include "mrf/strokes.h"

enum { MRF_MAX_REGIONS = 16 };

typedef enum { MRF_REGIONS_OBJECT, MRF_REGIONS_COLOURS } MrfRegions;
typedef enum { MRF_EDGE_SOFT, MRF_EDGE_HARD } MrfEdge;
typedef enum { MRF_LINKS_SWITCHES, MRF_LINKS_CONTRAST } MrfLinks;

/* mrf_segment_settings describes each field. */
typedef struct {
    int regions; /* MrfRegions */
    int edge;    /* MrfEdge */
    double edge_width;
    int clean_colours;
    int inside;
    int selection, channel;
    double smoothness;
    int links; /* MrfLinks */
    int feedback;
} MrfSegmentSettings;

extern const MrfSetting mrf_segment_settings[];

/* Fails as mrf_segmenter_cut() would for these strokes, without a picture. */
bool mrf_segment_check(const MrfStrokes *strokes, const MrfStrokes *outside,
                       const MrfSegmentSettings *settings, GError **error);

typedef struct MrfSegmenter MrfSegmenter;

/* About the memory that a segmenter of `source` takes. */
double mrf_segmenter_bytes(const MrfSource *source);

/* Reads all of `source`, and keeps it. */
MrfSegmenter *mrf_segmenter_new(const MrfSource *source, const MrfContext *context, GError **error);
void mrf_segmenter_free(MrfSegmenter *segmenter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfSegmenter, mrf_segmenter_free)

/* Finds the regions at a small size, which takes the same time for any picture. `outside`, from
 * mrf_strokes_outside(), is discarded, and then no stroke is needed. Either may be NULL, and
 * neither is kept. All calls below need a cut that succeeded. */
bool mrf_segmenter_cut(MrfSegmenter *segmenter, const MrfStrokes *strokes,
                       const MrfStrokes *outside, const MrfSegmentSettings *settings,
                       const MrfContext *context, GError **error);

/* The cut-outs: one for an object, or one for each colour, in the order that the strokes have from
 * the top. */
int mrf_segmenter_regions(const MrfSegmenter *segmenter);
MrfInk mrf_segmenter_ink(const MrfSegmenter *segmenter, int region);

/* Carries the cut inside `rect` to finer sizes, until one of their pixels spans at most `shrink` of
 * the picture's. */
bool mrf_segmenter_refine(MrfSegmenter *segmenter, MrfRect rect, double shrink,
                          const MrfContext *context, GError **error);

/* The region at a pixel of the refined rectangle, or -1 for what is discarded. */
int mrf_segmenter_region_at(const MrfSegmenter *segmenter, int x, int y);

/* The planes of a matte. A rectangle in which nothing was cleaned has the first alone. */
enum {
    MRF_MATTE_ALPHA,
    MRF_MATTE_CLEANED, /* 1 where the colours are to replace the picture's, and 0 elsewhere */
    MRF_MATTE_COLOURS, /* without the background's share */
};

/* Gives `sink` a region's matte inside `rect`, which has been refined to full size. */
bool mrf_segmenter_matte(const MrfSegmenter *segmenter, int region, MrfRect rect,
                         const MrfSink *sink, const MrfContext *context, GError **error);
