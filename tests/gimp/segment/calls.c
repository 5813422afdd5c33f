/* Segment from scripts, and Repeat Last. */
#include "gimp/segment/stack.h"

enum { WIDTH = 120, HEIGHT = 90 };
static const MrfRect everywhere = {0};

static Stack usual_stack(void)
{
    return stack_new(WIDTH, HEIGHT, 3, GIMP_PRECISION_U8_GAMMA, true);
}

static int segment(Stack stack, const char *options)
{
    const Reply reply = call_segment(stack, options);
    assert_success(reply);
    return reply.values[0].d_layer;
}

static int mask_of(int layer)
{
    return gimp_layer_get_mask(layer);
}

START_TEST(the_canvas_shows_the_object_alone_at_every_precision)
{
    const int colours = _i % 3 ? 3 : 1;
    const Stack stack = stack_new(WIDTH, HEIGHT, colours, precisions[_i], true);
    g_autoptr(GBytes) before = drawable_bytes(stack.photograph, everywhere);
    const Reply reply = call_segment(stack, "");
    assert_success(reply);
    const int layer = reply.values[0].d_layer;
    g_autoptr(GBytes) after = drawable_bytes(stack.photograph, everywhere);
    ck_assert(g_bytes_equal(before, after));
    ck_assert_int_eq(reply.values[1].d_channel, -1);
    ck_assert_int_eq(gimp_image_get_active_drawable(stack.image), layer);
    ck_assert_int_eq(gimp_image_get_item_position(stack.image, layer), 1);
    ck_assert(gimp_selection_is_empty(stack.image));
    assert_is_disc(mask_of(layer));
    ck_assert(drawables_equal(layer, stack.photograph, (MrfRect){45, 30, 30, 30}));
    ck_assert(drawables_equal(layer, stack.photograph, (MrfRect){0, 0, 20, HEIGHT}));

    g_auto(MrfImage) canvas = canvas_read(stack.image);
    g_auto(MrfImage) matte = drawable_read(mask_of(layer));
    const MrfImage alpha = mrf_image_planes(&canvas, colours, 1);
    ck_assert_double_le(picture_largest_difference(&alpha, &matte), 0.01);
    const int rim = 35; /* where the disc covers most of a pixel */
    ck_assert_float_eq_tol(mrf_image_row(&matte, 0, 45)[rim], 0.8f, 0.15f);
    ck_assert_float_eq_tol(mrf_image_row(&canvas, 0, 45)[rim], scene_front[0], 0.025f);
}
END_TEST

START_TEST(layers_of_other_sizes_align_on_the_canvas)
{
    const Stack plain = usual_stack();
    Stack stack = stack_new(WIDTH, HEIGHT, 3, GIMP_PRECISION_U8_GAMMA, false);
    gimp_image_resize(stack.image, 200, 70, 30, -10);
    const int group = gimp_layer_group_new(stack.image);
    gimp_image_insert_layer(stack.image, group, -1, 0);
    gimp_image_reorder_item(stack.image, stack.photograph, group, 0);
    g_autoptr(MrfStrokes) strokes = scene_strokes(WIDTH, HEIGHT, MRF_INK_GREEN, MRF_INK_RED);
    stack.strokes = stack_add_strokes(stack.image, strokes, 30, -10);
    gimp_layer_resize(stack.strokes, 190, 60, 50, -3);

    const Reply reply = call_segment(stack, "channel=yes selection=yes");
    assert_success(reply);
    const int layer = reply.values[0].d_layer;
    ck_assert_int_eq(gimp_item_get_parent(layer), group);
    ck_assert(drawables_equal(mask_of(layer), mask_of(segment(plain, "")), everywhere));
    g_auto(MrfImage) matte = drawable_read(mask_of(layer));
    const MrfImage shown = mrf_image_crop(&matte, (MrfRect){0, 10, WIDTH, 70});
    const int copies[] = {reply.values[1].d_channel, gimp_image_get_selection(stack.image)};
    for (int i = 0; i < 2; i++) {
        g_auto(MrfImage) copy = drawable_read(copies[i]);
        const MrfImage part = mrf_image_crop(&copy, (MrfRect){30, 0, WIDTH, 70});
        ck_assert_double_le(picture_largest_difference(&shown, &part), 0.01);
    }
}
END_TEST

START_TEST(a_hard_edge_has_two_values_and_changes_no_colour)
{
    const Stack stack = usual_stack();
    const int layer = segment(stack, "edge=hard");
    g_auto(MrfImage) matte = drawable_read(mask_of(layer));
    g_auto(MrfImage) disc = scene_disc(WIDTH, HEIGHT, 0);
    int soft = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const float alpha = mrf_image_row(&matte, 0, i / WIDTH)[i % WIDTH];
        soft += alpha != 0 && alpha != 1;
    }
    ck_assert_int_eq(soft, 0);
    ck_assert_double_ge(scene_iou(&matte, &disc), 0.92);
    ck_assert(drawables_equal(layer, stack.photograph, everywhere));
}
END_TEST

START_TEST(a_selection_stands_in_for_strokes_and_otherwise_counts_on_request)
{
    const Stack stack = usual_stack();
    gimp_image_select_rectangle(stack.image, GIMP_CHANNEL_OP_REPLACE, 25, 10, 72, 70);
    assert_is_disc(mask_of(segment((Stack){stack.image, stack.photograph, -1}, "")));
    gimp_image_select_rectangle(stack.image, GIMP_CHANNEL_OP_REPLACE, 0, 0, 70, HEIGHT);
    assert_is_disc(mask_of(segment(stack, "")));
    g_auto(MrfImage) matte = drawable_read(mask_of(segment(stack, "inside=yes")));
    ck_assert_float_eq(mrf_image_row(&matte, 0, 45)[50], 1);
    ck_assert_float_eq(mrf_image_row(&matte, 0, 45)[70], 0);
    ck_assert_int_eq(gimp_selection_value(stack.image, 2, 2), 255);
}
END_TEST

START_TEST(colours_give_a_group_of_masked_layers)
{
    Stack stack = stack_new(WIDTH, HEIGHT, 3, GIMP_PRECISION_U16_GAMMA, false);
    g_autoptr(MrfStrokes) strokes = scene_strokes(WIDTH, HEIGHT, 0xffffff00, 0xff0000ff);
    stack.strokes = stack_add_strokes(stack.image, strokes, 0, 0);
    const int group = segment(stack, "regions=colours channel=yes");
    int count = 0;
    g_autofree int *layers = gimp_item_get_children(group, &count);
    ck_assert_int_eq(count, 2);
    g_autofree char *name = gimp_item_get_name(layers[1]);
    ck_assert_str_eq(name, "Region ffff00");
    assert_is_disc(mask_of(layers[1]));
    g_auto(MrfImage) ground = drawable_read(mask_of(layers[0]));
    g_auto(MrfImage) disc = drawable_read(mask_of(layers[1]));
    ck_assert_double_eq_tol(picture_mean(&ground, 0) + picture_mean(&disc, 0), 1, 1e-4);
    g_free(gimp_image_get_channels(stack.image, &count));
    ck_assert_int_eq(count, 2);
    ck_assert_int_eq(gimp_image_get_active_layer(stack.image), group);
    ck_assert(!gimp_item_get_visible(stack.photograph) && !gimp_item_get_visible(stack.strokes));
}
END_TEST

START_TEST(the_source_keeps_its_own_mask_and_may_be_a_group)
{
    Stack stack = usual_stack();
    if (_i) {
        const int group = gimp_layer_group_new(stack.image);
        gimp_image_insert_layer(stack.image, group, -1, 1);
        gimp_image_reorder_item(stack.image, stack.photograph, group, 0);
        stack.photograph = group;
    }
    gimp_layer_add_mask(stack.photograph,
                        gimp_layer_create_mask(stack.photograph, GIMP_ADD_MASK_WHITE));
    g_auto(MrfImage) dim = picture_constant(WIDTH, HEIGHT, 1, 0.4f);
    drawable_write(mask_of(stack.photograph), &dim);
    g_auto(MrfImage) matte = drawable_read(mask_of(segment(stack, "")));
    g_auto(MrfImage) old = drawable_read(mask_of(stack.photograph));
    ck_assert_float_eq_tol(mrf_image_row(&matte, 0, 45)[50], 0.4f, 0.005f);
    ck_assert_float_eq(mrf_image_row(&matte, 0, 45)[5], 0);
    ck_assert_double_le(picture_largest_difference(&old, &dim), 0.005);
}
END_TEST

START_TEST(errors_name_the_cause_and_leave_nothing)
{
    const Stack stack = stack_new(WIDTH, HEIGHT, 3, GIMP_PRECISION_U8_GAMMA, false);
    const Stack other = usual_stack();
    g_autoptr(MrfStrokes) green = scene_strokes(WIDTH, HEIGHT, MRF_INK_GREEN, MRF_INK_NONE);
    g_autoptr(MrfStrokes) red = scene_strokes(WIDTH, HEIGHT, MRF_INK_NONE, MRF_INK_RED);
    const struct {
        int strokes;
        const char *options, *words;
    } cases[] = {
        {stack_add_strokes(stack.image, green, 0, 0), "", "no stroke to discard"},
        {stack_add_strokes(stack.image, red, 0, 0), "", "no stroke to keep"},
        {stack_add_strokes(stack.image, red, 500, 0), "", "none to discard"},
        {-1, "", "select roughly"},
        {-1, "regions=colours", "two colours"},
        {-1, "edge=fuzzy", "edge"},
        {stack.photograph, "", "same layer"},
        {other.strokes, "", "scribbles"},
    };
    gimp_image_clean_all(stack.image);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Reply reply = call_segment((Stack){stack.image, stack.photograph, cases[i].strokes},
                                         cases[i].options);
        assert_error(reply, cases[i].words);
        ck_assert(!gimp_image_is_dirty(stack.image));
    }
    gimp_selection_all(stack.image);
    const Reply reply = call_segment(stack, "");
    assert_error(reply, "covers the whole layer");
}
END_TEST

/* From the strokes, the photograph and the last cut-out; then after a trip through a file. */
START_TEST(repeating_finds_the_layers_and_supersedes_the_last_cut)
{
    Stack stack = usual_stack();
    int last = segment(stack, "");
    for (int run = 0; run < 4; run++) {
        if (run == 3) {
            g_autofree char *path = g_build_filename(g_getenv("SESSION"), "cut.xcf", NULL);
            const int tattoos[] = {gimp_item_get_tattoo(last), gimp_item_get_tattoo(stack.strokes)};
            ck_assert(gimp_file_save(GIMP_RUN_NONINTERACTIVE, stack.image, last, path, path));
            stack.image = gimp_file_load(GIMP_RUN_NONINTERACTIVE, path, path);
            last = gimp_image_get_layer_by_tattoo(stack.image, tattoos[0]);
            stack.strokes = gimp_image_get_layer_by_tattoo(stack.image, tattoos[1]);
        }
        const int active[] = {stack.strokes, stack.photograph, last, stack.strokes};
        const Reply reply =
            call_from_menu(SEGMENT, GIMP_RUN_WITH_LAST_VALS, stack.image, active[run]);
        assert_success(reply);
        ck_assert(drawables_equal(reply.values[0].d_layer, last, everywhere));
        ck_assert(!gimp_item_get_visible(last));
        last = reply.values[0].d_layer;
        ck_assert(gimp_item_get_visible(last));
        assert_is_disc(mask_of(last));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_canvas_shows_the_object_alone_at_every_precision, 0,
                        PRECISION_COUNT);
    tcase_add_test(tests, layers_of_other_sizes_align_on_the_canvas);
    tcase_add_test(tests, a_hard_edge_has_two_values_and_changes_no_colour);
    tcase_add_test(tests, a_selection_stands_in_for_strokes_and_otherwise_counts_on_request);
    tcase_add_test(tests, colours_give_a_group_of_masked_layers);
    tcase_add_loop_test(tests, the_source_keeps_its_own_mask_and_may_be_a_group, 0, 2);
    tcase_add_test(tests, errors_name_the_cause_and_leave_nothing);
    tcase_add_test(tests, repeating_finds_the_layers_and_supersedes_the_last_cut);
    add_dialog_tests(tests);
}
