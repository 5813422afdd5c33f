/* plug-in-mrf-inpaint through a real GIMP. */
#include "gimp/harness.h"

#define INPAINT "plug-in-mrf-inpaint"

enum { NONE = -1, WIDTH = 90, HEIGHT = 70 };

static const MrfRect damage = {30, 20, 20, 16};
static const MrfRect everywhere = {0};

static Reply call_inpaint(int drawable, const char *method, int source, const char *options)
{
    return call_procedure(INPAINT, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
                          gimp_item_get_image(drawable), GIMP_PDB_DRAWABLE, drawable,
                          GIMP_PDB_STRING, method, GIMP_PDB_DRAWABLE, source, GIMP_PDB_STRING,
                          options);
}

static int inpaint(int drawable, int source, const char *options)
{
    const Reply reply = call_inpaint(drawable, "", source, options);
    assert_success(reply);
    return reply.values[0].d_layer;
}

static void select_rect(int image, MrfRect rect)
{
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, rect.x, rect.y, rect.width,
                                rect.height);
}

static void paint(const MrfImage *image, MrfRect rect, float value)
{
    const MrfImage view = mrf_image_crop(image, rect);
    mrf_image_fill(&view, value);
}

/* Opaque grey of 0.4, with white damage. */
static MrfImage damaged_picture(int planes)
{
    const MrfImage picture = picture_constant(WIDTH, HEIGHT, planes, 1);
    const MrfImage colours = mrf_image_planes(&picture, 0, planes < 3 ? 1 : 3);
    mrf_image_fill(&colours, 0.4f);
    paint(&colours, damage, 1);
    return picture;
}

static int selected_layer(const MrfImage *picture, GimpPrecision precision)
{
    const int layer = layer_in_new_image(picture, precision);
    select_rect(gimp_item_get_image(layer), damage);
    return layer;
}

static int damaged_layer(int planes, GimpPrecision precision)
{
    g_auto(MrfImage) picture = damaged_picture(planes);
    return selected_layer(&picture, precision);
}

static int noisy_layer(void)
{
    g_auto(MrfImage) picture = damaged_picture(3);
    g_auto(MrfImage) noisy = picture_noisy(&picture, 0.05f, 1);
    return selected_layer(&noisy, GIMP_PRECISION_U8_GAMMA);
}

static void assert_bounds(int layer, MrfRect expected)
{
    MrfRect bounds = {0, 0, gimp_drawable_width(layer), gimp_drawable_height(layer)};
    gimp_drawable_offsets(layer, &bounds.x, &bounds.y);
    ck_assert_mem_eq(&bounds, &expected, sizeof bounds);
}

/* How far the canvas's first plane strays from `value` in a rectangle. */
static double canvas_error(int image, MrfRect rect, float value)
{
    g_auto(MrfImage) canvas = canvas_read(image);
    g_auto(MrfImage) expected = picture_constant(rect.width, rect.height, 1, value);
    const MrfImage part = mrf_image_crop(&canvas, rect);
    return picture_largest_difference(&expected, &part);
}

START_TEST(the_result_is_a_patch_at_every_precision)
{
    const int layer = damaged_layer(1 + _i % 4, precisions[_i]);
    const int image = gimp_item_get_image(layer);
    const int before = gimp_layer_copy(layer);
    g_auto(MrfImage) original = drawable_read(layer);
    const int patch = inpaint(layer, NONE, "");
    assert_bounds(patch, damage);
    g_autofree char *name = gimp_item_get_name(patch);
    ck_assert_str_eq(name, "Inpainted (auto)");
    ck_assert_int_eq(gimp_image_get_active_layer(image), patch);
    ck_assert_int_eq(gimp_image_get_item_position(image, patch), 0);
    ck_assert(gimp_item_get_visible(layer) && drawables_equal(layer, before, everywhere));
    gimp_item_delete(before);
    ck_assert_int_eq(gimp_selection_value(image, damage.x, damage.y), 255);
    ck_assert_double_lt(canvas_error(image, mrf_image_bounds(&original), original.data[0]), 1e-4);
}
END_TEST

START_TEST(an_offset_layer_in_a_group_lines_up_with_the_selection)
{
    g_auto(MrfImage) picture = damaged_picture(3);
    const int image = image_new(200, 40, 3, GIMP_PRECISION_U16_GAMMA);
    const int layer = layer_add(image, &picture, 50, -25);
    const int group = gimp_layer_group_new(image);
    gimp_image_insert_layer(image, group, 0, 0);
    gimp_image_reorder_item(image, layer, group, 0);
    const MrfRect visible = {80, 0, 20, 11};
    select_rect(image, (MrfRect){82, 0, 16, 9});
    const int patch = inpaint(_i ? group : layer, NONE, "grow=6");
    assert_bounds(patch, (MrfRect){76, -6, 28, 21});
    ck_assert_int_eq(gimp_item_get_parent(patch), _i ? NONE : group);
    ck_assert_double_lt(canvas_error(image, visible, 0.4f), 1e-3);
}
END_TEST

/* The patch and the whole layer must show the same. */
START_TEST(a_feather_blends_once)
{
    const int layer = damaged_layer(3, GIMP_PRECISION_FLOAT_GAMMA);
    const int image = gimp_item_get_image(layer);
    if (_i)
        gimp_layer_add_mask(layer, gimp_layer_create_mask(layer, GIMP_ADD_MASK_WHITE));
    g_auto(MrfImage) strength = picture_constant(WIDTH, HEIGHT, 1, 0);
    paint(&strength, damage, 0.25f);
    const int channel = gimp_selection_save(image);
    drawable_write(channel, &strength);
    gimp_image_select_item(image, GIMP_CHANNEL_OP_REPLACE, channel);
    assert_bounds(inpaint(layer, NONE, ""), _i ? mrf_image_bounds(&strength) : damage);
    ck_assert_double_lt(canvas_error(image, damage, 0.75f + 0.25f * 0.4f), 2e-3);
}
END_TEST

START_TEST(a_transparent_fill_makes_a_whole_layer)
{
    g_auto(MrfImage) picture = damaged_picture(4);
    const MrfImage alpha = mrf_image_planes(&picture, 3, 1);
    mrf_image_fill(&alpha, 0.5f);
    paint(&alpha, damage, 1);
    const int layer = selected_layer(&picture, GIMP_PRECISION_U16_LINEAR);
    const int result = inpaint(layer, NONE, "");
    assert_bounds(result, mrf_image_bounds(&picture));
    ck_assert(!gimp_item_get_visible(layer));
    ck_assert(drawables_equal(result, layer, (MrfRect){0, 0, damage.x, HEIGHT}));
    g_auto(MrfImage) pixels = drawable_read(result);
    ck_assert_float_eq_tol(mrf_image_row(&pixels, 0, 25)[40], 0.4f, 1e-3f);
    ck_assert_float_eq_tol(mrf_image_row(&pixels, 3, 25)[40], 0.5f, 1e-3f);
}
END_TEST

START_TEST(an_erased_object_gets_an_opaque_patch)
{
    const int layer = damaged_layer(4, GIMP_PRECISION_U8_GAMMA);
    gimp_drawable_edit_clear(layer);
    assert_bounds(inpaint(layer, NONE, ""), damage);
    ck_assert_double_lt(canvas_error(gimp_item_get_image(layer), damage, 0.4f), 1e-3);
}
END_TEST

START_TEST(a_layer_with_a_mode_gives_a_whole_layer_in_that_mode)
{
    const int layer = damaged_layer(3, GIMP_PRECISION_U8_GAMMA);
    gimp_layer_set_mode(layer, GIMP_LAYER_MODE_MULTIPLY);
    const int result = inpaint(layer, NONE, "");
    assert_bounds(result, (MrfRect){0, 0, WIDTH, HEIGHT});
    ck_assert_int_eq(gimp_layer_get_mode(result), GIMP_LAYER_MODE_MULTIPLY);
    ck_assert(!gimp_item_get_visible(layer));
}
END_TEST

static int add_empty_layer(int image)
{
    g_auto(MrfImage) nothing = picture_constant(WIDTH, HEIGHT, 4, 0);
    return layer_add(image, &nothing, 0, 0);
}

START_TEST(sample_merged_works_from_an_empty_layer)
{
    g_auto(MrfImage) ground = picture_constant(700, 400, 3, 0.4f);
    g_auto(MrfImage) picture = damaged_picture(3);
    const MrfRect place = {500 + damage.x, 300 + damage.y, damage.width, damage.height};
    const int image = gimp_item_get_image(layer_in_new_image(&ground, GIMP_PRECISION_U16_GAMMA));
    layer_add(image, &picture, 500, 300);
    const int empty = add_empty_layer(image);
    select_rect(image, place);
    assert_bounds(inpaint(empty, NONE, "sample-merged=yes"), place);
    ck_assert_double_lt(canvas_error(image, mrf_image_bounds(&ground), 0.4f), 1e-3);
    int images = 0;
    g_free(gimp_image_list(&images));
    ck_assert_int_eq(images, 1);
    ck_assert_int_eq(layer_count(image), 4);
}
END_TEST

/* Only the right of the picture is noisy, and the source is a channel or a small layer there. */
START_TEST(the_source_says_where_the_fill_comes_from)
{
    const MrfRect right = {66, 10, 24, 50};
    g_auto(MrfImage) picture = damaged_picture(3);
    const MrfImage side = mrf_image_crop(&picture, right);
    g_auto(MrfImage) noisy = picture_noisy(&side, 0.1f, 1);
    mrf_image_copy(&side, &noisy);
    const int layer = layer_in_new_image(&picture, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    g_auto(MrfImage) white = picture_constant(right.width, right.height, 3, 1);
    select_rect(image, right);
    const int source = _i ? gimp_selection_save(image) : layer_add(image, &white, right.x, right.y);
    select_rect(image, damage);
    const int anywhere = inpaint(layer, NONE, "");
    ck_assert_double_lt(canvas_error(image, damage, 0.4f), 0.02);
    gimp_image_remove_layer(image, anywhere);
    inpaint(layer, source, "");
    ck_assert_double_gt(canvas_error(image, damage, 0.4f), 0.1);
}
END_TEST

static void assert_refused(int layer, int source, const char *options, const char *words)
{
    const int image = gimp_item_get_image(layer);
    const int before = layer_count(image);
    gimp_image_clean_all(image);
    const Reply reply = call_inpaint(layer, "auto", source, options);
    assert_error(reply, words);
    ck_assert_int_eq(layer_count(image), before);
    ck_assert(!gimp_image_is_dirty(image));
}

START_TEST(what_cannot_be_filled_is_refused_and_leaves_nothing)
{
    const int layer = damaged_layer(3, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    const int empty = add_empty_layer(image);
    assert_refused(empty, NONE, "", "sample merged");
    assert_refused(layer, empty, "", "source marks no area");
    assert_refused(layer, damaged_layer(3, GIMP_PRECISION_U8_GAMMA), "", "another image");
    assert_refused(layer, NONE, "grow=65", "0 to 64");
    gimp_layer_set_opacity(layer, 50);
    assert_refused(empty, NONE, "sample-merged=yes", "partly transparent");
    gimp_layer_set_offsets(layer, 60, 0);
    assert_refused(layer, NONE, "", "does not touch the layer");
    gimp_selection_all(image);
    assert_refused(empty, NONE, "", "nothing is known");
    gimp_selection_none(image);
    assert_refused(layer, NONE, "", "no selection");
    assert_refused(layer, NONE, "sample-merged=yes", "no selection");
    const Reply reply = call_from_menu(INPAINT, GIMP_RUN_INTERACTIVE, image, layer);
    assert_error(reply, "no selection");
}
END_TEST

START_TEST(the_dialog_tries_another_and_is_remembered)
{
    const int layer = noisy_layer();
    const int image = gimp_item_get_image(layer);
    gimp_detach_parasite(INPAINT);
    const Reply reply = call_with_dialog(INPAINT, image, layer, "Inpaint Selection",
                                         "keys alt+s; enter w 2; keys alt+s alt+t alt+o");
    assert_success(reply);
    const int grown = inpaint(layer, NONE, "grow=2");
    ck_assert(!drawables_equal(reply.values[0].d_layer, grown, everywhere));
    ck_assert(drawables_equal(reply.values[0].d_layer, inpaint(layer, NONE, "grow=2 seed=1"),
                              everywhere));
    const Reply repeated = call_from_menu(INPAINT, GIMP_RUN_WITH_LAST_VALS, image, layer);
    assert_success(repeated);
    ck_assert(drawables_equal(repeated.values[0].d_layer, grown, everywhere));
}
END_TEST

START_TEST(cancelling_the_dialog_leaves_nothing)
{
    const int layer = noisy_layer();
    const int image = gimp_item_get_image(layer);
    gimp_image_clean_all(image);
    const Reply reply =
        call_with_dialog(INPAINT, image, layer, "Inpaint Selection", "keys alt+s alt+c");
    ck_assert_int_eq(reply.status, GIMP_PDB_CANCEL);
    ck_assert_int_eq(layer_count(image), 1);
    ck_assert(!gimp_image_is_dirty(image));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_result_is_a_patch_at_every_precision, 0, PRECISION_COUNT);
    tcase_add_loop_test(tests, an_offset_layer_in_a_group_lines_up_with_the_selection, 0, 2);
    tcase_add_loop_test(tests, a_feather_blends_once, 0, 2);
    tcase_add_test(tests, a_transparent_fill_makes_a_whole_layer);
    tcase_add_test(tests, an_erased_object_gets_an_opaque_patch);
    tcase_add_test(tests, a_layer_with_a_mode_gives_a_whole_layer_in_that_mode);
    tcase_add_test(tests, sample_merged_works_from_an_empty_layer);
    tcase_add_loop_test(tests, the_source_says_where_the_fill_comes_from, 0, 2);
    tcase_add_test(tests, what_cannot_be_filled_is_refused_and_leaves_nothing);
    tcase_add_test(tests, the_dialog_tries_another_and_is_remembered);
    tcase_add_test(tests, cancelling_the_dialog_leaves_nothing);
}
