#include "base/tiles.h"
#include "base/missing.h"
#include "base/random.h"
#include "support/pictures.h"
#include "support/suite.h"

enum { REACH = 3 };

static float neighbours(const MrfImage *image, int x, int y)
{
    return mrf_image_row(image, 0, mrf_mirror(y - REACH, image->height))[x] +
           mrf_image_row(image, 0, y)[mrf_mirror(x + REACH, image->width)];
}

static bool sum_neighbours(G_GNUC_UNUSED void *data, const MrfTile *tile, GError **error)
{
    for (int y = 0; y < tile->wanted.height; y++)
        for (int x = 0; x < tile->wanted.width; x++)
            mrf_image_row(&tile->output, 0, y)[x] =
                neighbours(&tile->input, tile->wanted.x + x, tile->wanted.y + y);
    return mrf_context_step(tile->context, 1, error);
}

static bool run(const MrfTiling *tiling, const MrfImage *image, MrfRect region,
                const MrfImage *result, const MrfContext *context, GError **error)
{
    const MrfSource source = mrf_source_from_image(image);
    MrfWindow window = {result, region.x, region.y};
    const MrfSink sink = mrf_sink_from_window(&window);
    return mrf_tiles_run(tiling, &source, region, &sink, context, error);
}

START_TEST(any_region_equals_the_untiled_result)
{
    MrfRandom random = mrf_random_new(1, _i);
    g_auto(MrfImage) flat = picture_constant(1 + mrf_random_below(&random, 150),
                                             1 + mrf_random_below(&random, 150), 1, 0);
    g_auto(MrfImage) image = picture_noisy(&flat, 1, _i);
    MrfRect region = {.x = mrf_random_below(&random, image.width),
                      .y = mrf_random_below(&random, image.height)};
    region.width = 1 + mrf_random_below(&random, image.width - region.x);
    region.height = 1 + mrf_random_below(&random, image.height - region.y);
    g_auto(MrfImage) result = picture_constant(region.width, region.height, 1, 99);
    const MrfTiling tiling = {32, REACH, _i % 3 * 4, 1, sum_neighbours, NULL};
    const MrfContext context = mrf_context_new(1 + _i % 5);
    ck_assert(run(&tiling, &image, region, &result, &context, NULL));
    int wrong = 0;
    for (int y = 0; y < region.height; y++)
        for (int x = 0; x < region.width; x++)
            wrong +=
                mrf_image_row(&result, 0, y)[x] != neighbours(&image, region.x + x, region.y + y);
    ck_assert_int_eq(wrong, 0);
}
END_TEST

static bool stop_halfway(void *data, double fraction)
{
    double *last = data;
    ck_assert_double_ge(fraction, *last);
    *last = fraction;
    return fraction < 0.5;
}

START_TEST(progress_rises_and_cancel_stops)
{
    g_auto(MrfImage) image = picture_scene(300, 300, 1, 1);
    g_auto(MrfImage) result = picture_constant(300, 300, 1, 99);
    const MrfTiling tiling = {32, REACH, 0, 1, sum_neighbours, NULL};
    double last = 0;
    MrfContext context = mrf_context_new(3);
    context.progress = stop_halfway;
    context.progress_data = &last;
    g_autoptr(GError) error = NULL;
    ck_assert(!run(&tiling, &image, mrf_image_bounds(&image), &result, &context, &error));
    ck_assert(g_error_matches(error, MRF_ERROR, MRF_ERROR_CANCELLED));
    ck_assert_double_lt(last, 0.7);
    ck_assert_float_eq(mrf_image_row(&result, 0, 299)[299], 99);
}
END_TEST

static bool ask_too_much(G_GNUC_UNUSED void *data, const MrfTile *tile, GError **error)
{
    MrfImage huge;
    return tile->area.y < 100 ||
           mrf_arena_image(tile->scratch, &huge, G_MAXINT, G_MAXINT, G_MAXINT, error);
}

START_TEST(a_failed_allocation_is_an_error)
{
    g_auto(MrfImage) image = picture_scene(300, 300, 1, 1);
    g_auto(MrfImage) result = picture_copy(&image);
    const MrfTiling tiling = {32, 0, 0, 1, ask_too_much, NULL};
    const MrfContext context = mrf_context_new(4);
    g_autoptr(GError) error = NULL;
    ck_assert(!run(&tiling, &image, mrf_image_bounds(&image), &result, &context, &error));
    ck_assert(g_error_matches(error, MRF_ERROR, MRF_ERROR_MEMORY));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_region_equals_the_untiled_result, 0, 15);
    tcase_add_test(tests, progress_rises_and_cancel_stops);
    tcase_add_test(tests, a_failed_allocation_is_an_error);
}
