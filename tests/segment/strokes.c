/* From paint to labels. */
#include <math.h>

#include "base/random.h"
#include "support/pictures.h"
#include "support/suite.h"
#include "tasks/segment/seeds.h"
#include "tasks/segment/strokes.h"

enum { SIDE = 48 };

static double distance_to_line(MrfPoint p, MrfPoint a, MrfPoint b)
{
    const double dx = b.x - a.x, dy = b.y - a.y;
    const double along = ((p.x - a.x) * dx + (p.y - a.y) * dy) / fmax(dx * dx + dy * dy, 1e-30);
    return hypot(p.x - a.x - CLAMP(along, 0, 1) * dx, p.y - a.y - CLAMP(along, 0, 1) * dy);
}

START_TEST(runs_equal_painting_pixel_by_pixel)
{
    static const MrfInk inks[] = {MRF_INK_NONE, MRF_INK_RED, MRF_INK_GREEN};
    MrfRandom random = mrf_random_new(1, _i);
    g_autoptr(MrfStrokes) strokes = mrf_strokes_new(SIDE, SIDE);
    MrfInk dense[SIDE * SIDE] = {0};
    for (int line = 0; line < 20; line++) {
        double at[4];
        for (int i = 0; i < 4; i++)
            at[i] = mrf_random_uniform(&random) * (SIDE + 20.0) - 10;
        const MrfPoint from = {at[0], at[1]};
        const MrfPoint to = {at[line % 3 ? 2 : 0], at[line % 4 ? 3 : 1]};
        const double width = 1.5 + 12 * mrf_random_uniform(&random);
        const MrfInk ink = inks[mrf_random_below(&random, 3)];
        mrf_strokes_paint(strokes, from, to, width, ink);
        int wrong = 0;
        for (int y = 0, i = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++, i++) {
                if (distance_to_line((MrfPoint){x + 0.5, y + 0.5}, from, to) <= width / 2)
                    dense[i] = ink;
                wrong += dense[i] != mrf_strokes_at(strokes, x, y);
            }
        ck_assert_int_eq(wrong, 0);
    }
}
END_TEST

/* A Gaussian dab, laid over what is there. */
static void dab(const MrfImage *layer, int x, int y, float sigma, float opacity, MrfInk ink)
{
    for (int v = 0; v < layer->height; v++)
        for (int u = 0; u < layer->width; u++) {
            const float squared = (float)((u - x) * (u - x) + (v - y) * (v - y));
            const float added = opacity * expf(-squared / (2 * sigma * sigma));
            float *alpha = &mrf_image_row(layer, 3, v)[u];
            *alpha += added * (1 - *alpha);
            for (int c = 0; *alpha > 0 && c < 3; c++) {
                float *value = &mrf_image_row(layer, c, v)[u];
                *value += added / *alpha * (mrf_ink_channel(ink, c) - *value);
            }
        }
}

static MrfStrokes *read_layer(const MrfImage *layer, GError **error)
{
    const MrfSource source = mrf_source_from_image(layer);
    return mrf_strokes_read(&source, error);
}

/* Returns how many labels there are, or 0 with an error. */
static int label_layer(const MrfImage *layer, MrfRegions regions, MrfLabelSet sets[SIDE][SIDE],
                       GError **error)
{
    g_autoptr(MrfStrokes) strokes = read_layer(layer, NULL);
    MrfSeeds seeds;
    const bool ok = mrf_seeds_init(&seeds, strokes, NULL, regions, error);
    if (ok)
        mrf_seeds_draw(&seeds, SIDE, SIDE, mrf_image_bounds(layer), sets[0]);
    mrf_seeds_clear(&seeds);
    return ok ? seeds.labels : 0;
}

START_TEST(near_colours_and_soft_or_faint_brushes_count)
{
    static const MrfInk keeping[] = {0xff22b14c, 0xff006400, 0xff90ee90, 0xffe8e8e0};
    static const MrfInk discarding[] = {0xffed1c24, 0xff800000, 0xffff6060, 0xff202428};
    g_auto(MrfImage) layer = picture_constant(SIDE, SIDE, 4, 0);
    dab(&layer, 10, 10, 3, _i % 2 ? 1 : 0.25f, keeping[_i]);
    dab(&layer, 35, 35, 0.3f, _i % 2 ? 0.3f : 1, discarding[_i]);
    dab(&layer, 35, 10, 2, 1, 0xff0000ff);
    MrfLabelSet sets[SIDE][SIDE];
    ck_assert_int_eq(label_layer(&layer, MRF_REGIONS_OBJECT, sets, NULL), 2);
    ck_assert_int_eq(sets[10][10], 1 << MRF_KEEP);
    ck_assert_int_eq(sets[35][35], 1 << MRF_DISCARD);
    ck_assert_int_eq(sets[10][15], 0);
    ck_assert_int_eq(sets[10][35], 0);
}
END_TEST

START_TEST(paper_and_overlaps_make_no_region)
{
    static const float papers[][2] = {{0, 0}, {1, 1}, {0, 1}}; /* tone and opacity */
    g_auto(MrfImage) layer = picture_constant(SIDE, SIDE, 4, papers[_i / 2][0]);
    const MrfImage alpha = mrf_image_planes(&layer, 3, 1);
    mrf_image_fill(&alpha, papers[_i / 2][1]);
    for (int y = 8; y < 40; y++)
        dab(&layer, 14, y, 2.5f, 1, MRF_INK_GREEN);
    for (int y = 8; y < 40; y++)
        dab(&layer, 22, y, 2.5f, 1, MRF_INK_RED);
    MrfLabelSet sets[SIDE][SIDE];
    ck_assert_int_eq(label_layer(&layer, _i % 2, sets, NULL), 2);
    ck_assert_int_eq(sets[20][13] | sets[20][23], 3);
    ck_assert_int_eq(sets[20][40], 0);
}
END_TEST

START_TEST(a_missing_kind_is_named)
{
    static const struct {
        MrfInk ink;
        MrfRegions regions;
        const char *words;
    } cases[] = {
        {MRF_INK_GREEN, MRF_REGIONS_OBJECT, "no stroke to discard"},
        {MRF_INK_BLACK, MRF_REGIONS_OBJECT, "no stroke to keep."},
        {0xff0000ff, MRF_REGIONS_OBJECT, "no stroke to keep and none to discard"},
        {MRF_INK_RED, MRF_REGIONS_COLOURS, "at least two colours"},
    };
    g_auto(MrfImage) layer = picture_constant(SIDE, SIDE, 4, 0);
    dab(&layer, 10, 10, 3, 1, cases[_i].ink);
    MrfLabelSet sets[SIDE][SIDE];
    g_autoptr(GError) error = NULL;
    ck_assert_int_eq(label_layer(&layer, cases[_i].regions, sets, &error), 0);
    ck_assert_ptr_nonnull(strstr(error->message, cases[_i].words));
}
END_TEST

START_TEST(sixteen_colours_are_the_most)
{
    g_auto(MrfImage) layer = picture_constant(SIDE, SIDE, 4, 0);
    MrfLabelSet sets[SIDE][SIDE];
    g_autoptr(GError) error = NULL;
    for (int i = 0; i <= MRF_MAX_REGIONS; i++) {
        dab(&layer, i % 6 * 8, i / 6 * 8, 0.3f, 1,
            MRF_INK_BLACK | i % 3 * 0x7f0000 | i / 3 % 3 * 0x7f00 | i / 9 * 0xff);
        if (i > 0)
            ck_assert_int_eq(label_layer(&layer, MRF_REGIONS_COLOURS, sets, &error),
                             i < MRF_MAX_REGIONS ? i + 1 : 0);
    }
    ck_assert_ptr_nonnull(strstr(error->message, "more than 16 colours"));
}
END_TEST

START_TEST(paint_is_told_from_a_picture)
{
    g_auto(MrfImage) layer = picture_constant(SIDE, SIDE, 4, 0);
    dab(&layer, 10, 10, 3, 1, MRF_INK_GREEN);
    g_autoptr(MrfStrokes) painted = read_layer(&layer, NULL);
    ck_assert(mrf_strokes_look_painted(painted));

    g_auto(MrfImage) noise = picture_noisy(&layer, 0.2f, 1);
    const MrfImage colours = mrf_image_planes(&layer, 0, 3);
    mrf_image_copy(&colours, &noise);
    g_autoptr(MrfStrokes) cut_out = read_layer(&layer, NULL);
    ck_assert(!mrf_strokes_look_painted(cut_out));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, runs_equal_painting_pixel_by_pixel, 0, 6);
    tcase_add_loop_test(tests, near_colours_and_soft_or_faint_brushes_count, 0, 4);
    tcase_add_loop_test(tests, paper_and_overlaps_make_no_region, 0, 6);
    tcase_add_loop_test(tests, a_missing_kind_is_named, 0, 4);
    tcase_add_test(tests, sixteen_colours_are_the_most);
    tcase_add_test(tests, paint_is_told_from_a_picture);
}
