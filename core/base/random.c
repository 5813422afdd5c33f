#include "base/random.h"

#include <math.h>

float mrf_random_scale(MrfRandom *random, float low, float high)
{
    return low * powf(high / low, mrf_random_uniform(random));
}

/* Leva's ratio of uniforms, which needs a logarithm for one draw in a hundred. */
float mrf_random_normal(MrfRandom *random)
{
    for (;;) {
        const uint64_t bits = mrf_random_next(random);
        const float u = (float)((bits >> 40) + 1) * 0x1p-24f;
        const float v = 1.7156f * ((float)(bits & 0xffffff) * 0x1p-24f - 0.5f);
        const float x = u - 0.449871f;
        const float y = fabsf(v) + 0.386595f;
        const float q = x * x + y * (0.196f * y - 0.25472f * x);
        if (q < 0.27597f || (q < 0.27846f && v * v < -4 * u * u * logf(u)))
            return v / u;
    }
}
