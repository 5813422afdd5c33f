/* One level of the problem, and one solution of it. */
#pragma once

#include "base/random.h"
#include "inference/gaussian/field.h"
#include "models/patches/pyramid.h"

typedef struct {
    MrfOffset offset; /* from a place in the target to the one in the donor that it copies */
    int16_t bias[3];  /* what is added to the copied colours */
} MrfLabel;

typedef enum {
    MRF_NODE_IDLE, /* its patch has no pixel of the hole */
    MRF_NODE_OPEN,
    MRF_NODE_LABELLED,
} MrfNodeState;

typedef struct {
    MrfLabel label;
    MrfNodeState state;
} MrfPatchNode;

enum {
    MRF_OUTSIDE = MRF_WHOLLY_KNOWN + 1, /* of the target, or a hole that is not to be filled */
    MRF_GUESS_WEIGHT = 1,               /* where a known pixel has MRF_FEATURE_MAX_WEIGHT */
};

static const MrfOffset mrf_neighbour_steps[] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};

/* The box round the hole, with a patch's width to spare, and the grid of patches on it. */
typedef struct {
    const MrfPatchLevel *donor;
    MrfOffset donor_at;
    MrfRect box;    /* in the target, whose edges it may pass */
    int deepest;    /* the longest way from a pixel of the hole to a known one */
    uint8_t *known; /* as in the target, or MRF_OUTSIDE */
    /* Whether a pixel's texture was measured without edges that the hole hides. */
    bool *on_rim;
    MrfFeatures *observed; /* as in the target */
    MrfFeatures *features; /* the known pixels, and the present guess in the hole */
    MrfFeatures *weights;
    int step, columns, rows; /* of the nodes; the first one's corner is the box's */
    MrfPatchNode *nodes;
    size_t active; /* how many nodes touch the hole */
    /* Once the layout is found, the guess's texture counts for more, and so do seams. */
    bool laid_out;
} MrfCanvas;

/* Without labels. The hole is the pixels inside `wanted` that are not known, and there are some. */
bool mrf_canvas_init(MrfCanvas *canvas, const MrfPatchLevel *target, MrfRect wanted,
                     const MrfPatchLevel *donor, MrfOffset donor_at, MrfArena *arena,
                     GError **error);

/* Gives a canvas its nodes, `step` pixels apart: 2 or 4. */
bool mrf_canvas_add_nodes(MrfCanvas *canvas, int step, MrfArena *arena, GError **error);

/* A second solution of the same level, which starts as `from` is. */
bool mrf_canvas_copy(MrfCanvas *canvas, const MrfCanvas *from, MrfArena *arena, GError **error);

/* Sets the weights, so that matching heeds the guess or the known pixels alone. */
void mrf_canvas_trust_guess(const MrfCanvas *canvas, bool trust);

static inline bool mrf_offset_equal(MrfOffset a, MrfOffset b)
{
    return a.x == b.x && a.y == b.y;
}

static inline MrfFeatures mrf_label_bias(const MrfLabel *label)
{
    return (MrfFeatures){label->bias[0], label->bias[1], label->bias[2]};
}

static inline size_t mrf_canvas_pixels(const MrfCanvas *canvas)
{
    return (size_t)canvas->box.width * canvas->box.height;
}

static inline MrfPatchNode *mrf_canvas_node(const MrfCanvas *canvas, int column, int row)
{
    return &canvas->nodes[(ptrdiff_t)row * canvas->columns + column];
}

/* The index in the box of a node's first pixel. */
static inline ptrdiff_t mrf_canvas_corner(const MrfCanvas *canvas, int column, int row)
{
    return ((ptrdiff_t)row * canvas->box.width + column) * canvas->step;
}

/* The first pixel of the patch that a node copies at `offset`. */
static inline const MrfFeatures *mrf_canvas_source(const MrfCanvas *canvas, int column, int row,
                                                   MrfOffset offset)
{
    const ptrdiff_t y = canvas->box.y + row * canvas->step + offset.y;
    return canvas->donor->features + y * canvas->donor->width + canvas->box.x +
           column * canvas->step + offset.x;
}

/* The node whose patch is best centred on the one with its corner at (x, y) of the box. */
static inline MrfPatchNode *mrf_canvas_node_near(const MrfCanvas *canvas, int x, int y)
{
    const int column = (x + canvas->step / 2) / canvas->step;
    const int row = (y + canvas->step / 2) / canvas->step;
    return mrf_canvas_node(canvas, CLAMP(column, 0, canvas->columns - 1),
                           CLAMP(row, 0, canvas->rows - 1));
}
