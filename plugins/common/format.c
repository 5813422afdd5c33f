/* Every loop here is free of branches and calls, so that the compiler vectorises it. */
#include "common/format.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MAX_CHANNELS = 4 };

static const struct {
    const char *name;
    int bytes;
} types[] = {{"u8", 1}, {"u16", 2}, {"u32", 4}, {"half", 2}, {"float", 4}, {"double", 8}};

bool mrf_format_parse(const char *name, MrfFormat *format)
{
    g_auto(GStrv) words = g_strsplit_set(name, " -", 3);
    if (g_strv_length(words) < 2 || (name[0] != 'R' && name[0] != 'Y'))
        return false;
    for (int type = 0; type < (int)G_N_ELEMENTS(types); type++)
        if (strcmp(words[1], types[type].name) == 0) {
            *format = (MrfFormat){.type = type,
                                  .colours = name[0] == 'R' ? 3 : 1,
                                  .has_alpha = g_str_has_suffix(words[0], "A"),
                                  .linear = name[1] != '\''};
            return true;
        }
    return false;
}

int mrf_format_sample_bytes(const MrfFormat *format)
{
    return types[format->type].bytes;
}

int mrf_format_pixel_bytes(const MrfFormat *format)
{
    return types[format->type].bytes * (format->colours + format->has_alpha);
}

static inline int32_t bits_of(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_of(int32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float limit(float value, float low, float high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

/* For positive normal `x`; within 1e-6 relatively over the range of photographs. */
static inline float power(float x, float exponent)
{
    const int32_t octave = (bits_of(x) - bits_of(0.70710678f)) >> 23;
    const float mantissa = float_of(bits_of(x) - octave * (1 << 23));
    const float z = (mantissa - 1) / (mantissa + 1);
    const float zz = z * z;
    const float log2 = z * (2.88539008f + zz * (0.96179669f + zz * (0.57707802f + zz * 0.4256f)));
    const float coarse = limit(exponent * (float)octave, -125, 126);
    const int32_t whole = (int32_t)(coarse + exponent * log2 + 256.5f) - 256;
    const float r = (coarse - (float)whole + exponent * log2) * 0.69314718f;
    const float tail = 1 / 6.f + r * (1 / 24.f + r * (1 / 120.f + r * (1 / 720.f)));
    return (1 + r * (1 + r * (0.5f + r * tail))) * float_of((whole + 127) * (1 << 23));
}

/* The sRGB curve. Its straight part goes on below 0, and passes what is not finite. */
static void to_perceptual(float *row, int count)
{
    for (int i = 0; i < count; i++) {
        const float curved = 1.055f * power(limit(row[i], 1e-3f, FLT_MAX), 1 / 2.4f) - 0.055f;
        row[i] = ((row[i] > 0.0031308f) & (row[i] <= FLT_MAX)) ? curved : 12.92f * row[i];
    }
}

static void to_linear(const float *restrict from, float *restrict to, int count)
{
    for (int i = 0; i < count; i++) {
        const float curved = power((limit(from[i], 0, 4e15f) + 0.055f) * (1 / 1.055f), 2.4f);
        to[i] = from[i] > 0.04045f ? curved : from[i] * (1 / 12.92f);
    }
}

/* Shifted into a float's place, a half is too small by the difference of the exponents' biases. */
static inline float from_half(uint16_t half)
{
    const int32_t shifted = (half & 0x7fff) << 13;
    const int32_t normal = shifted + ((shifted >= 0x1f << 23 ? 224 : 112) << 23);
    const float size = shifted < 1 << 23 ? (float)shifted * 0x1p-37f : float_of(normal);
    return half & 0x8000 ? -size : size;
}

static inline uint16_t to_half(float value)
{
    const float size = limit(fabsf(value), 0, 65504);
    const int32_t normal = (bits_of(size) - (112 << 23) + 0x1000) >> 13;
    const int32_t tiny = (int32_t)(limit(size, 0, 0x1p-14f) * 0x1p24f + 0.5f);
    return (uint16_t)((size < 0x1p-14f ? tiny : normal) | (value < 0 ? 0x8000 : 0));
}

static void widen(MrfSampleType type, const void *restrict from, float *restrict to, int count)
{
    switch (type) {
    case MRF_SAMPLE_U8:
        for (int i = 0; i < count; i++)
            to[i] = (float)((const uint8_t *)from)[i] / UINT8_MAX;
        break;
    case MRF_SAMPLE_U16:
        for (int i = 0; i < count; i++)
            to[i] = (float)((const uint16_t *)from)[i] / UINT16_MAX;
        break;
    case MRF_SAMPLE_U32:
        for (int i = 0; i < count; i++)
            to[i] = (float)((const uint32_t *)from)[i] * 0x1p-32f;
        break;
    case MRF_SAMPLE_HALF:
        for (int i = 0; i < count; i++)
            to[i] = from_half(((const uint16_t *)from)[i]);
        break;
    case MRF_SAMPLE_FLOAT:
        memcpy(to, from, count * sizeof(float));
        break;
    case MRF_SAMPLE_DOUBLE:
        for (int i = 0; i < count; i++)
            to[i] = (float)((const double *)from)[i];
        break;
    }
}

static void narrow(MrfSampleType type, const float *restrict from, void *restrict to, int count)
{
    switch (type) {
    case MRF_SAMPLE_U8:
        for (int i = 0; i < count; i++)
            ((uint8_t *)to)[i] = (uint8_t)limit(from[i] * UINT8_MAX + 0.5f, 0, UINT8_MAX);
        break;
    case MRF_SAMPLE_U16:
        for (int i = 0; i < count; i++)
            ((uint16_t *)to)[i] = (uint16_t)limit(from[i] * UINT16_MAX + 0.5f, 0, UINT16_MAX);
        break;
    case MRF_SAMPLE_U32:
        for (int i = 0; i < count; i++)
            ((uint32_t *)to)[i] = (uint32_t)((double)limit(from[i], 0, 1) * UINT32_MAX + 0.5);
        break;
    case MRF_SAMPLE_HALF:
        for (int i = 0; i < count; i++)
            ((uint16_t *)to)[i] = to_half(from[i]);
        break;
    case MRF_SAMPLE_FLOAT:
        memcpy(to, from, count * sizeof(float));
        break;
    case MRF_SAMPLE_DOUBLE:
        for (int i = 0; i < count; i++)
            ((double *)to)[i] = from[i];
        break;
    }
}

static inline void split(const float *restrict mixed, float *const *planes, int channels, int count)
{
    for (int channel = 0; channel < channels; channel++) {
        float *restrict row = planes[channel];
        for (int i = 0; i < count; i++)
            row[i] = mixed[i * channels + channel];
    }
}

static inline void weave(const float *const *planes, float *restrict mixed, int channels, int count)
{
    for (int i = 0; i < count; i++)
        for (int channel = 0; channel < channels; channel++)
            mixed[i * channels + channel] = planes[channel][i];
}

void mrf_format_decode(const MrfFormat *format, const uint8_t *packed, float *const *planes,
                       int count)
{
    const int channels = format->colours + format->has_alpha;
    float mixed[MAX_CHANNELS * MRF_FORMAT_RUN] = {0};
    widen(format->type, packed, channels == 1 ? planes[0] : mixed, count * channels);
    /* With a constant stride, the loops become shuffles. */
    if (channels == 2)
        split(mixed, planes, 2, count);
    else if (channels == 3)
        split(mixed, planes, 3, count);
    else if (channels == 4)
        split(mixed, planes, 4, count);
    for (int colour = 0; format->linear && colour < format->colours; colour++)
        to_perceptual(planes[colour], count);
}

void mrf_format_encode(const MrfFormat *format, const float *const *planes, uint8_t *packed,
                       int count)
{
    const int channels = format->colours + format->has_alpha;
    float linear[MAX_CHANNELS][MRF_FORMAT_RUN];
    float mixed[MAX_CHANNELS * MRF_FORMAT_RUN] = {0};
    const float *rows[MAX_CHANNELS] = {NULL};
    for (int channel = 0; channel < channels; channel++) {
        rows[channel] = planes[channel];
        if (format->linear && channel < format->colours) {
            to_linear(planes[channel], linear[channel], count);
            rows[channel] = linear[channel];
        }
    }
    if (channels == 2)
        weave(rows, mixed, 2, count);
    else if (channels == 3)
        weave(rows, mixed, 3, count);
    else if (channels == 4)
        weave(rows, mixed, 4, count);
    narrow(format->type, channels == 1 ? rows[0] : mixed, packed, count * channels);
}
