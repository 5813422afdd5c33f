/* Seeded random numbers that are the same on every platform (SplitMix64). A generator is one word,
 * so each tile, sample or pixel can have its own, whichever thread runs it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} MrfRandom;

static inline uint64_t mrf_random_next(MrfRandom *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

/* Different streams of one seed are independent. */
static inline MrfRandom mrf_random_new(uint64_t seed, uint64_t stream)
{
    MrfRandom random = {seed};
    random.state = mrf_random_next(&random) ^ stream;
    return (MrfRandom){mrf_random_next(&random)};
}

/* 0 <= value < 1 */
static inline float mrf_random_uniform(MrfRandom *random)
{
    return (float)(mrf_random_next(random) >> 40) * 0x1p-24f;
}

/* 0 <= value < count */
static inline int mrf_random_below(MrfRandom *random, int count)
{
    return (int)(((mrf_random_next(random) >> 32) * (uint64_t)count) >> 32);
}

static inline bool mrf_random_chance(MrfRandom *random, float probability)
{
    return mrf_random_uniform(random) < probability;
}

static inline float mrf_random_between(MrfRandom *random, float low, float high)
{
    return low + (high - low) * mrf_random_uniform(random);
}

/* Between two positive values, evenly in the logarithm. */
float mrf_random_scale(MrfRandom *random, float low, float high);

float mrf_random_normal(MrfRandom *random);
