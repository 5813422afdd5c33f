/* Whole segmentations, for the tests of the core. */
#pragma once

#include "mrf/segment.h"
#include "segment/scenes.h"
#include "support/pictures.h"
#include "support/suite.h"

MrfSegmentSettings parse_settings(const char *options);

/* Cut and refined to full size. `outside` may be NULL. */
MrfSegmenter *solve(const MrfImage *picture, const MrfStrokes *strokes, const MrfStrokes *outside,
                    const char *options, const MrfContext *context);

/* All planes of a region's matte; the colours are 0 where none were given. */
MrfImage solved_matte(const MrfSegmenter *segmenter, int region, MrfRect rect,
                      const MrfContext *context);

/* Both, on one thread, for an object. */
MrfImage cut_out(const MrfImage *picture, const MrfStrokes *strokes, const char *options);
