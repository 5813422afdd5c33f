#include "models/sfoe/round.h"

#include <string.h>

#include "models/sfoe/cliques.h"

enum { EXPERTS = MRF_SFOE_EXPERTS, PIXELS = MRF_SFOE_PIXELS, STRIDE = MRF_SFOE_STRIDE };

bool mrf_field_new(MrfArena *arena, MrfField *field, int columns, int rows, int channels,
                   GError **error)
{
    *field = (MrfField){NULL, channels, rows, (ptrdiff_t)columns * channels};
    field->data = mrf_arena_new_array(arena, float, (size_t)field->pitch *rows, error);
    return field->data;
}

MrfMatrix mrf_sfoe_corner(const MrfSfoePass *pass, const MrfImage *image, int plane, int row)
{
    const MrfSfoeTables *tables = &pass->network->tables[pass->index];
    const int x = (pass->cliques.x - 1) * STRIDE - tables->shift_x;
    const int y = (pass->cliques.y + row - 1) * STRIDE - tables->shift_y;
    return (MrfMatrix){mrf_image_row(image, plane, y) + x, image->row_stride};
}

MrfMatrix mrf_sfoe_grid_row(const MrfSfoePass *pass, const MrfField *field, int row)
{
    if (!field->data)
        return (MrfMatrix){0};
    const MrfMatrix whole = mrf_field_row(field, pass->cliques.y + row);
    return (MrfMatrix){whole.data + pass->cliques.x * whole.stride, whole.stride};
}

/* Zeroes the upper half of a row of cliques. */
static void clear_band(const MrfSfoePass *pass, const MrfImage *image, int row)
{
    for (int plane = 0; plane < image->planes; plane++) {
        const MrfMatrix corner = mrf_sfoe_corner(pass, image, plane, row);
        for (int y = 0; y < STRIDE; y++)
            memset(corner.data + y * corner.stride, 0,
                   (pass->cliques.width + 1) * sizeof(float[STRIDE]));
    }
}

void mrf_sfoe_clear_under(const MrfSfoePass *pass, const MrfImage *image)
{
    for (int row = 0; row <= pass->cliques.height; row++)
        clear_band(pass, image, row);
}

typedef struct {
    const MrfSfoePass *pass;
    const MrfSfoeRound *round;
    const MrfSfoeTables *tables;
    const MrfSfoeKernels *kernels;
    void (*multiply)(const MrfProduct *product);
    int count, experts, context, hidden;
    MrfField pixels, zeros; /* a row each */
} Work;

static MrfMatrix from_column(MrfMatrix matrix, int column)
{
    return (MrfMatrix){matrix.data + column, matrix.stride};
}

static void respond(const Work *work, const MrfImage *image, const MrfField *pixels,
                    const MrfField *response, int row)
{
    for (int channel = 0; channel < image->planes; channel++) {
        const int first = mrf_sfoe_first_expert(channel);
        const MrfMatrix cliques =
            from_column(mrf_field_row(pixels, row), channel * PIXELS % pixels->channels);
        work->kernels->gather(cliques, mrf_sfoe_corner(work->pass, image, channel, row),
                              work->count);
        work->multiply(&(MrfProduct){work->count, mrf_sfoe_channel_experts(channel), PIXELS,
                                     .out = from_column(mrf_field_row(response, row), first),
                                     .left = cliques,
                                     .right = {work->round->analysis + first, EXPERTS}});
    }
}

static void gather_evidence(const Work *work, int row)
{
    const MrfSfoePass *pass = work->pass;
    const MrfMatrix evidence = mrf_field_row(&pass->evidence, row);
    const MrfMatrix gathered = mrf_field_row(&pass->gathered, row);
    respond(work, &pass->estimate, &pass->estimate_pixels, &pass->response, row);
    work->kernels->evidence(
        evidence.data, mrf_field_row(&pass->response, row).data, pass->noise.precision,
        mrf_sfoe_grid_row(pass, &pass->precision, row).data, work->count, work->experts);
    work->multiply(&(MrfProduct){work->count, work->context, work->experts, .out = gathered,
                                 .left = evidence,
                                 .right = {work->round->from_evidence, work->context},
                                 .quantised = work->tables->from_evidence, .bias = pass->noise.bias,
                                 .add = mrf_sfoe_grid_row(pass, &pass->inherited, row)});
    if (!work->round->from_missing)
        return;
    const MrfMatrix missing = mrf_field_row(&pass->missing_pixels, row);
    work->kernels->gather(missing, mrf_sfoe_corner(pass, &pass->missing, 0, row), work->count);
    work->multiply(&(MrfProduct){work->count, work->context, PIXELS, .out = gathered,
                                 .left = missing,
                                 .right = {work->round->from_missing, work->context},
                                 .quantised = work->tables->from_missing, .add = gathered});
}

static void share_context(const Work *work, int row)
{
    const MrfSfoePass *pass = work->pass;
    const MrfMatrix own = mrf_field_row(&pass->gathered, row);
    const MrfMatrix pooled = mrf_field_row(&pass->pooled, row);
    const MrfMatrix hidden = mrf_field_row(&pass->hidden, row);
    const float *const rows[] = {
        mrf_field_row(row ? &pass->gathered : &work->zeros, MAX(row - 1, 0)).data, own.data,
        mrf_field_row(row + 1 < pass->cliques.height ? &pass->gathered : &work->zeros, row + 1)
            .data};
    work->kernels->pool(pooled.data, rows, work->round->neighbours, work->count, work->context);
    work->multiply(&(MrfProduct){work->count, work->hidden, work->context, .out = hidden,
                                 .left = pooled, .right = {work->round->expand, work->hidden},
                                 .quantised = work->tables->expand,
                                 .bias = work->round->expand_bias, .rectify = true});
    work->multiply(&(MrfProduct){work->count, work->context, work->hidden,
                                 .out = mrf_sfoe_grid_row(pass, &pass->context, row),
                                 .left = hidden, .right = {work->round->contract, work->context},
                                 .quantised = work->tables->contract, .add = own});
}

static void switch_experts(const Work *work, int row)
{
    const MrfSfoePass *pass = work->pass;
    const MrfMatrix switches = mrf_field_row(&pass->switches, row);
    if (pass->observed.data)
        respond(work, &pass->observed, &pass->observed_pixels, &pass->observed_response, row);
    work->multiply(&(MrfProduct){work->count, work->experts, work->context, .out = switches,
                                 .left = mrf_sfoe_grid_row(pass, &pass->context, row),
                                 .right = {work->round->to_prior, EXPERTS},
                                 .quantised = work->tables->to_prior,
                                 .bias = work->round->prior_bias});
    work->kernels->release(&(MrfSfoeSwitches){work->round, mrf_field_row(&pass->response, row).data,
                                              mrf_field_row(&pass->observed_response, row).data,
                                              mrf_field_row(&pass->evidence, row).data,
                                              switches.data,
                                              mrf_field_row(&pass->released, row).data},
                           work->count, work->experts);
}

static void synthesise(const Work *work, int row)
{
    const MrfSfoePass *pass = work->pass;
    const MrfMatrix cliques = mrf_field_row(&work->pixels, 0);
    clear_band(pass, &pass->result, row + 1);
    for (int channel = 0; channel < pass->result.planes; channel++) {
        const int first = mrf_sfoe_first_expert(channel);
        work->multiply(
            &(MrfProduct){work->count, PIXELS, mrf_sfoe_channel_experts(channel), .out = cliques,
                          .left = from_column(mrf_field_row(&pass->released, row), first),
                          .right = {work->round->synthesis + first * PIXELS, PIXELS}});
        work->kernels->scatter(mrf_sfoe_corner(pass, &pass->result, channel, row), cliques,
                               work->count);
    }
}

static bool make_fields(MrfSfoePass *pass, Work *work, bool keep, MrfArena *arena, GError **error)
{
    const int all = pass->cliques.height;
    const int pixels = keep ? pass->estimate.planes * PIXELS : PIXELS;
    const struct {
        MrfField *field;
        int channels, rows;
    } fields[] = {
        {&work->pixels, PIXELS, 1},
        {&work->zeros, work->context, 1},
        {&pass->estimate_pixels, pixels, keep ? all : 0},
        {&pass->observed_pixels, pixels, keep ? all : 0},
        {&pass->missing_pixels, PIXELS, keep ? all : 0},
        {&pass->response, EXPERTS, keep ? all : 2},
        {&pass->observed_response, EXPERTS, keep ? all : 1},
        {&pass->evidence, EXPERTS, keep ? all : 2},
        {&pass->gathered, work->context, keep ? all : 3},
        {&pass->pooled, work->context, keep ? all : 1},
        {&pass->hidden, work->hidden, keep ? all : 1},
        {&pass->switches, EXPERTS, keep ? all : 1},
        {&pass->released, EXPERTS, keep ? all : 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (!fields[i].rows)
            *fields[i].field = work->pixels;
        else if (!mrf_field_new(arena, fields[i].field, work->count, fields[i].rows,
                                fields[i].channels, error))
            return false;
    }
    if (!pass->observed.data)
        pass->observed_response = pass->response;
    memset(work->zeros.data, 0, work->zeros.pitch * sizeof(float));
    return true;
}

bool mrf_sfoe_round_run(MrfSfoePass *pass, bool keep, MrfArena *arena, GError **error)
{
    const MrfSfoeNetwork *network = pass->network;
    Work work = {
        .pass = pass,
        .round = &network->weights->rounds[pass->index],
        .tables = &network->tables[pass->index],
        .kernels = mrf_sfoe_kernels(network->level),
        .multiply = mrf_matrix_kernels(network->level)->multiply,
        .count = pass->cliques.width,
        .experts = mrf_sfoe_first_expert(pass->estimate.planes),
        .context = network->weights->shape.context,
        .hidden = network->weights->shape.hidden,
    };
    if (!make_fields(pass, &work, keep, arena, error))
        return false;
    clear_band(pass, &pass->result, 0);
    gather_evidence(&work, 0);
    for (int row = 0; row < pass->cliques.height; row++) {
        if (row + 1 < pass->cliques.height)
            gather_evidence(&work, row + 1);
        share_context(&work, row);
        switch_experts(&work, row);
        synthesise(&work, row);
    }
    return true;
}
