#include "inference/graphcut/potts.h"

#include "inference/gaussian/field.h"

/* More than all of a pixel's links can outweigh, and far from overflow. */
static const float largest_cost = 1e6f;

static inline int quantise(float value)
{
    return (int)(CLAMP(value, -largest_cost, largest_cost) / MRF_POTTS_QUANTUM +
                 (value < 0 ? -0.5f : 0.5f));
}

/* One end of a link. */
typedef struct {
    int node, label;
    bool moves;
} End;

static inline void add_link(const MrfFlowGrid *grid, End from, End to, int direction, int alpha,
                            int weight)
{
    const bool alike = from.label == to.label;
    if (from.moves && to.moves) {
        /* Unlike ends pay unless both move: `from` pays if it stays, or if it moves alone. */
        grid->arcs[from.node][direction] = (int16_t)weight;
        if (alike)
            grid->arcs[to.node][mrf_flow_opposite(direction)] = (int16_t)weight;
        else
            grid->terminal[from.node] += weight;
    } else if (from.moves) {
        grid->terminal[from.node] += weight * ((to.label == alpha) - alike);
    } else {
        grid->terminal[to.node] += weight * ((from.label == alpha) - alike);
    }
}

static void add_links(const MrfPotts *potts, const uint8_t *labels, int alpha, int direction,
                      const MrfFlowGrid *grid)
{
    const MrfOffset offset = mrf_link_offsets[direction];
    const int width = grid->width;
    for (int y = 0; y < grid->height - offset.y; y++) {
        const float *links = mrf_image_row(&potts->links, direction, y);
        for (int x = offset.x < 0; x < width - (offset.x > 0); x++) {
            const int i = y * width + x;
            const int j = i + offset.y * width + offset.x;
            const int node = mrf_flow_node(grid, x, y);
            const End from = {node, labels[i], potts->movable[i] && labels[i] != alpha};
            const End to = {node + grid->steps[direction], labels[j],
                            potts->movable[j] && labels[j] != alpha};
            if (from.moves || to.moves)
                add_link(grid, from, to, direction, alpha,
                         MIN(quantise(links[x]), MRF_FLOW_MAX_CAPACITY));
        }
    }
}

bool mrf_potts_expansion(const MrfPotts *potts, const uint8_t *labels, int alpha, MrfFlowGrid *grid,
                         MrfArena *arena, GError **error)
{
    const MrfImage *costs = &potts->costs;
    if (!mrf_flow_init(grid, costs->width, costs->height, arena, error))
        return false;
    for (int y = 0, i = 0; y < costs->height; y++)
        for (int x = 0; x < costs->width; x++, i++)
            if (potts->movable[i])
                grid->terminal[mrf_flow_node(grid, x, y)] =
                    quantise(mrf_image_row(costs, labels[i], y)[x]) -
                    quantise(mrf_image_row(costs, alpha, y)[x]);
    for (int direction = 0; direction < MRF_LINKS_8; direction++)
        add_links(potts, labels, alpha, direction, grid);
    return true;
}

/* The cut moves as few pixels as it can, so any change lowers the energy. */
static bool expand(const MrfPotts *potts, uint8_t *labels, int alpha, bool *changed,
                   MrfArena *scratch, GError **error)
{
    const unsigned mark = mrf_arena_mark(scratch);
    MrfFlowGrid grid;
    if (!mrf_potts_expansion(potts, labels, alpha, &grid, scratch, error))
        return false;
    mrf_flow_solve(&grid);
    *changed = false;
    for (int y = 0; y < grid.height; y++)
        for (int x = 0; x < grid.width; x++)
            if (mrf_flow_is_source(&grid, mrf_flow_node(&grid, x, y))) {
                labels[y * grid.width + x] = (uint8_t)alpha;
                *changed = true;
            }
    mrf_arena_reset(scratch, mark);
    return true;
}

bool mrf_potts_minimise(const MrfPotts *potts, uint8_t *labels, MrfArena *scratch, GError **error)
{
    const int count = potts->costs.planes;
    bool changed;
    if (count == 2) {
        for (int i = 0; i < potts->costs.width * potts->costs.height; i++)
            labels[i] = potts->movable[i] ? 0 : labels[i];
        return expand(potts, labels, 1, &changed, scratch, error);
    }
    for (int alpha = 0, settled = 0; settled < count; alpha = (alpha + 1) % count) {
        if (!expand(potts, labels, alpha, &changed, scratch, error))
            return false;
        settled = changed ? 1 : settled + 1;
    }
    return true;
}
