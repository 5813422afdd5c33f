/* The dialog, worked by keyboard and pointer. Its preview is 560 by 400 pixels. */
#include "gimp/denoise/suite.h"

static Reply with_dialog(int layer, const char *script)
{
    return call_with_dialog(DENOISE, gimp_item_get_image(layer), layer, "Denoise", script);
}

static void assert_equals_script(Reply reply, int layer, double strength, const char *options)
{
    assert_success(reply);
    const Reply scripted = call_denoise(gimp_item_get_image(layer), layer, "", strength, options);
    ck_assert(drawables_equal(reply.values[0].d_layer, scripted.values[0].d_layer, everywhere));
}

/* As $SESSION/NAME. */
static void save_crop(int layer, MrfRect rect, const char *name)
{
    g_autoptr(GBytes) bytes = drawable_bytes(layer, rect);
    g_autoptr(GdkPixbuf) pixbuf = gdk_pixbuf_new_from_bytes(
        bytes, GDK_COLORSPACE_RGB, FALSE, 8, rect.width, rect.height, 3 * rect.width);
    g_autofree char *path = g_build_filename(g_getenv("SESSION"), name, NULL);
    ck_assert(gdk_pixbuf_save(pixbuf, path, "png", NULL, NULL));
}

START_TEST(the_preview_equals_that_crop_of_the_result_and_cancel_leaves_nothing)
{
    const int layer = noisy_layer(700, 500, 3, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    gimp_image_select_ellipse(image, GIMP_CHANNEL_OP_REPLACE, 150, 100, 400, 300);
    gimp_selection_feather(image, 30);
    const int result = denoise(layer, "");
    save_crop(result, (MrfRect){70, 50, 560, 400}, "centre.png");
    save_crop(result, (MrfRect){140, 100, 560, 400}, "corner.png");
    save_crop(layer, (MrfRect){140, 100, 560, 400}, "source.png");
    gimp_detach_parasite(DENOISE);
    gimp_image_clean_all(image);
    const Reply reply = with_dialog(layer, "drag 100 100 300 300; drag 300 300 230 250; "
                                           "eventually preview_shows $SESSION/centre.png; "
                                           "drag 300 300 100 100; "
                                           "eventually preview_shows $SESSION/corner.png; "
                                           "keys alt+p; "
                                           "eventually preview_shows $SESSION/source.png; "
                                           "enter s 2; keys alt+c");
    ck_assert_int_eq(reply.status, GIMP_PDB_CANCEL);
    ck_assert(!gimp_image_is_dirty(image));
    ck_assert_ptr_null(gimp_get_parasite(DENOISE));
}
END_TEST

START_TEST(settings_are_applied_remembered_and_reset)
{
    const int layer = noisy_layer(96, 64, 3, GIMP_PRECISION_U8_GAMMA);
    gimp_detach_parasite(DENOISE);
    /* The last number is typed and not entered. */
    const Reply set = with_dialog(layer, "enter a 2; keys alt+s ctrl+a 0 period 5 alt+o");
    assert_equals_script(set, layer, 0.5, "chroma=2");
    assert_equals_script(with_dialog(layer, "keys alt+o"), layer, 0.5, "chroma=2");
    assert_equals_script(with_dialog(layer, "keys alt+r alt+o"), layer, 1, "");
}
END_TEST

START_TEST(a_flat_area_is_pointed_at_and_not_remembered)
{
    const int layer = noisy_layer(560, 400, 1, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    gimp_detach_parasite(DENOISE);
    const Reply reply = with_dialog(layer, "keys alt+f; sleep 0.5; click 114 214; keys alt+o");
    assert_equals_script(reply, layer, 1, "flat-x=100 flat-y=200");
    assert_equals_script(call_from_menu(DENOISE, GIMP_RUN_WITH_LAST_VALS, image, layer), layer, 1,
                         "");
}
END_TEST

START_TEST(the_preview_follows_the_colour_profile)
{
    g_auto(MrfImage) colour = picture_constant(560, 400, 3, 0.35f);
    const MrfImage green = mrf_image_planes(&colour, 1, 1);
    mrf_image_fill(&green, 0.7f);
    const int layer = layer_in_new_image(&colour, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    save_crop(layer, (MrfRect){0, 0, 50, 50}, "srgb.png");
    GimpColorProfile *adobe = gimp_color_profile_new_rgb_adobe();
    gimp_image_convert_precision(image, GIMP_PRECISION_U16_GAMMA);
    gimp_image_convert_color_profile(image, adobe,
                                     GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC, FALSE);
    g_object_unref(adobe);
    if (_i)
        gimp_image_convert_precision(image, GIMP_PRECISION_FLOAT_LINEAR);
    g_auto(MrfImage) stored = drawable_read(layer);
    ck_assert_double_gt(picture_largest_difference(&stored, &colour), 0.05);
    const Reply reply =
        with_dialog(layer, "eventually preview_shows $SESSION/srgb.png; keys alt+c");
    ck_assert_int_eq(reply.status, GIMP_PDB_CANCEL);
}
END_TEST

void add_dialog_tests(TCase *tests)
{
    tcase_add_test(tests, the_preview_equals_that_crop_of_the_result_and_cancel_leaves_nothing);
    tcase_add_test(tests, settings_are_applied_remembered_and_reset);
    tcase_add_loop_test(tests, the_preview_follows_the_colour_profile, 0, 2);
    tcase_add_test(tests, a_flat_area_is_pointed_at_and_not_remembered);
}
