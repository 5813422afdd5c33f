#include "models/patches/labels.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "models/patches/kernels.h"

enum {
    SWEEP_BAND = 12, /* rows of nodes that one thread takes in order */
    NEIGHBOURS = 4,
    SEARCH_TRIES = 48,
    SEARCH_POLISHES = 10,
    REMEMBERED = 8, /* labels that a search does not try twice */
};

/* The terms of a node's energy. Sizes are in features. */
static const float least_misfit = 10;     /* among perfect matches, the other terms still decide */
static const float distance_cost = 0.13f; /* for each depth of the hole that the source lies away */
static const float bias_share = 0.5f;     /* of the mean difference, that is forgiven */
static const float largest_bias = 50;     /* more would tint water green to match grass */

/* For each neighbour with another label: while the layout is sought, and afterwards. Large pieces
 * of one place keep its texture, but bend an edge less well. */
static const float seam_costs[2] = {0.08f, 0.3f};

/* The search for one node's label. */
typedef struct {
    const MrfCanvas *canvas;
    const MrfPatchKernels *kernels;
    int column, row;
    MrfOffset corner; /* in the target */
    float weight;     /* of the whole patch */
    MrfOffset neighbours[NEIGHBOURS];
    int neighbour_count;
    MrfOffset tried[REMEMBERED];
    int tries;
    MrfLabel best;
    float energy;
} Search;

static bool is_among(MrfOffset offset, const MrfOffset *offsets, int count)
{
    for (int i = 0; i < count; i++)
        if (mrf_offset_equal(offset, offsets[i]))
            return true;
    return false;
}

/* The squared difference that is left after the best bias, plus that bias's own cost. */
static float misfit(const Search *search, MrfLabel *label)
{
    const MrfCanvas *canvas = search->canvas;
    const ptrdiff_t at = mrf_canvas_corner(canvas, search->column, search->row);
    MrfFeatures gaps;
    float distance = (float)search->kernels->distance(
        canvas->features + at, canvas->weights + at, canvas->box.width,
        mrf_canvas_source(canvas, search->column, search->row, label->offset), canvas->donor->width,
        &gaps);
    const float stiffness = search->weight / bias_share;
    for (int c = 0; c < 3; c++) {
        const float pull = (float)(gaps[c] * MRF_GAP_UNIT);
        const float bias = CLAMP(pull / stiffness, -largest_bias, largest_bias);
        distance -= bias * (2 * pull - bias * stiffness);
        label->bias[c] = (int16_t)bias;
    }
    return MAX(distance, 0) + least_misfit * search->weight;
}

/* The energy is the logarithm of this product, so no term depends on the picture's contrast. */
static void try_offset(Search *search, MrfOffset offset)
{
    const MrfCanvas *canvas = search->canvas;
    if (!mrf_patch_level_is_source(canvas->donor, search->corner.x + offset.x,
                                   search->corner.y + offset.y) ||
        is_among(offset, search->tried, MIN(search->tries, REMEMBERED)))
        return;
    search->tried[search->tries++ % REMEMBERED] = offset;
    MrfLabel label = {.offset = offset};
    float energy = misfit(search, &label);
    if (energy >= search->energy)
        return;
    int seams = 0;
    for (int i = 0; i < search->neighbour_count; i++)
        seams += !mrf_offset_equal(offset, search->neighbours[i]);
    const float x = (float)(offset.x + canvas->donor_at.x);
    const float y = (float)(offset.y + canvas->donor_at.y);
    const float depths = sqrtf(x * x + y * y) / (float)(canvas->deepest + MRF_PATCH_SIDE);
    energy *= (1 + seam_costs[canvas->laid_out] * (float)seams) * (1 + distance_cost * depths);
    if (energy < search->energy) {
        search->energy = energy;
        search->best = label;
    }
}

static void try_near(Search *search, MrfOffset centre, int radius, MrfRandom *random)
{
    const int x = mrf_random_below(random, 2 * radius + 1) - radius;
    const int y = mrf_random_below(random, 2 * radius + 1) - radius;
    try_offset(search, (MrfOffset){centre.x + x, centre.y + y});
}

/* The first source at or after a random place, so this always finds one. */
static void try_anywhere(Search *search, MrfRandom *random)
{
    const MrfPatchLevel *donor = search->canvas->donor;
    const size_t pixels = (size_t)donor->width * donor->height;
    const size_t start = mrf_random_next(random) % pixels;
    const uint8_t *found = memchr(donor->is_source + start, 1, pixels - start);
    if (!found)
        found = memchr(donor->is_source, 1, start);
    const ptrdiff_t at = found - donor->is_source;
    try_offset(search, (MrfOffset){(int)(at % donor->width) - search->corner.x,
                                   (int)(at / donor->width) - search->corner.y});
}

static MrfOffset node_corner(const MrfCanvas *canvas, int column, int row)
{
    return (MrfOffset){canvas->box.x + column * canvas->step, canvas->box.y + row * canvas->step};
}

static void begin_search(Search *search, const MrfCanvas *canvas, int column, int row,
                         MrfLevel level)
{
    const MrfFeatures *weights = canvas->weights + mrf_canvas_corner(canvas, column, row);
    MrfFeatures weight = {0};
    for (int y = 0; y < MRF_PATCH_SIDE; y++)
        for (int x = 0; x < MRF_PATCH_SIDE; x++)
            weight += weights[(ptrdiff_t)y * canvas->box.width + x];
    *search = (Search){.canvas = canvas,
                       .kernels = mrf_patch_kernels(level),
                       .column = column,
                       .row = row,
                       .corner = node_corner(canvas, column, row),
                       .weight = (float)MAX(weight[0], 1),
                       .energy = INFINITY};
}

static void end_search(const Search *search)
{
    MrfPatchNode *node = mrf_canvas_node(search->canvas, search->column, search->row);
    *node = (MrfPatchNode){search->best, MRF_NODE_LABELLED};
}

static const MrfOffset *offset_of(const MrfCanvas *canvas, int column, int row)
{
    if (column < 0 || row < 0 || column >= canvas->columns || row >= canvas->rows)
        return NULL;
    const MrfPatchNode *node = mrf_canvas_node(canvas, column, row);
    return node->state == MRF_NODE_LABELLED ? &node->label.offset : NULL;
}

void mrf_labels_search(const MrfCanvas *canvas, int column, int row, MrfRandom *random,
                       MrfLevel level)
{
    Search search;
    begin_search(&search, canvas, column, row, level);
    const int reach = MRF_PATCH_SIDE / canvas->step;
    for (int y = row - reach; y <= row + reach; y++)
        for (int x = column - reach; x <= column + reach; x++)
            if (offset_of(canvas, x, y))
                try_offset(&search, *offset_of(canvas, x, y));
    const MrfOffset here = {-canvas->donor_at.x, -canvas->donor_at.y};
    for (int i = 0; i < SEARCH_TRIES; i++)
        try_near(&search, here, (canvas->deepest + MRF_PATCH_SIDE) * (1 + i % 4), random);
    for (int tries = search.tries; tries < SEARCH_TRIES / 2; tries++)
        try_anywhere(&search, random);
    for (int radius = 4; radius > 0; radius /= 2)
        for (int i = 0; i < SEARCH_POLISHES; i++)
            try_near(&search, search.best.offset, radius, random);
    end_search(&search);
}

typedef struct {
    const MrfCanvas *canvas;
    MrfLevel level;
    int radius;
    bool backwards;
    uint64_t seed;
    int parity;
} Sweep;

static void update_node(const Sweep *sweep, int column, int row, MrfRandom *random)
{
    const MrfCanvas *canvas = sweep->canvas;
    Search search;
    begin_search(&search, canvas, column, row, sweep->level);
    for (int i = 0; i < NEIGHBOURS; i++) {
        const MrfOffset *offset =
            offset_of(canvas, column + mrf_neighbour_steps[i].x, row + mrf_neighbour_steps[i].y);
        if (offset)
            search.neighbours[search.neighbour_count++] = *offset;
    }
    if (offset_of(canvas, column, row))
        try_offset(&search, *offset_of(canvas, column, row));
    else
        try_anywhere(&search, random);
    for (int i = 0; i < search.neighbour_count; i++)
        try_offset(&search, search.neighbours[i]);
    for (int radius = sweep->radius; radius > 0; radius /= 2)
        try_near(&search, search.best.offset, radius, random);
    end_search(&search);
}

/* Bands of one parity are no neighbours of each other. */
static void sweep_band(void *data, int index, G_GNUC_UNUSED int thread)
{
    const Sweep *sweep = data;
    const MrfCanvas *canvas = sweep->canvas;
    const int top = (2 * index + sweep->parity) * SWEEP_BAND;
    const int rows = MIN(SWEEP_BAND, canvas->rows - top);
    MrfRandom random = mrf_random_new(sweep->seed, top);
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < canvas->columns; x++) {
            const int row = top + (sweep->backwards ? rows - 1 - y : y);
            const int column = sweep->backwards ? canvas->columns - 1 - x : x;
            if (mrf_canvas_node(canvas, column, row)->state != MRF_NODE_IDLE)
                update_node(sweep, column, row, &random);
        }
}

void mrf_labels_sweep(const MrfCanvas *canvas, int radius, bool backwards, MrfRandom *random,
                      const MrfContext *context)
{
    const int bands = (canvas->rows + SWEEP_BAND - 1) / SWEEP_BAND;
    Sweep sweep = {canvas, context->level, radius, backwards, mrf_random_next(random), 0};
    for (; sweep.parity < 2; sweep.parity++)
        mrf_parallel_for(context, (bands + 1 - sweep.parity) / 2, sweep_band, &sweep);
}

/* The same nodes cover all pixels of a block of `step` by `step`. */
static void vote_block(const MrfCanvas *canvas, int column, int row)
{
    const int step = canvas->step;
    const int reach = MRF_PATCH_SIDE / step;
    const ptrdiff_t stride = canvas->donor->width;
    const ptrdiff_t corner = mrf_canvas_corner(canvas, column, row);
    const MrfFeatures *sources[MRF_PATCH_SIDE * MRF_PATCH_SIDE / 4];
    MrfFeatures bias = {0};
    int count = 0;
    for (int y = 0; y < step; y++)
        for (int x = 0; x < step; x++) {
            const ptrdiff_t at = corner + (ptrdiff_t)y * canvas->box.width + x;
            if (canvas->known[at] >= MRF_WHOLLY_KNOWN)
                continue;
            for (; count < reach * reach; count++) {
                const int left = count % reach;
                const int up = count / reach;
                const MrfLabel *label = &mrf_canvas_node(canvas, column - left, row - up)->label;
                sources[count] = mrf_canvas_source(canvas, column - left, row - up, label->offset) +
                                 (up * stride + left) * step;
                bias += mrf_label_bias(label);
            }
            MrfFeatures sum = bias + (int16_t)(count / 2);
            for (int i = 0; i < count; i++)
                sum += sources[i][y * stride + x];
            const MrfFeatures mean = mrf_features_clamp(step == 2 ? sum >> 4 : sum >> 2);
            canvas->features[at] = mean;
            for (int k = 0; canvas->known[at] && k < MRF_FEATURES; k++)
                canvas->features[at][k] +=
                    (canvas->observed[at][k] - mean[k]) * canvas->known[at] / MRF_WHOLLY_KNOWN;
        }
}

static void vote_rows(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfCanvas *canvas = data;
    for (int row = top; row < bottom; row++)
        for (int column = 0; column < canvas->columns; column++)
            if (mrf_canvas_node(canvas, column, row)->state != MRF_NODE_IDLE)
                vote_block(canvas, column, row);
}

void mrf_labels_vote(const MrfCanvas *canvas, const MrfContext *context)
{
    mrf_parallel_rows(context, canvas->rows, vote_rows, (void *)canvas);
}

/* The parent's patch, doubled, holds the child's. So it touches the hole if the child does, and
 * its source holds a source for the child. */
void mrf_labels_inherit(const MrfCanvas *canvas, const MrfCanvas *coarse)
{
    for (int row = 0; row < canvas->rows; row++)
        for (int column = 0; column < canvas->columns; column++) {
            MrfPatchNode *node = mrf_canvas_node(canvas, column, row);
            if (node->state == MRF_NODE_IDLE)
                continue;
            const MrfOffset corner = node_corner(canvas, column, row);
            *node = *mrf_canvas_node_near(coarse,
                                          (corner.x - 2 * coarse->box.x - MRF_PATCH_SIDE / 2) / 2,
                                          (corner.y - 2 * coarse->box.y - MRF_PATCH_SIDE / 2) / 2);
            node->label.offset.x *= 2;
            node->label.offset.y *= 2;
        }
}
