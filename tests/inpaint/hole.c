/* Finding the hole, cutting it up, and handing over its fill. */
#include <math.h>

#include "base/filters/dilate.h"
#include "base/random.h"
#include "inpaint/suite.h"
#include "tasks/inpaint/pieces.h"

static MrfImage random_specks(int width, int height, int count, uint64_t seed)
{
    const MrfImage specks = picture_constant(width, height, 1, 0);
    MrfRandom random = mrf_random_new(seed, 0);
    for (int i = 0; i < count; i++) {
        const int x = mrf_random_below(&random, width);
        const int y = mrf_random_below(&random, height);
        mrf_image_row(&specks, 0, y)[x] = 0.1f + 0.9f * mrf_random_uniform(&random);
    }
    return specks;
}

static MrfImage dilated_by_hand(const MrfImage *from, int radius)
{
    const MrfImage to = picture_constant(from->width, from->height, 1, 0);
    for (int y = 0; y < from->height; y++)
        for (int x = 0; x < from->width; x++) {
            const float value = mrf_image_row(from, 0, y)[x];
            for (int v = 0; value > 0 && v < from->height; v++)
                for (int u = 0; u < from->width; u++)
                    if (hypot(u - x, v - y) <= radius + 0.5)
                        mrf_image_row(&to, 0, v)[u] = MAX(mrf_image_row(&to, 0, v)[u], value);
        }
    return to;
}

START_TEST(dilation_equals_brute_force)
{
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_auto(MrfImage) specks = random_specks(_i % 3 ? 37 : 2, 23, 6, _i);
    g_auto(MrfImage) expected = dilated_by_hand(&specks, _i);
    g_auto(MrfImage) result = picture_copy(&specks);
    ck_assert(mrf_dilate(&result, &specks, _i, arena, NULL));
    ck_assert_double_eq(picture_largest_difference(&result, &expected), 0);
}
END_TEST

/* White is laid over black, so the result shows the strength. */
START_TEST(growing_keeps_the_feather_and_crosses_cells)
{
    g_auto(MrfImage) specks = random_specks(150, 140, 25, 1);
    g_auto(MrfImage) expected = dilated_by_hand(&specks, 5);
    g_auto(MrfImage) white = picture_constant(150, 140, 1, 1);
    g_auto(MrfImage) black = picture_constant(150, 140, 1, 0);
    const MrfInpaintInput input = input_of(&white, &specks);
    const MrfInpaintSettings settings = settings_of("gaussian", "grow=5");
    const MrfContext context = mrf_context_new(2);
    g_autoptr(MrfFill) fill =
        mrf_inpaint(&input, mrf_image_bounds(&white), &settings, &context, NULL);
    mrf_fill_apply(fill, mrf_image_bounds(&black), &black);
    ck_assert_double_lt(picture_largest_difference(&black, &expected), 1e-6);

    g_auto(MrfImage) layer = picture_constant(150, 140, 2, 0);
    MrfWindow window = {.image = &layer};
    const MrfSink sink = mrf_sink_from_window(&window);
    const MrfImage alpha = mrf_image_planes(&layer, 1, 1);
    ck_assert(mrf_fill_is_opaque(fill) && mrf_fill_write(fill, &sink, NULL));
    ck_assert_double_eq(picture_largest_difference(&alpha, &expected), 0);
}
END_TEST

START_TEST(a_scratch_is_thin_and_a_block_is_thick)
{
    const MrfRect block = {50, 50, 30, 20};
    g_auto(MrfImage) image = picture_constant(200, 100, 1, 0);
    g_auto(MrfImage) selection = selection_of(&image, block);
    paint(&selection, (MrfRect){0, 58, 200, 4}, 1);
    const MrfInpaintInput input = input_of(&image, &selection);
    const MrfContext context = mrf_context_new(1);
    g_autoptr(MrfFill) hole = mrf_hole_read(&input, 0, &context, NULL);
    ck_assert(mrf_hole_find_thin(hole, &context, NULL));
    int thick = 0;
    for (MrfHoleWalk walk = mrf_hole_walk(hole, block); mrf_hole_next(&walk);)
        thick += walk.pixel->stage == MRF_STAGE_THICK;
    ck_assert_int_eq(thick, block.width * block.height);
    int thin = 0;
    for (MrfHoleWalk walk = mrf_hole_walk(hole, (MrfRect){90, 0, 110, 100}); mrf_hole_next(&walk);)
        thin += walk.pixel->stage == MRF_STAGE_THIN;
    ck_assert_int_eq(thin, 110 * 4);
}
END_TEST

/* A diagonal band of the width that `data` points to. */
static bool read_band(void *data, MrfRect rect, const MrfImage *pixels,
                      G_GNUC_UNUSED GError **error)
{
    mrf_image_fill(pixels, 0);
    for (int y = 0; y < rect.height; y++)
        paint(pixels, (MrfRect){rect.y + y - rect.x, y, *(const int *)data, 1}, 1);
    return true;
}

START_TEST(the_windows_of_a_diagonal_follow_its_length)
{
    const int side = 4000;
    int width = _i ? 20 : 3;
    const MrfSource band = {side, side, 1, false, read_band, &width};
    const MrfInpaintInput input = {band, .selection = {band, mrf_source_bounds(&band)}};
    const MrfContext context = mrf_context_new(1);
    g_autoptr(MrfFill) hole = mrf_hole_read(&input, 0, &context, NULL);
    ck_assert(_i || mrf_hole_find_thin(hole, &context, NULL));
    const MrfInpaintMethod *const methods[] = {&mrf_inpaint_gaussian, &mrf_inpaint_patches};
    g_autoptr(GArray) pieces = mrf_pieces_plan(hole, methods, &(MrfAllowed){0}, hole->picture);
    size_t pixels = 0;
    size_t filled = 0;
    for (unsigned i = 0; i < pieces->len; i++) {
        const MrfPiece *piece = &g_array_index(pieces, MrfPiece, i);
        pixels += (size_t)piece->window.width * piece->window.height;
        filled += piece->count;
    }
    ck_assert_uint_eq(filled, hole->count);
    ck_assert_uint_lt(pixels, (size_t)side * (_i ? 1300 : 300));
}
END_TEST

static bool read_and_count(void *data, MrfRect rect, const MrfImage *pixels,
                           G_GNUC_UNUSED GError **error)
{
    *(int *)data += rect.width * rect.height;
    mrf_image_fill(pixels, 1);
    return true;
}

START_TEST(a_speck_in_a_huge_scan_reads_its_surroundings_only)
{
    int read = 0;
    const MrfRect speck = {6000, 4000, 3, 3};
    const MrfInpaintInput input = {
        {12000, 9000, 3, false, read_and_count, &read},
        .selection = {{12000, 9000, 1, false, read_and_count, &read}, speck}};
    const MrfInpaintSettings settings = settings_of("auto", "");
    const MrfContext context = mrf_context_new(2);
    g_autoptr(MrfFill) fill = mrf_inpaint(&input, speck, &settings, &context, NULL);
    const MrfRect bounds = mrf_fill_bounds(fill);
    ck_assert_mem_eq(&bounds, &speck, sizeof speck);
    ck_assert_int_lt(read, 10000);
}
END_TEST

/* The specks make several thin pieces, which the block then depends on. */
START_TEST(neither_threads_nor_the_region_change_a_pixel)
{
    const MrfRect region = {0, 0, 60, 60};
    g_auto(MrfImage) scene = picture_scene(330, 70, 1, 3);
    g_auto(MrfImage) image = picture_noisy(&scene, 0.02f, 1);
    g_auto(MrfImage) selection = random_specks(330, 70, 40, 2);
    paint(&selection, (MrfRect){45, 20, 24, 24}, 1);
    g_auto(MrfImage) whole = repaired(&image, &selection, "auto", "");
    const MrfInpaintInput input = input_of(&image, &selection);
    const MrfInpaintSettings settings = settings_of("auto", "");
    const MrfContext context = mrf_context_new(3);
    g_autoptr(MrfFill) fill = mrf_inpaint(&input, region, &settings, &context, NULL);
    const MrfImage part = mrf_image_crop(&image, region);
    mrf_fill_apply(fill, region, &part);
    ck_assert_double_eq(picture_largest_difference(&part, &whole), 0);
}
END_TEST

START_TEST(hundreds_of_islands_are_all_filled)
{
    g_auto(MrfImage) clean = picture_scene(200, 150, 1, 4);
    g_auto(MrfImage) selection = picture_constant(200, 150, 1, 0);
    g_auto(MrfImage) damaged = picture_copy(&clean);
    for (int i = 0; i < 300; i++) {
        paint(&selection, (MrfRect){i % 20 * 10, i / 20 * 10, 2, 2}, 1);
        paint(&damaged, (MrfRect){i % 20 * 10, i / 20 * 10, 2, 2}, 5);
    }
    g_auto(MrfImage) result = repaired(&damaged, &selection, "auto", "");
    ck_assert_double_lt(picture_largest_difference(&result, &clean), 0.5);
    ck_assert_double_gt(picture_psnr(&result, &clean), 42);
}
END_TEST

static const struct {
    MrfRect hole;
    float alpha;
    const char *words;
} refusals[] = {
    {{0, 0, 0, 0}, 1, "does not touch"},
    {{0, 0, 30, 30}, 1, "nothing is known"},
    {{5, 5, 9, 9}, 0, "sample merged"},
    {{5, 5, 9, 9}, NAN, "nothing is known"},
};

START_TEST(nothing_to_fill_or_to_fill_from_is_refused)
{
    g_auto(MrfImage) image = picture_constant(30, 30, 2, refusals[_i].alpha);
    g_auto(MrfImage) selection = selection_of(&image, refusals[_i].hole);
    const MrfInpaintSettings settings = settings_of("auto", "");
    const MrfContext context = mrf_context_new(1);
    g_autoptr(GError) error = NULL;
    ck_assert(!mrf_inpaint_image(&image, &selection, &settings, &context, &error));
    ck_assert(g_error_matches(error, MRF_ERROR, MRF_ERROR_INPUT));
    ck_assert_ptr_nonnull(strstr(error->message, refusals[_i].words));
}
END_TEST

static bool stop_half_way(void *data, double fraction)
{
    double *last = data;
    ck_assert_double_ge(fraction, *last - 1e-9);
    *last = fraction;
    return fraction < 0.5;
}

START_TEST(progress_rises_and_a_cancel_leaves_the_image)
{
    g_auto(MrfImage) original = picture_scene(70, 70, 1, 5);
    g_auto(MrfImage) image = picture_copy(&original);
    g_auto(MrfImage) selection = selection_of(&image, (MrfRect){20, 20, 24, 24});
    const MrfInpaintSettings settings = settings_of("auto", "");
    double last = 0;
    MrfContext context = mrf_context_new(2);
    context.progress = stop_half_way;
    context.progress_data = &last;
    g_autoptr(GError) error = NULL;
    ck_assert(!mrf_inpaint_image(&image, &selection, &settings, &context, &error));
    ck_assert(g_error_matches(error, MRF_ERROR, MRF_ERROR_CANCELLED));
    ck_assert_double_lt(last, 1);
    ck_assert_double_eq(picture_largest_difference(&image, &original), 0);
}
END_TEST

void add_hole_tests(TCase *tests)
{
    tcase_add_loop_test(tests, dilation_equals_brute_force, 0, 8);
    tcase_add_test(tests, growing_keeps_the_feather_and_crosses_cells);
    tcase_add_test(tests, a_scratch_is_thin_and_a_block_is_thick);
    tcase_add_loop_test(tests, the_windows_of_a_diagonal_follow_its_length, 0, 2);
    tcase_add_test(tests, a_speck_in_a_huge_scan_reads_its_surroundings_only);
    tcase_add_test(tests, neither_threads_nor_the_region_change_a_pixel);
    tcase_add_test(tests, hundreds_of_islands_are_all_filled);
    tcase_add_loop_test(tests, nothing_to_fill_or_to_fill_from_is_refused, 0,
                        G_N_ELEMENTS(refusals));
    tcase_add_test(tests, progress_rises_and_a_cancel_leaves_the_image);
}
