/* In the whole of GIMP, under a locale with a decimal comma: the menu, undo, Repeat Last
 * and progress. */
#include <locale.h>

#include "gimp/denoise/suite.h"

static const char main_window[] = ".* GIMP";

/* GIMP ignores commands on an image until the plug-in has returned. */
static void await_return(void)
{
    g_autofree char *script = g_strdup_printf(
        "idle() { ! pgrep -x -P %d mrf-denoise >/dev/null; }; eventually idle", gimp_getpid());
    drive_window(main_window, script);
}

START_TEST(the_menu_entry_makes_one_undo_step_and_repeats)
{
    const int layer = noisy_layer(96, 64, 4, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    const int expected = call_denoise(image, layer, "", 0.5, "").values[0].d_layer;
    g_autoptr(GBytes) pixels = drawable_bytes(expected, everywhere);
    gimp_image_remove_layer(image, expected);
    gimp_item_set_visible(layer, TRUE);
    gimp_image_clean_all(image);
    const int display = gimp_display_new(image);

    drive_window(main_window, "keys alt+r; sleep 0.5; keys k; sleep 0.5; keys d");
    drive_window("Denoise", "enter s 0,5; keys alt+o");
    for (int run = 0; run < 2; run++) {
        await_layers(image, 2);
        await_return();
        g_autoptr(GBytes) made = drawable_bytes(gimp_image_get_active_layer(image), everywhere);
        ck_assert(g_bytes_equal(made, pixels));
        ck_assert(!gimp_item_get_visible(layer));
        drive_window(main_window, "keys ctrl+z");
        await_layers(image, 1);
        ck_assert(gimp_item_get_visible(layer) && !gimp_image_is_dirty(image));
        if (run == 0)
            drive_window(main_window, "keys ctrl+f");
    }
    GimpParasite *stored = gimp_get_parasite(DENOISE);
    ck_assert_ptr_nonnull(strstr(stored->data, "strength=0.5"));
    gimp_parasite_free(stored);

    drive_window(main_window, "keys ctrl+shift+f");
    drive_window("Denoise", "true");
    gimp_image_remove_layer(image, layer);
    drive_window("Denoise", "keys alt+o");
    await_return();
    ck_assert_int_eq(layer_count(image), 0);
    gimp_display_delete(display);
}
END_TEST

START_TEST(numbers_have_a_dot_in_every_locale)
{
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    const int layer = noisy_layer(16, 16, 1, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    ck_assert_double_eq_tol(call_denoise(image, layer, "", 1, "sigma=7.5").values[1].d_float, 7.5,
                            1e-4);
    const Reply reply = call_denoise(image, layer, "", 4.5, "");
    assert_error(reply, "\"4.5\"");
}
END_TEST

static struct {
    int count;
    double last;
    bool rising;
} progress;

static void note_start(G_GNUC_UNUSED const char *message, G_GNUC_UNUSED gboolean cancellable,
                       G_GNUC_UNUSED void *data)
{
}

static void note_end(G_GNUC_UNUSED void *data)
{
}

static void note_text(G_GNUC_UNUSED const char *message, G_GNUC_UNUSED void *data)
{
}

static void note_value(double fraction, G_GNUC_UNUSED void *data)
{
    progress.rising &= fraction >= progress.last && fraction <= 1;
    progress.count += fraction > 0;
    progress.last = fraction;
}

START_TEST(long_work_moves_the_progress_bar)
{
    const int layer = large_layer(3000, 2000);
    const GimpProgressVtable bar = {
        .start = note_start, .end = note_end, .set_text = note_text, .set_value = note_value};
    const char *callback = gimp_progress_install_vtable(&bar, NULL);
    progress.rising = true;
    denoise(layer, "sigma=20");
    gimp_progress_uninstall(callback);
    ck_assert_int_gt(progress.count, 0);
    ck_assert(progress.rising);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, long_work_moves_the_progress_bar);
    tcase_add_test(tests, numbers_have_a_dot_in_every_locale);
    tcase_add_test(tests, the_menu_entry_makes_one_undo_step_and_repeats);
}
