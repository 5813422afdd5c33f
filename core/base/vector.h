/* Vectors as wide as the level being compiled. C's operators work on them, with scalars too, and a
 * comparison gives a `vi` of all ones or all zeros. This is the only file that names intrinsics. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#include <immintrin.h>
#define MRF_LANES 16
#define MRF_X86(operation) _mm512_##operation
typedef __m512i vraw;
#elif defined(__AVX2__)
#include <immintrin.h>
#define MRF_LANES 8
#define MRF_X86(operation) _mm256_##operation
typedef __m256i vraw;
#elif defined(__SSE2__)
#include <emmintrin.h>
#define MRF_LANES 4
#define MRF_X86(operation) _mm_##operation
typedef __m128i vraw;
#elif defined(__aarch64__)
#include <arm_neon.h>
#define MRF_LANES 4
#else
#error "The kernels need x86-64 or AArch64."
#endif

#define MRF_INLINE static inline __attribute__((always_inline))

/* Stops GCC from reordering a run of integer sums so that they no longer fit the registers. */
#if defined(MRF_X86) && !defined(__clang__)
#define MRF_KEEP_IN_REGISTER(vector) __asm__("" : "+v"(vector))
#else
#define MRF_KEEP_IN_REGISTER(vector) (void)(vector)
#endif

/* A `for` of a small, constant count, whose arrays are to live in registers. */
#define MRF_UNROLLED _Pragma("GCC unroll 9") for

typedef float vf __attribute__((vector_size(4 * MRF_LANES)));
typedef int32_t vi __attribute__((vector_size(4 * MRF_LANES)));
typedef int16_t vs __attribute__((vector_size(4 * MRF_LANES))); /* twice as many lanes */

MRF_INLINE vf vf_set(float value)
{
    return value - (vf){0};
}

/* Loads and stores need no alignment. */
MRF_INLINE vf vf_load(const float *from)
{
    vf v;
    memcpy(&v, from, sizeof v);
    return v;
}

MRF_INLINE void vf_store(float *to, vf v)
{
    memcpy(to, &v, sizeof v);
}

MRF_INLINE vs vs_load(const int16_t *from)
{
    vs v;
    memcpy(&v, from, sizeof v);
    return v;
}

MRF_INLINE vf vf_select(vi mask, vf yes, vf no)
{
    return (vf)((mask & (vi)yes) | (~mask & (vi)no));
}

MRF_INLINE vf vf_abs(vf v)
{
    return (vf)((vi)v & INT32_MAX);
}

MRF_INLINE vf vf_from_int(vi v)
{
    return __builtin_convertvector(v, vf);
}

/* 0, 1, 2, ... */
MRF_INLINE vf vf_ramp(void)
{
    static const float ramp[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vf_load(ramp);
}

MRF_INLINE float vf_sum(vf v)
{
#if MRF_LANES == 16
    return _mm512_reduce_add_ps(v);
#elif MRF_LANES == 8
    const __m128 four = _mm256_castps256_ps128(v) + _mm256_extractf128_ps(v, 1);
    return (four[0] + four[2]) + (four[1] + four[3]);
#else
    return (v[0] + v[2]) + (v[1] + v[3]);
#endif
}

#if MRF_LANES == 16
/* Eight floats from each place. */
MRF_INLINE vf vf_load_halves(const float *low, const float *high)
{
    const __m256 first = _mm256_loadu_ps(low);
    return __builtin_constant_p(high - low) && low == high
               ? _mm512_broadcast_f32x8(first)
               : _mm512_insertf32x8(_mm512_castps256_ps512(first), _mm256_loadu_ps(high), 1);
}

/* Lanes 0 to 15 are those of `a`, and 16 to 31 those of `b`. */
MRF_INLINE vf vf_pick(vf a, vf b, vi lanes)
{
    return _mm512_permutex2var_ps(a, (vraw)lanes, b);
}
#endif

#ifdef MRF_X86
#define MRF_FLOAT_OP(x86, neon) MRF_X86(x86##_ps)
#else
#define MRF_FLOAT_OP(x86, neon) neon##_f32
#endif

MRF_INLINE vf vf_min(vf a, vf b)
{
    return MRF_FLOAT_OP(min, vminnmq)(a, b);
}

MRF_INLINE vf vf_max(vf a, vf b)
{
    return MRF_FLOAT_OP(max, vmaxnmq)(a, b);
}

MRF_INLINE vf vf_sqrt(vf v)
{
    return MRF_FLOAT_OP(sqrt, vsqrtq)(v);
}

/* A NaN becomes `low`. */
MRF_INLINE vf vf_clamp(vf v, float low, float high)
{
    return vf_min(vf_max(v, vf_set(low)), vf_set(high));
}

MRF_INLINE vi vf_round(vf v)
{
#ifdef MRF_X86
    return (vi)MRF_X86(cvtps_epi32)(v);
#else
    return (vi)vcvtnq_s32_f32(v);
#endif
}

/* Whether any lane of a comparison is true. */
MRF_INLINE bool vi_any(vi mask)
{
#if MRF_LANES == 16
    return _mm512_movepi32_mask((vraw)mask) != 0;
#elif defined(MRF_X86)
    return MRF_X86(movemask_ps)((vf)mask) != 0;
#else
    return vmaxvq_u32((uint32x4_t)mask) != 0;
#endif
}

/* a[2i] b[2i] + a[2i + 1] b[2i + 1] */
MRF_INLINE vi vs_dot_pairs(vs a, vs b)
{
#ifdef MRF_X86
    return (vi)MRF_X86(madd_epi16)((vraw)a, (vraw)b);
#else
    const int16x8_t x = (int16x8_t)a;
    const int16x8_t y = (int16x8_t)b;
    return (vi)vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
#endif
}

/* Within 4e-6 of the true value, relatively. Arguments are held to -80 .. 80. */
MRF_INLINE vf vf_exp(vf v)
{
    v = vf_clamp(v, -80, 80);
    const vi whole = vf_round(v * 1.44269504f);
    const vf r = v - vf_from_int(whole) * 0.693147181f;
    const vf series =
        1 + r * (1 + r * (0.49999231f + r * (0.16667114f + r * (0.04189012f + r * 0.00831253f))));
    return series * (vf)((whole + 127) << 23);
}

/* For positive normal numbers: 2 atanh((m - 1) / (m + 1)) of a mantissa m near 1. */
MRF_INLINE vf vf_log(vf v)
{
    const vi exponent = ((vi)v - 0x3f3504f3) >> 23;
    const vf mantissa = (vf)((vi)v - exponent * (1 << 23));
    const vf z = (mantissa - 1) / (mantissa + 1);
    const vf zz = z * z;
    return vf_from_int(exponent) * 0.693147181f + z * (2 + zz * (0.66655624f + zz * 0.41202f));
}

MRF_INLINE vf vf_sigmoid(vf v)
{
    return 1 / (1 + vf_exp(-v));
}
