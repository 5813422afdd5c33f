/* In the whole of GIMP: the menu entry, and undo. */
#include "gimp/segment/stack.h"

static const char main_window[] = ".* GIMP";

START_TEST(all_that_a_run_does_is_one_undo_step)
{
    const Stack stack = stack_new(560, 400, 3, GIMP_PRECISION_U8_GAMMA, true);
    gimp_image_clean_all(stack.image);
    const int display = gimp_display_new(stack.image);
    drive_window(main_window, "keys alt+r; sleep 0.5; keys k; sleep 0.5; keys s");
    drive_window(TITLE, "sleep 0.5; keys alt+g Down alt+l alt+n; click 294 214; keys alt+o");
    /* GIMP ignores commands on an image until the plug-in has returned. */
    g_autofree char *idle = g_strdup_printf(
        "idle() { ! pgrep -x -P %d mrf-segment >/dev/null; }; eventually idle", gimp_getpid());
    drive_window(main_window, idle);
    ck_assert(gimp_item_is_group(gimp_image_get_active_layer(stack.image)));
    ck_assert(!gimp_selection_is_empty(stack.image));
    ck_assert_int_eq(layer_count(stack.image), 4);

    drive_window(main_window, "keys ctrl+z");
    for (int tries = 0; tries < 600 && gimp_image_is_dirty(stack.image); tries++)
        g_usleep(50 * G_TIME_SPAN_MILLISECOND);
    int channels = 0;
    g_free(gimp_image_get_channels(stack.image, &channels));
    ck_assert_int_eq(channels, 0);
    ck_assert_int_eq(layer_count(stack.image), 2);
    ck_assert(gimp_selection_is_empty(stack.image));
    ck_assert(gimp_item_get_visible(stack.photograph) && gimp_item_get_visible(stack.strokes));
    gimp_display_delete(display);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, all_that_a_run_does_is_one_undo_step);
}
