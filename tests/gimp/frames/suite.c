/* plug-in-mrf-denoise-frames */
#include <math.h>

#include "frames/clips.h"
#include "gimp/harness.h"

#define FRAMES "plug-in-mrf-denoise-frames"

enum { COUNT = 4, WIDTH = 64, HEIGHT = 48 };

static const MrfRect everywhere = {0};
static const MrfMotion drift = {1.5f, 0.5f};

typedef struct {
    int image, layers[COUNT];
} Film;

static Film film_of(const Clip *clip, GimpPrecision precision)
{
    Film film = {.image = image_new(WIDTH, HEIGHT, clip->frames->planes < 3 ? 1 : 3, precision)};
    for (int i = 0; i < clip->count; i++)
        film.layers[i] = layer_add(film.image, &clip->frames[i], 0, 0);
    return film;
}

static Clip clean_clip(int count, int planes)
{
    return clip_panning(count, WIDTH, HEIGHT, planes, drift, 1);
}

static Film noisy_film(int count, int planes, GimpPrecision precision)
{
    g_auto(Clip) clean = clean_clip(count, planes);
    g_auto(Clip) noisy = clip_noisy(&clean, 20 / 255.0f);
    return film_of(&noisy, precision);
}

static Reply call_frames(int layer, const char *method, double strength, const char *options)
{
    return call_procedure(FRAMES, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
                          gimp_item_get_image(layer), GIMP_PDB_DRAWABLE, layer, GIMP_PDB_STRING,
                          method, GIMP_PDB_FLOAT, strength, GIMP_PDB_STRING, options);
}

static Film film_in(Reply reply, int count)
{
    assert_success(reply);
    Film film = {.image = reply.values[0].d_image};
    int found = 0;
    g_autofree int *layers = gimp_image_get_layers(film.image, &found);
    ck_assert_int_eq(found, count);
    for (int i = 0; i < count; i++)
        film.layers[i] = layers[count - 1 - i];
    return film;
}

static int image_count(void)
{
    int count = 0;
    g_free(gimp_image_list(&count));
    return count;
}

static double score(int layer, const MrfImage *truth)
{
    g_auto(MrfImage) pixels = drawable_read(layer);
    return picture_psnr(truth, &pixels);
}

START_TEST(the_new_image_has_the_same_frames_names_and_profile)
{
    static const char *const names[COUNT] = {"Background (40ms)", "\"é\" \\ %s (40ms)(replace)",
                                             "Frame 3 (100ms)(combine)", "Frame #1"};
    const Film film = noisy_film(COUNT, 3, GIMP_PRECISION_U8_GAMMA);
    for (int i = 0; i < COUNT; i++)
        gimp_item_set_name(film.layers[i], names[i]);
    GimpColorProfile *adobe = gimp_color_profile_new_rgb_adobe();
    gimp_image_set_color_profile(film.image, adobe);
    gimp_image_set_resolution(film.image, 123, 234);
    gimp_item_set_visible(film.layers[2], FALSE);
    gimp_image_clean_all(film.image);

    const Reply reply = call_frames(film.layers[1], _i ? "switchable" : "", 1, "");
    const Film result = film_in(reply, COUNT);
    g_auto(Clip) clean = clean_clip(COUNT, 3);
    for (int i = 0; i < COUNT; i++) {
        g_autofree char *name = gimp_item_get_name(result.layers[i]);
        ck_assert_str_eq(name, names[i]);
        ck_assert_int_eq(gimp_item_get_visible(result.layers[i]), i != 2);
        ck_assert_double_gt(score(result.layers[i], &clean.frames[i]), 30);
    }
    ck_assert_int_eq(reply.values[1].d_layer, result.layers[1]);
    ck_assert_int_eq(gimp_image_get_active_layer(result.image), result.layers[1]);
    ck_assert(gimp_image_undo_is_enabled(result.image));
    ck_assert(!gimp_image_is_dirty(film.image));
    double across = 0, down = 0;
    gimp_image_get_resolution(result.image, &across, &down);
    ck_assert(across == 123 && down == 234);
    GimpColorProfile *profile = gimp_image_get_color_profile(result.image);
    ck_assert(profile && gimp_color_profile_is_equal(profile, adobe));
    g_object_unref(profile);
    g_object_unref(adobe);
}
END_TEST

START_TEST(every_precision_is_kept_with_its_alpha)
{
    const int planes = 1 + _i % 4;
    const Film film = noisy_film(2, planes, precisions[_i]);
    const Film result = film_in(call_frames(film.layers[0], "auto", 1, "sigma=20"), 2);
    ck_assert_int_eq(gimp_image_get_precision(result.image), precisions[_i]);
    g_auto(Clip) clean = clean_clip(2, planes);
    const MrfImage colours = mrf_image_planes(&clean.frames[1], 0, planes < 3 ? 1 : 3);
    ck_assert_double_gt(score(result.layers[1], &colours), 27);
    g_auto(MrfImage) before = drawable_read(film.layers[1]),
                     after = drawable_read(result.layers[1]);
    ck_assert_int_eq(after.planes, before.planes);
    if (planes % 2 == 0) {
        const MrfImage was = mrf_image_planes(&before, planes - 1, 1);
        const MrfImage is = mrf_image_planes(&after, planes - 1, 1);
        ck_assert_double_eq(picture_largest_difference(&was, &is), 0);
    }
}
END_TEST

START_TEST(frames_align_by_canvas_position_and_keep_their_offsets)
{
    static const int offsets[COUNT][2] = {{0, 0}, {-20, 7}, {9, -12}, {30, 3}};
    const int image = image_new(WIDTH, HEIGHT, 1, GIMP_PRECISION_FLOAT_GAMMA);
    g_auto(Clip) clean = clean_clip(COUNT, 1);
    for (int i = 0; i < COUNT; i++)
        clip_paint(&clean.frames[i], (MrfMotion){(float)-offsets[i][0], (float)-offsets[i][1]}, 1);
    g_auto(Clip) noisy = clip_noisy(&clean, 20 / 255.0f);
    int layer = -1;
    for (int i = 0; i < COUNT; i++)
        layer = layer_add(image, &noisy.frames[i], offsets[i][0], offsets[i][1]);
    const Film linked = film_in(call_frames(layer, "", 1, "sigma=20"), COUNT);
    const Film alone = film_in(call_frames(layer, "", 1, "sigma=20 radius=0"), COUNT);
    for (int i = 0; i < COUNT; i++) {
        int x = 0, y = 0;
        gimp_drawable_offsets(linked.layers[i], &x, &y);
        ck_assert(x == offsets[i][0] && y == offsets[i][1]);
        ck_assert_double_gt(score(linked.layers[i], &clean.frames[i]),
                            score(alone.layers[i], &clean.frames[i]) + 0.5);
    }
}
END_TEST

START_TEST(a_burst_in_a_group_merges_into_one_new_layer)
{
    const Film film = noisy_film(COUNT, 3, GIMP_PRECISION_U16_GAMMA);
    const Film all = film_in(call_frames(film.layers[0], "", 1, ""), COUNT);
    const int group = gimp_layer_group_new(film.image);
    gimp_image_insert_layer(film.image, group, 0, 0);
    for (int i = 0; i < COUNT; i++)
        gimp_image_reorder_item(film.image, film.layers[i], group, 0);
    const Reply reply = call_frames(film.layers[2], "", 1, "output=active");
    assert_success(reply);
    const int layer = reply.values[1].d_layer;
    ck_assert_int_eq(reply.values[0].d_image, film.image);
    ck_assert_int_eq(image_count(), 2);
    ck_assert_int_eq(gimp_item_get_parent(layer), group);
    ck_assert_int_eq(gimp_image_get_item_position(film.image, layer), 1);
    ck_assert_int_eq(gimp_image_get_active_layer(film.image), layer);
    ck_assert(drawables_equal(layer, all.layers[2], everywhere));
}
END_TEST

START_TEST(unselected_pixels_and_a_strength_of_0_are_exact)
{
    const Film film = noisy_film(2, 3, GIMP_PRECISION_FLOAT_LINEAR);
    const Film idle = film_in(call_frames(film.layers[0], "", 0, ""), 2);
    gimp_image_select_rectangle(film.image, GIMP_CHANNEL_OP_REPLACE, 20, 0, 44, HEIGHT);
    const Film part = film_in(call_frames(film.layers[0], "", 1, ""), 2);
    for (int i = 0; i < 2; i++) {
        ck_assert(drawables_equal(idle.layers[i], film.layers[i], everywhere));
        ck_assert(drawables_equal(part.layers[i], film.layers[i], (MrfRect){0, 0, 20, HEIGHT}));
        ck_assert(!drawables_equal(part.layers[i], film.layers[i], (MrfRect){20, 0, 1, HEIGHT}));
    }
}
END_TEST

START_TEST(skipped_frames_are_linked_to_and_left_out)
{
    const Film film = noisy_film(COUNT, 1, GIMP_PRECISION_U8_GAMMA);
    const Film all = film_in(call_frames(film.layers[0], "", 1, ""), COUNT);
    const Reply reply = call_frames(film.layers[0], "", 1, "skip-first=2 skip-last=1");
    const Film piece = film_in(reply, 1);
    ck_assert_int_eq(reply.values[1].d_layer, piece.layers[0]);
    ck_assert(drawables_equal(piece.layers[0], all.layers[2], everywhere));
}
END_TEST

START_TEST(the_directions_are_a_hidden_layer_on_top)
{
    const Film film = noisy_film(_i + 1, 3, GIMP_PRECISION_U8_GAMMA);
    const Film result = film_in(call_frames(film.layers[0], "", 1, "directions=true"), _i + 2);
    const int layer = result.layers[_i + 1];
    g_autofree char *name = gimp_item_get_name(layer);
    g_auto(MrfImage) picture = drawable_read(layer);
    ck_assert_str_eq(name, "Link directions");
    ck_assert(!gimp_item_get_visible(layer));
    const double redness = picture_mean(&picture, 0) - picture_mean(&picture, 2);
    ck_assert(_i ? redness > 0.1 : redness == 0);
}
END_TEST

START_TEST(partial_frames_are_refused_unless_they_replace)
{
    const Film film = noisy_film(2, 3, GIMP_PRECISION_U8_GAMMA);
    const int part = film.layers[1];
    if (_i) {
        gimp_layer_resize(part, 20, 30, -5, -7);
    } else {
        gimp_item_set_name(part, "Frame 2 (40ms)(combine)");
        gimp_layer_add_alpha(part);
        gimp_image_select_rectangle(film.image, GIMP_CHANNEL_OP_REPLACE, 30, 40, 2, 2);
        gimp_drawable_edit_clear(part);
        gimp_selection_none(film.image);
    }
    const Reply refusal = call_frames(film.layers[0], "", 1, "");
    assert_error(refusal, "Filters > Animation > Unoptimize");
    ck_assert_int_eq(image_count(), 1);
    gimp_item_set_name(part, "Frame 2 (40ms)(replace)");
    const Film result = film_in(call_frames(film.layers[0], "", 1, "sigma=20"), 2);
    ck_assert_int_eq(gimp_drawable_width(result.layers[1]), _i ? 20 : WIDTH);
    g_auto(Clip) clean = clean_clip(1, 3);
    ck_assert_double_gt(score(result.layers[0], clean.frames), 28);
}
END_TEST

START_TEST(bad_input_is_named_and_leaves_nothing)
{
    static const char *const cases[][3] = {
        {"nlmeans", "", "switchable-foe"},
        {"", "radius=17", "0 to 16"},
        {"", "frames=3", "radius"},
        {"", "skip-first=1 skip-last=1", "none of the 2 frames"},
        {"", "skip-first=1 directions=true", "skipped"},
    };
    const Film film = noisy_film(2, 3, GIMP_PRECISION_U8_GAMMA);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Reply reply = call_frames(film.layers[0], cases[i][0], 1, cases[i][1]);
        assert_error(reply, cases[i][2]);
    }
    gimp_image_convert_indexed(film.image, GIMP_CONVERT_DITHER_NONE, GIMP_CONVERT_PALETTE_WEB, 0,
                               FALSE, FALSE, "");
    const Reply reply = call_frames(film.layers[0], "", 1, "");
    assert_error(reply, "Image > Mode > RGB");
    ck_assert_int_eq(image_count(), 1);
    ck_assert_int_eq(layer_count(film.image), 2);
}
END_TEST

START_TEST(the_dialog_makes_the_frame_that_its_slider_shows)
{
    const Film film = noisy_film(COUNT, 3, GIMP_PRECISION_U8_GAMMA);
    const Film expected = film_in(call_frames(film.layers[0], "", 1, "radius=1"), COUNT);
    const Reply reply = call_with_dialog(FRAMES, film.image, film.layers[0], "Denoise Frames",
                                         "enter e 1; keys alt+k Down alt+f Right Right alt+o");
    assert_success(reply);
    ck_assert_int_eq(reply.values[0].d_image, film.image);
    ck_assert(drawables_equal(reply.values[1].d_layer, expected.layers[2], everywhere));

    gimp_image_remove_layer(film.image, reply.values[1].d_layer);
    const Reply again = call_from_menu(FRAMES, GIMP_RUN_WITH_LAST_VALS, film.image, film.layers[3]);
    assert_success(again);
    ck_assert(drawables_equal(again.values[1].d_layer, expected.layers[3], everywhere));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_new_image_has_the_same_frames_names_and_profile, 0, 2);
    tcase_add_loop_test(tests, every_precision_is_kept_with_its_alpha, 0, PRECISION_COUNT);
    tcase_add_test(tests, frames_align_by_canvas_position_and_keep_their_offsets);
    tcase_add_test(tests, a_burst_in_a_group_merges_into_one_new_layer);
    tcase_add_test(tests, unselected_pixels_and_a_strength_of_0_are_exact);
    tcase_add_test(tests, skipped_frames_are_linked_to_and_left_out);
    tcase_add_loop_test(tests, the_directions_are_a_hidden_layer_on_top, 0, 2);
    tcase_add_loop_test(tests, partial_frames_are_refused_unless_they_replace, 0, 2);
    tcase_add_test(tests, bad_input_is_named_and_leaves_nothing);
    tcase_add_test(tests, the_dialog_makes_the_frame_that_its_slider_shows);
}
