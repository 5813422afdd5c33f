#include "models/sfoe/train/backward.h"

#include <string.h>

#include "models/noise/bands.h"
#include "models/sfoe/planes.h"
#include "models/sfoe/train/adjoints.h"

enum { EXPERTS = MRF_SFOE_EXPERTS, PIXELS = MRF_SFOE_PIXELS, GATES = MRF_SFOE_GATES };

MrfSfoeWeights *mrf_sfoe_weights_transposed(const MrfSfoeWeights *weights)
{
    MrfSfoeWeights *transposed = mrf_sfoe_weights_new(weights->shape);
    for (int i = 0; i < weights->tensor_count; i++) {
        const MrfSfoeTensor tensor = weights->tensors[i];
        for (int row = 0; row < tensor.rows; row++)
            for (int column = 0; column < tensor.columns; column++)
                transposed->values[tensor.offset + column * tensor.rows + row] =
                    weights->values[tensor.offset + row * tensor.columns + column];
    }
    return transposed;
}

/* The fields span the largest grid, and serve each round in turn. */
typedef struct {
    const MrfSfoeWeights *transposed, *gradient;
    const MrfSfoeKernels *kernels;
    const MrfSfoeAdjointKernels *adjoints;
    void (*multiply)(const MrfProduct *product);
    const MrfSfoePass *pass;
    int count; /* the pass's cliques */
    MrfField d_pixels, d_released, d_response, d_observed, d_evidence, d_odds, d_context, d_hidden,
        d_pooled, d_gates;
} Backward;

static MrfMatrix columns_from(const MrfField *field, int column)
{
    return (MrfMatrix){field->data + column, field->channels};
}

static MrfMatrix whole(const MrfField *field)
{
    return columns_from(field, 0);
}

/* The gradient by the weights of a layer from `inputs` to `outputs` values. The cliques are taken
 * in runs that fit the first-level cache. */
static void add_weight_gradient(const Backward *b, MrfMatrix d_weights, MrfMatrix input, int inputs,
                                MrfMatrix d_output, int outputs)
{
    const int run = 96;
    for (int done = 0; done < b->count; done += run)
        b->multiply(
            &(MrfProduct){inputs, outputs, MIN(run, b->count - done), .out = d_weights,
                          .left = {input.data + done * input.stride, input.stride},
                          .right = {d_output.data + done * d_output.stride, d_output.stride},
                          .transposed = true, .add = d_weights});
}

static void pass_back(const Backward *b, MrfMatrix d_input, int inputs, MrfMatrix d_output,
                      int outputs, MrfMatrix transposed, bool add)
{
    b->multiply(&(MrfProduct){b->count, inputs, outputs, .out = d_input, .left = d_output,
                              .right = transposed, .add = add ? d_input : (MrfMatrix){0}});
}

static MrfMatrix pixels_row(const Backward *b, int row)
{
    return (MrfMatrix){b->d_pixels.data + row * b->pass->cliques.width * PIXELS, PIXELS};
}

static void gather_all(const Backward *b, const MrfImage *image, int plane)
{
    for (int row = 0; row < b->pass->cliques.height; row++)
        b->kernels->gather(pixels_row(b, row), mrf_sfoe_corner(b->pass, image, plane, row),
                           b->pass->cliques.width);
}

static void zero(const MrfImage *planes)
{
    const MrfImage all = mrf_planes_with_margin(planes);
    mrf_image_fill(&all, 0);
}

static void through_synthesis(const Backward *b, const MrfImage *d_result)
{
    const int index = b->pass->index;
    for (int channel = 0; channel < d_result->planes; channel++) {
        const int first = mrf_sfoe_first_expert(channel);
        const int experts = mrf_sfoe_channel_experts(channel);
        gather_all(b, d_result, channel);
        add_weight_gradient(
            b, (MrfMatrix){b->gradient->rounds[index].synthesis + first * PIXELS, PIXELS},
            columns_from(&b->pass->released, first), experts, whole(&b->d_pixels), PIXELS);
        pass_back(b, columns_from(&b->d_released, first), experts, whole(&b->d_pixels), PIXELS,
                  (MrfMatrix){b->transposed->rounds[index].synthesis + first, EXPERTS}, false);
    }
}

/* Adds to `d_image`, if it has data. */
static void through_analysis(const Backward *b, const MrfField *pixels, const MrfField *d_response,
                             const MrfImage *d_image)
{
    const MrfSfoePass *pass = b->pass;
    for (int channel = 0; channel < pass->estimate.planes; channel++) {
        const int first = mrf_sfoe_first_expert(channel);
        const int experts = mrf_sfoe_channel_experts(channel);
        add_weight_gradient(b,
                            (MrfMatrix){b->gradient->rounds[pass->index].analysis + first, EXPERTS},
                            columns_from(pixels, channel * PIXELS), PIXELS,
                            columns_from(d_response, first), experts);
        if (!d_image->data)
            continue;
        pass_back(b, whole(&b->d_pixels), PIXELS, columns_from(d_response, first), experts,
                  (MrfMatrix){b->transposed->rounds[pass->index].analysis + first * PIXELS, PIXELS},
                  false);
        for (int row = 0; row < pass->cliques.height; row++)
            b->kernels->scatter(mrf_sfoe_corner(pass, d_image, channel, row), pixels_row(b, row),
                                pass->cliques.width);
    }
}

/* From d_odds to d_evidence. d_context comes from the next round, and goes on to the last. */
static void through_context(const Backward *b, int experts)
{
    const MrfSfoePass *pass = b->pass;
    const MrfSfoeRound *d = &b->gradient->rounds[pass->index];
    const MrfSfoeRound *t = &b->transposed->rounds[pass->index];
    const int context = b->d_context.channels;
    const int hidden = b->d_hidden.channels;
    const MrfMatrix d_context = whole(&b->d_context);
    const MrfMatrix d_hidden = whole(&b->d_hidden);

    add_weight_gradient(b, (MrfMatrix){d->to_prior, EXPERTS}, whole(&pass->context), context,
                        whole(&b->d_odds), experts);
    pass_back(b, d_context, context, whole(&b->d_odds), experts, (MrfMatrix){t->to_prior, context},
              true);
    add_weight_gradient(b, (MrfMatrix){d->contract, context}, whole(&pass->hidden), hidden,
                        d_context, context);
    pass_back(b, d_hidden, hidden, d_context, context, (MrfMatrix){t->contract, hidden}, false);
    b->adjoints->rectify(d_hidden.data, pass->hidden.data, d->expand_bias, b->count, hidden);
    add_weight_gradient(b, (MrfMatrix){d->expand, hidden}, whole(&pass->pooled), context, d_hidden,
                        hidden);
    pass_back(b, whole(&b->d_pooled), context, d_hidden, hidden, (MrfMatrix){t->expand, context},
              false);
    b->adjoints->pool(d_context.data, d->neighbours, b->d_pooled.data, pass->gathered.data,
                      pass->network->weights->rounds[pass->index].neighbours, pass->cliques.width,
                      pass->cliques.height, context);

    add_weight_gradient(b, (MrfMatrix){d->from_evidence, context}, whole(&pass->evidence), experts,
                        d_context, context);
    pass_back(b, whole(&b->d_evidence), experts, d_context, context,
              (MrfMatrix){t->from_evidence, EXPERTS}, true);
    if (d->from_missing)
        add_weight_gradient(b, (MrfMatrix){d->from_missing, context}, whole(&pass->missing_pixels),
                            PIXELS, d_context, context);
}

static void through_noise(const Backward *b, const float *d_precision)
{
    const MrfSfoePass *pass = b->pass;
    const MrfSfoeRound *d = &b->gradient->rounds[pass->index];
    const int context = b->d_context.channels;
    float d_bias[MRF_MATRIX_MAX_DEPTH] = {0};
    for (int i = 0; i < b->count; i++)
        for (int k = 0; k < context; k++)
            d_bias[k] += b->d_context.data[i * context + k];
    for (int expert = 0; expert < EXPERTS; expert++)
        for (int k = 0; k < context; k++)
            d->from_noise[expert * context + k] += pass->noise.features[expert] * d_bias[k];

    const float *bands = pass->network->tables[pass->index].bands;
    float d_bands[MRF_NOISE_BANDS * EXPERTS];
    for (int band = 0; band < MRF_NOISE_BANDS; band++)
        for (int channel = 0; channel < 3; channel++)
            for (int k = mrf_sfoe_first_expert(channel); k < mrf_sfoe_first_expert(channel + 1);
                 k++) {
                const float precision = pass->noise.precision[k];
                d_bands[band * EXPERTS + k] = -2 * d_precision[k] * precision * precision *
                                              pass->noise.spectrum[channel][band] *
                                              bands[band * EXPERTS + k];
            }
    const MrfMatrix d_analysis = {d->analysis, EXPERTS};
    b->multiply(&(MrfProduct){PIXELS, EXPERTS, MRF_NOISE_BANDS, .out = d_analysis,
                              .left = {(float *)mrf_bands_by_pixel(), MRF_NOISE_BANDS},
                              .right = {d_bands, EXPERTS}, .add = d_analysis});
}

/* `d_result` has a zero margin. Both outputs are optional. */
static void through_round(const Backward *b, const MrfImage *d_result, const MrfImage *d_estimate,
                          const MrfImage *d_observed)
{
    const MrfSfoePass *pass = b->pass;
    const int experts = mrf_sfoe_first_expert(d_result->planes);
    float d_precision[EXPERTS] = {0};
    const MrfSfoeAdjoint adjoint = {
        .round = &pass->network->weights->rounds[pass->index],
        .d_round = &b->gradient->rounds[pass->index],
        .response = pass->response.data,
        .observed = pass->observed_response.data,
        .evidence = pass->evidence.data,
        .switches = pass->switches.data,
        .expert_precision = pass->noise.precision,
        .clique_precision = pass->precision.data,
        .d_released = b->d_released.data,
        .d_response = b->d_response.data,
        .d_observed = b->d_observed.data,
        .d_evidence = b->d_evidence.data,
        .d_odds = b->d_odds.data,
        .d_precision = d_precision,
    };
    through_synthesis(b, d_result);
    b->adjoints->release(&adjoint, b->count, experts);
    through_context(b, experts);
    b->adjoints->evidence(&adjoint, b->count, experts);
    through_noise(b, d_precision);
    if (pass->observed.data)
        through_analysis(b, &pass->observed_pixels, &b->d_observed, d_observed);
    else
        for (int i = 0; i < b->count; i++)
            for (int k = i * EXPERTS; k < i * EXPERTS + experts; k++)
                b->d_response.data[k] += b->d_observed.data[k];
    through_analysis(b, &pass->estimate_pixels, &b->d_response, d_estimate);
}

/* Starts `d_clean` and d_context. `d_map` is scratch. */
static void through_gates(const Backward *b, const MrfSfoeTape *tape, const MrfSfoeInput *input,
                          const MrfImage *d_result, const MrfImage *d_clean, const MrfImage *d_map)
{
    const float *window = b->pass->network->weights->rounds[0].synthesis;
    const int context = b->d_context.channels;
    zero(d_clean);
    zero(d_map);
    memset(b->d_gates.data, 0, b->count * sizeof(float[GATES]));
    for (int plane = 0; plane < d_result->planes; plane++) {
        for (int y = 0; y < d_result->height; y++)
            for (int x = 0; x < d_result->width; x++) {
                const float d = mrf_image_row(d_result, plane, y)[x];
                const float d_gated = mrf_image_row(&input->weight, 0, y)[x] > 0 ? d : 0;
                mrf_image_row(d_clean, plane, y)[x] =
                    d - d_gated * mrf_image_row(&tape->gate_map, plane, y)[x];
                mrf_image_row(d_map, plane, y)[x] =
                    d_gated * (mrf_image_row(&input->pixels, plane, y)[x] -
                               mrf_image_row(&b->pass->result, plane, y)[x]);
            }
        gather_all(b, d_map, plane);
        for (int i = 0; i < b->count; i++) {
            const float gate = tape->gates.data[i * GATES + plane];
            float sum = 0;
            for (int pixel = 0; pixel < PIXELS; pixel++)
                sum += window[pixel] * b->d_pixels.data[i * PIXELS + pixel];
            b->d_gates.data[i * GATES + plane] = sum * gate * (1 - gate);
            b->gradient->gate_bias[plane] += sum * gate * (1 - gate);
        }
    }
    add_weight_gradient(b, (MrfMatrix){b->gradient->to_gate, GATES}, whole(&b->pass->context),
                        context, whole(&b->d_gates), GATES);
    pass_back(b, whole(&b->d_context), context, whole(&b->d_gates), GATES,
              (MrfMatrix){b->transposed->to_gate, context}, false);
}

/* Adds to `d_estimate`, and turns `d_observed` into that of the round before. */
static void through_observation(const MrfImage *d_estimate, const MrfImage *d_observed,
                                const MrfImage *missing)
{
    for (int plane = 0; plane < d_estimate->planes; plane++)
        for (int y = 0; y < d_estimate->height; y++) {
            const float *absent = mrf_image_row(missing, 0, y);
            float *restrict estimate = mrf_image_row(d_estimate, plane, y);
            float *restrict observed = mrf_image_row(d_observed, plane, y);
            for (int x = 0; x < d_estimate->width; x++) {
                const float carried = (1 - absent[x]) * MRF_SFOE_ADDED_BACK * observed[x];
                estimate[x] += absent[x] * observed[x] - carried;
                observed[x] = carried;
            }
        }
}

static void select_pass(Backward *b, const MrfSfoePass *pass)
{
    b->pass = pass;
    b->count = pass->cliques.width * pass->cliques.height;
}

static bool through_coarse_round(Backward *b, const MrfSfoePass *pass, const MrfImage *d_start,
                                 MrfArena *arena, GError **error)
{
    MrfImage d_change;
    if (!mrf_planes_new(arena, &d_change, pass->result.width, pass->result.height, d_start->planes,
                        error))
        return false;
    select_pass(b, pass);
    zero(&d_change);
    mrf_planes_enlarge_adjoint(&d_change, d_start);
    mrf_planes_mirror_adjoint(&d_change);
    memset(b->d_context.data, 0, sizeof(float) * b->count * b->d_context.channels);
    through_round(b, &d_change, &(MrfImage){0}, &(MrfImage){0});
    return true;
}

static bool make_fields(Backward *b, MrfSfoeShape shape, MrfArena *arena, GError **error)
{
    const struct {
        MrfField *field;
        int channels;
    } fields[] = {{&b->d_pixels, PIXELS},         {&b->d_released, EXPERTS},
                  {&b->d_response, EXPERTS},      {&b->d_observed, EXPERTS},
                  {&b->d_evidence, EXPERTS},      {&b->d_odds, EXPERTS},
                  {&b->d_context, shape.context}, {&b->d_hidden, shape.hidden},
                  {&b->d_pooled, shape.context},  {&b->d_gates, GATES}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (!mrf_field_new(arena, fields[i].field, b->count, 1, fields[i].channels, error))
            return false;
    return true;
}

bool mrf_sfoe_backward(const MrfSfoeTape *tape, const MrfSfoeInput *input,
                       const MrfSfoeWeights *transposed, const MrfImage *d_result,
                       const MrfSfoeWeights *gradient, MrfArena *arena, GError **error)
{
    const MrfSfoeShape shape = gradient->shape;
    const MrfLevel level = tape->passes[0].network->level;
    Backward b = {transposed, gradient, mrf_sfoe_kernels(level), mrf_sfoe_adjoint_kernels(level),
                  .multiply = mrf_matrix_kernels(level)->multiply};
    MrfImage images[3];
    select_pass(&b, &tape->passes[shape.rounds - 1]);
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++)
        if (!mrf_planes_new(arena, &images[i], d_result->width, d_result->height, d_result->planes,
                            error))
            return false;
    if (!make_fields(&b, shape, arena, error))
        return false;

    const MrfImage none = {0};
    const MrfImage *d_after = &images[0], *d_before = &images[1], *d_observed = &images[2];
    through_gates(&b, tape, input, d_result, d_after, d_before);
    zero(d_observed);
    for (int i = shape.rounds - 1; i >= shape.coarse; i--) {
        const bool refilled = shape.fills && i > 0;
        select_pass(&b, &tape->passes[i]);
        zero(d_before);
        through_round(&b, d_after, i ? d_before : &none, refilled ? d_observed : &none);
        mrf_planes_mirror_adjoint(d_before);
        if (refilled) {
            mrf_planes_mirror_adjoint(d_observed);
            through_observation(d_before, d_observed, &tape->missing);
        }
        const MrfImage *spent = d_after;
        d_after = d_before;
        d_before = spent;
    }
    return !shape.coarse || through_coarse_round(&b, &tape->passes[0], d_after, arena, error);
}
