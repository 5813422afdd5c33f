/* Where the result goes, and what else changes. */
#include "gimp/denoise/suite.h"

static int group_around(int layer)
{
    const int image = gimp_item_get_image(layer);
    const int group = gimp_layer_group_new(image);
    gimp_image_insert_layer(image, group, 0, 0);
    gimp_image_reorder_item(image, layer, group, 0);
    return group;
}

static void add_mask(int layer)
{
    const int mask = gimp_layer_create_mask(layer, GIMP_ADD_MASK_WHITE);
    g_auto(MrfImage) shades =
        picture_scene(gimp_drawable_width(layer), gimp_drawable_height(layer), 1, 7);
    gimp_layer_add_mask(layer, mask);
    drawable_write(mask, &shades);
}

START_TEST(the_result_is_active_and_just_above_the_source_in_its_group)
{
    const int layer = noisy_layer(64, 48, 3, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    const int group = group_around(layer);
    g_auto(MrfImage) other = picture_constant(64, 48, 3, 0.5f);
    const int active = layer_add(image, &other, 0, 0);
    gimp_image_reorder_item(image, active, group, 0);
    gimp_item_set_lock_content(layer, TRUE);

    const int result = call_denoise(image, layer, "gaussian", 1, "").values[0].d_layer;
    g_autofree char *name = gimp_item_get_name(result);
    ck_assert_str_eq(name, "Denoised (gaussian)");
    ck_assert_int_eq(gimp_item_get_parent(result), group);
    ck_assert_int_eq(gimp_image_get_item_position(image, result), 1);
    ck_assert_int_eq(gimp_image_get_item_position(image, layer), 2);
    ck_assert_int_eq(gimp_image_get_active_drawable(image), result);
    g_auto(MrfImage) clean = picture_scene(64, 48, 3, 1);
    g_auto(MrfImage) pixels = drawable_read(result);
    ck_assert_double_gt(picture_psnr(&pixels, &clean), 23);
}
END_TEST

START_TEST(the_source_selection_and_profile_stay)
{
    const int layer = noisy_layer(64, 48, 3, GIMP_PRECISION_U16_GAMMA);
    const int image = gimp_item_get_image(layer);
    gimp_image_select_ellipse(image, GIMP_CHANNEL_OP_REPLACE, 5, 5, 40, 30);
    const int plain = denoise(layer, "");
    GimpColorProfile *adobe = gimp_color_profile_new_rgb_adobe();
    gimp_image_set_color_profile(image, adobe);
    g_autoptr(GBytes) pixels = drawable_bytes(layer, everywhere);
    g_autoptr(GBytes) selection = drawable_bytes(gimp_image_get_selection(image), everywhere);

    ck_assert(drawables_equal(denoise(layer, ""), plain, everywhere));
    g_autoptr(GBytes) pixels_after = drawable_bytes(layer, everywhere);
    g_autoptr(GBytes) selection_after = drawable_bytes(gimp_image_get_selection(image), everywhere);
    GimpColorProfile *profile = gimp_image_get_color_profile(image);
    ck_assert(g_bytes_equal(pixels, pixels_after));
    ck_assert(g_bytes_equal(selection, selection_after));
    ck_assert(gimp_color_profile_is_equal(profile, adobe));
    g_object_unref(profile);
    g_object_unref(adobe);
}
END_TEST

enum { PLAIN, OPAQUE_ALPHA, INVISIBLE, ALPHA, OPACITY, MODE, MASK, GROUP, LOOK_COUNT };

static int dress(int layer, int look)
{
    if (look == GROUP)
        layer = group_around(layer);
    if (look == OPAQUE_ALPHA)
        gimp_layer_add_alpha(layer);
    if (look == INVISIBLE)
        gimp_item_set_visible(layer, FALSE);
    if (look == OPACITY || look == GROUP)
        gimp_layer_set_opacity(layer, 60);
    if (look == MODE || look == GROUP)
        gimp_layer_set_mode(layer, GIMP_LAYER_MODE_MULTIPLY);
    if (look == MASK || look == GROUP)
        add_mask(layer);
    return layer;
}

START_TEST(the_canvas_shows_what_a_filter_in_place_would)
{
    const int backdrop = noisy_layer(160, 60, 3, GIMP_PRECISION_FLOAT_GAMMA);
    const int image = gimp_item_get_image(backdrop);
    g_auto(MrfImage) noisy = noisy_scene(140, 50, _i == ALPHA ? 4 : 3);
    const int layer = layer_add(image, &noisy, -7, 20);
    const int source = dress(layer, _i);
    const int result = denoise(source, "");
    ck_assert_int_eq(gimp_item_get_visible(source), _i < INVISIBLE);
    ck_assert_int_eq(gimp_image_get_active_drawable(image), result);
    ck_assert(!gimp_item_is_group(result));
    g_auto(MrfImage) shown = canvas_read(image);

    g_auto(MrfImage) denoised = drawable_read(result);
    const MrfImage same_planes = mrf_image_planes(&denoised, 0, 3 + gimp_drawable_has_alpha(layer));
    ck_assert_double_gt(picture_largest_difference(&noisy, &denoised), 0.05);
    gimp_image_remove_layer(image, result);
    gimp_item_set_visible(source, _i != INVISIBLE);
    drawable_write(layer, &same_planes);
    g_auto(MrfImage) expected = canvas_read(image);
    ck_assert_double_le(picture_largest_difference(&shown, &expected), 1e-4);
}
END_TEST

START_TEST(a_group_is_read_as_its_composite)
{
    const int layer = noisy_layer(150, 40, 3, GIMP_PRECISION_U16_GAMMA);
    const int image = gimp_item_get_image(layer);
    const int group = group_around(layer);
    g_auto(MrfImage) patch = picture_constant(20, 20, 4, 0.5f);
    gimp_image_reorder_item(image, layer_add(image, &patch, 10, 10), group, 0);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 0, 0, 60, 40);
    const int merged = gimp_layer_new_from_visible(image, image, "Merged");
    gimp_image_insert_layer(image, merged, 0, 0);
    ck_assert_double_le(
        drawables_difference(denoise(group, "sigma=20"), denoise(merged, "sigma=20")), 1e-3);
}
END_TEST

START_TEST(the_selection_aligns_by_canvas_position)
{
    static const int offsets[][2] = {{30, -20}, {-150, -9}};
    const int x = offsets[_i][0], y = offsets[_i][1];
    const int image = image_new(100, 80, 3, GIMP_PRECISION_U8_GAMMA);
    g_auto(MrfImage) noisy = noisy_scene(300, 140, 3);
    const int layer = layer_add(image, &noisy, x, y);
    const int whole = denoise(layer, "");
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 40, 10, 30, 25);
    const int result = denoise(layer, "");

    const MrfRect selected = {40 - x, 10 - y, 30, 25};
    g_auto(MrfImage) expected = drawable_read(layer);
    g_auto(MrfImage) denoised = drawable_read(whole);
    g_auto(MrfImage) pixels = drawable_read(result);
    const MrfImage to = mrf_image_crop(&expected, selected);
    const MrfImage from = mrf_image_crop(&denoised, selected);
    mrf_image_copy(&to, &from);
    ck_assert_double_eq(picture_largest_difference(&pixels, &expected), 0);
    int result_x = 0, result_y = 0;
    gimp_drawable_offsets(result, &result_x, &result_y);
    ck_assert(result_x == x && result_y == y);
}
END_TEST

START_TEST(a_selection_that_misses_the_layer_gives_a_copy)
{
    const int image = image_new(100, 80, 1, GIMP_PRECISION_U8_GAMMA);
    g_auto(MrfImage) noisy = noisy_scene(30, 30, 1);
    const int layer = layer_add(image, &noisy, 0, 0);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 50, 50, 20, 20);
    ck_assert(drawables_equal(denoise(layer, ""), layer, everywhere));
}
END_TEST

START_TEST(the_posterior_comes_as_hidden_layers_over_the_active_result)
{
    const int layer = noisy_layer(64, 48, 3, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    const Reply reply = call_denoise(image, layer, "switchable", 1, "posterior=yes");
    assert_success(reply);
    int count = 0;
    g_autofree int *layers = gimp_image_get_layers(image, &count);
    ck_assert_int_gt(count, 3);
    ck_assert_int_eq(layers[count - 2], reply.values[0].d_layer);
    ck_assert_int_eq(gimp_image_get_active_layer(image), reply.values[0].d_layer);
    for (int i = 0; i < count - 2; i++) {
        g_auto(MrfImage) extra = drawable_read(layers[i]);
        ck_assert(!gimp_item_get_visible(layers[i]));
        ck_assert_double_gt(picture_mean(&extra, 0), 0);
        ck_assert_double_eq(picture_mean(&extra, 0), picture_mean(&extra, 2));
    }
}
END_TEST

void add_layer_tests(TCase *tests)
{
    tcase_add_test(tests, the_result_is_active_and_just_above_the_source_in_its_group);
    tcase_add_test(tests, the_source_selection_and_profile_stay);
    tcase_add_loop_test(tests, the_canvas_shows_what_a_filter_in_place_would, 0, LOOK_COUNT);
    tcase_add_test(tests, the_posterior_comes_as_hidden_layers_over_the_active_result);
    tcase_add_test(tests, a_group_is_read_as_its_composite);
    tcase_add_loop_test(tests, the_selection_aligns_by_canvas_position, 0, 2);
    tcase_add_test(tests, a_selection_that_misses_the_layer_gives_a_copy);
}
