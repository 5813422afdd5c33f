#include "base/vector.h"
#include "models/noise/outliers.h"

static const float diagonal = 0.3f;

/* An attached pixel is Student-t about the mean of its attached neighbours. */
static void update_row(float *attached, const MrfShotModel *model, int y)
{
    const ptrdiff_t down = model->pixels.row_stride;
    const ptrdiff_t near[] = {-1, 1, -down, down, -down - 1, -down + 1, down - 1, down + 1};
    for (int x = 0; x < model->pixels.width; x += MRF_LANES) {
        const float *switches = mrf_image_row(&model->attached, 0, y) + x;
        vf weights[8], total = {0};
        MRF_UNROLLED (int i = 0; i < 8; i++)
            total += weights[i] = (vf_load(switches + near[i]) + 1e-3f) * (i < 4 ? 1 : diagonal);

        vf density = vf_set(1);
        vi grey = (vi){0} == 0;
        for (int plane = 0; plane < model->pixels.planes; plane++) {
            const float *at = mrf_image_row(&model->pixels, plane, y) + x;
            const vf own = vf_load(at);
            vf gap = {0}, squares = {0};
            MRF_UNROLLED (int i = 0; i < 8; i++) {
                const vf difference = vf_load(at + near[i]) - own;
                gap += weights[i] * difference;
                squares += weights[i] * difference * difference;
            }
            gap /= total;
            const vf spread = vf_max(squares / total - gap * gap - model->variance, (vf){0});
            const vf scale = model->unexplained * spread * (1 + 2 / total) + model->variance;
            const vf tail = 1 + gap * gap / (3 * scale);
            density *= 0.3676f * model->white / (vf_sqrt(scale) * tail * tail);
            if (plane)
                grey &= vf_abs(own) < 1e-6f * model->white;
        }
        const vf luma = vf_load(mrf_image_row(&model->pixels, 0, y) + x) / model->white;
        const vi extreme = grey & (vf_abs(vf_abs(luma - 0.5f) - 0.5f) < 1e-4f);
        const vf shot = model->if_any + vf_select(grey, vf_set(model->if_grey), (vf){0}) +
                        vf_select(extreme, vf_set(model->if_extreme), (vf){0});
        vf_store(attached + x, density / (density + shot + 1e-30f));
    }
}

static int next_peak(const MrfImage *pixels, int x, int y, float gap)
{
    const ptrdiff_t down = pixels->row_stride;
    for (; x < pixels->width - 2; x += MRF_LANES) {
        const float *at = mrf_image_row(pixels, 0, y) + x;
        const vf a = vf_load(at - 1), b = vf_load(at + 1);
        const vf c = vf_load(at - down), d = vf_load(at + down);
        const vf above = vf_load(at) - vf_max(vf_max(a, b), vf_max(c, d));
        const vf below = vf_min(vf_min(a, b), vf_min(c, d)) - vf_load(at);
        const vi peak = vf_max(above, below) > gap;
        for (int lane = 0; vi_any(peak); lane++)
            if (peak[lane])
                return x + lane;
    }
    return x;
}

const MrfOutlierKernels MRF_KERNELS(mrf_outlier_kernels) = {update_row, next_peak};
