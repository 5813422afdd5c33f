#include "models/patches/canvas.h"

#include <string.h>

enum { RIM = 2 };                          /* how far the measure of texture sees */
enum { FAR = G_MAXINT / 2, NOWHERE = -1 }; /* depths */

static MrfRect hole_bounds(const MrfPatchLevel *target)
{
    int left = target->width, right = 0, top = target->height, bottom = 0;
    for (int y = 0; y < target->height; y++) {
        const uint8_t *known = target->known + (ptrdiff_t)y * target->width;
        uint8_t all = MRF_WHOLLY_KNOWN;
        for (int x = 0; x < target->width; x++)
            all &= known[x];
        if (all)
            continue;
        for (int x = 0; x < left; x++)
            if (known[x] != MRF_WHOLLY_KNOWN)
                left = x;
        for (int x = target->width; x > right; x--)
            if (known[x - 1] != MRF_WHOLLY_KNOWN)
                right = x;
        top = MIN(top, y);
        bottom = y + 1;
    }
    return (MrfRect){left, top, right - left, bottom - top};
}

/* One of the two passes of a chessboard distance transform. No hole touches the box's edge. */
static void spread_depth(const MrfCanvas *canvas, int *depths, ptrdiff_t direction)
{
    const ptrdiff_t pixels = (ptrdiff_t)mrf_canvas_pixels(canvas);
    for (ptrdiff_t i = 0; i < pixels; i++) {
        int *depth = &depths[direction > 0 ? i : pixels - 1 - i];
        for (int k = 0; *depth > 0 && k < MRF_LINKS_8; k++) {
            const MrfOffset link = mrf_link_offsets[k];
            const int near = depth[-direction * (link.y * canvas->box.width + link.x)];
            if (near != NOWHERE)
                *depth = MIN(*depth, near + 1);
        }
    }
}

static bool measure_depth(MrfCanvas *canvas, MrfArena *arena, GError **error)
{
    const unsigned mark = mrf_arena_mark(arena);
    const size_t pixels = mrf_canvas_pixels(canvas);
    int *depths = mrf_arena_new_array(arena, int, pixels, error);
    if (!depths)
        return false;
    for (size_t i = 0; i < pixels; i++) {
        const int known = canvas->known[i];
        depths[i] = known == MRF_OUTSIDE ? NOWHERE : known == MRF_WHOLLY_KNOWN ? 0 : FAR;
    }
    spread_depth(canvas, depths, 1);
    spread_depth(canvas, depths, -1);
    for (size_t i = 0; i < pixels; i++)
        if (depths[i] != FAR)
            canvas->deepest = MAX(canvas->deepest, depths[i]);
    mrf_arena_reset(arena, mark);
    return true;
}

bool mrf_canvas_init(MrfCanvas *canvas, const MrfPatchLevel *target, const MrfPatchLevel *donor,
                     MrfOffset donor_at, MrfArena *arena, GError **error)
{
    const MrfRect box = mrf_rect_grow(hole_bounds(target), MRF_PATCH_SIDE);
    *canvas = (MrfCanvas){donor, donor_at, .box = box};
    const size_t pixels = mrf_canvas_pixels(canvas);
    if (!(canvas->known = mrf_arena_new_array(arena, uint8_t, pixels, error)) ||
        !(canvas->observed = mrf_arena_new_array(arena, MrfFeatures, pixels, error)) ||
        !(canvas->features = mrf_arena_new_array(arena, MrfFeatures, pixels, error)) ||
        !(canvas->weights = mrf_arena_new_array(arena, MrfFeatures, pixels, error)))
        return false;
    for (ptrdiff_t y = box.y, at = 0; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++, at++) {
            const bool inside = x >= 0 && y >= 0 && x < target->width && y < target->height;
            const ptrdiff_t from = y * target->width + x;
            canvas->known[at] = inside ? target->known[from] : MRF_OUTSIDE;
            canvas->observed[at] = inside ? target->features[from] : (MrfFeatures){0};
        }
    memcpy(canvas->features, canvas->observed, pixels * sizeof(MrfFeatures));
    return measure_depth(canvas, arena, error);
}

static bool touches_hole(const MrfCanvas *canvas, int column, int row)
{
    const uint8_t *known = canvas->known + mrf_canvas_corner(canvas, column, row);
    uint8_t all = MRF_WHOLLY_KNOWN;
    for (int y = 0; all && y < MRF_PATCH_SIDE; y++)
        for (int x = 0; x < MRF_PATCH_SIDE; x++)
            all &= known[(ptrdiff_t)y * canvas->box.width + x];
    return !all;
}

bool mrf_canvas_add_nodes(MrfCanvas *canvas, int step, MrfArena *arena, GError **error)
{
    canvas->step = step;
    canvas->columns = (canvas->box.width - MRF_PATCH_SIDE) / step + 1;
    canvas->rows = (canvas->box.height - MRF_PATCH_SIDE) / step + 1;
    canvas->nodes =
        mrf_arena_new_array(arena, MrfPatchNode, (size_t)canvas->columns * canvas->rows, error);
    if (!canvas->nodes)
        return false;
    for (int row = 0; row < canvas->rows; row++)
        for (int column = 0; column < canvas->columns; column++) {
            const bool active = touches_hole(canvas, column, row);
            *mrf_canvas_node(canvas, column, row) =
                (MrfPatchNode){.state = active ? MRF_NODE_OPEN : MRF_NODE_IDLE};
            canvas->active += active;
        }
    return true;
}

static void *copy_array(const void *from, size_t count, size_t size, MrfArena *arena,
                        GError **error)
{
    void *copy = mrf_arena_alloc(arena, count, size, error);
    return copy ? memcpy(copy, from, count * size) : NULL;
}

bool mrf_canvas_copy(MrfCanvas *canvas, const MrfCanvas *from, MrfArena *arena, GError **error)
{
    const size_t pixels = mrf_canvas_pixels(from);
    const size_t nodes = (size_t)from->columns * from->rows;
    *canvas = *from;
    canvas->features = copy_array(from->features, pixels, sizeof(MrfFeatures), arena, error);
    return canvas->features &&
           (canvas->weights = mrf_arena_new_array(arena, MrfFeatures, pixels, error)) &&
           (canvas->nodes = copy_array(from->nodes, nodes, sizeof(MrfPatchNode), arena, error));
}

/* There the texture was measured without the edges that the hole hides. */
static bool near_hole(const MrfCanvas *canvas, size_t at)
{
    const ptrdiff_t stride = canvas->box.width;
    const ptrdiff_t reach = RIM * (stride + 1);
    if ((ptrdiff_t)at < reach || at + reach >= mrf_canvas_pixels(canvas))
        return false;
    uint8_t all = MRF_WHOLLY_KNOWN;
    for (int y = -RIM; y <= RIM; y++)
        for (int x = -RIM; x <= RIM; x++)
            all &= canvas->known[(ptrdiff_t)at + y * stride + x];
    return !all;
}

void mrf_canvas_trust_guess(const MrfCanvas *canvas, bool trust)
{
    const int guess = trust ? MRF_GUESS_WEIGHT : 0;
    for (size_t i = 0; i < mrf_canvas_pixels(canvas); i++) {
        const int known = canvas->known[i];
        const int weight = known == MRF_OUTSIDE ? 0
                                                : guess + (MRF_FEATURE_MAX_WEIGHT - guess) * known /
                                                              MRF_WHOLLY_KNOWN;
        const int16_t colour = (int16_t)weight;
        const int16_t texture = known > 0 && near_hole(canvas, i) ? 0 : colour;
        canvas->weights[i] =
            (MrfFeatures){colour, colour, colour, colour, texture, texture, texture, texture};
    }
}
