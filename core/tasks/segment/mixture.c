#include "tasks/segment/mixture.h"

#include "base/filters/blur.h"
#include "base/filters/distance.h"

/* The weighted sums of a side's colours, as planes: 1, each channel, and each pair's product. */
enum { WEIGHT, SUM, PRODUCT = SUM + 3, MOMENTS = PRODUCT + 6 };
static const int product_of[3][3] = {{0, 1, 2}, {1, 3, 4}, {2, 4, 5}};

enum { BACK, FRONT, SIDES };
enum { SAMPLES_ACROSS = 8 }; /* a cell */

static const float pooling = 1.2f; /* cells */

/* Within this many deviations of a side's colour, a pixel is wholly of that side. */
static const float tolerance = 1.5f;

/* All floats, so that cells can be interpolated as arrays. */
typedef struct MrfMixtureCell {
    float known; /* 1 if both sides have a colour, and else all is 0 */
    float colour[SIDES][3];
    float axis[3];       /* alpha is axis . (pixel - back) */
    float spread[SIDES]; /* the deviation of that among a side's own pixels */
    float scatter;       /* the deviation of their colours, over the distance between the sides */
    float padding[3];    /* to whole vectors */
} Cell;

static float to_linear(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static float to_perceptual(float value)
{
    return value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

static float dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

bool mrf_outline_read(const MrfOutline *outline, int x, int y, float pixel[3])
{
    for (int c = 0; c < 3; c++)
        pixel[c] =
            c < outline->pixels.planes ? to_linear(mrf_image_row(&outline->pixels, c, y)[x]) : 0;
    return !mrf_outline_lacks(outline, x, y);
}

void mrf_outline_find_depth(const MrfOutline *outline)
{
    const MrfImage *inside = &outline->inside;
    const MrfImage *depth = &outline->depth;
    const int width = inside->width;
    for (int y = 0; y < inside->height; y++) {
        const float *above = mrf_image_row(inside, 0, MAX(y - 1, 0));
        const float *row = mrf_image_row(inside, 0, y);
        const float *below = mrf_image_row(inside, 0, MIN(y + 1, inside->height - 1));
        float *restrict to = mrf_image_row(depth, 0, y);
        for (int x = 0; x < width; x++)
            to[x] = ((row[x] != above[x]) | (row[x] != below[x])) ? 1 : MRF_FAR;
        for (int x = 1; x < width; x++)
            if (row[x] != row[x - 1])
                to[x] = to[x - 1] = 1;
    }
    mrf_distance_spread(depth, NULL, 1);
}

/* Shallow pixels count a little, for the parts that are thin all through. */
static void sum_moments(const MrfImage *moments, const MrfOutline *outline, int reach)
{
    const int step = 1 + (reach - 1) / SAMPLES_ACROSS;
    mrf_image_fill(moments, 0);
    for (int y = 0; y < outline->depth.height; y++)
        for (int x = 0; y % reach % step == 0 && x < outline->depth.width; x++) {
            const float depth = mrf_image_row(&outline->depth, 0, y)[x] / (float)reach;
            float pixel[3];
            if (depth > 2 || x % reach % step || !mrf_outline_read(outline, x, y, pixel))
                continue;
            const float square = MIN(depth * depth, 1);
            const float weight = square * square * square * square;
            const int side = mrf_image_row(&outline->inside, 0, y)[x] > 0;
            float *sums = mrf_image_row(moments, side * MOMENTS, y / reach) + x / reach;
            sums[WEIGHT * moments->plane_stride] += weight;
            for (int i = 0; i < 3; i++) {
                sums[(SUM + i) * moments->plane_stride] += weight * pixel[i];
                for (int j = i; j < 3; j++)
                    sums[(PRODUCT + product_of[i][j]) * moments->plane_stride] +=
                        weight * pixel[i] * pixel[j];
            }
        }
}

/* The direction of m^-1 v, for a symmetric m, by its cofactors. */
static void solve(double m[3][3], const float v[3], double solution[3])
{
    for (int i = 0; i < 3; i++) {
        const double *a = m[(i + 1) % 3];
        const double *b = m[(i + 2) % 3];
        solution[i] = (a[1] * b[2] - a[2] * b[1]) * v[0] + (a[2] * b[0] - a[0] * b[2]) * v[1] +
                      (a[0] * b[1] - a[1] * b[0]) * v[2];
    }
}

/* Alpha is read along Fisher's discriminant, on which shading and texture have the least say. */
static Cell fit_cell(const MrfImage *moments, int x, int y)
{
    Cell cell = {.known = 1};
    double covariance[SIDES][3][3], both[3][3] = {{0}}, axis[3];
    for (int side = 0; side < SIDES; side++) {
        const float *sums = mrf_image_row(moments, side * MOMENTS, y) + x;
        const double weight = sums[WEIGHT * moments->plane_stride];
        if (weight <= 0)
            return (Cell){0};
        float *mean = cell.colour[side];
        for (int i = 0; i < 3; i++)
            mean[i] = (float)(sums[(SUM + i) * moments->plane_stride] / weight);
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                both[i][j] += covariance[side][i][j] =
                    sums[(PRODUCT + product_of[i][j]) * moments->plane_stride] / weight -
                    (double)mean[i] * mean[j];
    }
    float gap[3];
    for (int i = 0; i < 3; i++)
        gap[i] = cell.colour[FRONT][i] - cell.colour[BACK][i];
    const double squared_gap = dot(gap, gap);
    if (squared_gap <= 1e-5 * dot(cell.colour[FRONT], cell.colour[FRONT]) + 1e-24)
        return (Cell){0};
    const double variance = fmax(both[0][0] + both[1][1] + both[2][2], 0);
    for (int i = 0; i < 3; i++)
        both[i][i] += 0.05 * variance + 0.002 * squared_gap;
    solve(both, gap, axis);
    const double along = axis[0] * gap[0] + axis[1] * gap[1] + axis[2] * gap[2];
    if (!(along > 0))
        return (Cell){0};
    for (int i = 0; i < 3; i++)
        cell.axis[i] = (float)(axis[i] / along);
    for (int side = 0; side < SIDES; side++) {
        double sum = 0;
        for (int i = 0; i < 9; i++)
            sum += covariance[side][i / 3][i % 3] * cell.axis[i / 3] * cell.axis[i % 3];
        cell.spread[side] = (float)sqrt(fmax(sum, 0));
    }
    cell.scatter = (float)sqrt(variance / squared_gap);
    return cell;
}

bool mrf_mixtures_init(MrfMixtures *mixtures, const MrfOutline *outline, int reach, MrfArena *arena,
                       GError **error)
{
    const int columns = (outline->depth.width + reach - 1) / reach;
    const int rows = (outline->depth.height + reach - 1) / reach;
    *mixtures = (MrfMixtures){reach, columns, rows,
                              mrf_arena_new_array(arena, Cell, (size_t)columns * rows, error)};
    MrfImage moments;
    if (!mixtures->cells ||
        !mrf_arena_image(arena, &moments, columns, rows, SIDES * MOMENTS, error))
        return false;
    sum_moments(&moments, outline, reach);
    if (!mrf_blur(&moments, pooling, arena, error))
        return false;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++)
            mixtures->cells[y * columns + x] = fit_cell(&moments, x, y);
    return true;
}

static Cell interpolate(const MrfMixtures *mixtures, float x, float y)
{
    enum { FLOATS = sizeof(Cell) / sizeof(float) };
    const float u = MAX((x + 0.5f) / (float)mixtures->reach - 0.5f, 0);
    const float v = MAX((y + 0.5f) / (float)mixtures->reach - 0.5f, 0);
    union {
        Cell cell;
        float floats[FLOATS];
    } sum = {0}, corner;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const int column = (int)u + i % 2;
        const int row = (int)v + i / 2;
        const float share = (1 - fabsf(u - (float)column)) * (1 - fabsf(v - (float)row));
        corner.cell = mixtures->cells[MIN(row, mixtures->rows - 1) * mixtures->columns +
                                      MIN(column, mixtures->columns - 1)];
        for (int j = 0; j < FLOATS; j++)
            sum.floats[j] += share * corner.floats[j];
    }
    return sum.cell;
}

MrfMixture mrf_mixtures_at(const MrfMixtures *mixtures, float x, float y, const float pixel[3],
                           float depth)
{
    const Cell cell = interpolate(mixtures, x, y);
    MrfMixture mixture = {.doubt = INFINITY, .pixel = {pixel[0], pixel[1], pixel[2]}};
    if (cell.known < 0.999f)
        return mixture;
    float gap[3], offset[3];
    for (int c = 0; c < 3; c++) {
        mixture.front[c] = cell.colour[FRONT][c];
        mixture.back[c] = cell.colour[BACK][c];
        gap[c] = mixture.front[c] - mixture.back[c];
        offset[c] = mixture.pixel[c] - mixture.back[c];
    }
    const float along = dot(cell.axis, offset) / MAX(dot(cell.axis, gap), 0.1f);
    const float low = MIN(0.004f + tolerance * cell.spread[BACK], 0.4f);
    const float high = MAX(0.996f - tolerance * cell.spread[FRONT], 0.6f);
    mixture.alpha = CLAMP((along - low) / (high - low), 0, 1);

    /* A colour far from the line between the two is no mixture of them. */
    for (int c = 0; c < 3; c++)
        offset[c] -= along * gap[c];
    const float astray = sqrtf(dot(offset, offset) / (dot(gap, gap) + 1e-30f));
    mixture.doubt = MAX(astray - 2 * cell.scatter, 0);

    /* A side's spread counts as far as the pixel shows that side, or lies deep in it. */
    const float shown = CLAMP(along, 0, 1);
    mixture.doubt += (1.15f - shown) * cell.spread[BACK] + (0.15f + shown) * cell.spread[FRONT] +
                     fabsf(depth) / (float)mixtures->reach * cell.spread[depth > 0];
    return mixture;
}

/* Both sides share what their means leave unexplained, each by how much of it shows. */
float mrf_mixture_unmix(const MrfMixture *mixture, float alpha, int channel)
{
    const float pixel = mixture->pixel[channel];
    const float front = mixture->front[channel];
    const float rest = pixel - alpha * front - (1 - alpha) * mixture->back[channel];
    const float colour = front + rest * alpha / (alpha * alpha + (1 - alpha) * (1 - alpha));
    return to_perceptual(MAX(colour, MIN(pixel, 0)));
}
