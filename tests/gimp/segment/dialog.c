/* Painting in the dialog. Its preview is 560 by 400 pixels, 14 from the window's corner. */
#include "gimp/segment/stack.h"

enum { WIDTH = 560, HEIGHT = 400 };

/* The script starts once the disc shows. It sees the veil as less green at a place. */
static Reply with_dialog(Stack stack, int active, const char *script)
{
    g_autofree char *whole = g_strconcat(
        "green() { import -window $WINDOW -crop 1x1+$1+$2 -depth 8 rgb:- | od -An -tu1 -j1 -N1; };"
        "dark() { (($(green $1 $2) < $3)); }; bright() { ! dark $@; };"
        "eventually bright 340 214 130;",
        script, NULL);
    return call_with_dialog(SEGMENT, stack.image, active, TITLE, whole);
}

static int top_layer(int image)
{
    int count = 0;
    g_autofree int *layers = gimp_image_get_layers(image, &count);
    return layers[0];
}

START_TEST(the_cut_follows_the_brush_and_ok_stores_the_strokes)
{
    const int colours = _i ? 1 : 3;
    Stack stack = stack_new(WIDTH, HEIGHT, colours, GIMP_PRECISION_U8_GAMMA, false);
    const Reply reply =
        with_dialog(stack, stack.photograph,
                    "ground=$(green 500 380);"
                    "enter b 20; drag 294 180 294 250;"
                    "keys alt+o;" /* which waits for a stroke that discards */
                    "keys alt+d; drag 60 60 60 200; eventually dark 500 380 $((ground - 12));"
                    "drag 330 200 380 220; eventually dark 355 210 100;"
                    "keys ctrl+z; eventually bright 355 210 130;"
                    "keys alt+a; click 60 60; keys alt+o");
    assert_success(reply);
    assert_is_disc(gimp_layer_get_mask(reply.values[0].d_layer));
    ck_assert_int_eq(layer_count(stack.image), 3);
    stack.strokes = top_layer(stack.image);
    ck_assert(!gimp_item_get_visible(stack.strokes));
    g_auto(MrfImage) strokes = drawable_read(stack.strokes);
    const int expected[][3] = {
        {288, 200, 1}, {292, 200, 0}, {46, 120, 1}, {46, 46, 0}, {340, 196, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        ck_assert_float_eq(mrf_image_row(&strokes, colours, expected[i][1])[expected[i][0]],
                           expected[i][2]);
    const Reply again = call_segment(stack, "");
    ck_assert(drawables_equal(gimp_layer_get_mask(again.values[0].d_layer),
                              gimp_layer_get_mask(reply.values[0].d_layer), (MrfRect){0}));
}
END_TEST

START_TEST(an_active_stroke_layer_is_previewed_and_cancel_leaves_nothing)
{
    const Stack stack = stack_new(WIDTH, HEIGHT, 3, GIMP_PRECISION_U8_GAMMA, true);
    gimp_image_clean_all(stack.image);
    const Reply reply =
        with_dialog(stack, stack.strokes, "eventually dark 500 380 55; click 100 300; keys alt+c");
    ck_assert_int_eq(reply.status, GIMP_PDB_CANCEL);
    ck_assert(!gimp_image_is_dirty(stack.image));
}
END_TEST

START_TEST(a_selection_is_cut_without_painting)
{
    const Stack stack = stack_new(WIDTH, HEIGHT, 3, GIMP_PRECISION_U8_GAMMA, false);
    gimp_image_select_rectangle(stack.image, GIMP_CHANNEL_OP_REPLACE, 130, 60, 300, 290);
    const Reply reply =
        with_dialog(stack, stack.photograph, "eventually dark 160 90 55; keys alt+o");
    assert_success(reply);
    assert_is_disc(gimp_layer_get_mask(reply.values[0].d_layer));
    ck_assert_int_eq(layer_count(stack.image), 2);
}
END_TEST

void add_dialog_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_cut_follows_the_brush_and_ok_stores_the_strokes, 0, 2);
    tcase_add_test(tests, an_active_stroke_layer_is_previewed_and_cancel_leaves_nothing);
    tcase_add_test(tests, a_selection_is_cut_without_painting);
}
