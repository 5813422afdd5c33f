/* The papers' methods, through GIMP. */
#include "gimp/denoise/suite.h"

static const struct {
    const char *method, *options;
    int extras;
} calls[] = {
    {"switchable", "inference=exact posterior=yes", 3},
    {"gaussian", "posterior=yes", 1},
    {"nlmeans", "", 0},
    {"foe", "", 0},
    {"bp-truncated", "labels=255 iterations=2", 0},
    {"bp-student", "quadratics=4", 0},
    {"bp-student-exact", "estimate=mean posterior=yes", 1},
    {"bp-foe", "bins=3 posterior=yes", 1},
};

/* The noise is measured. Methods take turns at grey and colour, with and without alpha. */
START_TEST(each_method_cleans_a_16_bit_layer_without_posterising_it)
{
    enum { WIDTH = 64, HEIGHT = 48 };
    const int planes = 4 - _i % 4;
    const int layer = noisy_layer(WIDTH, HEIGHT, planes, GIMP_PRECISION_U16_GAMMA);
    const int image = gimp_item_get_image(layer);
    const Reply reply = call_denoise(image, layer, calls[_i].method, 1, calls[_i].options);
    assert_success(reply);
    ck_assert_int_eq(layer_count(image), 2 + calls[_i].extras);

    g_auto(MrfImage) clean = picture_scene(WIDTH, HEIGHT, planes, 1);
    g_auto(MrfImage) before = drawable_read(layer);
    g_auto(MrfImage) after = drawable_read(reply.values[0].d_layer);
    ck_assert_double_gt(picture_psnr(&after, &clean), picture_psnr(&before, &clean) + 5);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            g_hash_table_add(values,
                             GINT_TO_POINTER(lroundf(65535 * mrf_image_row(&after, 0, y)[x])));
    ck_assert_int_gt(g_hash_table_size(values), WIDTH * HEIGHT / 2);
}
END_TEST

START_TEST(too_many_bins_are_refused_by_name)
{
    const int layer = noisy_layer(8, 8, 1, GIMP_PRECISION_U8_GAMMA);
    const Reply reply = call_denoise(gimp_item_get_image(layer), layer, "bp-foe", 1, "bins=256");
    assert_error(reply, "bins");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_method_cleans_a_16_bit_layer_without_posterising_it, 0,
                        G_N_ELEMENTS(calls));
    tcase_add_test(tests, too_many_bins_are_refused_by_name);
}
