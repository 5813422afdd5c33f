/* In the whole of GIMP, under a locale with a decimal comma. */
#include "gimp/denoise/suite.h"

START_TEST(the_sheet_gets_a_window_and_the_group_is_one_undo_step)
{
    const int layer = noisy_layer(48, 40, 4, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    gimp_image_clean_all(image);
    const Reply reply = call_with_dialog("plug-in-mrf-compare", image, layer, "Compare Methods",
                                         "keys alt+d Down alt+m alt+s alt+o");
    assert_success(reply);
    ck_assert(g_regex_match_simple("\nnlmeans(,\\d+\\.\\d+){5}\n", reply.values[1].d_string, 0, 0));
    int count = 0;
    g_autofree int *layers = gimp_item_get_children(reply.values[0].d_layer, &count);
    ck_assert_int_eq(count, 10);
    const int sheet = layers[count - 1];
    g_autofree int *images = gimp_image_list(&count);
    ck_assert_int_eq(count, 2);
    const int shown = images[images[0] == image];
    ck_assert_int_eq(gimp_image_width(shown), gimp_drawable_width(sheet));
    ck_assert(drawables_equal(gimp_image_get_active_layer(shown), sheet, everywhere));

    drive_window(".* GIMP", "keys ctrl+w");
    await_layers(shown, 0);
    const int display = gimp_display_new(image);
    drive_window(".* GIMP", "keys ctrl+z");
    await_layers(image, 1);
    ck_assert(gimp_item_get_visible(layer) && !gimp_image_is_dirty(image));
    gimp_display_delete(display);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_sheet_gets_a_window_and_the_group_is_one_undo_step);
}
