#include "inference/gaussian/kernels.h"

#include "base/vector.h"

/* A pixel with no observation and no link, such as a margin's, stays as it is. */
MRF_INLINE vf divide(vf amount, vf precision)
{
    return vf_select(precision > 0, amount / precision, vf_set(0));
}

/* Returns the sum of a pixel's links, and gives each channel's sum of link (neighbour - own). */
MRF_INLINE vf pull_of_links(const MrfImage *links, const float *x, ptrdiff_t channel_stride,
                            int channels, ptrdiff_t at, vf *pull)
{
    vf total = {0};
    vf own[3];
    for (int c = 0; c < channels; c++) {
        own[c] = vf_load(x + c * channel_stride + at);
        pull[c] = vf_set(0);
    }
    for (int k = 0; k < links->planes; k++) {
        const ptrdiff_t step = mrf_grid_step(links, k);
        const float *link = links->data + k * links->plane_stride + at;
        const vf ahead = vf_load(link);
        const vf behind = vf_load(link - step);
        total += ahead + behind;
        for (int c = 0; c < channels; c++) {
            const float *centre = x + c * channel_stride + at;
            pull[c] += ahead * (vf_load(centre + step) - own[c]) +
                       behind * (vf_load(centre - step) - own[c]);
        }
    }
    return total;
}

MRF_INLINE void sweep_channels(const MrfGaussianSweep *job, int channels, int top, int bottom)
{
    const MrfGaussianField field = *job->field;
    const ptrdiff_t stride = field.observed.plane_stride;
    const float *mean = job->mean->data;
    float *next = job->next->data;
    const float damping = job->damping;
    for (ptrdiff_t i = top * field.links.row_stride; i < bottom * field.links.row_stride;
         i += MRF_LANES) {
        vf pull[3];
        const vf total = pull_of_links(&field.links, mean, stride, channels, i, pull);
        const vf weight = vf_load(field.weight.data + i);
        for (int c = 0; c < channels; c++) {
            const ptrdiff_t at = c * stride + i;
            const vf own = vf_load(mean + at);
            const vf force =
                weight * (vf_load(field.observed.data + at) - own) + field.stiffness[c] * pull[c];
            vf_store(next + at, own + damping * divide(force, weight + field.stiffness[c] * total));
        }
    }
}

static void sweep(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfGaussianSweep *job = data;
    if (job->mean->planes == 3)
        sweep_channels(job, 3, top, bottom);
    else
        sweep_channels(job, 1, top, bottom);
}

MRF_INLINE vf load_or_zero(const float *plane, ptrdiff_t at)
{
    return plane ? vf_load(plane + at) : vf_set(0);
}

static void residual(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfGaussianResidual job = *(const MrfGaussianResidual *)data;
    const MrfImage links = *job.links;
    for (ptrdiff_t i = top * links.row_stride; i < bottom * links.row_stride; i += MRF_LANES) {
        vf pull;
        const vf total = pull_of_links(&links, job.x, 0, 1, i, &pull);
        const vf weight = vf_load(job.weight->data + i);
        const vf own = vf_load(job.x + i);
        vf out = load_or_zero(job.source, i) + weight * (load_or_zero(job.observed, i) - own) +
                 job.stiffness * pull;
        if (job.damping > 0)
            out = own + job.damping * divide(out, weight + job.stiffness * total);
        vf_store(job.out + i, out);
    }
}

/* Equation 19, with the sign that makes it the stationary point of equation 17. */
static void correlations(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfGaussianReweighting *job = data;
    const MrfImage *links = &job->field->links;
    const float *deviation = job->marginals->deviation.data;
    const float beta = job->marginals->appearance;
    for (int k = 0; k < links->planes; k++) {
        const ptrdiff_t step = mrf_grid_step(links, k);
        const float *link = mrf_image_row(links, k, 0);
        float *rho = mrf_image_row(&job->marginals->correlation, k, 0);
        for (ptrdiff_t i = top * links->row_stride; i < bottom * links->row_stride;
             i += MRF_LANES) {
            const vf twice_a = 2 * job->stiffness * vf_load(link + i) * vf_load(deviation + i) *
                               vf_load(deviation + i + step);
            vf_store(rho + i, twice_a / (beta + vf_sqrt(beta * beta + twice_a * twice_a)));
        }
    }
}

/* Equation 18 at all pixels at once, which ascends too, since J is diagonally dominant. */
static void deviations(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfGaussianReweighting *job = data;
    const MrfImage *links = &job->field->links;
    const float *deviation = job->marginals->deviation.data;
    for (ptrdiff_t i = top * links->row_stride; i < bottom * links->row_stride; i += MRF_LANES) {
        vf total = {0};
        vf pull = {0};
        for (int k = 0; k < links->planes; k++) {
            const ptrdiff_t step = mrf_grid_step(links, k);
            const float *link = mrf_image_row(links, k, 0) + i;
            const float *rho = mrf_image_row(&job->marginals->correlation, k, 0) + i;
            total += vf_load(link) + vf_load(link - step);
            pull += vf_load(link) * vf_load(rho) * vf_load(deviation + i + step) +
                    vf_load(link - step) * vf_load(rho - step) * vf_load(deviation + i - step);
        }
        const vf diagonal = vf_load(job->field->weight.data + i) + job->stiffness * total;
        const vf minus_b = job->stiffness * pull;
        vf_store(job->marginals->spare.data + i,
                 divide(vf_sqrt(minus_b * minus_b + 4 * diagonal) + minus_b, 2 * diagonal));
    }
}

static double dot(const float *a, const float *b, ptrdiff_t count)
{
    enum { RUN = 1024 }; /* short enough to sum in floats */
    double sum = 0;
    for (ptrdiff_t start = 0; start < count; start += RUN) {
        vf part = {0};
        for (ptrdiff_t i = start; i < MIN(start + RUN, count); i += MRF_LANES)
            part += vf_load(a + i) * vf_load(b + i);
        sum += vf_sum(part);
    }
    return sum;
}

static float blend(float *to, float keep, const float *from, float factor, ptrdiff_t count)
{
    vf largest = {0};
    for (ptrdiff_t i = 0; i < count; i += MRF_LANES) {
        const vf added = factor * vf_load(from + i);
        largest = vf_max(largest, vf_abs(added));
        vf_store(to + i, keep * vf_load(to + i) + added);
    }
    float result = 0;
    for (int lane = 0; lane < MRF_LANES; lane++)
        result = MAX(result, largest[lane]);
    return result;
}

const MrfGaussianKernels MRF_KERNELS(mrf_gaussian_kernels) = {
    sweep, residual, correlations, deviations, dot, blend,
};
