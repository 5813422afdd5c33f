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

/* Pixels of the picture's size. Only those inside `bounds` are read, and the rest mark nothing. */
typedef struct {
    MrfSource source;
    MrfRect bounds;
} MrfInpaintMask;

typedef struct {
    MrfSource picture;
    MrfInpaintMask selection; /* one plane from 0 to 1; the hole is wherever it is above 0 */
    /* Optional: where a fill may be copied from. That is its painted parts if it has transparent
     * ones, and otherwise its light parts. */
    const MrfInpaintMask *allowed;
} MrfInpaintInput;

/* The new pixels, and the strength with which each replaces the old one. */
typedef struct MrfFill MrfFill;

/* Fills at least the part of the hole inside `region`, with the pixels that filling all of it
 * would give. Fails with MRF_ERROR_INPUT when there is no hole, or nothing to fill it from. */
MrfFill *mrf_inpaint(const MrfInpaintInput *input, MrfRect region,
                     const MrfInpaintSettings *settings, const MrfContext *context, GError **error);

/* A rough forecast for the slow methods. It is 0 for the others, and for input that is refused. */
double mrf_inpaint_expected_seconds(const MrfInpaintInput *input,
                                    const MrfInpaintSettings *settings, const MrfContext *context);

void mrf_fill_free(MrfFill *fill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MrfFill, mrf_fill_free)

MrfRect mrf_fill_bounds(const MrfFill *fill);

/* Whether laying the fill over the picture equals replacing the picture's pixels with it. */
bool mrf_fill_is_opaque(const MrfFill *fill);

/* Gives `sink` the fill as a layer to lay over the picture: colours, then alpha times strength.
 * The rectangles that it leaves out are transparent. */
bool mrf_fill_write(const MrfFill *fill, const MrfSink *sink, GError **error);

/* Gives `sink` the repaired picture in rectangles that cover the hole inside `region`. */
bool mrf_fill_write_repaired(const MrfFill *fill, const MrfSource *picture, MrfRect region,
                             const MrfSink *sink, GError **error);

/* One plane that is 1 where the fill changes the picture, and 0 elsewhere. */
MrfSource mrf_fill_footprint(const MrfFill *fill);

/* Repairs `pixels`, which hold `rect` of the picture. Those outside the hole stay bit for bit. */
void mrf_fill_apply(const MrfFill *fill, MrfRect rect, const MrfImage *pixels);

/* Repairs a whole image in memory, in place. `selection` is one plane of the same size. */
bool mrf_inpaint_image(const MrfImage *image, const MrfImage *selection,
                       const MrfInpaintSettings *settings, const MrfContext *context,
                       GError **error);
