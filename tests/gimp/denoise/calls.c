/* Arguments, errors and run modes. */
#include "gimp/denoise/suite.h"

static void remember(const char *text)
{
    GimpParasite *parasite =
        gimp_parasite_new(DENOISE, GIMP_PARASITE_PERSISTENT, strlen(text) + 1, text);
    gimp_attach_parasite(parasite);
    gimp_parasite_free(parasite);
}

static void assert_refused(int image, int drawable, const char *words)
{
    const int before = layer_count(image);
    gimp_image_clean_all(image);
    const Reply reply = call_denoise(image, drawable, "auto", 1, "");
    assert_error(reply, words);
    ck_assert_int_eq(layer_count(image), before);
    ck_assert(!gimp_image_is_dirty(image));
}

START_TEST(has_the_final_signature_and_help)
{
    static const GimpPDBArgType types[] = {GIMP_PDB_INT32,  GIMP_PDB_IMAGE, GIMP_PDB_DRAWABLE,
                                           GIMP_PDB_STRING, GIMP_PDB_FLOAT, GIMP_PDB_STRING};
    g_autofree char *blurb = NULL, *help = NULL, *author = NULL, *rights = NULL, *date = NULL;
    GimpPDBProcType type;
    GimpParamDef *arguments = NULL, *results = NULL;
    int argument_count = 0, result_count = 0;
    ck_assert(gimp_procedural_db_proc_info(DENOISE, &blurb, &help, &author, &rights, &date, &type,
                                           &argument_count, &result_count, &arguments, &results));
    ck_assert_int_eq(argument_count, G_N_ELEMENTS(types));
    for (int i = 0; i < argument_count; i++)
        ck_assert_int_eq(arguments[i].type, types[i]);
    ck_assert_int_eq(result_count, 2);
    ck_assert_int_eq(results[0].type, GIMP_PDB_LAYER);
    ck_assert_int_eq(results[1].type, GIMP_PDB_FLOAT);
    ck_assert_ptr_nonnull(strstr(help, "chroma (0 to 4; default 1)"));
    ck_assert_ptr_nonnull(strstr(arguments[3].description, "gaussian"));
}
END_TEST

static const struct {
    const char *method;
    double strength;
    const char *options, *words;
} mistakes[] = {
    {"median", 1, "", "gaussian"},
    {"auto", 4.5, "", "strength. Allowed: 0 to 4"},
    {"auto", -1, "", "strength"},
    {"auto", 1, "sigmas=3", "Unknown option \"sigmas\". Allowed: luma"},
    {"auto", 1, "sigma=300", "sigma. Allowed: 0 to 255"},
    {"auto", 1, "sigma=2,5", "\"2,5\""},
    {"auto", 1, "flat-x=500 flat-y=5", "inside the layer"},
};

START_TEST(a_bad_argument_is_named_and_leaves_nothing)
{
    const int layer = noisy_layer(32, 32, 3, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    gimp_image_clean_all(image);
    const Reply reply = call_denoise(image, layer, mistakes[_i].method, mistakes[_i].strength,
                                     mistakes[_i].options);
    assert_error(reply, mistakes[_i].words);
    ck_assert_int_eq(layer_count(image), 1);
    ck_assert(!gimp_image_is_dirty(image));
}
END_TEST

START_TEST(too_few_arguments_are_an_error)
{
    const int layer = noisy_layer(8, 8, 3, GIMP_PRECISION_U8_GAMMA);
    const Reply reply =
        call_from_menu(DENOISE, GIMP_RUN_NONINTERACTIVE, gimp_item_get_image(layer), layer);
    assert_error(reply, "takes 6 arguments, and got 3");
}
END_TEST

START_TEST(unfit_drawables_are_refused_by_name)
{
    const int layer = noisy_layer(32, 32, 3, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    assert_refused(image, noisy_layer(8, 8, 3, GIMP_PRECISION_U8_GAMMA), "another image");

    const int copy = gimp_layer_copy(layer);
    assert_refused(image, copy, "not been added");
    gimp_image_insert_layer(image, copy, 0, 0);
    gimp_image_remove_layer(image, copy);
    assert_refused(image, copy, "exist");
    assert_refused(image, -1, "exist");

    const int mask = gimp_layer_create_mask(layer, GIMP_ADD_MASK_WHITE);
    gimp_layer_add_mask(layer, mask);
    assert_refused(image, mask, "layer mask");
    assert_refused(image, gimp_selection_save(image), "channel");

    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 2, 2, 9, 9);
    const int floating = gimp_selection_float(image, layer, 0, 0);
    assert_refused(image, floating, "floating selection");
    gimp_floating_sel_anchor(floating);

    gimp_image_convert_indexed(image, GIMP_CONVERT_DITHER_NONE, GIMP_CONVERT_PALETTE_WEB, 0, FALSE,
                               FALSE, "");
    assert_refused(image, layer, "Image > Mode > RGB");
}
END_TEST

START_TEST(the_noise_is_returned)
{
    const int layer = noisy_layer(200, 150, 3, GIMP_PRECISION_U16_LINEAR);
    const int image = gimp_item_get_image(layer);
    ck_assert_double_eq_tol(call_denoise(image, layer, "", 1, "").values[1].d_float, 20, 2);
    ck_assert_double_eq_tol(call_denoise(image, layer, "", 2, "sigma=7.5").values[1].d_float, 7.5,
                            1e-4);
}
END_TEST

START_TEST(a_script_neither_reads_nor_writes_remembered_settings)
{
    static const char stored[] = "[gimp-mrf]\nversion=1\nsettings=luma=0 chroma=0.25\n";
    const int layer = noisy_layer(64, 64, 3, GIMP_PRECISION_U8_GAMMA);
    gimp_detach_parasite(DENOISE);
    const int plain = denoise(layer, "");
    ck_assert_ptr_null(gimp_get_parasite(DENOISE));
    remember(stored);
    ck_assert(drawables_equal(denoise(layer, ""), plain, everywhere));
    GimpParasite *parasite = gimp_get_parasite(DENOISE);
    ck_assert_str_eq(parasite->data, stored);
    gimp_parasite_free(parasite);
}
END_TEST

/* The first is as release 0.1 stores it, and must open in every later one. */
static const struct {
    const char *stored, *method;
    double strength;
    const char *options;
} memories[] = {
    {"[gimp-mrf]\nversion=1\nsettings=method=gaussian strength=0.5 chroma=2\n", "gaussian", 0.5,
     "chroma=2"},
    {"[gimp-mrf]\nversion=1\nsettings=method=unheard-of new=1 luma=0.5\n", "auto", 1, "luma=0.5"},
    {"[gimp-mrf]\nversion=99\nsettings=luma=0.5\n", "auto", 1, ""},
    {"\xff not a key file", "auto", 1, ""},
};

START_TEST(repeat_last_applies_the_last_settings_to_the_present_selection)
{
    const int layer = noisy_layer(64, 64, 3, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 10, 10, 30, 30);
    remember(memories[_i].stored);
    const Reply repeated = call_from_menu(DENOISE, GIMP_RUN_WITH_LAST_VALS, image, layer);
    const Reply scripted = call_denoise(image, layer, memories[_i].method, memories[_i].strength,
                                        memories[_i].options);
    assert_success(repeated);
    ck_assert(drawables_equal(repeated.values[0].d_layer, scripted.values[0].d_layer, everywhere));
    ck_assert(!drawables_equal(repeated.values[0].d_layer, layer, everywhere));
}
END_TEST

/* GIMP's Cancel kills the plug-in, and so does this, once it has a worker for each of the three
 * processors in GIMP's preferences. */
START_TEST(a_cancel_in_mid_run_leaves_nothing)
{
    static const char script[] =
        "for try in $(seq 3000); do pid=$(pgrep -x -P $0 mrf-denoise) && "
        "[ $(ls /proc/$pid/task | wc -l) -ge 4 ] && exec kill -9 $pid; sleep 0.01; done; false";
    const int layer = large_layer(8000, 6000);
    const int image = gimp_item_get_image(layer);
    g_autofree char *gimp = g_strdup_printf("%d", gimp_getpid());
    g_autoptr(GSubprocess) canceller =
        g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, "bash", "-c", script, gimp, NULL);
    gimp_image_clean_all(image);
    ck_assert_int_ne(call_denoise(image, layer, "", 1, "sigma=20").status, GIMP_PDB_SUCCESS);
    ck_assert(g_subprocess_wait_check(canceller, NULL, NULL));
    ck_assert_int_eq(layer_count(image), 1);
    ck_assert(!gimp_image_is_dirty(image));
}
END_TEST

void add_call_tests(TCase *tests)
{
    tcase_add_test(tests, has_the_final_signature_and_help);
    tcase_add_loop_test(tests, a_bad_argument_is_named_and_leaves_nothing, 0,
                        G_N_ELEMENTS(mistakes));
    tcase_add_test(tests, too_few_arguments_are_an_error);
    tcase_add_test(tests, unfit_drawables_are_refused_by_name);
    tcase_add_test(tests, the_noise_is_returned);
    tcase_add_test(tests, a_cancel_in_mid_run_leaves_nothing);
    tcase_add_test(tests, a_script_neither_reads_nor_writes_remembered_settings);
    tcase_add_loop_test(tests, repeat_last_applies_the_last_settings_to_the_present_selection, 0,
                        G_N_ELEMENTS(memories));
}
