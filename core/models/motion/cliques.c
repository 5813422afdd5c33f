/* Clique links over a whole frame: cliques overlap by half, and are blended with a window. */
#include <math.h>

#include "base/parallel.h"
#include "models/motion/clique_kernels.h"

enum {
    STRIDE = MRF_CLIQUE / 2,
    BAND = 8, /* rows of cliques that a thread takes at once */
};

typedef struct {
    MrfCliqueTables tables;
    const MrfLinkJob *job;
    const MrfLinked *linked;
    const MrfCliqueKernels *kernels;
    MrfImage across, down; /* for each column or row of cliques, its window */
    int parity;            /* bands overlap, so the even ones are done before the odd */
} Pass;

static double sinc(double x)
{
    return x == 0 ? 1 : sin(G_PI * x) / (G_PI * x);
}

static void fill_tables(MrfCliqueTables *tables, const MrfNoise *noise)
{
    for (int phase = 0; phase < MRF_PHASES; phase++) {
        float *taps = tables->taps[phase];
        float sum = 0;
        for (int i = 0; i < MRF_TAPS; i++) {
            const double x = i + 1 - MRF_TAPS / 2.0 - (double)phase / MRF_PHASES;
            sum += taps[i] = (float)(sinc(x) * sinc(2 * x / MRF_TAPS)); /* Lanczos */
        }
        for (int i = 0; i < MRF_TAPS; i++)
            taps[i] /= sum;
    }
    for (int k = 0; k < MRF_CLIQUE; k++)
        for (int i = 0; i < MRF_CLIQUE; i++)
            tables->dct[k * MRF_CLIQUE + i] = tables->inverse_dct[i * MRF_CLIQUE + k] =
                (float)(sqrt((k ? 2.0 : 1.0) / MRF_CLIQUE) *
                        cos(G_PI * k * (i + 0.5) / MRF_CLIQUE));
    const float least = 1e-3f * mrf_noise_sigma(noise) * mrf_noise_sigma(noise);
    for (int c = 0; c < noise->colours; c++) {
        const float sigma = mrf_noise_channel_sigma(noise, c);
        tables->variance[c] = MAX(sigma * sigma, least);
        for (int band = 0; band < MRF_NOISE_BANDS; band++)
            tables->precision[c][band] = 1 / MAX(noise->spectrum[c][band], least);
    }
}

/* The last clique is moved back to end with the frame. */
static int corner(int index, int length)
{
    return MAX(MIN(index * STRIDE, length - MRF_CLIQUE), 0);
}

/* Raised cosines, scaled so that they sum to 1 at every pixel. */
static bool make_windows(MrfImage *windows, int length, GError **error)
{
    const int count = MAX((length - 1) / STRIDE, 1);
    g_auto(MrfImage) total = {0};
    if (!mrf_image_init(windows, MRF_CLIQUE, count, 1, error) ||
        !mrf_image_init(&total, MAX(length, MRF_CLIQUE), 1, 1, error))
        return false;
    for (int k = 0; k < count; k++)
        for (int i = 0; i < MRF_CLIQUE; i++)
            total.data[corner(k, length) + i] += mrf_image_row(windows, 0, k)[i] =
                1 - cosf(2 * (float)G_PI * ((float)i + 0.5f) / MRF_CLIQUE);
    for (int k = 0; k < count; k++)
        for (int i = 0; i < MRF_CLIQUE; i++)
            mrf_image_row(windows, 0, k)[i] /= total.data[corner(k, length) + i];
    return true;
}

/* In a frame narrower than a clique, this runs on into the rows' padding. */
static void blend(const Pass *pass, int column, int row, const MrfCliqueLinks *links)
{
    const MrfLinked *linked = pass->linked;
    const int x = corner(column, linked->pixels.width), y = corner(row, linked->pixels.height);
    const float constants[] = {links->removed, links->direction.x, links->direction.y};
    for (int j = 0; j < MIN(MRF_CLIQUE, linked->pixels.height); j++) {
        float window[MRF_CLIQUE];
        for (int i = 0; i < MRF_CLIQUE; i++)
            window[i] =
                mrf_image_row(&pass->across, 0, column)[i] * mrf_image_row(&pass->down, 0, row)[j];
        for (int c = 0; c < linked->pixels.planes; c++) {
            float *restrict out = mrf_image_row(&linked->pixels, c, y + j) + x;
            for (int i = 0; i < MRF_CLIQUE; i++)
                out[i] += window[i] * links->change[c][j * MRF_CLIQUE + i];
        }
        for (int k = 0; k <= linked->directions.planes; k++) {
            float *restrict out = k ? mrf_image_row(&linked->directions, k - 1, y + j) + x
                                    : mrf_image_row(&linked->weight, 0, y + j) + x;
            for (int i = 0; i < MRF_CLIQUE; i++)
                out[i] += window[i] * constants[k];
        }
    }
}

static void link_band(void *data, int index, G_GNUC_UNUSED int thread)
{
    const Pass *pass = data;
    const MrfImage *pixels = &pass->linked->pixels;
    const int first = (2 * index + pass->parity) * BAND;
    for (int column = 0; column < pass->across.height; column++)
        for (int row = first; row < MIN(first + BAND, pass->down.height); row++) {
            MrfCliqueLinks links;
            pass->kernels->link(pass->job, &pass->tables, corner(column, pixels->width),
                                corner(row, pixels->height), &links);
            blend(pass, column, row, &links);
        }
}

/* Turns the blended changes into pixels, and the shares removed into precisions. */
static void finish_rows(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const Pass *pass = data;
    const MrfLinkFrame *frame = pass->job->frame;
    const int width = frame->observed.width;
    for (int y = top; y < bottom; y++) {
        for (int c = 0; c < frame->observed.planes; c++) {
            const float *restrict observed = mrf_image_row(&frame->observed, c, y);
            float *restrict merged = mrf_image_row(&pass->linked->pixels, c, y);
            for (int x = 0; x < width; x++)
                merged[x] += observed[x];
        }
        float *restrict weight = mrf_image_row(&pass->linked->weight, 0, y);
        for (int x = 0; x < width; x++)
            weight[x] = mrf_frame_known(frame, x, y) + weight[x] / (1 - weight[x]);
    }
}

bool mrf_link_cliques(const MrfLinkJob *job, MrfLinked *linked, const MrfContext *context,
                      GError **error)
{
    g_auto(MrfImage) across = {0}, down = {0};
    if (!make_windows(&across, linked->pixels.width, error) ||
        !make_windows(&down, linked->pixels.height, error))
        return false;
    Pass pass = {.job = job, linked, mrf_clique_kernels(context->level), across, down};
    fill_tables(&pass.tables, job->noise);
    const int bands = (down.height + BAND - 1) / BAND;
    for (pass.parity = 0; pass.parity < 2; pass.parity++)
        mrf_parallel_for(context, (bands + 1 - pass.parity) / 2, link_band, &pass);
    mrf_parallel_rows(context, linked->pixels.height, finish_rows, &pass);
    return true;
}
