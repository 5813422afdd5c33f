#include "gimp/matrix/filters.h"

#include <math.h>

#include "mrf/denoise.h"
#include "mrf/frames.h"
#include "mrf/inpaint.h"

#define ARGUMENTS(stage)                                                                        \
    GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE, (stage)->image, GIMP_PDB_DRAWABLE, \
        (stage)->drawable

static bool in_disc(const MrfImage *image, int x, int y)
{
    return hypot(x - 0.55 * image->width, y - 0.5 * image->height) < 0.3 * image->height;
}

static MrfImage colours_of(const MrfImage *image)
{
    return mrf_image_planes(image, 0, image->planes < 3 ? 1 : 3);
}

MrfImage clean_picture(int width, int height, int planes)
{
    const MrfImage picture = picture_constant(width, height, planes, 1);
    const int colours = colours_of(&picture).planes;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const float ramp = 0.1f * (float)(x + 2 * y) / (float)(width + 2 * height);
            for (int c = 0; c < colours; c++)
                mrf_image_row(&picture, c, y)[x] =
                    ramp + (in_disc(&picture, x, y) ? 0.7f - 0.1f * (float)c : 0.3f);
            if (planes > colours)
                mrf_image_row(&picture, colours, y)[x] = x >= HIDDEN_COLUMNS;
        }
    return picture;
}

static void add_noise(const MrfImage *image, uint64_t seed)
{
    const MrfImage colours = colours_of(image);
    g_auto(MrfImage) noisy = picture_noisy(&colours, 0.06f, seed);
    mrf_image_copy(&colours, &noisy);
}

static void pose_noise(const MrfImage *input, G_GNUC_UNUSED const MrfImage *wanted)
{
    add_noise(input, 1);
}

static Reply denoise(const Stage *stage, const char *method)
{
    return call_procedure("plug-in-mrf-denoise", ARGUMENTS(stage), GIMP_PDB_STRING, method,
                          GIMP_PDB_FLOAT, 1.0, GIMP_PDB_STRING, "");
}

static Reply compare(const Stage *stage, G_GNUC_UNUSED const char *method)
{
    return call_procedure("plug-in-mrf-compare", ARGUMENTS(stage), GIMP_PDB_STRING, "denoise",
                          GIMP_PDB_STRING, "gaussian switchable", GIMP_PDB_DRAWABLE, -1,
                          GIMP_PDB_STRING, "");
}

/* It crosses the disc's edge. */
static const MrfRect scratch = {14, 18, 24, 3};

static void pose_scratch(const MrfImage *input, G_GNUC_UNUSED const MrfImage *wanted)
{
    const MrfImage colours = colours_of(input);
    const MrfImage hole = mrf_image_crop(&colours, scratch);
    mrf_image_fill(&hole, 0);
}

static void select_scratch(Stage *stage, G_GNUC_UNUSED const MrfImage *wanted)
{
    gimp_image_select_rectangle(stage->image, GIMP_CHANNEL_OP_REPLACE, stage->x + scratch.x,
                                stage->y + scratch.y, scratch.width, scratch.height);
}

static Reply inpaint(const Stage *stage, const char *method)
{
    return call_procedure("plug-in-mrf-inpaint", ARGUMENTS(stage), GIMP_PDB_STRING, method,
                          GIMP_PDB_DRAWABLE, -1, GIMP_PDB_STRING, "");
}

/* The canvas has black behind the layer. */
static void pose_cutout(G_GNUC_UNUSED const MrfImage *input, const MrfImage *wanted)
{
    for (int c = 0; c < colours_of(wanted).planes; c++)
        for (int y = 0; y < wanted->height; y++)
            for (int x = 0; x < wanted->width; x++)
                mrf_image_row(wanted, c, y)[x] *= in_disc(wanted, x, y);
}

/* White across the disc's middle, and black above it. */
static void add_strokes(Stage *stage, const MrfImage *wanted)
{
    const int planes = colours_of(wanted).planes + 1;
    g_auto(MrfImage) strokes = picture_constant(8, wanted->height / 2, planes, 0);
    const MrfImage keep = mrf_image_crop(&strokes, (MrfRect){0, strokes.height - 2, 8, 2});
    const MrfImage alpha = mrf_image_planes(&strokes, planes - 1, 1);
    const MrfImage discard = mrf_image_crop(&alpha, (MrfRect){0, 0, 8, 2});
    mrf_image_fill(&keep, 1);
    mrf_image_fill(&discard, 1);
    stage->strokes = layer_add(stage->image, &strokes, stage->x + wanted->width / 2, stage->y + 1);
}

static Reply segment(const Stage *stage, G_GNUC_UNUSED const char *method)
{
    return call_procedure("plug-in-mrf-segment", ARGUMENTS(stage), GIMP_PDB_DRAWABLE,
                          stage->strokes, GIMP_PDB_STRING, "");
}

static void add_earlier_frames(Stage *stage, const MrfImage *wanted)
{
    for (int i = 0; i < 2; i++) {
        g_auto(MrfImage) frame = picture_copy(wanted);
        add_noise(&frame, 2 + i);
        const int layer = layer_add(stage->image, &frame, stage->x, stage->y);
        gimp_image_lower_item_to_bottom(stage->image, layer);
        gimp_item_set_visible(layer, FALSE);
    }
}

static Reply merge_frames(const Stage *stage, const char *method)
{
    Reply reply = call_procedure("plug-in-mrf-denoise-frames", ARGUMENTS(stage), GIMP_PDB_STRING,
                                 method, GIMP_PDB_FLOAT, 1.0, GIMP_PDB_STRING, "output=active");
    reply.values[0] = reply.values[1];
    return reply;
}

const Filter filters[FILTER_COUNT] = {
    [DENOISE] = {mrf_denoise_settings, pose_noise, .call = denoise, .gain = 2},
    [INPAINT] = {mrf_inpaint_settings, pose_scratch, select_scratch, inpaint, 10,
                 .uses_selection = true},
    [SEGMENT] = {NULL, pose_cutout, add_strokes, segment, 10, .uses_selection = true},
    [FRAMES] = {mrf_frames_settings, pose_noise, add_earlier_frames, merge_frames, .gain = 4},
    [COMPARE] = {NULL, pose_noise, .call = compare, .gain = 2},
};
