#include "models/sfoe/forward.h"

#include <string.h>

#include "models/sfoe/cliques.h"
#include "models/sfoe/planes.h"

enum { STRIDE = MRF_SFOE_STRIDE, SCALE = MRF_SFOE_COARSE_SCALE };

typedef struct {
    const MrfSfoeNetwork *network;
    MrfSfoeShape shape;
    const MrfSfoeInput *input;
    MrfSfoeTape *tape;
    bool keep;
    MrfArena *arena;
    MrfRect needed[MRF_SFOE_MAX_ROUNDS]; /* of each round's result */
    MrfImage variance;                   /* of each 4x4 pixels, as a multiple of the noise's */
} Forward;

static int cells(int pixels, int side)
{
    return (pixels + side - 1) / side;
}

static bool new_like(const Forward *f, MrfImage *planes, const MrfImage *like, GError **error)
{
    return mrf_planes_new(f->arena, planes, like->width, like->height, like->planes, error);
}

static bool new_grid(const Forward *f, MrfField *field, const MrfImage *image, int channels,
                     GError **error)
{
    return mrf_field_new(f->arena, field, mrf_sfoe_grid_length(image->width),
                         mrf_sfoe_grid_length(image->height), channels, error);
}

/* The cliques that hold a pixel of `rect`, and their neighbours. */
static MrfRect cliques_for(const MrfSfoeTables *tables, MrfRect rect, const MrfImage *image)
{
    const int left = (rect.x + tables->shift_x) / STRIDE;
    const int top = (rect.y + tables->shift_y) / STRIDE;
    const int right = (rect.x + rect.width - 1 + tables->shift_x) / STRIDE + 2;
    const int bottom = (rect.y + rect.height - 1 + tables->shift_y) / STRIDE + 2;
    const MrfRect grid = {0, 0, mrf_sfoe_grid_length(image->width),
                          mrf_sfoe_grid_length(image->height)};
    return mrf_rect_intersect(mrf_rect_grow((MrfRect){left, top, right - left, bottom - top}, 1),
                              grid);
}

/* Works back from the wanted pixels to those that each round must get right. */
static void plan_rounds(Forward *f, MrfRect wanted)
{
    const MrfImage *image = &f->input->pixels;
    for (int i = f->shape.rounds - 1; i >= 0; i--) {
        const MrfSfoeTables *tables = &f->network->tables[i];
        const MrfRect cliques = cliques_for(tables, wanted, image);
        f->needed[i] = wanted;
        wanted = mrf_rect_intersect((MrfRect){(cliques.x - 1) * STRIDE - tables->shift_x,
                                              (cliques.y - 1) * STRIDE - tables->shift_y,
                                              (cliques.width + 1) * STRIDE,
                                              (cliques.height + 1) * STRIDE},
                                    mrf_image_bounds(image));
    }
}

/* The variance of each 4x4 pixels, from the mean precision of those that are known. */
static bool measure_cells(Forward *f, GError **error)
{
    const MrfImage *weight = &f->input->weight;
    float *sums = mrf_arena_new_array(f->arena, float, 2 * (weight->width + STRIDE), error);
    if (!sums || !mrf_planes_new(f->arena, &f->variance, cells(weight->width, STRIDE),
                                 cells(weight->height, STRIDE), 1, error))
        return false;
    float *counts = sums + weight->width + STRIDE;
    for (int cell_y = 0; cell_y < f->variance.height; cell_y++) {
        memset(sums, 0, 2 * (weight->width + STRIDE) * sizeof(float));
        for (int y = cell_y * STRIDE; y < MIN((cell_y + 1) * STRIDE, weight->height); y++) {
            const float *row = mrf_image_row(weight, 0, y);
            for (int x = 0; x < weight->width; x++) {
                sums[x] += row[x];
                counts[x] += row[x] > 0 ? 1.0f : 0.0f;
            }
        }
        float *variance = mrf_image_row(&f->variance, 0, cell_y);
        for (int i = 0, x = 0; i < f->variance.width; i++, x += STRIDE) {
            const float sum = sums[x] + sums[x + 1] + sums[x + 2] + sums[x + 3];
            const float count = counts[x] + counts[x + 1] + counts[x + 2] + counts[x + 3];
            variance[i] = count > 0 ? count / sum : 1;
        }
    }
    mrf_planes_mirror(&f->variance, mrf_image_bounds(&f->variance));
    return true;
}

/* Each clique's precision, from the variances of the four cells that it roughly covers. */
static bool weigh_cliques(const Forward *f, MrfField *precision, const MrfImage *image,
                          const MrfImage *variance, GError **error)
{
    if (!new_grid(f, precision, image, 1, error))
        return false;
    for (int j = 0; j < precision->rows; j++) {
        const float *above = mrf_image_row(variance, 0, j - 1);
        const float *below = mrf_image_row(variance, 0, j);
        float *row = mrf_field_row(precision, j).data;
        for (int i = 0; i < precision->pitch; i++)
            row[i] = 4 / (above[i - 1] + above[i] + below[i - 1] + below[i]);
    }
    return true;
}

static bool run_pass(const Forward *f, MrfSfoePass *pass, int index, MrfRect needed, GError **error)
{
    const unsigned mark = mrf_arena_mark(f->arena);
    pass->network = f->network;
    pass->index = index;
    pass->cliques = cliques_for(&f->network->tables[index], needed, &pass->estimate);
    mrf_sfoe_noise_init(&pass->noise, f->network, index, f->input->noise);
    if (!mrf_sfoe_round_run(pass, f->keep, f->arena, error))
        return false;
    if (!f->keep)
        mrf_arena_reset(f->arena, mark);
    return true;
}

static bool shrink(const Forward *f, MrfImage *coarse, const MrfImage *fine, GError **error)
{
    if (!mrf_planes_new(f->arena, coarse, cells(fine->width, SCALE), cells(fine->height, SCALE),
                        fine->planes, error))
        return false;
    mrf_planes_shrink(coarse, fine);
    mrf_planes_mirror(coarse, mrf_image_bounds(coarse));
    return true;
}

/* Removes the blotches that are larger than a clique. */
static bool run_coarse_round(const Forward *f, MrfImage *estimate, GError **error)
{
    const MrfImage *observed = &f->tape->observed;
    MrfSfoePass *pass = &f->tape->passes[0];
    MrfImage variance;
    if (!shrink(f, &pass->estimate, observed, error) ||
        !shrink(f, &variance, &f->variance, error) ||
        !weigh_cliques(f, &pass->precision, &pass->estimate, &variance, error) ||
        !new_grid(f, &pass->context, &pass->estimate, f->shape.context, error) ||
        !new_like(f, &pass->result, &pass->estimate, error) ||
        !new_like(f, estimate, observed, error))
        return false;
    const MrfRect fine = f->needed[0];
    const MrfRect needed =
        mrf_rect_intersect((MrfRect){fine.x / SCALE - 1, fine.y / SCALE - 1, fine.width / SCALE + 4,
                                     fine.height / SCALE + 4},
                           mrf_image_bounds(&pass->estimate));
    if (!run_pass(f, pass, 0, needed, error))
        return false;
    for (int plane = 0; plane < observed->planes; plane++)
        for (int y = needed.y; y < needed.y + needed.height; y++) {
            const float *restrict before = mrf_image_row(&pass->estimate, plane, y);
            float *restrict change = mrf_image_row(&pass->result, plane, y);
            for (int x = needed.x; x < needed.x + needed.width; x++)
                change[x] -= before[x];
        }
    mrf_planes_mirror(&pass->result, needed);
    mrf_planes_add_enlarged(estimate, observed, &pass->result, fine);
    mrf_planes_mirror(estimate, fine);
    return true;
}

/* Where a pixel is missing, the estimate stands in for its observation. Elsewhere what the last
 * rounds took from it is added back, as in Bregman iteration, so that a round may smooth hard. */
static bool observe_estimate(const Forward *f, MrfSfoePass *pass, const MrfImage *reusable,
                             GError **error)
{
    if (!f->keep)
        pass->observed = *reusable;
    else if (!new_like(f, &pass->observed, reusable, error))
        return false;
    const MrfImage *last = pass[-1].observed.data ? &pass[-1].observed : reusable;
    const MrfRect rect = f->needed[pass->index - 1];
    for (int plane = 0; plane < reusable->planes; plane++)
        for (int y = rect.y; y < rect.y + rect.height; y++) {
            const float *missing = mrf_image_row(&pass->missing, 0, y);
            const float *estimate = mrf_image_row(&pass->estimate, plane, y);
            const float *known = mrf_image_row(&f->input->pixels, plane, y);
            const float *before = mrf_image_row(last, plane, y);
            float *observed = mrf_image_row(&pass->observed, plane, y);
            for (int x = rect.x; x < rect.x + rect.width; x++) {
                const float guess = estimate[x];
                const float value = known[x] + MRF_SFOE_ADDED_BACK * (before[x] - guess);
                observed[x] = missing[x] > 0 ? guess : value;
            }
        }
    mrf_planes_mirror(&pass->observed, rect);
    return true;
}

static bool run_fine_rounds(const Forward *f, const MrfImage *start, GError **error)
{
    MrfSfoeTape *tape = f->tape;
    MrfSfoePass *first = &tape->passes[f->shape.coarse];
    MrfField precision;
    if (!weigh_cliques(f, &precision, start, &f->variance, error))
        return false;
    for (MrfSfoePass *pass = first; pass < tape->passes + f->shape.rounds; pass++) {
        pass->index = (int)(pass - tape->passes);
        pass->precision = precision;
        pass->missing = tape->missing;
        pass->estimate = *start;
        if (pass > first) {
            mrf_planes_mirror(&pass[-1].result, f->needed[pass->index - 1]);
            pass->estimate = pass[-1].result;
            pass->observed = tape->observed;
            pass->inherited = pass->context = pass[-1].context;
            if (f->shape.fills && !observe_estimate(f, pass, &tape->observed, error))
                return false;
        }
        if (pass > first && !f->keep && pass[-1].estimate.data != tape->observed.data)
            pass->result = pass[-1].estimate;
        else if (!new_like(f, &pass->result, start, error))
            return false;
        if ((pass == first || f->keep) &&
            !new_grid(f, &pass->context, start, f->shape.context, error))
            return false;
        if (!run_pass(f, pass, pass->index, f->needed[pass->index], error))
            return false;
    }
    return true;
}

static bool open_gates(const Forward *f, const MrfSfoePass *last, GError **error)
{
    const MrfSfoeWeights *weights = f->network->weights;
    const MrfSfoeKernels *kernels = mrf_sfoe_kernels(f->network->level);
    const int count = last->cliques.width;
    MrfSfoeTape *tape = f->tape;
    if (!f->keep && last->estimate.data != tape->observed.data)
        tape->gate_map = last->estimate;
    else if (!new_like(f, &tape->gate_map, &last->result, error))
        return false;
    if (!mrf_field_new(f->arena, &tape->gates, count, f->keep ? last->cliques.height : 1,
                       MRF_SFOE_GATES, error))
        return false;
    mrf_sfoe_clear_under(last, &tape->gate_map);
    for (int row = 0; row < last->cliques.height; row++) {
        const MrfMatrix gates = mrf_field_row(&tape->gates, row);
        mrf_matrix_kernels(f->network->level)
            ->multiply(&(MrfProduct){count, MRF_SFOE_GATES, f->shape.context, .out = gates,
                                     .left = mrf_sfoe_grid_row(last, &last->context, row),
                                     .right = {weights->to_gate, MRF_SFOE_GATES},
                                     .bias = weights->gate_bias});
        kernels->sigmoid(gates.data, count * MRF_SFOE_GATES);
        /* The synthesis filter of a mean is the squared window. */
        for (int plane = 0; plane < last->result.planes; plane++)
            kernels->spread(mrf_sfoe_corner(last, &tape->gate_map, plane, row),
                            (MrfMatrix){gates.data + plane, gates.stride},
                            weights->rounds[0].synthesis, count);
    }
    return true;
}

static void write_result(const Forward *f, const MrfSfoePass *last, MrfRect wanted,
                         const MrfImage *result)
{
    for (int plane = 0; plane < result->planes; plane++)
        for (int y = wanted.y; y < wanted.y + wanted.height; y++) {
            const float *clean = mrf_image_row(&last->result, plane, y) + wanted.x;
            const float *observed = mrf_image_row(&f->input->pixels, plane, y) + wanted.x;
            const float *weight = mrf_image_row(&f->input->weight, 0, y) + wanted.x;
            const float *gate = mrf_image_row(&f->tape->gate_map, plane, y) + wanted.x;
            float *restrict out = mrf_image_row(result, plane, y - wanted.y);
            for (int x = 0; x < wanted.width; x++) {
                const float change = gate[x] * (observed[x] - clean[x]);
                out[x] = clean[x] + (weight[x] > 0 ? change : 0);
            }
        }
}

static bool take_input(const Forward *f, GError **error)
{
    MrfSfoeTape *tape = f->tape;
    const MrfImage *weight = &f->input->weight;
    if (!new_like(f, &tape->observed, &f->input->pixels, error))
        return false;
    mrf_image_copy(&tape->observed, &f->input->pixels);
    mrf_planes_mirror(&tape->observed, mrf_image_bounds(weight));
    if (!f->shape.fills)
        return true;
    if (!new_like(f, &tape->missing, weight, error))
        return false;
    for (int y = 0; y < weight->height; y++)
        for (int x = 0; x < weight->width; x++)
            mrf_image_row(&tape->missing, 0, y)[x] = mrf_image_row(weight, 0, y)[x] > 0 ? 0 : 1;
    mrf_planes_mirror(&tape->missing, mrf_image_bounds(weight));
    return true;
}

bool mrf_sfoe_forward(const MrfSfoeNetwork *network, const MrfSfoeInput *input, MrfRect wanted,
                      const MrfImage *result, MrfSfoeTape *tape, MrfArena *arena, GError **error)
{
    const unsigned mark = mrf_arena_mark(arena);
    Forward f = {network, network->weights->shape, input, tape, tape != NULL, .arena = arena};
    if (!tape && !(f.tape = mrf_arena_new_array(arena, MrfSfoeTape, 1, error)))
        return false;
    memset(f.tape, 0, sizeof *f.tape);
    plan_rounds(&f, wanted);
    if (!take_input(&f, error) || !measure_cells(&f, error))
        return false;

    const MrfSfoePass *last = &f.tape->passes[f.shape.rounds - 1];
    MrfImage start = f.tape->observed;
    if ((f.shape.coarse && !run_coarse_round(&f, &start, error)) ||
        !run_fine_rounds(&f, &start, error) || !open_gates(&f, last, error))
        return false;
    write_result(&f, last, wanted, result);
    if (!tape)
        mrf_arena_reset(arena, mark);
    return true;
}
