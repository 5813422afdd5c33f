#include <math.h>

#include "base/random.h"
#include "inference/gaussian/field.h"
#include "inference/graphcut/potts.h"
#include "support/pictures.h"
#include "support/suite.h"

static bool inside(int width, int height, int x, int y)
{
    return x >= 0 && x < width && y >= 0 && y < height;
}

/* The same seed gives the same grid. A third of the arcs and terminals are empty. */
static MrfFlowGrid random_grid(int side, int most_arc, int most_terminal, int seed, MrfArena *arena)
{
    MrfRandom random = mrf_random_new(1, seed);
    const int width = 1 + mrf_random_below(&random, side);
    const int height = 1 + mrf_random_below(&random, side);
    MrfFlowGrid grid;
    ck_assert(mrf_flow_init(&grid, width, height, arena, NULL));
    for (int i = 0; i < width * height; i++) {
        const int node = mrf_flow_node(&grid, i % width, i / width);
        grid.terminal[node] =
            (mrf_random_below(&random, 3) - 1) * mrf_random_below(&random, most_terminal + 1);
        for (int k = 0; k < MRF_FLOW_DIRECTIONS; k++) {
            const int next = node + grid.steps[k];
            if (inside(width, height, next % grid.stride - 1, next / grid.stride - 1) &&
                mrf_random_below(&random, 3))
                grid.arcs[node][k] = (int16_t)mrf_random_below(&random, most_arc + 1);
        }
    }
    return grid;
}

/* `source` has an entry for each node. */
static int64_t cut_capacity(const MrfFlowGrid *grid, const bool *source)
{
    int64_t sum = 0;
    for (int i = 0; i < grid->width * grid->height; i++) {
        const int node = mrf_flow_node(grid, i % grid->width, i / grid->width);
        sum += MAX(source[node] ? -grid->terminal[node] : grid->terminal[node], 0);
        for (int k = 0; source[node] && k < MRF_FLOW_DIRECTIONS; k++)
            sum += source[node + grid->steps[k]] ? 0 : grid->arcs[node][k];
    }
    return sum;
}

static bool *source_side(const MrfFlowGrid *solved)
{
    const int count = solved->stride * (solved->height + 2);
    bool *source = g_new(bool, count);
    for (int node = 0; node < count; node++)
        source[node] = mrf_flow_is_source(solved, node);
    return source;
}

START_TEST(the_flow_equals_the_least_of_all_cuts)
{
    g_autoptr(MrfArena) arena = mrf_arena_new();
    for (int seed = 0; seed < 300; seed++) {
        mrf_arena_reset(arena, 0);
        const MrfFlowGrid grid = random_grid(3, 6, 20, seed, arena);
        MrfFlowGrid solved = random_grid(3, 6, 20, seed, arena);
        const int64_t flow = mrf_flow_solve(&solved);
        g_autofree bool *found = source_side(&solved);
        const int pixels = grid.width * grid.height;
        int64_t least = INT64_MAX;
        bool smallest = true;
        for (int set = 0; set < 1 << pixels; set++) {
            bool source[5 * 5] = {false};
            bool contains = true;
            for (int i = 0; i < pixels; i++) {
                const int node = mrf_flow_node(&grid, i % grid.width, i / grid.width);
                source[node] = set >> i & 1;
                contains &= source[node] || !found[node];
            }
            const int64_t capacity = cut_capacity(&grid, source);
            least = MIN(least, capacity);
            smallest &= capacity > flow || contains;
        }
        ck_assert_int_eq(flow, least);
        ck_assert_int_eq(cut_capacity(&grid, found), least);
        ck_assert(smallest);
    }
}
END_TEST

/* A feasible flow as large as some cut is a maximum, however it was found. */
START_TEST(a_large_flow_is_feasible_and_fills_its_cut)
{
    g_autoptr(MrfArena) arena = mrf_arena_new();
    const int most_arc = _i % 2 ? MRF_FLOW_MAX_CAPACITY : 40;
    const int most_terminal = _i % 4 < 2 ? most_arc / 4 : most_arc * 6;
    const MrfFlowGrid grid = random_grid(70, most_arc, most_terminal, _i, arena);
    MrfFlowGrid solved = random_grid(70, most_arc, most_terminal, _i, arena);
    const int64_t flow = mrf_flow_solve(&solved);
    int64_t sent = 0;
    bool feasible = true;
    for (int i = 0; i < grid.width * grid.height; i++) {
        const int node = mrf_flow_node(&grid, i % grid.width, i / grid.width);
        int out = 0;
        for (int k = 0; k < MRF_FLOW_DIRECTIONS; k++) {
            const int next = node + grid.steps[k];
            const int back = mrf_flow_opposite(k);
            const int along = grid.arcs[node][k] - solved.arcs[node][k];
            feasible &= solved.arcs[node][k] >= 0;
            feasible &= along == solved.arcs[next][back] - grid.arcs[next][back];
            out += along;
        }
        feasible &= out >= MIN(grid.terminal[node], 0) && out <= MAX(grid.terminal[node], 0);
        sent += MAX(out, 0);
    }
    g_autofree bool *source = source_side(&solved);
    ck_assert(feasible);
    ck_assert_int_eq(flow, sent);
    ck_assert_int_eq(flow, cut_capacity(&grid, source));
}
END_TEST

enum { WIDTH = 3, HEIGHT = 3, PIXELS = WIDTH * HEIGHT };

/* Whole numbers, which neither the quanta nor the sums round. */
static MrfImage random_planes(int planes, int count, MrfRandom *random)
{
    MrfImage image = picture_constant(WIDTH, HEIGHT, planes, 0);
    for (int i = 0; i < PIXELS * planes; i++)
        mrf_image_row(&image, i / PIXELS, i / WIDTH % HEIGHT)[i % WIDTH] =
            (float)mrf_random_below(random, count);
    return image;
}

static float energy(const MrfPotts *potts, const uint8_t *labels)
{
    float sum = 0;
    for (int i = 0; i < PIXELS; i++) {
        sum += mrf_image_row(&potts->costs, labels[i], i / WIDTH)[i % WIDTH];
        for (int k = 0; k < MRF_LINKS_8; k++) {
            const int x = i % WIDTH + mrf_link_offsets[k].x;
            const int y = i / WIDTH + mrf_link_offsets[k].y;
            if (inside(WIDTH, HEIGHT, x, y) && labels[y * WIDTH + x] != labels[i])
                sum += mrf_image_row(&potts->links, k, i / WIDTH)[i % WIDTH];
        }
    }
    return sum;
}

static float least_after_expansion(const MrfPotts *potts, const uint8_t *labels, int alpha)
{
    float least = INFINITY;
    for (int set = 0; set < 1 << PIXELS; set++) {
        uint8_t moved[PIXELS];
        for (int i = 0; i < PIXELS; i++)
            moved[i] = (set >> i & potts->movable[i]) ? alpha : labels[i];
        least = fminf(least, energy(potts, moved));
    }
    return least;
}

START_TEST(no_expansion_improves_the_labels_and_two_labels_are_exact)
{
    g_autoptr(MrfArena) arena = mrf_arena_new();
    MrfRandom random = mrf_random_new(2, _i);
    for (int round = 0; round < 25; round++) {
        g_auto(MrfImage) costs = random_planes(_i, 20, &random);
        g_auto(MrfImage) links = random_planes(MRF_LINKS_8, 5, &random);
        bool movable[PIXELS];
        uint8_t labels[PIXELS], zeros[PIXELS];
        for (int i = 0; i < PIXELS; i++) {
            movable[i] = mrf_random_below(&random, 5);
            labels[i] = (uint8_t)mrf_random_below(&random, _i);
            zeros[i] = movable[i] ? 0 : labels[i];
        }
        const MrfPotts potts = {costs, links, movable};
        ck_assert(mrf_potts_minimise(&potts, labels, arena, NULL));
        for (int i = 0; i < PIXELS; i++)
            ck_assert(movable[i] || labels[i] == zeros[i]);
        for (int alpha = 0; alpha < _i; alpha++)
            ck_assert_float_eq(least_after_expansion(&potts, labels, alpha),
                               energy(&potts, labels));
        if (_i == 2)
            ck_assert_float_eq(least_after_expansion(&potts, zeros, 1), energy(&potts, labels));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_flow_equals_the_least_of_all_cuts);
    tcase_add_loop_test(tests, a_large_flow_is_feasible_and_fills_its_cut, 0, 24);
    tcase_add_loop_test(tests, no_expansion_improves_the_labels_and_two_labels_are_exact, 2, 6);
}
