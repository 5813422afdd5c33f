/* Boykov and Kolmogorov's algorithm: a tree grows from each terminal, flow goes along the path
 * where they meet, and the nodes that this cuts off look for new parents. A grid needs no lists of
 * arcs, and the searches mostly read one byte a node, which stays in the first-level cache. */
#include "inference/graphcut/maxflow.h"

#include <string.h>

#include "inference/gaussian/field.h"

/* A node's state. Its low bits are the direction of its parent, ROOT or ORPHAN. */
enum {
    ROOT = MRF_FLOW_DIRECTIONS,
    ORPHAN,
    PARENT = 0x0f,
    SOURCE = 0x10,
    SINK = 0x20,
    TREE = SOURCE | SINK,
    ACTIVE = 0x40,
};

/* The node was `depth` steps from its root after augmentation number `time`. */
typedef struct MrfFlowMark {
    uint32_t time, depth;
} Mark;

/* A ring that holds each node at most once. */
typedef struct {
    int32_t *nodes;
    int size, head, tail;
} Queue;

typedef struct {
    MrfFlowGrid grid;
    Queue active, orphans;
    uint32_t time;
    int64_t flow;
} Search;

static int node_count(const MrfFlowGrid *grid)
{
    return grid->stride * (grid->height + 2);
}

bool mrf_flow_init(MrfFlowGrid *grid, int width, int height, MrfArena *arena, GError **error)
{
    g_return_val_if_fail((width + 2LL) * (height + 2LL) <= INT32_MAX, false);
    *grid = (MrfFlowGrid){.width = width, .height = height, .stride = width + 2};
    for (int k = 0; k < MRF_LINKS_8; k++) {
        grid->steps[k] = mrf_link_offsets[k].y * grid->stride + mrf_link_offsets[k].x;
        grid->steps[mrf_flow_opposite(k)] = -grid->steps[k];
    }
    const size_t count = node_count(grid);
    if (!(grid->terminal = mrf_arena_new_array(arena, int32_t, count, error)) ||
        !(grid->arcs = mrf_arena_alloc(arena, count, sizeof *grid->arcs, error)) ||
        !(grid->state = mrf_arena_new_array(arena, uint8_t, count, error)) ||
        !(grid->marks = mrf_arena_new_array(arena, Mark, count, error)) ||
        !(grid->active = mrf_arena_new_array(arena, int32_t, count, error)) ||
        !(grid->orphans = mrf_arena_new_array(arena, int32_t, count, error)))
        return false;
    memset(grid->terminal, 0, count * sizeof *grid->terminal);
    memset(grid->arcs, 0, count * sizeof *grid->arcs);
    return true;
}

static inline void enqueue(Queue *queue, int node)
{
    queue->nodes[queue->tail++] = node;
    if (queue->tail == queue->size)
        queue->tail = 0;
}

static inline int dequeue(Queue *queue)
{
    const int node = queue->nodes[queue->head++];
    if (queue->head == queue->size)
        queue->head = 0;
    return node;
}

static inline void activate(Search *search, int node)
{
    if (!(search->grid.state[node] & ACTIVE)) {
        search->grid.state[node] |= ACTIVE;
        enqueue(&search->active, node);
    }
}

static inline void set_parent(const MrfFlowGrid *grid, int node, int parent)
{
    grid->state[node] = (grid->state[node] & ~PARENT) | parent;
}

static inline void make_orphan(Search *search, int node)
{
    set_parent(&search->grid, node, ORPHAN);
    enqueue(&search->orphans, node);
}

/* The arc that `tree` needs to grow from `node` in `direction`. */
static inline int16_t *outward(const MrfFlowGrid *grid, int tree, int node, int direction)
{
    return tree == SOURCE
               ? &grid->arcs[node][direction]
               : &grid->arcs[node + grid->steps[direction]][mrf_flow_opposite(direction)];
}

/* The arc that `tree` needs to reach `node` from there. */
static inline int16_t *inward(const MrfFlowGrid *grid, int tree, int node, int direction)
{
    return outward(grid, tree ^ TREE, node, direction);
}

/* Takes the paths of one arc, which need no trees. */
static void cancel_neighbours(Search *search)
{
    const MrfFlowGrid *grid = &search->grid;
    for (int node = 0; node < node_count(grid); node++)
        for (int k = 0; k < MRF_FLOW_DIRECTIONS && grid->terminal[node] > 0; k++) {
            const int next = node + grid->steps[k];
            if (grid->terminal[next] >= 0)
                continue;
            const int room = MIN(grid->terminal[node], -grid->terminal[next]);
            const int amount = MIN(room, grid->arcs[node][k]);
            grid->terminal[node] -= amount;
            grid->terminal[next] += amount;
            grid->arcs[node][k] -= amount;
            grid->arcs[next][mrf_flow_opposite(k)] += amount;
            search->flow += amount;
        }
}

/* Only the roots at the rim of their tree can grow. */
static void plant(Search *search)
{
    const MrfFlowGrid *grid = &search->grid;
    const int count = node_count(grid);
    for (int node = 0; node < count; node++) {
        const int32_t terminal = grid->terminal[node];
        grid->state[node] = terminal > 0 ? SOURCE | ROOT : terminal < 0 ? SINK | ROOT : 0;
        grid->marks[node] = (Mark){0};
    }
    for (int node = 0; node < count; node++) {
        const int tree = grid->state[node] & TREE;
        if (!tree)
            continue;
        int shared = tree;
        for (int k = 0; k < MRF_FLOW_DIRECTIONS; k++)
            shared &= grid->state[node + grid->steps[k]];
        if (!shared)
            activate(search, node);
    }
}

static inline int bottleneck(const MrfFlowGrid *grid, int tree, int node, int amount)
{
    for (int up; (up = grid->state[node] & PARENT) != ROOT; node += grid->steps[up])
        amount = MIN(amount, *inward(grid, tree, node, up));
    return MIN(amount, ABS(grid->terminal[node]));
}

static inline void push(Search *search, int tree, int node, int amount)
{
    const MrfFlowGrid *grid = &search->grid;
    for (int up; (up = grid->state[node] & PARENT) != ROOT; node += grid->steps[up]) {
        *outward(grid, tree, node, up) += amount;
        if ((*inward(grid, tree, node, up) -= amount) == 0)
            make_orphan(search, node);
    }
    if ((grid->terminal[node] -= tree == SOURCE ? amount : -amount) == 0)
        make_orphan(search, node);
}

/* Along the arc from `node`, in the source's tree, to its neighbour in the sink's. */
static void augment(Search *search, int node, int direction)
{
    const MrfFlowGrid *grid = &search->grid;
    const int next = node + grid->steps[direction];
    const int amount =
        bottleneck(grid, SINK, next, bottleneck(grid, SOURCE, node, grid->arcs[node][direction]));
    grid->arcs[node][direction] -= amount;
    grid->arcs[next][mrf_flow_opposite(direction)] += amount;
    push(search, SOURCE, node, amount);
    push(search, SINK, next, amount);
    search->flow += amount;
    search->time++;
}

/* The steps from `start` to its root, or UINT32_MAX if an orphan lies between. */
static inline uint32_t find_depth(const Search *search, int start)
{
    const MrfFlowGrid *grid = &search->grid;
    uint32_t depth = 0;
    int node = start;
    for (int up; grid->marks[node].time != search->time; node += grid->steps[up], depth++) {
        up = grid->state[node] & PARENT;
        if (up == ORPHAN)
            return UINT32_MAX;
        if (up == ROOT) {
            grid->marks[node] = (Mark){search->time, 0};
            break;
        }
    }
    depth += grid->marks[node].depth;
    for (uint32_t left = depth; start != node; start += grid->steps[grid->state[start] & PARENT])
        grid->marks[start] = (Mark){search->time, left--};
    return depth;
}

static inline void release(Search *search, int tree, int node)
{
    const MrfFlowGrid *grid = &search->grid;
    grid->state[node] &= ACTIVE;
    for (int k = 0; k < MRF_FLOW_DIRECTIONS; k++) {
        const int next = node + grid->steps[k];
        if (!(grid->state[next] & tree))
            continue;
        if (*inward(grid, tree, node, k))
            activate(search, next);
        if ((grid->state[next] & PARENT) == mrf_flow_opposite(k))
            make_orphan(search, next);
    }
}

static inline void adopt(Search *search, int tree, int node)
{
    const MrfFlowGrid *grid = &search->grid;
    uint32_t least = UINT32_MAX;
    int parent = ORPHAN;
    for (int k = 0; k < MRF_FLOW_DIRECTIONS && least > 0; k++) {
        const int next = node + grid->steps[k];
        if (!(grid->state[next] & tree) || !*inward(grid, tree, node, k))
            continue;
        const uint32_t depth = find_depth(search, next);
        if (depth < least) {
            least = depth;
            parent = k;
        }
    }
    if (parent == ORPHAN) {
        release(search, tree, node);
    } else {
        set_parent(grid, node, parent);
        grid->marks[node] = (Mark){search->time, least + 1};
    }
}

static void adopt_orphans(Search *search)
{
    while (search->orphans.head != search->orphans.tail) {
        const int node = dequeue(&search->orphans);
        if (search->grid.state[node] & SOURCE)
            adopt(search, SOURCE, node);
        else
            adopt(search, SINK, node);
    }
}

/* Takes in the free neighbours, and returns the direction of the other tree, or -1. */
static inline int grow(Search *search, int tree, int node)
{
    const MrfFlowGrid *grid = &search->grid;
    const Mark child = {grid->marks[node].time, grid->marks[node].depth + 1};
    for (int k = 0; k < MRF_FLOW_DIRECTIONS; k++) {
        const int next = node + grid->steps[k];
        if (grid->state[next] & tree || !*outward(grid, tree, node, k))
            continue;
        if (grid->state[next] & TREE)
            return k;
        grid->state[next] |= tree | mrf_flow_opposite(k);
        grid->marks[next] = child;
        activate(search, next);
    }
    return -1;
}

static void exhaust(Search *search, int node)
{
    const MrfFlowGrid *grid = &search->grid;
    for (int k; grid->state[node] & TREE; adopt_orphans(search))
        if (grid->state[node] & SOURCE) {
            if ((k = grow(search, SOURCE, node)) < 0)
                return;
            augment(search, node, k);
        } else {
            if ((k = grow(search, SINK, node)) < 0)
                return;
            augment(search, node + grid->steps[k], mrf_flow_opposite(k));
        }
}

int64_t mrf_flow_solve(MrfFlowGrid *grid)
{
    Search search = {
        .grid = *grid,
        .active = {.nodes = grid->active, .size = node_count(grid)},
        .orphans = {.nodes = grid->orphans, .size = node_count(grid)},
    };
    cancel_neighbours(&search);
    plant(&search);
    while (search.active.head != search.active.tail) {
        const int node = dequeue(&search.active);
        grid->state[node] &= ~ACTIVE;
        exhaust(&search, node);
    }
    return search.flow;
}

bool mrf_flow_is_source(const MrfFlowGrid *grid, int node)
{
    return grid->state[node] & SOURCE;
}
