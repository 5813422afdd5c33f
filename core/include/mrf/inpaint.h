/* Inpainting. Time and memory follow the hole: only its surroundings are read. */
#pragma once

#include "mrf/context.h"
#include "mrf/settings.h"
#include "mrf/stream.h"

/* mrf_inpaint_settings describes each field. */
typedef struct {
    int method;
    int grow;
    double grain;
    int seed;
    int sample_merged; /* for the host, which chooses the pixels by it */
} MrfInpaintSettings;

extern const MrfSetting mrf_inpaint_settings[];

/* The chosen method. "auto" stays itself, since it chooses for each part of the hole. */
const MrfChoice *mrf_inpaint_method(const MrfInpaintSettings *settings);

/* One plane of the picture's size, from 0 to 1, which is 0 outside `bounds`. */
typedef struct {
    MrfSource source;
    MrfRect bounds;
} MrfInpaintMask;

typedef struct {
    MrfSource picture;
    MrfInpaintMask selection;      /* the hole is wherever it is above 0 */
    const MrfInpaintMask *allowed; /* a fill is copied from where it is above 1/2; may be NULL */
} MrfInpaintInput;

/* The new pixels, and the strength with which each replaces the old one. */
typedef struct MrfFill MrfFill;

/* Fills at least the part of the hole inside `region`, with the pixels that filling all of it
 * would give. Fails with MRF_ERROR_INPUT when there is no hole, or nothing to fill it from. */
MrfFill *mrf_inpaint(const MrfInpaintInput *input, MrfRect region,
                     const MrfInpaintSettings *settings, const MrfContext *context, GError **error);

void mrf_fill_free(MrfFill *fill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfFill, mrf_fill_free)

MrfRect mrf_fill_bounds(const MrfFill *fill);

/* Whether laying the fill over the picture equals replacing the picture's pixels with it. */
bool mrf_fill_is_opaque(const MrfFill *fill);

/* Gives `sink` the fill as a layer to lay over the picture: colours, then alpha times strength.
 * The rectangles that it leaves out are transparent. */
bool mrf_fill_write(const MrfFill *fill, const MrfSink *sink, GError **error);

/* Repairs `pixels`, which hold `rect` of the picture. Those outside the hole stay bit for bit. */
void mrf_fill_apply(const MrfFill *fill, MrfRect rect, const MrfImage *pixels);

/* Repairs a whole image in memory, in place. `selection` is one plane of the same size. */
bool mrf_inpaint_image(const MrfImage *image, const MrfImage *selection,
                       const MrfInpaintSettings *settings, const MrfContext *context,
                       GError **error);
