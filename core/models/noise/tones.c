#include "models/noise/tones.h"

#include <math.h>
#include <string.h>

enum { TONES = MRF_NOISE_TONES, FEWEST_BLOCKS = 6 };

void mrf_tones_span(MrfNoise *noise, const MrfBlocks *blocks, float *scratch)
{
    memcpy(scratch, blocks->tone, blocks->count * sizeof(float));
    noise->darkest = mrf_quantile(scratch, blocks->count, 0.005);
    noise->brightest = mrf_quantile(scratch, blocks->count, 0.995);
}

typedef struct {
    double floor[TONES]; /* the logarithm of each tone's lowest energies */
    double trust[TONES];
} Floors;

static int nearest_tone(const MrfNoise *noise, float tone)
{
    const float at = (tone - noise->darkest) / MAX(noise->brightest - noise->darkest, 1e-20f);
    return (int)(CLAMP(at, 0, 1) * (TONES - 1) + 0.5f);
}

/* Noise alone piles blocks up just above the floor, and texture scatters them far above it. So a
 * tone is trusted by how many of its blocks lie near its floor. */
static Floors find_floors(const MrfNoise *noise, const MrfBlocks *blocks, const float *energy,
                          float spread, float *scratch)
{
    int start[TONES + 1] = {0}, next[TONES];
    for (int i = 0; i < blocks->count; i++)
        start[nearest_tone(noise, blocks->tone[i]) + 1]++;
    for (int tone = 0; tone < TONES; tone++)
        start[tone + 1] += next[tone] = start[tone];
    for (int i = 0; i < blocks->count; i++)
        scratch[next[nearest_tone(noise, blocks->tone[i])]++] = energy[i];

    Floors floors = {{0}, {0}};
    for (int tone = 0; tone < TONES; tone++) {
        float *values = scratch + start[tone];
        const int count = start[tone + 1] - start[tone];
        const float floor = count >= FEWEST_BLOCKS ? mrf_quantile(values, count, 0.15) : 0;
        if (floor <= 0)
            continue;
        int near = 0;
        for (int i = 0; i < count; i++)
            near += values[i] < floor * (1.2f + 2 * spread) && values[i] > floor / (1 + 2 * spread);
        const double share = (double)near / count;
        floors.floor[tone] = logf(floor);
        floors.trust[tone] = share * share * near / (near + 30 * blocks->overlap);
    }
    return floors;
}

/* Gaussian elimination; the last column is the right-hand side, and becomes the solution. */
static void solve(double system[TONES][TONES + 1])
{
    for (int pivot = 0; pivot < TONES; pivot++)
        for (int row = 0; row < TONES; row++) {
            const double factor = row == pivot ? 1 - 1 / system[pivot][pivot]
                                               : system[row][pivot] / system[pivot][pivot];
            for (int column = TONES; column >= pivot; column--)
                system[row][column] -= factor * system[pivot][column];
        }
}

static void add_penalty(double system[TONES][TONES + 1], const double *stencil, int length,
                        double weight)
{
    for (int first = 0; first + length <= TONES; first++)
        for (int i = 0; i < length; i++)
            for (int j = 0; j < length; j++)
                system[first + i][first + j] += weight * stencil[i] * stencil[j];
}

/* A smooth curve under the floors: texture only ever raises one. */
static bool fit_curve(const Floors *floors, double *curve)
{
    double most = 0;
    for (int tone = 0; tone < TONES; tone++)
        most = fmax(most, floors->trust[tone]);
    for (int round = 0; most > 0 && round < 6; round++) {
        double system[TONES][TONES + 1] = {{0}};
        add_penalty(system, (const double[]){1, -1}, 2, 0.06);
        add_penalty(system, (const double[]){1, -2, 1}, 3, 1);
        for (int tone = 0; tone < TONES; tone++) {
            const double above = round ? fmax(floors->floor[tone] - curve[tone], 0) / 0.15 : 0;
            const double weight = floors->trust[tone] / most / (1 + above * above);
            system[tone][tone] += weight;
            system[tone][TONES] = weight * floors->floor[tone];
        }
        solve(system);
        for (int tone = 0; tone < TONES; tone++)
            curve[tone] = system[tone][TONES];
    }
    return most > 0;
}

void mrf_tones_fit(MrfNoise *noise, const MrfBlocks *blocks, const float *energy, float spread,
                   float *scratch)
{
    const Floors floors = find_floors(noise, blocks, energy, spread, scratch);
    double curve[TONES] = {0};
    if (!fit_curve(&floors, curve))
        return;
    double mean = 0, total = 0;
    for (int tone = 0; tone < TONES; tone++) {
        mean += floors.trust[tone] * curve[tone];
        total += floors.trust[tone];
    }
    /* A gain far above the well-measured tones' is more likely texture than noise. */
    for (int tone = 0; tone < TONES; tone++)
        noise->tone_gain[tone] = (float)CLAMP(exp((curve[tone] - mean / total) / 2), 0.25, 2);
    double squares = 0;
    for (int i = 0; i < blocks->count; i++)
        squares += pow(noise->tone_gain[nearest_tone(noise, blocks->tone[i])], 2);
    for (int tone = 0; tone < TONES; tone++)
        noise->tone_gain[tone] /= (float)sqrt(squares / blocks->count);
}
