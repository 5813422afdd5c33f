/* Shrinking, blurring and distances, against their definitions. */
#include <math.h>

#include "base/filters/blur.h"
#include "base/filters/distance.h"
#include "base/filters/shrink.h"
#include "base/missing.h"
#include "base/random.h"
#include "inference/gaussian/field.h"
#include "support/pictures.h"
#include "support/suite.h"

static MrfImage random_image(int width, int height, int planes, MrfRandom *random)
{
    MrfImage image = picture_constant(width, height, planes, 0);
    for (int i = 0; i < width * height * planes; i++)
        mrf_image_row(&image, i % planes, i / planes / width)[i / planes % width] =
            mrf_random_uniform(random);
    return image;
}

/* On a grid as fine as both images', every square lies in one pixel of each. */
START_TEST(shrinking_takes_the_mean_of_each_area)
{
    MrfRandom random = mrf_random_new(1, _i);
    g_auto(MrfImage) from = random_image(1 + _i * 3, 14 - _i, 1, &random);
    g_auto(MrfImage) to = picture_constant(1 + mrf_random_below(&random, from.width),
                                           1 + mrf_random_below(&random, from.height), 1, 0);
    g_auto(MrfImage) expected = picture_copy(&to);
    for (int y = 0; y < from.height * to.height; y++)
        for (int x = 0; x < from.width * to.width; x++)
            mrf_image_row(&expected, 0, y / from.height)[x / from.width] +=
                mrf_image_row(&from, 0, y / to.height)[x / to.width] /
                (float)(from.width * from.height);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    const MrfContext context = mrf_context_new(2);
    ck_assert(mrf_shrink(&to, &from, arena, &context, NULL));
    ck_assert_double_le(picture_largest_difference(&to, &expected), 1e-5);
}
END_TEST

/* With a deviation of 1, cut off at 2. */
static float blurred_at(const MrfImage *image, int x, int y, int plane, bool volume)
{
    double sum = 0, total = 0;
    for (int i = 0; i < 125; i++) {
        const int u = i % 5 - 2, v = i / 5 % 5 - 2, w = i / 25 - 2;
        const double weight = volume || w == 0 ? exp((u * u + v * v + w * w) / -2.0) : 0;
        const float *row = mrf_image_row(image, mrf_mirror(plane + w, image->planes),
                                         mrf_mirror(y + v, image->height));
        sum += weight * row[mrf_mirror(x + u, image->width)];
        total += weight;
    }
    return (float)(sum / total);
}

START_TEST(a_blur_is_a_convolution)
{
    MrfRandom random = mrf_random_new(2, _i);
    g_auto(MrfImage) image = random_image(1 + _i, 6 - _i, 3, &random);
    g_auto(MrfImage) blurred = picture_copy(&image);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    ck_assert((_i % 2 ? mrf_blur_volume : mrf_blur)(&blurred, 1, arena, NULL));
    for (int plane = 0; plane < 3; plane++)
        for (int y = 0; y < image.height; y++)
            for (int x = 0; x < image.width; x++)
                ck_assert_float_eq_tol(mrf_image_row(&blurred, plane, y)[x],
                                       blurred_at(&image, x, y, plane, _i % 2), 1e-5f);
}
END_TEST

static void bellman_ford(const MrfImage *distance, const MrfImage *steps)
{
    const int width = distance->width;
    const int pixels = width * distance->height;
    for (int i = 0; i < pixels * pixels * MRF_LINKS_8; i++) {
        const int k = i / pixels % MRF_LINKS_8, x = i % width, y = i % pixels / width;
        const MrfOffset offset = mrf_link_offsets[k];
        if (x + offset.x < 0 || x + offset.x >= width || y + offset.y >= distance->height)
            continue;
        const float step =
            steps ? mrf_image_row(steps, k, y)[x] : hypotf((float)offset.x, (float)offset.y);
        float *here = &mrf_image_row(distance, 0, y)[x];
        float *next = &mrf_image_row(distance, 0, y + offset.y)[x + offset.x];
        *here = fminf(*here, *next + step);
        *next = fminf(*next, *here + step);
    }
}

START_TEST(sweeps_find_the_shortest_paths)
{
    MrfRandom random = mrf_random_new(3, _i);
    g_auto(MrfImage) steps = random_image(1 + _i, 11 - _i, MRF_LINKS_8, &random);
    g_auto(MrfImage) distance = picture_constant(steps.width, steps.height, 1, MRF_FAR);
    mrf_image_row(&distance, 0, steps.height / 2)[steps.width / 3] = 0;
    g_auto(MrfImage) expected = picture_copy(&distance);
    bellman_ford(&expected, _i % 2 ? &steps : NULL);
    mrf_distance_spread(&distance, _i % 2 ? &steps : NULL, _i % 2 ? 10 : 1);
    ck_assert_double_le(picture_largest_difference(&distance, &expected), 1e-5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, shrinking_takes_the_mean_of_each_area, 0, 14);
    tcase_add_loop_test(tests, a_blur_is_a_convolution, 0, 6);
    tcase_add_loop_test(tests, sweeps_find_the_shortest_paths, 0, 11);
}
