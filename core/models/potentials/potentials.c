#include "models/potentials/potentials.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

enum { SAMPLES = 160, FIT_ROUNDS = 24 };

MrfBpPotential mrf_potential_truncated(float width, float ceiling, int labels)
{
    MrfBpPotential potential = {1, {0.5f / (width * width)}, .ceiling = ceiling};
    mrf_bp_potential_finish(&potential, labels);
    return potential;
}

MrfBpPotential mrf_potential_student(float width, float alpha, int labels)
{
    MrfBpPotential potential = {.alpha = alpha, .sharpness = 0.5f / (width * width)};
    mrf_bp_potential_finish(&potential, labels);
    return potential;
}

/* With u = d^2 / (2 width^2), alpha log(1 + u) is the least over z of
 * z u + z - alpha + alpha log(alpha / z). A quadratic is named by log(alpha / z). */
typedef struct {
    double alpha, ceiling;
    int count;
    double knots[MRF_BP_MAX_QUADRATICS];
    double u[SAMPLES], length[SAMPLES], chance[SAMPLES];
} Fit;

static double slope_of(const Fit *fit, int k)
{
    return fit->alpha * exp(-fit->knots[k]);
}

static double offset_of(const Fit *fit, int k)
{
    return slope_of(fit, k) - fit->alpha + fit->alpha * fit->knots[k];
}

/* The KL divergence, less the Student-t's entropy. */
static double cross_entropy(const Fit *fit)
{
    double energy[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        energy[i] = fit->ceiling;
    for (int k = 0; k < fit->count; k++) {
        const double slope = slope_of(fit, k);
        const double offset = offset_of(fit, k);
        for (int i = 0; i < SAMPLES; i++)
            energy[i] = MIN(energy[i], slope * fit->u[i] + offset);
    }
    double expected = 0;
    double partition = 0;
    for (int i = 0; i < SAMPLES; i++) {
        expected += fit->chance[i] * energy[i];
        partition += fit->length[i] * exp(-energy[i]);
    }
    return expected + log(partition);
}

/* Samples lie evenly near 0 and geometrically in the tail. */
static void sample_student(Fit *fit, double largest_u)
{
    const double end = asinh(sqrt(largest_u));
    double total = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const double t = end * (i + 0.5) / SAMPLES;
        fit->u[i] = sinh(t) * sinh(t);
        fit->length[i] = cosh(t);
        fit->chance[i] = fit->length[i] * pow(1 + fit->u[i], -fit->alpha);
        total += fit->chance[i];
    }
    for (int i = 0; i < SAMPLES; i++)
        fit->chance[i] /= total;
}

/* A pattern search, which keeps the knots in order. */
static void move_knots(Fit *fit, double step)
{
    double best = cross_entropy(fit);
    for (int round = 0; round < FIT_ROUNDS; round++) {
        bool moved = false;
        for (int trial = 0; trial < 2 * fit->count; trial++) {
            const int k = trial / 2;
            const double before = fit->knots[k];
            const double after = fit->knots[k] = before + (trial % 2 ? step : -step);
            const bool ordered = after > (k ? fit->knots[k - 1] : 0) &&
                                 (k + 1 == fit->count || after < fit->knots[k + 1]);
            const double value = ordered ? cross_entropy(fit) : best;
            moved |= value < best;
            fit->knots[k] = value < best ? after : before;
            best = MIN(best, value);
        }
        step *= moved ? 1 : 0.5;
    }
}

MrfBpPotential mrf_potential_envelope(float width, float alpha, int quadratics, float span,
                                      int labels)
{
    const double sharpness = 0.5 / ((double)width * width);
    const double last_knot = log1p(sharpness * span * span);
    Fit fit = {.alpha = alpha, .ceiling = alpha * last_knot, .count = quadratics};
    sample_student(&fit, sharpness * span * span);
    for (int k = 0; k < quadratics; k++)
        fit.knots[k] = last_knot * (k + 0.5) / quadratics;
    move_knots(&fit, 0.25 * last_knot / quadratics);

    MrfBpPotential potential = {.quadratics = quadratics, .ceiling = (float)fit.ceiling};
    for (int k = 0; k < quadratics; k++) {
        potential.curvature[k] = (float)(slope_of(&fit, k) * sharpness);
        potential.offset[k] = (float)offset_of(&fit, k);
    }
    mrf_bp_potential_finish(&potential, labels);
    return potential;
}
