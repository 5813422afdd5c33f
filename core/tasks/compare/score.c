/* PSNR, and the SSIM of Wang, Bovik, Sheikh and Simoncelli with a uniform window. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/missing.h"
#include "tasks/compare/pair.h"

enum { RADIUS = 3, SIDE = 2 * RADIUS + 1, WINDOW = SIDE * SIDE };

/* A tile's output: each pixel's two terms, which are sums over the colours, and their weights. */
enum { SQUARED_ERROR, PIXEL_WEIGHT, SIMILARITY, WINDOW_WEIGHT, TERMS };

/* SSIM is written in the sum and the difference of the two pictures. Floats then keep the small
 * variance of the difference, which the score turns on. */
enum { SUM, SUM_SQUARED, DIFFERENCE, DIFFERENCE_SQUARED, MOMENTS };

/* `sums` is smaller than `values` by the window's rim. */
static void sum_windows(const MrfImage *sums, const MrfImage *values, float *restrict columns)
{
    for (int plane = 0; plane < values->planes; plane++)
        for (int y = 0; y < sums->height; y++) {
            const float *restrict top = mrf_image_row(values, plane, y);
            float *restrict row = mrf_image_row(sums, plane, y);
            for (int x = 0; x < values->width; x++) {
                float sum = 0;
                for (int i = 0; i < SIDE; i++)
                    sum += top[i * values->row_stride + x];
                columns[x] = sum;
            }
            for (int x = 0; x < sums->width; x++) {
                float sum = 0;
                for (int i = 0; i < SIDE; i++)
                    sum += columns[x + i];
                row[x] = sum;
            }
        }
}

static void find_moments(const MrfImage *moments, const MrfPair *pair, int colour,
                         const MrfImage *known)
{
    for (int y = 0; y < moments->height; y++) {
        const float *a = mrf_image_row(&pair->first, colour, y);
        const float *b = mrf_image_row(&pair->second, colour, y);
        const float *counts = mrf_image_row(known, 0, y);
        for (int moment = SUM; moment < MOMENTS; moment += 2) {
            const float sign = moment == SUM ? 1 : -1;
            float *restrict value = mrf_image_row(moments, moment, y);
            float *restrict square = mrf_image_row(moments, moment + 1, y);
            for (int x = 0; x < moments->width; x++) {
                const float mixed = a[x] + sign * b[x];
                value[x] = counts[x] > 0 ? mixed : 0;
                square[x] = value[x] * value[x];
            }
        }
    }
}

static void add_similarity(const MrfImage *similarity, const MrfImage *sums)
{
    const float c1 = 0.01f * 0.01f;
    const float c2 = 0.03f * 0.03f;
    for (int y = 0; y < sums->height; y++) {
        const float *sum = mrf_image_row(sums, SUM, y);
        const float *sum_squared = mrf_image_row(sums, SUM_SQUARED, y);
        const float *difference = mrf_image_row(sums, DIFFERENCE, y);
        const float *difference_squared = mrf_image_row(sums, DIFFERENCE_SQUARED, y);
        float *restrict total = mrf_image_row(similarity, 0, y);
        for (int x = 0; x < sums->width; x++) {
            const float level = sum[x] * sum[x] * (1.f / (WINDOW * WINDOW));
            const float bias = difference[x] * difference[x] * (1.f / (WINDOW * WINDOW));
            const float spread = (sum_squared[x] - WINDOW * level) * (1.f / (WINDOW - 1));
            const float error = (difference_squared[x] - WINDOW * bias) * (1.f / (WINDOW - 1));
            total[x] += (1 - 2 * bias / (level + bias + 2 * c1)) *
                        (1 - 2 * error / (MAX(spread + error, 0) + 2 * c2));
        }
    }
}

static void add_products(const MrfImage *terms, int plane, const MrfImage *a, const MrfImage *b)
{
    for (int y = 0; y < terms->height; y++)
        for (int x = 0; x < terms->width; x++)
            mrf_image_row(terms, plane, y)[x] +=
                mrf_image_row(a, 0, y)[x] * mrf_image_row(b, 0, y)[x];
}

static bool find_terms(const MrfPair *pair, const MrfTile *tile, GError **error)
{
    const int width = tile->area.width;
    const int height = tile->area.height;
    MrfImage work, terms;
    if (!mrf_arena_image(tile->scratch, &work, width, height, 2 * MOMENTS + 2, error) ||
        !mrf_arena_image(tile->scratch, &terms, width, height, TERMS, error))
        return false;
    /* The centres of whole windows. */
    const MrfRect inner = {MIN(RADIUS, width - 1), MIN(RADIUS, height - 1),
                           MAX(width - 2 * RADIUS, 0), MAX(height - 2 * RADIUS, 0)};
    const MrfImage centres = mrf_image_crop(&work, inner);
    const MrfImage moments = mrf_image_planes(&work, 0, MOMENTS);
    const MrfImage sums = mrf_image_planes(&centres, MOMENTS, MOMENTS);
    const MrfImage known = mrf_image_planes(&work, 2 * MOMENTS, 1);
    const MrfImage spare = mrf_image_planes(&work, 2 * MOMENTS + 1, 1);
    const MrfImage squares = mrf_image_planes(&moments, DIFFERENCE_SQUARED, 1);
    const MrfImage inner_terms = mrf_image_crop(&terms, inner);
    const MrfImage similarity = mrf_image_planes(&inner_terms, SIMILARITY, 1);

    mrf_image_fill(&terms, 0);
    mrf_image_fill(&known, 0);
    mrf_missing_find(&pair->first, pair->colours, &spare);
    mrf_missing_find(&pair->second, pair->colours, &squares);
    add_products(&known, 0, &spare, &squares);
    add_products(&terms, PIXEL_WEIGHT, &known, &pair->coverage);
    for (int colour = 0; colour < pair->colours; colour++) {
        find_moments(&moments, pair, colour, &known);
        add_products(&terms, SQUARED_ERROR, &squares, &known);
        sum_windows(&sums, &moments, spare.data);
        add_similarity(&similarity, &sums);
    }
    sum_windows(&sums, &known, spare.data);
    for (int y = 0; y < inner.height; y++)
        for (int x = 0; x < inner.width; x++)
            if (mrf_image_row(&sums, 0, y)[x] == WINDOW)
                mrf_image_row(&inner_terms, WINDOW_WEIGHT, y)[x] =
                    mrf_image_row(&inner_terms, PIXEL_WEIGHT, y)[x];
    const MrfImage wanted = mrf_image_crop(&terms, tile->wanted);
    mrf_image_copy(&tile->output, &wanted);
    return true;
}

/* Tiles come in order, so the totals do not depend on the threads. */
static bool add_up(void *data, MrfRect rect, const MrfImage *terms, G_GNUC_UNUSED GError **error)
{
    double *totals = data;
    for (int term = 0; term < TERMS; term += 2)
        for (int y = 0; y < rect.height; y++) {
            const float *values = mrf_image_row(terms, term, y);
            const float *weights = mrf_image_row(terms, term + 1, y);
            double sum = 0, weight = 0;
            for (int x = 0; x < rect.width; x++) {
                sum += weights[x] > 0 ? weights[x] * values[x] : 0;
                weight += weights[x];
            }
            totals[term] += sum;
            totals[term + 1] += weight;
        }
    return true;
}

bool mrf_compare_score(const MrfCompareInput *input, const MrfSource *reference,
                       const MrfContext *context, MrfScore *score, GError **error)
{
    const int colours = input->picture->colours;
    if (reference->colours != colours) {
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT,
                            _("The reference is a channel or a mask, which has no colours. Choose "
                              "a layer."));
        return false;
    }
    const MrfPairWork work = {RADIUS, TERMS, find_terms};
    double totals[TERMS] = {0};
    if (!mrf_pair_run(&work, input, reference, &(MrfSink){add_up, totals}, context, error))
        return false;
    score->psnr = 10 * log10(colours * totals[PIXEL_WEIGHT] / totals[SQUARED_ERROR]);
    score->ssim = totals[SIMILARITY] / (colours * totals[WINDOW_WEIGHT]);
    return true;
}
