/* Each warp linearises the data terms about the present flow, freezes their robust weights, and
 * takes primal-dual steps on the quadratic that is left plus weighted total variation. */
#include "models/motion/flow_kernels.h"

#include <math.h>

#include "base/vector.h"

enum {
    U,
    V,
    FIRST,           /* the first frame */
    MEAN,            /* of the first frame and the warped second */
    CHANGE,          /* from the one to the other */
    INSIDE,          /* 1 where both ends of the warp are known pixels */
    SLOPE_X,         /* of MEAN */
    SLOPE_Y,         /* likewise */
    BOUND_X,         /* the variation's weight to the right: the bound of its dual variables */
    BOUND_Y,         /* and downwards */
    DUAL,            /* U to the right and downwards, then V */
    STEP = DUAL + 4, /* the data's proximal step: a symmetric matrix, then an offset */
    SPARE = STEP + 5,
};
G_STATIC_ASSERT(SPARE < (int)MRF_FLOW_PLANES);

static const float smoothness = 1.0f;
static const float edge_softness = 0.08f;
static const float least_bound = 0.04f;
static const float brightness_weight = 0.2f;
static const float least_slope = 0.005f;
static const float least_curvature = 0.002f;
static const float slope_per_sigma = 2.0f;
static const float curvature_per_sigma = 2.0f;
static const float least_residual = 0.3f;
static const float primal_step = 0.5f;
static const float dual_step = 0.44f;

enum { WARPS = 7, SWEEPS = 16 };

typedef float quad __attribute__((vector_size(16)));

MRF_INLINE quad quad_load(const float *from)
{
    quad q;
    memcpy(&q, from, sizeof q);
    return q;
}

MRF_INLINE float quad_sum(quad q)
{
    return (q[0] + q[2]) + (q[1] + q[3]);
}

MRF_INLINE float *row(const MrfFlowTile *tile, int plane, int y)
{
    return mrf_image_row(&tile->work, plane, y);
}

/* Repeats the border into the guards. */
static void extend(const MrfFlowTile *tile, int plane)
{
    const int width = tile->work.width, height = tile->work.height;
    const size_t bytes = (width + 2 * MRF_FLOW_GUARD) * sizeof(float);
    for (int y = 0; y < height; y++) {
        float *line = row(tile, plane, y);
        for (int i = 1; i <= MRF_FLOW_GUARD; i++) {
            line[-i] = line[0];
            line[width - 1 + i] = line[width - 1];
        }
    }
    for (int i = 1; i <= MRF_FLOW_GUARD; i++) {
        memcpy(row(tile, plane, -i) - MRF_FLOW_GUARD, row(tile, plane, 0) - MRF_FLOW_GUARD, bytes);
        memcpy(row(tile, plane, height - 1 + i) - MRF_FLOW_GUARD,
               row(tile, plane, height - 1) - MRF_FLOW_GUARD, bytes);
    }
}

MRF_INLINE vf derivative(const float *at, ptrdiff_t step)
{
    return (vf_load(at + step) - vf_load(at - step)) * (8.0f / 12) -
           (vf_load(at + 2 * step) - vf_load(at - 2 * step)) * (1.0f / 12);
}

static void weigh_edges(const MrfFlowTile *tile)
{
    const int width = tile->work.width, height = tile->work.height;
    const float sharpness = -1 / (edge_softness + 2 * tile->sigma);
    for (int y = 0; y < height; y++)
        memcpy(row(tile, FIRST, y), mrf_image_row(&tile->from->luma, 0, tile->y + y) + tile->x,
               width * sizeof(float));
    for (int axis = 0; axis < 2; axis++)
        for (int y = 0; y < height - axis; y++)
            for (int x = 0; x < width; x += MRF_LANES) {
                const float *at = row(tile, FIRST, y) + x;
                const vf gap = vf_load(at + (axis ? tile->work.row_stride : 1)) - vf_load(at);
                const vf bound = smoothness * (least_bound + vf_exp(vf_abs(gap) * sharpness));
                const vi linked = vf_ramp() < (float)(width - x - !axis);
                vf_store(row(tile, BOUND_X + axis, y) + x, vf_select(linked, bound, vf_set(0)));
            }
}

/* Keys' cubic with a = -3/4, whose shift of fine detail is truer than that of a = -1/2. */
MRF_INLINE quad cubic_weights(float t)
{
    const quad cubed = {-0.75f, 1.25f, -1.25f, 0.75f}, squared = {1.5f, -2.25f, 1.5f, -0.75f};
    return ((cubed * t + squared) * t + (quad){-0.75f, 0, 0.75f, 0}) * t + (quad){0, 1, 0, 0};
}

/* For a position inside the image. */
MRF_INLINE float sample(const MrfImage *image, float x, float y)
{
    const int left = (int)x - 1, top = (int)y - 1;
    const quad down = cubic_weights(y - (float)(top + 1));
    quad sum = {0};
    if (left >= 0 && top >= 0 && left + 4 <= image->width && top + 4 <= image->height) {
        for (int j = 0; j < 4; j++)
            sum += down[j] * quad_load(mrf_image_row(image, 0, top + j) + left);
    } else {
        for (int j = 0; j < 4; j++) {
            const float *line = mrf_image_row(image, 0, CLAMP(top + j, 0, image->height - 1));
            for (int i = 0; i < 4; i++)
                sum[i] += down[j] * line[CLAMP(left + i, 0, image->width - 1)];
        }
    }
    return quad_sum(sum * cubic_weights(x - (float)(left + 1)));
}

static void warp(const MrfFlowTile *tile)
{
    const MrfImage to = tile->to->luma;
    const bool masked = tile->from->known.data || tile->to->known.data;
    for (int y = 0; y < tile->work.height; y++)
        for (int x = 0; x < tile->work.width; x += MRF_LANES) {
            const vf free_x = vf_load(row(tile, U, y) + x) + vf_ramp() + (float)(tile->x + x);
            const vf free_y = vf_load(row(tile, V, y) + x) + (float)(tile->y + y);
            const vf at_x = vf_clamp(free_x, 0, (float)(to.width - 1));
            const vf at_y = vf_clamp(free_y, 0, (float)(to.height - 1));
            float xs[MRF_LANES], ys[MRF_LANES];
            float *warped = row(tile, SPARE, 0) + x;
            vf_store(xs, at_x);
            vf_store(ys, at_y);
            for (int i = 0; i < MRF_LANES; i++)
                warped[i] = sample(&to, xs[i], ys[i]);
            const vi inside = vf_abs(at_x - free_x) + vf_abs(at_y - free_y) < 0.5f;
            const vf first = vf_load(row(tile, FIRST, y) + x);
            vf_store(row(tile, INSIDE, y) + x, vf_select(inside, vf_set(1), vf_set(0)));
            for (int i = 0; masked && i < MIN(MRF_LANES, tile->work.width - x); i++)
                row(tile, INSIDE, y)[x + i] *=
                    mrf_known_at(&tile->from->known, tile->x + x + i, tile->y + y) *
                    mrf_known_at(&tile->to->known, (int)(xs[i] + 0.5f), (int)(ys[i] + 0.5f));
            vf_store(row(tile, MEAN, y) + x, 0.5f * (vf_load(warped) + first));
            vf_store(row(tile, CHANGE, y) + x, vf_load(warped) - first);
        }
    extend(tile, MEAN);
    extend(tile, CHANGE);
}

static void differentiate(const MrfFlowTile *tile)
{
    for (int y = 0; y < tile->work.height; y++)
        for (int x = 0; x < tile->work.width; x += MRF_LANES) {
            const float *mean = row(tile, MEAN, y) + x;
            vf_store(row(tile, SLOPE_X, y) + x, derivative(mean, 1));
            vf_store(row(tile, SLOPE_Y, y) + x, derivative(mean, tile->work.row_stride));
        }
    extend(tile, SLOPE_X);
    extend(tile, SLOPE_Y);
}

/* The sum of weighted squares (x du + y dv + t)^2. */
typedef struct {
    vf xx, xy, yy, xt, yt;
} Tensor;

MRF_INLINE void add_term(Tensor *tensor, vf weight, vf x, vf y, vf t)
{
    tensor->xx += weight * x * x;
    tensor->xy += weight * x * y;
    tensor->yy += weight * y * y;
    tensor->xt += weight * x * t;
    tensor->yt += weight * y * t;
}

/* Each term is divided by its own gradient, so that its residual is a distance in pixels, and
 * faint texture counts as much as strong for as long as it stands above the noise. */
MRF_INLINE Tensor data_terms(const MrfFlowTile *tile, int x, int y, float slope_floor,
                             float curvature_floor)
{
    const ptrdiff_t stride = tile->work.row_stride;
    const float *slope_x = row(tile, SLOPE_X, y) + x, *slope_y = row(tile, SLOPE_Y, y) + x;
    const float *change = row(tile, CHANGE, y) + x;
    const vf ix = vf_load(slope_x), iy = vf_load(slope_y), it = vf_load(change);
    const vf ixx = derivative(slope_x, 1), ixy = derivative(slope_x, stride);
    const vf iyy = derivative(slope_y, stride);
    const vf ixt = derivative(change, 1), iyt = derivative(change, stride);
    const vf norm = 1 / (ix * ix + iy * iy + slope_floor);
    const vf norm_x = 1 / (ixx * ixx + ixy * ixy + curvature_floor);
    const vf norm_y = 1 / (ixy * ixy + iyy * iyy + curvature_floor);
    const float floor = least_residual * least_residual;
    const vf inside = primal_step * vf_load(row(tile, INSIDE, y) + x);
    const vf brightness = brightness_weight * inside / vf_sqrt(norm * it * it + floor);
    const vf gradient = inside / vf_sqrt(norm_x * ixt * ixt + norm_y * iyt * iyt + floor);
    Tensor tensor = {0};
    add_term(&tensor, brightness * norm, ix, iy, it);
    add_term(&tensor, gradient * norm_x, ixx, ixy, ixt);
    add_term(&tensor, gradient * norm_y, ixy, iyy, iyt);
    return tensor;
}

static void linearise(const MrfFlowTile *tile)
{
    const float slope = hypotf(least_slope, slope_per_sigma * tile->sigma);
    const float curvature = hypotf(least_curvature, curvature_per_sigma * tile->sigma);
    for (int y = 0; y < tile->work.height; y++)
        for (int x = 0; x < tile->work.width; x += MRF_LANES) {
            const Tensor j = data_terms(tile, x, y, slope * slope, curvature * curvature);
            const vf u = vf_load(row(tile, U, y) + x), v = vf_load(row(tile, V, y) + x);
            const vf scale = 1 / ((1 + j.xx) * (1 + j.yy) - j.xy * j.xy);
            const vf uu = (1 + j.yy) * scale, uv = -j.xy * scale, vv = (1 + j.xx) * scale;
            const vf pull_u = j.xx * u + j.xy * v - j.xt, pull_v = j.xy * u + j.yy * v - j.yt;
            vf_store(row(tile, STEP, y) + x, uu);
            vf_store(row(tile, STEP + 1, y) + x, uv);
            vf_store(row(tile, STEP + 2, y) + x, vv);
            vf_store(row(tile, STEP + 3, y) + x, uu * pull_u + uv * pull_v);
            vf_store(row(tile, STEP + 4, y) + x, uv * pull_u + vv * pull_v);
        }
}

static void step_primal(const MrfImage *work, int y)
{
    const ptrdiff_t plane = work->plane_stride, stride = work->row_stride;
    const float step = primal_step;
    float *at = mrf_image_row(work, 0, y);
    for (const float *end = at + work->width; at < end; at += MRF_LANES) {
        vf moved[2];
        for (int i = 0; i < 2; i++) {
            const float *right = at + (DUAL + 2 * i) * plane, *down = right + plane;
            const vf divergence =
                vf_load(right) - vf_load(right - 1) + vf_load(down) - vf_load(down - stride);
            moved[i] = vf_load(at + i * plane) + step * divergence;
        }
        for (int i = 0; i < 2; i++) {
            const float *matrix = at + (STEP + i) * plane;
            vf_store(at + i * plane, vf_load(matrix) * moved[0] +
                                         vf_load(matrix + plane) * moved[1] +
                                         vf_load(matrix + 3 * plane));
        }
    }
}

static void step_dual(const MrfImage *work, int y)
{
    const ptrdiff_t plane = work->plane_stride, stride = work->row_stride;
    const float step = dual_step;
    float *at = mrf_image_row(work, 0, y);
    for (const float *end = at + work->width; at < end; at += MRF_LANES)
        for (int axis = 0; axis < 2; axis++) {
            const vf bound = vf_load(at + (BOUND_X + axis) * plane);
            for (int i = 0; i < 2; i++) {
                const float *flow = at + i * plane;
                float *dual = at + (DUAL + 2 * i + axis) * plane;
                const vf slope = vf_load(flow + (axis ? stride : 1)) - vf_load(flow);
                vf_store(dual, vf_min(vf_max(vf_load(dual) + step * slope, -bound), bound));
            }
        }
}

/* Each sweep runs a row behind the one before it, so all work on rows that are in the cache. */
static void sweep(const MrfImage *work)
{
    for (int front = 0; front < work->height + SWEEPS; front++)
        for (int y = MIN(front, work->height - 1); y > front - SWEEPS && y >= 0; y--) {
            step_dual(work, y);
            step_primal(work, y);
        }
}

MRF_INLINE vf middle(vf a, vf b, vf c)
{
    return vf_max(vf_min(a, b), vf_min(vf_max(a, b), c));
}

/* The 3x3 median, which removes outliers that the next warp would lock in. */
static void take_median(const MrfFlowTile *tile, int plane)
{
    const ptrdiff_t stride = tile->work.row_stride;
    for (int y = 0; y < tile->work.height; y++)
        memcpy(row(tile, SPARE, y), row(tile, plane, y), tile->work.width * sizeof(float));
    extend(tile, SPARE);
    for (int y = 0; y < tile->work.height; y++)
        for (int x = 0; x < tile->work.width; x += MRF_LANES) {
            vf low[3], mid[3], high[3];
            for (int i = 0; i < 3; i++) {
                const float *at = row(tile, SPARE, y) + x + i - 1;
                const vf a = vf_load(at - stride), b = vf_load(at), c = vf_load(at + stride);
                low[i] = vf_min(vf_min(a, b), c);
                mid[i] = middle(a, b, c);
                high[i] = vf_max(vf_max(a, b), c);
            }
            vf_store(row(tile, plane, y) + x,
                     middle(vf_max(vf_max(low[0], low[1]), low[2]), middle(mid[0], mid[1], mid[2]),
                            vf_min(vf_min(high[0], high[1]), high[2])));
        }
}

static void refine(const MrfFlowTile *tile)
{
    weigh_edges(tile);
    for (int i = 0; i < WARPS; i++) {
        warp(tile);
        differentiate(tile);
        linearise(tile);
        sweep(&tile->work);
        take_median(tile, U);
        take_median(tile, V);
    }
}

const MrfFlowKernels MRF_KERNELS(mrf_flow_kernels) = {refine};
