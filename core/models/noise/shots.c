/* A pixel is judged only where its neighbours agree, which does not depend on the pixel itself. So
 * the share of such pixels that are far from their neighbours is the density, whatever the texture.
 */
#include "models/noise/shots.h"

#include <math.h>

enum { MOST_PROBES = 6000, FEWEST_PROBES = 60 };

/* Sparser shots are left to the detection of hot pixels. */
static const float least_density = 0.004f;

typedef struct {
    float spread;    /* of the neighbours' middle values */
    float roughness; /* that, and a little of the spread of all of them */
    float median;    /* the neighbours' tone */
    float gap;       /* of the pixel from their medians, in its furthest channel */
    float first_gap; /* in the first channel */
    bool grey, extreme;
    bool clipped; /* many of the neighbours are */
} Probe;

static void sort_eight(float *values)
{
    static const unsigned char pairs[][2] = {{0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6},
                                             {3, 7}, {0, 1}, {2, 3}, {4, 5}, {6, 7}, {2, 4}, {3, 5},
                                             {1, 4}, {3, 6}, {1, 2}, {3, 4}, {5, 6}};
#pragma GCC unroll 19
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const float a = values[pairs[i][0]], b = values[pairs[i][1]];
        values[pairs[i][0]] = a < b ? a : b;
        values[pairs[i][1]] = a > b ? a : b;
    }
}

static bool probe_at(Probe *probe, const MrfImage *window, int x, int y)
{
    const float first = mrf_image_row(window, 0, y)[x];
    const ptrdiff_t down = window->row_stride;
    *probe = (Probe){.grey = true};
    for (int plane = 0; plane < window->planes; plane++) {
        const float *at = mrf_image_row(window, plane, y) + x;
        float near[] = {at[-down - 1], at[-down],    at[-down + 1], at[-1],
                        at[1],         at[down - 1], at[down],      at[down + 1]};
        float sum = *at;
        for (int i = 0; i < 8; i++)
            sum += near[i];
        if (isnan(sum))
            return false;
        sort_eight(near);
        const float median = (near[3] + near[4]) / 2;
        const float gap = fabsf(*at - median);
        probe->spread += near[5] - near[2];
        probe->roughness +=
            near[5] - near[2] + 0.25f * (near[6] - near[1]) + 0.1f * (near[7] - near[0]);
        probe->median += median / (float)window->planes;
        probe->gap = MAX(probe->gap, gap);
        probe->first_gap = plane ? probe->first_gap : gap;
        probe->clipped |= near[2] == 0 || near[5] == 1;
        probe->grey &= *at == first;
    }
    probe->extreme = probe->grey && (first == 0 || first == 1);
    return true;
}

static GArray *take_probes(const MrfSample *sample)
{
    GArray *probes = g_array_sized_new(FALSE, FALSE, sizeof(Probe), MOST_PROBES);
    const int step = MAX((int)ceil(sqrt((double)sample->pixels / MOST_PROBES)), 1);
    for (const MrfImage *window = sample->windows; window < sample->windows + sample->count;
         window++)
        for (int y = 1; y < window->height - 1; y += step)
            for (int x = 1 + y / step % step; x < window->width - 1; x += step) {
                Probe probe;
                if (probe_at(&probe, window, x, y))
                    g_array_append_val(probes, probe);
            }
    return probes;
}

/* Clipping makes noisy neighbours agree. Plain black or white paper, though, is a good witness. */
static void drop_clipped(GArray *probes)
{
    Probe *all = (Probe *)probes->data;
    int plain = 0;
    for (unsigned i = 0; i < probes->len; i++)
        plain += all[i].clipped ? (all[i].spread == 0 ? 1 : -1) : 0;
    unsigned kept = 0;
    for (unsigned i = 0; i < probes->len; i++)
        if (!all[i].clipped || (plain > 0 && all[i].spread == 0))
            all[kept++] = all[i];
    g_array_set_size(probes, kept);
}

/* Keeps the flattest `share` of the probes. */
static void keep_flat(GArray *probes, float *scratch, double share)
{
    Probe *all = (Probe *)probes->data;
    for (unsigned i = 0; i < probes->len; i++)
        scratch[i] = all[i].roughness;
    const float limit = mrf_quantile(scratch, probes->len, share);
    unsigned kept = 0;
    for (unsigned i = 0; i < probes->len; i++)
        if (all[i].roughness <= limit)
            all[kept++] = all[i];
    g_array_set_size(probes, kept);
}

/* The deviation of the pixels that are no shots. A median of 8 adds 8% to a pixel's own. */
static float inlier_sigma(const GArray *probes, float *scratch, float density)
{
    for (unsigned i = 0; i < probes->len; i++)
        scratch[i] = g_array_index(probes, Probe, i).first_gap;
    return mrf_quantile(scratch, probes->len, 0.6 * (1 - density)) / (0.8416f * 1.08f);
}

/* Each far pixel stands for those of its kind that fell too near its neighbours to be seen. */
static void count_shots(MrfNoise *noise, const GArray *probes, float far, float white)
{
    float extremes = 0, chances = 0, greys = 0, others = 0;
    for (unsigned i = 0; i < probes->len; i++) {
        const Probe *probe = &g_array_index(probes, Probe, i);
        const float near = fminf(probe->median + far, white) - fmaxf(probe->median - far, 0);
        const float seen = fmaxf(1 - near / white, 0.3f);
        chances += (float)((probe->median > far) + (probe->median < white - far)) / 2;
        if (probe->gap <= far)
            continue;
        extremes += (float)probe->extreme;
        greys += probe->grey && !probe->extreme ? 1 / seen : 0;
        others += probe->grey ? 0 : 1;
    }
    extremes *= (float)probes->len / fmaxf(chances, 0.2f * (float)probes->len);
    const float total = extremes + greys + others;
    noise->shot_density = fminf(total / (float)probes->len, 0.7f);
    noise->shot_extremes = total > 0 ? extremes / total : 0;
    noise->shot_greys = total > 0 ? greys / total : 0;
}

bool mrf_shots_measure(MrfNoise *noise, const MrfSample *sample)
{
    g_autoptr(GArray) probes = take_probes(sample);
    drop_clipped(probes);
    if (probes->len < FEWEST_PROBES)
        return false;
    g_autofree float *scratch = g_new(float, probes->len);
    keep_flat(probes, scratch, 0.25);
    const float white = sample->brightest;
    MrfNoise found = *noise;
    float sigma = 0;
    for (int round = 0; round < 2; round++) {
        sigma = inlier_sigma(probes, scratch, found.shot_density);
        /* Camera noise is correlated and uneven, so its tails are long by this measure. */
        count_shots(&found, probes, fmaxf(0.08f * white + 3.7f * sigma, 0.15f * white), white);
    }
    /* Where even the flattest places are rough, a coarse texture's own peaks look like shots. */
    if (!(white > 0) ||
        found.shot_density < least_density + 5 / (float)probes->len + 0.5f * sigma / white)
        return false;
    *noise = mrf_noise_white(sample->colours, fmaxf(sigma, white / 255));
    noise->shot_density = found.shot_density;
    noise->shot_extremes = found.shot_extremes;
    noise->shot_greys = found.shot_greys;
    noise->brightest = white;
    return true;
}

float mrf_sample_thin_sigma(const MrfSample *sample)
{
    g_autoptr(GArray) bends = g_array_new(FALSE, FALSE, sizeof(float));
    for (const MrfImage *window = sample->windows; window < sample->windows + sample->count;
         window++) {
        const bool wide = window->width >= window->height;
        const ptrdiff_t along = wide ? 1 : window->row_stride;
        for (int plane = 0; plane < window->planes; plane++)
            for (int y = !wide; y < window->height - !wide; y++)
                for (int x = wide; x < window->width - wide; x++) {
                    const float *at = mrf_image_row(window, plane, y) + x;
                    const float bend = fabsf(at[-along] - 2 * at[0] + at[along]);
                    if (!isnan(bend))
                        g_array_append_val(bends, bend);
                }
    }
    if (bends->len < 12)
        return 0;
    return mrf_quantile((float *)bends->data, bends->len, 0.5) / (0.6745f * sqrtf(6));
}
