#include "reference.h"

#include <math.h>

typedef struct {
    int size;
    int pixels[4];
} Factor;

static float *cell(const MrfImage *image, int pixel)
{
    return mrf_image_row(image, 0, pixel / image->width) + pixel % image->width;
}

static bool is_fixed(const Problem *problem, int pixel)
{
    return isinf(*cell(&problem->bp.precision, pixel));
}

static double value_of(const Problem *problem, int pixel, double label)
{
    const int middle = problem->bp.labels / 2;
    return *cell(&problem->bp.centre, pixel) + *cell(&problem->step, pixel) * (label - middle);
}

static double data_energy(const Problem *problem, int pixel, int label)
{
    if (is_fixed(problem, pixel))
        return label == problem->bp.labels / 2 ? 0 : 1e6;
    const double gap = value_of(problem, pixel, label) - *cell(&problem->bp.observed, pixel);
    return 0.5 * *cell(&problem->bp.precision, pixel) * gap * gap;
}

static double factor_energy(const Problem *problem, const double *values)
{
    if (problem->potential)
        return mrf_bp_potential_energy(problem->potential,
                                       (float)((values[0] - values[1]) / problem->step.data[0]));
    double energy = 0;
    for (int k = 0; k < MRF_BP_EXPERTS; k++) {
        double response = 0;
        for (int i = 0; i < 4; i++)
            response += problem->experts->filters[k][i] * values[i];
        energy += problem->experts->alpha[k] * log(1 + response * response / 2);
    }
    return energy;
}

static GArray *factors_of(const Problem *problem)
{
    const int width = problem->step.width;
    GArray *factors = g_array_new(FALSE, FALSE, sizeof(Factor));
    for (int i = 0; i < width * problem->step.height; i++) {
        const bool right = i % width + 1 < width, down = i / width + 1 < problem->step.height;
        if (problem->potential && right)
            g_array_append_vals(factors, &(Factor){2, {i, i + 1}}, 1);
        if (problem->potential && down)
            g_array_append_vals(factors, &(Factor){2, {i, i + width}}, 1);
        if (problem->experts && right && down)
            g_array_append_vals(factors, &(Factor){4, {i, i + 1, i + width, i + width + 1}}, 1);
    }
    return factors;
}

/* The energy of either of two alternatives. */
static double either(const Problem *problem, double a, double b)
{
    const double least = MIN(a, b);
    return problem->bp.sum_product ? least - log1p(exp(-fabs(a - b))) : least;
}

/* Counts in base `labels`, and is false after the last state. */
static bool next_state(int *state, int count, int labels)
{
    for (int i = 0; i < count; i++) {
        if (++state[i] < labels)
            return true;
        state[i] = 0;
    }
    return false;
}

static void conclude(const Problem *problem, const double *beliefs)
{
    const int labels = problem->bp.labels;
    for (int pixel = 0; pixel < problem->step.width * problem->step.height; pixel++) {
        const double *belief = beliefs + (size_t)pixel * labels;
        int best = 0;
        for (int a = 0; a < labels; a++)
            best = belief[a] < belief[best] ? a : best;
        double moments[3] = {0};
        for (int a = 0; a < labels; a++)
            for (int m = 0; m < 3; m++)
                moments[m] += exp(belief[best] - belief[a]) * pow(a, m);
        const double mean = moments[1] / moments[0];
        double mode = best;
        if (best > 0 && best < labels - 1 && !is_fixed(problem, pixel))
            mode -= (belief[best + 1] - belief[best - 1]) / 2 /
                    (belief[best + 1] - 2 * belief[best] + belief[best - 1]);
        *cell(&problem->bp.estimate, pixel) =
            (float)value_of(problem, pixel, problem->bp.sum_product ? mean : mode);
        if (problem->bp.deviation.data)
            *cell(&problem->bp.deviation, pixel) =
                *cell(&problem->step, pixel) *
                (float)sqrt(fmax(moments[2] / moments[0] - mean * mean, 0));
    }
}

void reference_enumerate(const Problem *problem)
{
    const int count = problem->step.width * problem->step.height;
    const int labels = problem->bp.labels;
    g_autoptr(GArray) factors = factors_of(problem);
    g_autofree int *state = g_new0(int, count);
    g_autofree double *beliefs = g_new0(double, (size_t)count *labels);
    for (int i = 0; i < count * labels; i++)
        beliefs[i] = 1e9;
    do {
        double energy = 0;
        for (int pixel = 0; pixel < count; pixel++)
            energy += data_energy(problem, pixel, state[pixel]);
        for (unsigned f = 0; f < factors->len; f++) {
            const Factor *factor = &g_array_index(factors, Factor, f);
            double values[4] = {0};
            for (int i = 0; i < factor->size; i++)
                values[i] = value_of(problem, factor->pixels[i], state[factor->pixels[i]]);
            energy += factor_energy(problem, values);
        }
        for (int pixel = 0; pixel < count; pixel++) {
            double *belief = &beliefs[pixel * labels + state[pixel]];
            *belief = either(problem, *belief, energy);
        }
    } while (next_state(state, count, labels));
    conclude(problem, beliefs);
}

/* Renews a factor's messages to the pixels in the set `to`, and their beliefs. */
static void update(const Problem *problem, const Factor *factor, unsigned to, double damping,
                   double *messages, double *beliefs)
{
    const int labels = problem->bp.labels;
    double incoming[4][MRF_BP_MAX_LABELS], fresh[4][MRF_BP_MAX_LABELS];
    double values[4][MRF_BP_MAX_LABELS];
    g_assert(labels > 0);
    for (int i = 0; i < factor->size; i++)
        for (int a = 0; a < labels; a++) {
            incoming[i][a] = beliefs[factor->pixels[i] * labels + a] - messages[i * labels + a];
            values[i][a] = value_of(problem, factor->pixels[i], a);
            fresh[i][a] = 1e9;
        }
    int state[4] = {0};
    do {
        double chosen[4] = {0};
        double energy = 0;
        for (int i = 0; i < factor->size; i++) {
            chosen[i] = values[i][state[i]];
            energy += incoming[i][state[i]];
        }
        energy += factor_energy(problem, chosen);
        for (int i = 0; i < factor->size; i++)
            if (to >> i & 1)
                fresh[i][state[i]] =
                    either(problem, fresh[i][state[i]], energy - incoming[i][state[i]]);
    } while (next_state(state, factor->size, labels));
    for (int i = 0; i < factor->size; i++)
        for (int a = 0; to >> i & 1 && a < labels; a++) {
            double *message = &messages[i * labels + a];
            *message = damping * *message + (1 - damping) * (fresh[i][a] - fresh[i][0]);
            beliefs[factor->pixels[i] * labels + a] = incoming[i][a] + *message;
        }
}

void reference_propagate(const Problem *problem)
{
    const int width = problem->step.width;
    const int labels = problem->bp.labels;
    const int count = width * problem->step.height;
    g_autoptr(GArray) factors = factors_of(problem);
    g_autofree double *messages = g_new0(double, (size_t)factors->len * 4 * labels);
    g_autofree double *beliefs = g_new0(double, (size_t)count *labels);
    for (int i = 0; i < count * labels; i++)
        beliefs[i] = data_energy(problem, i / labels, i % labels);
    for (int turn = 0; turn < 2 * problem->bp.iterations; turn++)
        for (unsigned i = 0; i < factors->len; i++) {
            const unsigned f = turn / 2 % 2 ? factors->len - 1 - i : i;
            const Factor *factor = &g_array_index(factors, Factor, f);
            const int x = factor->pixels[0] % width, y = factor->pixels[0] / width;
            double *own = messages + (size_t)f * 4 * labels;
            if (problem->potential)
                update(problem, factor, (x + y) % 2 == turn % 2 ? 2 : 1, 0, own, beliefs);
            else if (y % 2 == turn % 2)
                update(problem, factor, 15, turn < 2 ? 0 : problem->experts->damping, own, beliefs);
        }
    conclude(problem, beliefs);
}

bool problem_solve(const Problem *problem, MrfArena *arena, const MrfContext *context)
{
    return problem->potential ? mrf_bp_pairs(&problem->bp, problem->step.data[0],
                                             problem->potential, arena, context, NULL)
                              : mrf_bp_cliques(&problem->bp, &problem->step, problem->experts,
                                               arena, context, NULL);
}
