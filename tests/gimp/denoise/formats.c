/* The plug-ins' own conversions of samples, against the definitions. */
#include "common/format.h"
#include "gimp/denoise/suite.h"

static double perceptual(double light)
{
    return light > 0.0031308 ? 1.055 * pow(light, 1 / 2.4) - 0.055 : 12.92 * light;
}

static double half_value(int bits)
{
    const int exponent = bits >> 10 & 31;
    const double size = ldexp((bits & 1023) + (exponent ? 1024 : 0), MAX(exponent, 1) - 25);
    return exponent == 31 ? NAN : bits & 0x8000 ? -size : size;
}

START_TEST(every_16_bit_sample_decodes_rightly_and_comes_back)
{
    const MrfFormat format = {_i / 2 ? MRF_SAMPLE_HALF : MRF_SAMPLE_U16, 1, .linear = _i % 2};
    int wrong = 0, lost = 0;
    for (int bits = 0; bits <= UINT16_MAX; bits++) {
        const double stored = _i / 2 ? half_value(bits) : bits / 65535.0;
        const double expected = format.linear ? perceptual(stored) : stored;
        const uint16_t sample = bits;
        uint16_t again = 0;
        float value = 0;
        mrf_format_decode(&format, (const uint8_t *)&sample, (float *[]){&value}, 1);
        if (isnan(stored)) {
            wrong += isfinite(value) != 0;
            continue;
        }
        mrf_format_encode(&format, (const float *[]){&value}, (uint8_t *)&again, 1);
        wrong += !(fabs(value - expected) <= 2e-6 * fabs(expected));
        lost += again != sample && stored != 0;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_eq(lost, 0);
}
END_TEST

START_TEST(values_beyond_a_type_stay_finite_at_its_ends)
{
    const float values[] = {-3e38f, 3e38f};
    const float *const planes[] = {values};
    uint16_t shorts[2];
    uint32_t longs[2];
    float floats[2];
    mrf_format_encode(&(MrfFormat){MRF_SAMPLE_HALF, .colours = 1}, planes, (uint8_t *)shorts, 2);
    ck_assert(half_value(shorts[0]) == -65504 && half_value(shorts[1]) == 65504);
    mrf_format_encode(&(MrfFormat){MRF_SAMPLE_U32, .colours = 1}, planes, (uint8_t *)longs, 2);
    ck_assert(longs[0] == 0 && longs[1] == UINT32_MAX);
    mrf_format_encode(&(MrfFormat){MRF_SAMPLE_FLOAT, 1, .linear = true}, planes, (uint8_t *)floats,
                      2);
    ck_assert(isfinite(floats[0]) && isfinite(floats[1]) && floats[1] > 1e36f);
}
END_TEST

void add_format_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_16_bit_sample_decodes_rightly_and_comes_back, 0, 4);
    tcase_add_test(tests, values_beyond_a_type_stay_finite_at_its_ends);
}
