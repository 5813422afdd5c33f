#include "models/patches/canvas.h"

#include <string.h>

#include "base/filters/distance.h"

enum { RIM = 2 }; /* how far the measure of texture sees */

static MrfRect hole_bounds(const MrfPatchLevel *target, MrfRect wanted)
{
    MrfRect bounds = {0};
    for (int y = wanted.y; y < wanted.y + wanted.height; y++) {
        const uint8_t *known = target->known + (ptrdiff_t)y * target->width;
        int left = wanted.x;
        int right = wanted.x + wanted.width;
        while (left < right && known[left] == MRF_WHOLLY_KNOWN)
            left++;
        while (left < right && known[right - 1] == MRF_WHOLLY_KNOWN)
            right--;
        bounds = mrf_rect_union(bounds, (MrfRect){left, y, right - left, 1});
    }
    return bounds;
}

static bool holds(MrfRect rect, int x, int y)
{
    return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

static bool measure_depth(MrfCanvas *canvas, MrfArena *arena, GError **error)
{
    const unsigned mark = mrf_arena_mark(arena);
    const int width = canvas->box.width;
    MrfImage depths;
    if (!mrf_arena_image(arena, &depths, width, canvas->box.height, 1, error))
        return false;
    for (ptrdiff_t y = 0; y < depths.height; y++) {
        float *row = mrf_image_row(&depths, 0, (int)y);
        for (int x = 0; x < width; x++)
            row[x] = canvas->known[y * width + x] == MRF_WHOLLY_KNOWN ? 0 : MRF_FAR;
    }
    mrf_distance_spread(&depths, NULL, 1);
    for (ptrdiff_t y = 0; y < depths.height; y++) {
        const float *row = mrf_image_row(&depths, 0, (int)y);
        for (int x = 0; x < width; x++)
            if (canvas->known[y * width + x] < MRF_WHOLLY_KNOWN && row[x] < MRF_FAR)
                canvas->deepest = MAX(canvas->deepest, (int)row[x]);
    }
    mrf_arena_reset(arena, mark);
    return true;
}

static void find_rim(const MrfCanvas *canvas)
{
    const ptrdiff_t stride = canvas->box.width;
    memset(canvas->on_rim, 0, mrf_canvas_pixels(canvas) * sizeof(bool));
    for (size_t i = 0; i < mrf_canvas_pixels(canvas); i++)
        for (int y = -RIM; canvas->known[i] < MRF_WHOLLY_KNOWN && y <= RIM; y++)
            memset(canvas->on_rim + i + y * stride - RIM, true, (2 * RIM + 1) * sizeof(bool));
}

bool mrf_canvas_init(MrfCanvas *canvas, const MrfPatchLevel *target, MrfRect wanted,
                     const MrfPatchLevel *donor, MrfOffset donor_at, MrfArena *arena,
                     GError **error)
{
    const MrfRect box = mrf_rect_grow(hole_bounds(target, wanted), MRF_PATCH_SIDE);
    *canvas = (MrfCanvas){donor, donor_at, .box = box};
    const size_t pixels = mrf_canvas_pixels(canvas);
    if (!(canvas->known = mrf_arena_new_array(arena, uint8_t, pixels, error)) ||
        !(canvas->on_rim = mrf_arena_new_array(arena, bool, pixels, error)) ||
        !(canvas->observed = mrf_arena_new_array(arena, MrfFeatures, pixels, error)) ||
        !(canvas->features = mrf_arena_new_array(arena, MrfFeatures, pixels, error)) ||
        !(canvas->weights = mrf_arena_new_array(arena, MrfFeatures, pixels, error)))
        return false;
    for (ptrdiff_t y = box.y, at = 0; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++, at++) {
            const ptrdiff_t from = y * target->width + x;
            const bool inside = holds(wanted, x, (int)y) ||
                                (holds((MrfRect){0, 0, target->width, target->height}, x, (int)y) &&
                                 target->known[from] == MRF_WHOLLY_KNOWN);
            canvas->known[at] = inside ? target->known[from] : MRF_OUTSIDE;
            canvas->observed[at] = inside ? target->features[from] : (MrfFeatures){0};
        }
    memcpy(canvas->features, canvas->observed, pixels * sizeof(MrfFeatures));
    find_rim(canvas);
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

void mrf_canvas_trust_guess(const MrfCanvas *canvas, bool trust)
{
    const int guess = trust ? MRF_GUESS_WEIGHT : 0;
    for (size_t i = 0; i < mrf_canvas_pixels(canvas); i++) {
        const int known = canvas->known[i];
        const int weight = known == MRF_OUTSIDE ? 0
                                                : guess + (MRF_FEATURE_MAX_WEIGHT - guess) * known /
                                                              MRF_WHOLLY_KNOWN;
        const int16_t colour = (int16_t)weight;
        const int share = known == 0 ? 1 + canvas->laid_out : !canvas->on_rim[i];
        const int16_t texture = (int16_t)(share * weight);
        canvas->weights[i] =
            (MrfFeatures){colour, colour, colour, colour, texture, texture, texture, texture};
    }
}
