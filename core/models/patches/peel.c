/* After Criminisi et al.: patches that hold an edge go first, so that it crosses the hole before
 * the plain areas on either side close in. */
#include "models/patches/peel.h"

#include <math.h>

#include "models/patches/labels.h"

static const float plain_variance = 400; /* less contrast than this is no edge */
static const float jitter = 0.5f;        /* of priorities, so that chains differ in their order */
static const float round_share = 0.8f;   /* of the highest priority, that one round goes down to */

/* Values of a priority that are none. */
static const float stale = -1;
static const float finished = -2;

static bool is_open(const MrfCanvas *canvas, ptrdiff_t at)
{
    return canvas->known[at] < MRF_WHOLLY_KNOWN && canvas->weights[at][0] == 0;
}

/* Grows with the share of the patch that is settled, and with the contrast in that share. */
static float priority_of(const MrfCanvas *canvas, int column, int row)
{
    typedef float Colour __attribute__((vector_size(4 * sizeof(float))));
    const ptrdiff_t corner = mrf_canvas_corner(canvas, column, row);
    int total = 0, settled = 0, open = 0;
    Colour sums = {0}, squares = {0};
    for (int y = 0; y < MRF_PATCH_SIDE; y++)
        for (int x = 0; x < MRF_PATCH_SIDE; x++) {
            const ptrdiff_t at = corner + (ptrdiff_t)y * canvas->box.width + x;
            const int weight = canvas->weights[at][0];
            if (weight == 0) {
                open += is_open(canvas, at);
                continue;
            }
            const MrfFeatures pixel = canvas->features[at];
            const Colour colour = {pixel[0], pixel[1], pixel[2], pixel[3]};
            settled++;
            total += weight;
            sums += (float)weight * colour;
            squares += (float)weight * colour * colour;
        }
    if (!open || !total)
        return open ? 0 : finished;
    const Colour variances = (squares - sums * sums / (float)total) / (float)total;
    const float variance = variances[0] + variances[1] + variances[2] + variances[3];
    const float share = MIN((float)settled / (MRF_PATCH_SIDE * MRF_PATCH_SIDE), 0.75f);
    return share * share * sqrtf((float)total * sqrtf(MAX(variance, 0) + plain_variance));
}

static void settle(const MrfCanvas *canvas, int column, int row)
{
    const MrfPatchNode *node = mrf_canvas_node(canvas, column, row);
    const MrfFeatures *source = mrf_canvas_source(canvas, column, row, node->label.offset);
    const ptrdiff_t corner = mrf_canvas_corner(canvas, column, row);
    for (int y = 0; y < MRF_PATCH_SIDE; y++)
        for (int x = 0; x < MRF_PATCH_SIDE; x++) {
            const ptrdiff_t at = corner + (ptrdiff_t)y * canvas->box.width + x;
            if (!is_open(canvas, at))
                continue;
            canvas->features[at] = mrf_features_clamp(
                source[(ptrdiff_t)y * canvas->donor->width + x] + mrf_label_bias(&node->label));
            canvas->weights[at] = (MrfFeatures){0} + MRF_GUESS_WEIGHT;
        }
}

/* The nodes whose patch may still have an open pixel. */
typedef struct {
    float *priorities; /* of all nodes */
    MrfOffset *nodes;
    size_t count;
} Queue;

static float *priority_at(const MrfCanvas *canvas, const Queue *queue, MrfOffset node)
{
    return &queue->priorities[(ptrdiff_t)node.y * canvas->columns + node.x];
}

/* Drops the nodes that are finished, and returns the highest priority of the others. */
static float update_queue(const MrfCanvas *canvas, Queue *queue, MrfRandom *random)
{
    float highest = 0;
    size_t kept = 0;
    for (size_t i = 0; i < queue->count; i++) {
        const MrfOffset node = queue->nodes[i];
        float *priority = priority_at(canvas, queue, node);
        if (*priority == stale)
            *priority =
                priority_of(canvas, node.x, node.y) * (1 + jitter * mrf_random_uniform(random));
        if (*priority >= 0)
            queue->nodes[kept++] = node;
        highest = MAX(highest, *priority);
    }
    queue->count = kept;
    return highest;
}

static void mark_stale(const MrfCanvas *canvas, const Queue *queue, MrfOffset node)
{
    const int reach = (MRF_PATCH_SIDE - 1) / canvas->step;
    for (int y = MAX(node.y - reach, 0); y <= MIN(node.y + reach, canvas->rows - 1); y++)
        for (int x = MAX(node.x - reach, 0); x <= MIN(node.x + reach, canvas->columns - 1); x++)
            *priority_at(canvas, queue, (MrfOffset){x, y}) = stale;
}

bool mrf_peel(const MrfCanvas *canvas, MrfRandom *random, MrfLevel level, MrfArena *scratch,
              GError **error)
{
    const size_t nodes = (size_t)canvas->columns * canvas->rows;
    Queue queue = {0};
    if (!(queue.priorities = mrf_arena_new_array(scratch, float, nodes, error)) ||
        !(queue.nodes = mrf_arena_new_array(scratch, MrfOffset, canvas->active, error)))
        return false;
    for (MrfOffset node = {0, 0}; node.y < canvas->rows; node.y++)
        for (node.x = 0; node.x < canvas->columns; node.x++) {
            *priority_at(canvas, &queue, node) = stale;
            if (mrf_canvas_node(canvas, node.x, node.y)->state != MRF_NODE_IDLE)
                queue.nodes[queue.count++] = node;
        }
    mrf_canvas_trust_guess(canvas, false);
    while (queue.count > 0) {
        const float least = round_share * update_queue(canvas, &queue, random);
        for (size_t i = 0; i < queue.count; i++) {
            const MrfOffset node = queue.nodes[i];
            if (*priority_at(canvas, &queue, node) < least)
                continue;
            mrf_labels_search(canvas, node.x, node.y, random, level);
            settle(canvas, node.x, node.y);
            mark_stale(canvas, &queue, node);
        }
    }
    mrf_canvas_trust_guess(canvas, true);
    return true;
}
