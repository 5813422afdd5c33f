#include "tasks/denoise/pairwise/nlmeans_kernels.h"

#include "base/vector.h"

MRF_INLINE vf blur(const float *taps, const float *at, ptrdiff_t step)
{
    vf sum = taps[0] * vf_load(at);
    for (int i = 1; i <= MRF_NLMEANS_PATCH; i++)
        sum += taps[i] * (vf_load(at - i * step) + vf_load(at + i * step));
    return sum;
}

static void add_offset(const MrfNlmeans *shared, int dx, int dy, float nearness)
{
    const MrfNlmeans job = *shared;
    const int colours = job.pixels.planes;
    const ptrdiff_t row = job.pixels.row_stride;
    const ptrdiff_t plane = job.pixels.plane_stride;
    const ptrdiff_t step = dy * row + dx;
    const ptrdiff_t first = (job.top - dy) * row;
    const ptrdiff_t end = job.bottom * row;
    const float *pixels = job.pixels.data;
    const float *weight = job.weight.data;
    float *similarity = job.scratch.data;
    float *columns = similarity + plane;

    for (ptrdiff_t i = first - MRF_NLMEANS_PATCH * row; i < end + MRF_NLMEANS_PATCH * row;
         i += MRF_LANES) {
        vf sum = {0};
        for (int c = 0; c < colours; c++) {
            const vf gap = vf_load(pixels + c * plane + i + step) - vf_load(pixels + c * plane + i);
            sum += job.distance[c] * gap * gap;
        }
        const vf precision = vf_min(vf_load(weight + i), vf_load(weight + i + step));
        vf_store(similarity + i, vf_min(sum, vf_set(1e20f)) * precision);
    }
    for (ptrdiff_t i = first; i < end; i += MRF_LANES)
        vf_store(columns + i, blur(job.taps, similarity + i, row));
    for (ptrdiff_t i = first; i < end; i += MRF_LANES) {
        const vf excess = vf_max(blur(job.taps, columns + i, 1) - job.allowance, vf_set(0));
        vf_store(similarity + i, nearness * vf_exp(-excess));
    }
    for (ptrdiff_t i = job.top * row; i < end; i += MRF_LANES) {
        const vf ahead = vf_load(similarity + i) * vf_load(weight + i + step);
        const vf behind = vf_load(similarity + i - step) * vf_load(weight + i - step);
        for (int c = 0; c < colours; c++) {
            const float *centre = pixels + c * plane + i;
            float *sum = job.sums.data + c * plane + i;
            vf_store(sum, vf_load(sum) + ahead * (vf_load(centre + step) - vf_load(centre)) +
                              behind * (vf_load(centre - step) - vf_load(centre)));
        }
        float *total = job.sums.data + colours * plane + i;
        vf_store(total, vf_load(total) + ahead + behind);
    }
}

const MrfNlmeansKernels MRF_KERNELS(mrf_nlmeans_kernels) = {add_offset};
