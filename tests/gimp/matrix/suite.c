/* Every procedure and method, over formats and places, held to what all filters promise. */
#include <math.h>

#include "gimp/matrix/filters.h"

enum { WIDTH = 48, HEIGHT = 40, FORMAT_COUNT = 4 * PRECISION_COUNT };

/* Flags of where the layer lies. */
enum { OFFSET = 1, IN_GROUP = 2, AS_GROUP = 4, SELECTED = 8 };
static const int places[] = {0, OFFSET | SELECTED, AS_GROUP | OFFSET, IN_GROUP | SELECTED, OFFSET};

typedef struct {
    const Filter *filter;
    const char *method;
    int planes, place;
    GimpPrecision precision;
} Case;

static GArray *cases;

static const MrfRect selected = {10, 4, 32, 32};

/* The default method meets every format. Each other one meets half the precisions, both tone
 * curves, and every count of planes. There are five places, so they meet all of those in turn. */
static void list_cases(const Filter *filter)
{
    const MrfChoice *const *methods = filter->settings
                                          ? mrf_settings_find(filter->settings, "method")->choices
                                          : MRF_CHOICES(MRF_CHOICE("", "", ""));
    for (int m = 0; methods[m]; m++)
        for (int i = 0; i < (m ? PRECISION_COUNT / 2 : FORMAT_COUNT); i++) {
            const Case next = {filter, methods[m]->name, 1 + (m ? i + m : i / PRECISION_COUNT) % 4,
                               places[cases->len % G_N_ELEMENTS(places)],
                               precisions[m ? 2 * i + (i + m) % 2 : i % PRECISION_COUNT]};
            g_array_append_val(cases, next);
        }
}

static Stage set_stage(const Case *c, const MrfImage *input, const MrfImage *wanted)
{
    const int margin = c->place & OFFSET ? 3 : 0;
    Stage stage = {.image = image_new(WIDTH + 2 * margin, HEIGHT - margin, c->planes < 3 ? 1 : 3,
                                      c->precision),
                   .x = margin,
                   .y = -margin};
    stage.drawable = stage.layer = layer_add(stage.image, input, stage.x, stage.y);
    if (c->filter->furnish)
        c->filter->furnish(&stage, wanted);
    if (c->place & (IN_GROUP | AS_GROUP)) {
        int count = 0;
        g_autofree int *layers = gimp_image_get_layers(stage.image, &count);
        const int position = gimp_image_get_item_position(stage.image, stage.layer);
        const int group = gimp_layer_group_new(stage.image);
        gimp_image_insert_layer(stage.image, group, 0, position);
        for (int i = c->place & AS_GROUP ? position : count - 1; i >= position; i--)
            gimp_image_reorder_item(stage.image, layers[i], group, 0);
        stage.drawable = c->place & AS_GROUP ? group : stage.layer;
    }
    if (c->place & SELECTED && !c->filter->uses_selection)
        gimp_image_select_rectangle(stage.image, GIMP_CHANNEL_OP_REPLACE, stage.x + selected.x,
                                    stage.y + selected.y, selected.width, selected.height);
    return stage;
}

/* What the canvas shows over black, in the layer's coordinates. Rows above the canvas are 0. */
static MrfImage shown(const Stage *stage)
{
    g_auto(MrfImage) canvas = canvas_read(stage->image);
    const int colours = canvas.planes - 1;
    const MrfImage seen = picture_constant(WIDTH, HEIGHT, colours, 0);
    for (int c = 0; c < colours; c++)
        for (int y = 0; y < canvas.height; y++)
            for (int x = 0; x < WIDTH; x++)
                mrf_image_row(&seen, c, y - stage->y)[x] =
                    mrf_image_row(&canvas, c, y)[x + stage->x] *
                    mrf_image_row(&canvas, colours, y)[x + stage->x];
    return seen;
}

static double psnr_inside(const MrfImage *seen, const MrfImage *wanted)
{
    const MrfImage a = mrf_image_crop(seen, selected), b = mrf_image_crop(wanted, selected);
    return picture_psnr(&a, &b);
}

#define assert_case(condition, c)                                                                \
    ck_assert_msg(condition, "%s: filter %d, %s, %d planes, precision %d, place %d", #condition, \
                  (int)((c)->filter - filters), (c)->method, (c)->planes, (c)->precision,        \
                  (c)->place)

/* Makes the call, checks all that needs no second one, and returns what the canvas then shows. */
static MrfImage run_case(const Case *c, const MrfImage *input, const MrfImage *wanted)
{
    static const MrfRect all = {0};
    const Stage stage = set_stage(c, input, wanted);
    const int selection = gimp_image_get_selection(stage.image);
    g_autoptr(GBytes) pixels = drawable_bytes(stage.layer, all);
    g_autoptr(GBytes) coverage = drawable_bytes(selection, all);
    g_auto(MrfImage) before = shown(&stage);

    const Reply reply = c->filter->call(&stage, c->method);
    assert_success(reply);
    const int result = reply.values[0].d_layer;
    assert_case(gimp_item_get_parent(result) == gimp_item_get_parent(stage.drawable), c);
    assert_case(gimp_image_get_item_position(stage.image, result) + 1 ==
                    gimp_image_get_item_position(stage.image, stage.drawable),
                c);
    const int active = gimp_image_get_active_drawable(stage.image);
    assert_case(active == result || gimp_item_get_parent(active) == result, c);
    g_autoptr(GBytes) pixels_after = drawable_bytes(stage.layer, all);
    g_autoptr(GBytes) coverage_after = drawable_bytes(selection, all);
    assert_case(g_bytes_equal(pixels, pixels_after) && g_bytes_equal(coverage, coverage_after), c);
    assert_case(gimp_image_get_precision(stage.image) == c->precision, c);

    const MrfImage after = shown(&stage);
    assert_case(psnr_inside(&after, wanted) > psnr_inside(&before, wanted) + c->filter->gain, c);
    if (!gimp_selection_is_empty(stage.image)) {
        const MrfRect beside = {0, 0, selected.x, HEIGHT};
        const MrfImage was = mrf_image_crop(&before, beside), is = mrf_image_crop(&after, beside);
        assert_case(picture_largest_difference(&was, &is) < 1e-5, c);
    }
    return after;
}

START_TEST(each_does_its_job_and_nothing_else)
{
    const Case *c = &g_array_index(cases, Case, _i);
    g_auto(MrfImage) wanted = clean_picture(WIDTH, HEIGHT, c->planes);
    g_auto(MrfImage) input = picture_copy(&wanted);
    c->filter->pose(&input, &wanted);
    g_auto(MrfImage) first = run_case(c, &input, &wanted);
    if (c->planes % 2 || _i % 3)
        return;
    const MrfImage colours = mrf_image_planes(&input, 0, c->planes - 1);
    const MrfImage hidden = mrf_image_crop(&colours, (MrfRect){0, 0, HIDDEN_COLUMNS, HEIGHT});
    mrf_image_fill(&hidden, 1);
    g_auto(MrfImage) second = run_case(c, &input, &wanted);
    assert_case(picture_largest_difference(&first, &second) == 0, c);
}
END_TEST

/* A blank layer costs GIMP nothing, and no machine holds a result of its 69 gigapixels. Inpaint's
 * cost follows the hole instead. */
START_TEST(a_job_too_large_is_refused_with_its_estimate)
{
    enum { SIDE = 1 << 18 };
    Stage stage = {.image = image_new(WIDTH, HEIGHT, 3, GIMP_PRECISION_DOUBLE_LINEAR)};
    gimp_image_undo_disable(stage.image);
    g_auto(MrfImage) small = clean_picture(WIDTH, HEIGHT, 3);
    stage.drawable = stage.layer =
        gimp_layer_new(stage.image, "", SIDE, SIDE, GIMP_RGB_IMAGE, 100, GIMP_LAYER_MODE_NORMAL);
    gimp_image_insert_layer(stage.image, stage.layer, 0, 0);
    if (_i == SEGMENT)
        filters[_i].furnish(&stage, &small);
    const int layers = layer_count(stage.image);
    const Reply reply = filters[_i].call(&stage, "");
    assert_error(reply, "This needs about");
    ck_assert_int_eq(layer_count(stage.image), layers);
}
END_TEST

void add_tests(TCase *tests)
{
    cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (int i = 0; i < FILTER_COUNT; i++)
        list_cases(&filters[i]);
    tcase_add_loop_test(tests, each_does_its_job_and_nothing_else, 0, (int)cases->len);
    tcase_add_loop_test(tests, a_job_too_large_is_refused_with_its_estimate, 0, INPAINT);
}
