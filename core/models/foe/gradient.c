/* The derivative of the error after a descent, by going back through its steps. */

#include "models/foe/descent.h"

/* Grids of one plane. */
typedef struct {
    MrfImage path;     /* a plane for each step: x before it */
    MrfImage by_x;     /* the loss's derivative by x */
    MrfImage by_speed; /* by the velocity */
    MrfImage by_force; /* by the energy's gradient */
    MrfImage response, push;
} Adjoint;

static double start_loss(const MrfFoeDescent *descent, const MrfImage *clean, const MrfImage *by_x)
{
    const MrfRect inner = mrf_rect_grow(mrf_image_bounds(clean), 1 - descent->experts->side);
    const float share = 1 / ((float)inner.width * (float)inner.height);
    double loss = 0;
    for (int y = inner.y; y < inner.y + inner.height; y++)
        for (int x = inner.x; x < inner.x + inner.width; x++) {
            const float gap = mrf_image_row(&descent->x, 0, y)[x] - mrf_image_row(clean, 0, y)[x];
            loss += share * gap * gap;
            mrf_image_row(by_x, 0, y)[x] = 2 * share * gap;
        }
    return loss;
}

/* Turns responses into slopes, and their pushes into the derivative by the responses.
 * Returns the derivative by alpha. */
static float through_expert(float *restrict response, float *restrict push, float alpha,
                            ptrdiff_t count)
{
    enum { SUMS = 16 }; /* divides the length of a grid */
    float sums[SUMS] = {0};
    for (ptrdiff_t start = 0; start < count; start += SUMS)
        for (int j = 0; j < SUMS; j++) {
            const ptrdiff_t i = start + j;
            const float fall = 1 / (1 + 0.5f * response[i] * response[i]);
            sums[j] += push[i] * response[i] * fall;
            push[i] *= alpha * fall * (2 * fall - 1);
            response[i] *= alpha * fall;
        }
    float sum = 0;
    for (int j = 0; j < SUMS; j++)
        sum += sums[j];
    return sum;
}

static void step_back(const MrfFoeDescent *descent, const Adjoint *adjoint, const float *x,
                      MrfExperts *gradient)
{
    const MrfExperts *experts = descent->experts;
    const MrfFoeKernels *kernels = mrf_foe_kernels(descent->context->level);
    const ptrdiff_t count = descent->x.height * descent->x.row_stride;
    float *by_x = adjoint->by_x.data;
    float *by_force = adjoint->by_force.data;
    for (ptrdiff_t i = 0; i < count; i++) {
        float *by_speed = &adjoint->by_speed.data[i];
        *by_speed = descent->momentum * *by_speed + by_x[i];
        by_force[i] = -descent->rate.data[i] * *by_speed;
        by_x[i] += by_force[i];
    }
    for (int k = 0; k < experts->count; k++) {
        const MrfFoeSpan span = {experts->filters[k], experts->side, descent->x.row_stride, 0,
                                 count};
        kernels->respond(&span, x, descent->mask.data, adjoint->response.data);
        kernels->respond(&span, by_force, descent->mask.data, adjoint->push.data);
        gradient->alpha[k] +=
            through_expert(adjoint->response.data, adjoint->push.data, experts->alpha[k], count);
        kernels->spread(&span, adjoint->push.data, by_x);
        kernels->correlate(&span, adjoint->response.data, by_force, gradient->filters[k]);
        kernels->correlate(&span, adjoint->push.data, x, gradient->filters[k]);
    }
}

bool mrf_foe_descent_loss(MrfFoeDescent *descent, const MrfImage *clean, int steps, float rate,
                          double *loss, MrfExperts *gradient, MrfArena *scratch, GError **error)
{
    const unsigned mark = mrf_arena_mark(scratch);
    Adjoint adjoint;
    MrfImage *const grids[] = {&adjoint.path,     &adjoint.by_x,     &adjoint.by_speed,
                               &adjoint.by_force, &adjoint.response, &adjoint.push};
    for (size_t i = 0; i < G_N_ELEMENTS(grids); i++)
        if (!mrf_grid_new(scratch, grids[i], clean->width, clean->height, i ? 1 : steps, error))
            return false;
    mrf_image_copy(&descent->x, &descent->observed);
    mrf_image_fill(&descent->weight, 1);
    mrf_image_fill(&descent->rate, rate);
    mrf_image_fill(&descent->velocity, 0);
    for (int step = 0; step < steps; step++) {
        const MrfImage before = mrf_image_planes(&adjoint.path, step, 1);
        mrf_image_copy(&before, &descent->x);
        mrf_foe_descent_step(descent);
    }
    *loss = start_loss(descent, clean, &adjoint.by_x);
    for (int step = steps - 1; step >= 0; step--)
        step_back(descent, &adjoint, mrf_image_row(&adjoint.path, step, 0), gradient);
    mrf_arena_reset(scratch, mark);
    return true;
}
