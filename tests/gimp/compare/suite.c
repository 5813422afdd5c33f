/* plug-in-mrf-compare, against the filters that it compares. */
#include "gimp/denoise/suite.h"

#define COMPARE "plug-in-mrf-compare"

enum { METHOD, SECONDS, PSNR, SSIM, INPUT_PSNR };

static Reply compare(int layer, const char *task, const char *methods, int reference,
                     const char *options)
{
    return call_procedure(COMPARE, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
                          gimp_item_get_image(layer), GIMP_PDB_DRAWABLE, layer, GIMP_PDB_STRING,
                          task, GIMP_PDB_STRING, methods, GIMP_PDB_DRAWABLE, reference,
                          GIMP_PDB_STRING, options);
}

/* The reply's group has `count` layers, and this one's name starts so. */
static int child(const Reply *reply, int index, int count, const char *start)
{
    assert_success(*reply);
    int found = 0;
    g_autofree int *layers = gimp_item_get_children(reply->values[0].d_layer, &found);
    ck_assert_int_eq(found, count);
    g_autofree char *name = gimp_item_get_name(layers[index]);
    ck_assert_msg(g_str_has_prefix(name, start), "%s", name);
    ck_assert_int_eq(gimp_item_get_visible(layers[index]), index == 0);
    return layers[index];
}

/* NaN for an empty one. */
static double cell(const Reply *reply, int row, int column)
{
    g_auto(GStrv) lines = g_strsplit(reply->values[1].d_string, "\n", -1);
    g_auto(GStrv) cells = g_strsplit(lines[row + 1], ",", -1);
    return *cells[column] ? g_ascii_strtod(cells[column], NULL) : NAN;
}

static double psnr_in(int a, int b, MrfRect rect)
{
    g_auto(MrfImage) first = drawable_read(a);
    g_auto(MrfImage) second = drawable_read(b);
    const MrfImage parts[] = {mrf_image_crop(&first, rect), mrf_image_crop(&second, rect)};
    return picture_psnr(&parts[0], &parts[1]);
}

static int clean_layer(int planes, GimpPrecision precision)
{
    g_auto(MrfImage) scene = picture_scene(150, 140, planes, 1);
    return layer_in_new_image(&scene, precision);
}

START_TEST(the_usual_set_equals_denoise_and_has_no_scores)
{
    static const char *const usual[] = {"switchable-foe", "switchable", "gaussian", "nlmeans"};
    const int layer = noisy_layer(150, 70, 4, GIMP_PRECISION_U16_LINEAR);
    const int image = gimp_item_get_image(layer);
    gimp_layer_set_offsets(layer, -20, 10);
    gimp_image_select_ellipse(image, GIMP_CHANNEL_OP_REPLACE, 10, 20, 100, 40);
    gimp_selection_feather(image, 8);
    const Reply reply = compare(layer, "denoise", "", -1, "");
    assert_success(reply);
    ck_assert_int_eq(layer_count(image), 2);
    ck_assert_int_eq(gimp_image_get_active_layer(image), reply.values[0].d_layer);
    ck_assert(!gimp_item_get_visible(layer));
    for (int i = 0; i < 4; i++) {
        const int result = child(&reply, i, 4, usual[i]);
        const int alone = call_denoise(image, layer, usual[i], 1, "").values[0].d_layer;
        ck_assert(drawables_equal(result, alone, everywhere));
        g_autofree char *name = gimp_item_get_name(result);
        ck_assert(g_str_has_suffix(name, " s)") && cell(&reply, i, SECONDS) > 0);
        ck_assert(isnan(cell(&reply, i, PSNR)) && isnan(cell(&reply, i, SSIM)));
    }
}
END_TEST

START_TEST(the_canvas_shows_the_first_method_as_its_filter_would)
{
    const int backdrop = clean_layer(3, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(backdrop);
    g_auto(MrfImage) noisy = noisy_scene(60, 50, 3);
    const int layer = layer_add(image, &noisy, 30, 40);
    gimp_layer_set_mode(layer, GIMP_LAYER_MODE_MULTIPLY);
    gimp_layer_add_mask(layer, gimp_layer_create_mask(layer, GIMP_ADD_MASK_COPY));
    const Reply reply = compare(layer, "", "auto gaussian", -1, "removed=yes sheet=yes");
    child(&reply, 4, 5, "Sheet");
    g_auto(MrfImage) compared = canvas_read(image);
    gimp_image_remove_layer(image, reply.values[0].d_layer);
    gimp_item_set_visible(layer, TRUE);
    denoise(layer, "");
    g_auto(MrfImage) denoised = canvas_read(image);
    ck_assert_double_le(picture_largest_difference(&compared, &denoised), 1.01 / 255);
}
END_TEST

START_TEST(damage_is_scored_against_the_layer)
{
    const MrfRect all = {0, 0, 150, 140};
    const int layer =
        clean_layer(_i ? 1 : 3, _i ? GIMP_PRECISION_FLOAT_GAMMA : GIMP_PRECISION_U8_GAMMA);
    g_autoptr(GBytes) before = drawable_bytes(layer, everywhere);
    const Reply reply = compare(layer, "denoise", "auto:quality=fast", -1,
                                "damage=gaussian variance=0.005 sigma=18 removed=yes");
    const int result = child(&reply, 0, 3, "switchable-foe:quality=fast (");
    const int damaged = child(&reply, 2, 3, "Damaged (2");
    ck_assert_double_eq_tol(cell(&reply, 0, INPUT_PSNR), 23.01, 0.15);
    ck_assert_double_eq_tol(cell(&reply, 0, INPUT_PSNR), psnr_in(damaged, layer, all), 1e-3);
    ck_assert_double_eq_tol(cell(&reply, 0, PSNR), psnr_in(result, layer, all), 1e-3);
    ck_assert(drawables_equal(result, denoise(damaged, "quality=fast sigma=18"), everywhere));
    g_autofree char *name = gimp_item_get_name(result);
    g_autofree char *end =
        g_strdup_printf("%.2f dB, SSIM %.4f)", cell(&reply, 0, PSNR), cell(&reply, 0, SSIM));
    ck_assert_msg(g_str_has_suffix(name, end), "%s", name);
    g_autoptr(GBytes) after = drawable_bytes(layer, everywhere);
    ck_assert(g_bytes_equal(before, after));

    g_auto(MrfImage) removed = drawable_read(child(&reply, 1, 4, "Removed by switchable-foe"));
    g_auto(MrfImage) kept = drawable_read(result);
    g_auto(MrfImage) input = drawable_read(damaged);
    for (int y = 0; y < all.height; y++)
        for (int x = 0; x < all.width; x++)
            mrf_image_row(&kept, 0, y)[x] += mrf_image_row(&removed, 0, y)[x] - 0.5f;
    const MrfImage restored = mrf_image_planes(&kept, 0, 1);
    ck_assert_double_le(picture_largest_difference(&restored, &input), 0.51 / 255);
}
END_TEST

START_TEST(a_reference_lines_up_by_the_canvas_and_only_the_selection_counts)
{
    const int clean = clean_layer(3, GIMP_PRECISION_FLOAT_GAMMA);
    const int image = gimp_item_get_image(clean);
    g_auto(MrfImage) scene = drawable_read(clean);
    const MrfImage part = mrf_image_crop(&scene, (MrfRect){30, 20, 100, 90});
    g_auto(MrfImage) noisy = picture_noisy(&part, 0.1f, 1);
    const int layer = layer_add(image, &noisy, 30, 20);
    const int truth = layer_add(image, &part, 30, 20);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 50, 30, 40, 50);
    const Reply reply = compare(layer, "denoise", "gaussian", clean, "removed=yes");
    ck_assert_double_eq_tol(
        cell(&reply, 0, PSNR),
        psnr_in(child(&reply, 0, 2, "gaussian"), truth, (MrfRect){20, 10, 40, 50}), 1e-3);
    int x = 0, y = 0;
    gimp_drawable_offsets(child(&reply, 1, 2, "Removed"), &x, &y);
    ck_assert(x == 50 && y == 30);
}
END_TEST

START_TEST(fills_equal_inpaints_and_are_scored_in_the_hole)
{
    const MrfRect hole = {60, 50, 20, 16};
    const int layer = clean_layer(3, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, hole.x, hole.y, hole.width,
                                hole.height);
    const Reply reply = compare(layer, "inpaint", "patches:seed=3 gaussian", layer, "");
    const int result = child(&reply, 0, 2, "patches:seed=3");
    ck_assert_double_eq_tol(cell(&reply, 1, PSNR),
                            psnr_in(child(&reply, 1, 2, "gaussian"), layer, hole), 1e-3);
    ck_assert(isinf(cell(&reply, 0, INPUT_PSNR)));
    gimp_item_set_visible(reply.values[0].d_layer, FALSE);
    const Reply alone =
        call_procedure("plug-in-mrf-inpaint", GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE,
                       GIMP_PDB_IMAGE, image, GIMP_PDB_DRAWABLE, layer, GIMP_PDB_STRING, "patches",
                       GIMP_PDB_DRAWABLE, -1, GIMP_PDB_STRING, "seed=3");
    assert_success(alone);
    const int merged = gimp_layer_new_from_visible(image, image, "");
    gimp_image_insert_layer(image, merged, -1, 0);
    ck_assert_double_lt(drawables_difference(result, merged), 1e-6);
}
END_TEST

START_TEST(the_sheet_has_each_picture_over_a_label)
{
    const int layer = clean_layer(1, GIMP_PRECISION_U8_GAMMA);
    const Reply reply =
        compare(layer, "denoise", "switchable gaussian", -1, "damage=shot sheet=yes");
    const int shown[] = {layer, child(&reply, 2, 4, "Damaged"), child(&reply, 0, 4, "switchable"),
                         child(&reply, 1, 4, "gaussian")};
    g_auto(MrfImage) sheet = drawable_read(child(&reply, 3, 4, "Sheet"));
    const int gap = 6;
    for (int i = 0; i < 4; i++) {
        const int x = gap + i % 2 * (sheet.width - gap) / 2;
        const int y = gap + i / 2 * (sheet.height - gap) / 2;
        g_auto(MrfImage) picture = drawable_read(shown[i]);
        const MrfImage panel = mrf_image_crop(&sheet, (MrfRect){x, y, 150, 140});
        const MrfImage words = mrf_image_crop(&sheet, (MrfRect){x, y + 140, 50, 20});
        ck_assert_double_eq(picture_largest_difference(&panel, &picture), 0);
        ck_assert_double_gt(picture_mean(&words, 0), 0.03);
    }
}
END_TEST

START_TEST(groups_and_single_pixels_work)
{
    const int layer = noisy_layer(1, 1, 2, GIMP_PRECISION_HALF_LINEAR);
    const Reply reply = compare(layer, "denoise", "all", -1, "damage=random removed=yes sheet=yes");
    child(&reply, 16, 20, "bp-foe");
    ck_assert(isnan(cell(&reply, 0, SSIM)));
    const Reply again = compare(reply.values[0].d_layer, "denoise", "gaussian", layer, "");
    child(&again, 0, 1, "gaussian");
}
END_TEST

START_TEST(errors_name_the_cause_and_leave_nothing)
{
    const int layer = clean_layer(3, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    g_auto(MrfImage) dot = picture_constant(4, 4, 3, 0);
    const int apart = layer_add(image, &dot, 200, 0);
    gimp_image_clean_all(image);
    const struct {
        Reply reply;
        const char *words;
    } cases[] = {
        {compare(layer, "segment", "", -1, ""), "denoise, inpaint"},
        {compare(layer, "denoise", "gaussian bm3d", -1, ""), "\"bm3d\""},
        {compare(layer, "denoise", "", -1, "variance=25"), "0 to 0.25"},
        {compare(layer, "denoise", "", apart, ""), "reference has no visible pixel"},
        {compare(layer, "denoise", "", gimp_image_get_selection(image), ""), "Choose a layer"},
        {compare(layer, "denoise", "gaussian nlmeans:flat-x=5", -1, "damage=shot"), "flat-y"},
        {compare(layer, "inpaint", "", -1, ""), "no selection"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_error(cases[i].reply, cases[i].words);
    ck_assert(!gimp_image_is_dirty(image));
}
END_TEST

START_TEST(the_dialog_chooses_methods_and_remembers_them)
{
    const int layer = clean_layer(3, GIMP_PRECISION_U8_GAMMA);
    const int image = gimp_item_get_image(layer);
    const Reply chosen = call_with_dialog(
        COMPARE, image, layer, "Compare Methods",
        "keys alt+1 alt+2 alt+3 alt+4 alt+3 alt+d Down; enter a 0.005; keys alt+o");
    const int damaged = child(&chosen, 2, 3, "Damaged");
    child(&chosen, 0, 3, "gaussian");
    child(&chosen, 1, 3, "nlmeans");
    ck_assert_double_eq_tol(cell(&chosen, 0, INPUT_PSNR), 23.01, 0.15);
    const Reply repeated = call_from_menu(COMPARE, GIMP_RUN_WITH_LAST_VALS, image, layer);
    ck_assert(drawables_equal(child(&repeated, 2, 3, "Damaged"), damaged, everywhere));
    const Reply reset =
        call_with_dialog(COMPARE, image, layer, "Compare Methods", "keys alt+r alt+o");
    child(&reset, 0, 4, "switchable-foe");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_usual_set_equals_denoise_and_has_no_scores);
    tcase_add_test(tests, the_canvas_shows_the_first_method_as_its_filter_would);
    tcase_add_loop_test(tests, damage_is_scored_against_the_layer, 0, 2);
    tcase_add_test(tests, a_reference_lines_up_by_the_canvas_and_only_the_selection_counts);
    tcase_add_test(tests, fills_equal_inpaints_and_are_scored_in_the_hole);
    tcase_add_test(tests, the_sheet_has_each_picture_over_a_label);
    tcase_add_test(tests, groups_and_single_pixels_work);
    tcase_add_test(tests, errors_name_the_cause_and_leave_nothing);
    tcase_add_test(tests, the_dialog_chooses_methods_and_remembers_them);
}
