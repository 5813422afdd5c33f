/* Choosing blocks for their low power and then measuring that power would find too little noise.
 * So the bands are split like a chessboard: one half chooses the blocks in which the other half is
 * measured. In noise the halves are independent, while texture shows in both. */
#include "models/noise/spectrum.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "models/noise/tones.h"

enum { BANDS = MRF_NOISE_BANDS, ALL = 3 * BANDS, ROUNDS = 4 };

typedef struct {
    const MrfBlocks *blocks;
    const MrfBlockKernels *kernels;
    MrfNoise *noise;
    bool flat;
    MrfTextureSigns *signs;
    float power[ALL];                  /* of the noise, as far as known */
    float overall[ALL];                /* of all blocks, texture included */
    float *precision, *sums, *scratch; /* one, two and one a block */
    int chosen;                        /* blocks, in the last measurement */
} Estimate;

static int half_of(int band)
{
    return (band % 8 + band / 8) % 2;
}

static float distance_of(int band)
{
    const int u = band % 8, v = band / 8;
    return sqrtf((float)(u * u + v * v));
}

static bool is_mean(int band)
{
    return band % BANDS == 0;
}

static float mean_of(const float *power, int bands)
{
    float sum = 0;
    for (int band = 0; band < bands; band++)
        sum += power[band];
    return sum / (float)bands;
}

/* The share of a band's power that is noise. */
static float purity(const Estimate *e, int band)
{
    return e->power[band] < e->overall[band] ? e->power[band] / e->overall[band] : 1;
}

/* Turns each band's importance into a weight for its power, such that pure noise sums to 1, and
 * returns the deviation of that sum. Bands with next to no noise tell only of rounding. */
static float normalise(const Estimate *e, float *weights)
{
    const float least = 0.1f * mean_of(e->power, e->blocks->bands) + 1e-36f;
    float total = 1e-36f, squares = 0;
    for (int band = 0; band < e->blocks->bands; band++) {
        weights[band] /= e->power[band] + least;
        const float share = weights[band] * e->power[band];
        total += share;
        squares += share * share;
    }
    for (int band = 0; band < e->blocks->bands; band++)
        weights[band] /= total;
    return sqrtf(2 * squares) / total;
}

static void measure_half(Estimate *e, int half, float spread, bool first, float *power)
{
    const MrfBlocks *blocks = e->blocks;
    const float *texture = e->sums + 1 - half;
    int expected = 0;
    for (int i = 0; i < blocks->count; i++) {
        e->scratch[i] = texture[2 * i] * e->precision[i];
        expected += e->scratch[i] < 1 + 0.5f * spread;
    }
    const double fewest = fmax(0.03, 16.0 * blocks->overlap / blocks->count);
    const double share = e->flat ? 0.9 : first ? 0.15 : fmin((double)expected / blocks->count, 0.6);
    const float limit = mrf_quantile(e->scratch, blocks->count, fmin(fmax(share, fewest), 0.9));

    float sums[ALL] = {0};
    e->chosen = 0;
    for (int i = 0; i < blocks->count; i++)
        if (texture[2 * i] * e->precision[i] <= limit) {
            /* An edge that the other half does not see must not swamp the mean. */
            const float own = e->sums[2 * i + half] * e->precision[i];
            const float most = first ? INFINITY : 1.5f + 4 * spread;
            e->kernels->accumulate(sums, blocks->power + (size_t)i * blocks->bands,
                                   e->precision[i] * (own > most ? most / own : 1), blocks->bands);
            e->chosen++;
        }
    for (int band = 0; band < blocks->bands; band++)
        if (half_of(band) == half)
            power[band] = sums[band] / (float)e->chosen;
}

static void measure_power(Estimate *e, bool first)
{
    float weights[2][ALL] = {{0}};
    float spread[2];
    for (int band = 0; band < e->blocks->bands; band++)
        weights[half_of(band)][band] = is_mean(band) ? 0 : 1.1f - purity(e, band);
    for (int half = 0; half < 2; half++)
        spread[half] = normalise(e, weights[half]);
    e->kernels->weigh(e->sums, e->blocks, weights[0], weights[1]);
    for (int half = 0; half < 2; half++)
        measure_half(e, half, spread[1 - half], first, e->power);
}

static void measure_tones(Estimate *e)
{
    const MrfBlocks *blocks = e->blocks;
    float weights[ALL] = {0};
    for (int band = 0; band < blocks->bands; band++)
        weights[band] = is_mean(band) ? 0 : purity(e, band) * purity(e, band);
    const float spread = normalise(e, weights);
    e->kernels->weigh(e->sums, blocks, weights, weights);
    for (int i = 0; i < blocks->count; i++)
        e->sums[i] = e->sums[2 * i];
    mrf_tones_fit(e->noise, blocks, e->sums, spread, e->scratch);
    for (int i = 0; i < blocks->count; i++) {
        const float gain = mrf_noise_tone_gain(e->noise, blocks->tone[i]);
        e->precision[i] = 1 / (gain * gain);
    }
}

/* The mean power of one channel's bands between two distances from the mean's band. */
static float ring_power(const float *power, float from, float to)
{
    float sum = 0, count = 0;
    for (int band = 1; band < BANDS; band++) {
        if (distance_of(band) >= from && distance_of(band) < to) {
            sum += power[band];
            count++;
        }
    }
    return sum / count;
}

/* How far the logarithms of two rings' powers may differ by chance. */
static float doubt_of(const Estimate *e)
{
    return 1.5f / sqrtf((float)e->chosen / e->blocks->overlap);
}

/* The variance of white noise that both chroma channels show and luma has room for, or 0. */
static float white_floor(const Estimate *e)
{
    if (e->noise->colours == 1)
        return 0;
    const float doubt = doubt_of(e);
    const float *warm = e->power + BANDS, *magenta = warm + BANDS;
    const float variance = (ring_power(warm, 4, 10) + ring_power(magenta, 4, 10)) / 2;
    bool white = ring_power(e->power, 7, 10) > variance * (0.85f - doubt);
    for (const float *chroma = warm; chroma <= magenta; chroma += BANDS)
        white &= fabsf(logf(ring_power(chroma, 7, 10) / variance)) < 0.12f + doubt &&
                 fabsf(logf(ring_power(chroma, 2, 4) / variance)) < 0.35f + doubt;
    return white ? variance : 0;
}

/* The variance, if the bands that texture leaves alone are all alike, and else 0. Whatever the
 * other bands hold beyond it is then texture. */
static float white_variance(const Estimate *e)
{
    const float finest = ring_power(e->power, 7, 10);
    if (e->noise->colours == 1)
        return fabsf(logf(ring_power(e->power, 5, 7) / finest)) < 0.25f + doubt_of(e) ? finest : 0;
    const float floor = white_floor(e);
    return finest < floor * (1.6f + doubt_of(e)) ? floor : 0;
}

/* Evens out the sampling error, and fills in the lowest bands, where shading hides the noise. */
static void finish_channel(float *spectrum, const float *power, float independent_blocks)
{
    const float pull = 12 / (independent_blocks + 12);
    const float least = 1e-4f * mean_of(power, BANDS) + 1e-36f;
    for (int band = 1; band < BANDS; band++) {
        const int u = band % 8, v = band / 8;
        const int near[] = {u > 0 ? band - 1 : 0, u < 7 ? band + 1 : 0, v > 0 ? band - 8 : 0,
                            v < 7 ? band + 8 : 0};
        float sum = 0, count = 0;
        for (int i = 0; i < 4; i++)
            if (near[i]) {
                sum += logf(power[near[i]] + least);
                count++;
            }
        spectrum[band] = expf((1 - pull) * logf(power[band] + least) + pull * sum / count);
    }
    const float second = (spectrum[2] + spectrum[9] + spectrum[16]) / 3;
    const float slope = CLAMP(second / ring_power(spectrum, 2.1f, 3.2f), 1, 3.5f);
    spectrum[1] = fminf(spectrum[1], 1.15f * slope * second);
    spectrum[8] = fminf(spectrum[8], 1.15f * slope * second);
    const float first = (spectrum[1] + spectrum[8]) / 2;
    spectrum[0] = first * CLAMP(first / second, 1, 2.5f);
}

/* Towards the low frequencies a lens's or a filter's response levels off, while texture goes on
 * rising. So each ring of luma may rise only by part of what the ring outside it did. */
static void level_off(float *luma)
{
    for (int ring = 2; ring >= 1; ring--) {
        const float from = (float)ring - 0.5f;
        const float own = ring_power(luma, from, from + 1);
        const float next = ring_power(luma, from + 1, from + 2);
        const float rise = fmaxf(next / ring_power(luma, from + 2, from + 3), 1);
        const float factor = fminf(1.1f * powf(rise, 0.7f) * next / own, 1);
        for (int band = 0; band < BANDS; band++)
            luma[band] *= distance_of(band) < from + 1 ? factor : 1;
    }
}

static float log_ratio(float a, float b)
{
    return 0.5f * logf(CLAMP((a + 1e-30f) / (b + 1e-30f), 1e-4f, 1e4f));
}

/* The floor's size, shape and colour, and how far below it the very flattest blocks lie. */
static void read_signs(const Estimate *e)
{
    const MrfBlocks *blocks = e->blocks;
    const MrfNoise *noise = e->noise;
    const float *chroma = e->power + (noise->colours > 1 ? BANDS : 0);
    const float middle = ring_power(e->power, 2.5f, 5);
    float *sign = e->signs->values;
    *sign++ = 1;
    *sign++ = noise->colours == 1;
    *sign++ = log_ratio(middle / (float)noise->colours, powf(0.03f * noise->brightest, 2));
    *sign++ = log_ratio(middle, ring_power(e->overall, 2.5f, 5));
    *sign++ = log_ratio(ring_power(e->power, 1, 2.5f), middle);
    *sign++ = log_ratio(middle, ring_power(e->power, 6, 10));
    *sign++ = log_ratio(middle, ring_power(chroma, 2.5f, 5));
    *sign++ = log_ratio(ring_power(e->power, 1, 2.5f), ring_power(chroma, 1, 2.5f));

    float weights[ALL] = {0};
    for (int band = 1; band < BANDS; band++)
        weights[band] = 1;
    *sign++ = normalise(e, weights);
    e->kernels->weigh(e->sums, blocks, weights, weights);
    for (int i = 0; i < blocks->count; i++)
        e->scratch[i] = e->sums[2 * i];
    *sign++ = log_ratio(mrf_quantile(e->scratch, blocks->count, 0.003), 1);
    *sign++ = log_ratio(mrf_quantile(e->scratch, blocks->count, 0.03), 1);
    for (int i = 0; i < blocks->count; i++)
        e->scratch[i] = e->sums[2 * i] * e->precision[i];
    *sign++ = log_ratio(mrf_quantile(e->scratch, blocks->count, 0.02), 1);
    *sign++ = log_ratio(mrf_quantile(e->scratch, blocks->count, 0.3), 1);
    *sign++ = (float)blocks->constant / (float)(blocks->constant + blocks->count);
}

static void finish(const Estimate *e)
{
    MrfNoise *noise = e->noise;
    const float white = white_variance(e);
    noise->clipped &= white > 0;
    for (int channel = 0; channel < noise->colours; channel++) {
        if (white > 0)
            for (int band = 0; band < BANDS; band++)
                noise->spectrum[channel][band] = white;
        else
            finish_channel(noise->spectrum[channel], e->power + channel * BANDS,
                           (float)e->chosen / e->blocks->overlap);
    }
    if (white == 0 && !e->flat)
        level_off(noise->spectrum[0]);
    *e->signs = (MrfTextureSigns){.applies = white == 0 && !e->flat, .white = white_floor(e)};
    if (e->signs->applies)
        read_signs(e);
}

bool mrf_spectrum_measure(MrfNoise *noise, MrfTextureSigns *signs, const MrfBlocks *blocks,
                          bool flat, MrfLevel level, GError **error)
{
    const size_t count = blocks->count;
    g_autofree float *memory = mrf_new(float, 4 * count, error);
    if (!memory)
        return false;
    Estimate e = {blocks,
                  mrf_block_kernels(level),
                  noise,
                  flat,
                  signs,
                  .precision = memory,
                  .sums = memory + count,
                  .scratch = memory + 3 * count};
    for (size_t i = 0; i < count; i++) {
        e.precision[i] = 1;
        e.kernels->accumulate(e.overall, blocks->power + i * blocks->bands, 1 / (float)count,
                              blocks->bands);
    }
    memcpy(e.power, e.overall, sizeof e.power);
    mrf_tones_span(noise, blocks, e.scratch);
    for (int round = 0; round < ROUNDS; round++) {
        if (round > 0 && round < ROUNDS - 1 && !flat)
            measure_tones(&e);
        measure_power(&e, round < 2);
    }
    finish(&e);
    return true;
}
