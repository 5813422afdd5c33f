/* mrf:denoise in graphs, against the plug-in. */
#include "gimp/denoise/suite.h"

typedef struct {
    GeglNode *root, *source, *denoise;
} Graph;

static void graph_clear(Graph *graph)
{
    g_object_unref(graph->root);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

/* A copy, so that the layer may go first. Its corner is at (x, y). */
static GeglBuffer *buffer_of(int layer, int x, int y)
{
    const GeglRectangle rect = {x, y, gimp_drawable_width(layer), gimp_drawable_height(layer)};
    const Babl *format = gimp_drawable_get_format(layer);
    g_autoptr(GBytes) bytes = drawable_bytes(layer, everywhere);
    GeglBuffer *buffer = gegl_buffer_new(&rect, format);
    gegl_buffer_set(buffer, &rect, 0, format, g_bytes_get_data(bytes, NULL), GEGL_AUTO_ROWSTRIDE);
    return buffer;
}

static Graph graph_of(int layer, int x, int y)
{
    g_autoptr(GeglBuffer) buffer = buffer_of(layer, x, y);
    Graph graph = {.root = gegl_node_new()};
    graph.source =
        gegl_node_new_child(graph.root, "operation", "gegl:buffer-source", "buffer", buffer, NULL);
    graph.denoise = gegl_node_new_child(graph.root, "operation", "mrf:denoise", NULL);
    gegl_node_link(graph.source, graph.denoise);
    return graph;
}

/* Asks for strips of `rows` rows, from the bottom up. */
static bool renders(GeglNode *node, int layer, int rows)
{
    const GeglRectangle box = gegl_node_get_bounding_box(node);
    const Babl *format = gimp_drawable_get_format(layer);
    const int stride = box.width * babl_format_get_bytes_per_pixel(format);
    g_autofree uint8_t *pixels = g_malloc0_n(box.height, stride);
    for (int bottom = box.height; bottom > 0; bottom -= rows) {
        const int top = MAX(bottom - rows, 0);
        const GeglRectangle strip = {box.x, box.y + top, box.width, bottom - top};
        gegl_node_blit(node, 1, &strip, format, pixels + top * stride, stride, GEGL_BLIT_DEFAULT);
    }
    g_autoptr(GBytes) made = g_bytes_new_static(pixels, (size_t)box.height * stride);
    g_autoptr(GBytes) expected = drawable_bytes(layer, everywhere);
    return g_bytes_equal(made, expected);
}

START_TEST(pixels_equal_the_plug_ins_at_every_precision)
{
    const int layer = noisy_layer(140, 45, 1 + (_i + _i / 4) % 4, precisions[_i]);
    g_auto(Graph) graph = graph_of(layer, 0, 0);
    ck_assert(renders(graph.denoise, denoise(layer, ""), 45));
}
END_TEST

START_TEST(chunks_and_threads_do_not_matter)
{
    const int layer = noisy_layer(830, 820, 1, GIMP_PRECISION_FLOAT_GAMMA);
    const int expected = denoise(layer, "");
    for (int threads = 1; threads <= 4; threads *= 2) {
        g_object_set(gegl_config(), "threads", threads, NULL);
        g_auto(Graph) graph = graph_of(layer, -37, 1001);
        float middle = 0;
        gegl_node_blit(graph.denoise, 1, &(GeglRectangle){400, 1400, 1, 1}, babl_format("Y' float"),
                       &middle, GEGL_AUTO_ROWSTRIDE, GEGL_BLIT_DEFAULT);
        ck_assert(renders(graph.denoise, expected, threads == 1 ? 820 : 7));
    }
}
END_TEST

START_TEST(it_follows_its_properties)
{
    const int layer = noisy_layer(100, 80, 3, GIMP_PRECISION_U8_GAMMA);
    g_auto(Graph) graph = graph_of(layer, 0, 0);
    GeglNode *node = graph.denoise;
    ck_assert(renders(node, denoise(layer, ""), 16));
    gegl_node_set(node, "quality", 0, "chroma", 2.0, "grain", 0.5, "unclip", FALSE, NULL);
    ck_assert(renders(node, denoise(layer, "quality=fast chroma=2 grain=0.5 unclip=no"), 16));
    gegl_node_set(node, "quality", 1, "chroma", 1.0, "grain", 0.0, "unclip", TRUE, "sigma", 9.0,
                  NULL);
    ck_assert(renders(node, denoise(layer, "sigma=9"), 16));
    gegl_node_set(node, "sigma", -1.0, "flat-x", 30.0, "flat-y", 20.0, "flat-size", 32, NULL);
    ck_assert(renders(node, denoise(layer, "flat-x=30 flat-y=20 flat-size=32"), 16));
    double sigma = 0;
    int side = 0;
    gegl_node_get(node, "sigma", &sigma, "flat-size", &side, NULL);
    ck_assert(sigma == -1 && side == 32);
    gegl_node_set(node, "strength", 0.0, NULL);
    ck_assert(renders(node, layer, 16));
}
END_TEST

START_TEST(it_follows_its_input)
{
    const int first = noisy_layer(100, 80, 3, GIMP_PRECISION_U8_GAMMA);
    const int second = noisy_layer(60, 90, 2, GIMP_PRECISION_U16_GAMMA);
    g_auto(Graph) graph = graph_of(first, 0, 0);
    ck_assert(renders(graph.denoise, denoise(first, ""), 16));

    g_autoptr(GeglBuffer) buffer = buffer_of(second, 0, 0);
    gegl_node_link(
        gegl_node_new_child(graph.root, "operation", "gegl:buffer-source", "buffer", buffer, NULL),
        graph.denoise);
    ck_assert(renders(graph.denoise, denoise(second, ""), 16));

    gimp_drawable_invert(second, FALSE);
    g_autoptr(GeglBuffer) inverted = buffer_of(second, 0, 0);
    gegl_buffer_copy(inverted, NULL, GEGL_ABYSS_NONE, buffer, NULL);
    ck_assert(renders(graph.denoise, denoise(second, ""), 16));
}
END_TEST

/* The one before premultiplies, and the one after would like to work in place. */
START_TEST(it_works_between_other_operations)
{
    const int layer = noisy_layer(100, 80, 4, GIMP_PRECISION_FLOAT_GAMMA);
    g_auto(Graph) graph = graph_of(layer, 0, 0);
    GeglNode *before = gegl_node_new_child(graph.root, "operation", "gegl:convert-format", "format",
                                           babl_format("RaGaBaA float"), NULL);
    GeglNode *after = gegl_node_new_child(graph.root, "operation", "gegl:invert-gamma", NULL);
    gegl_node_link_many(graph.source, before, graph.denoise, after, NULL);
    const int expected = denoise(layer, "");
    gimp_drawable_invert(expected, FALSE);
    for (int pass = 0; pass < 2; pass++) {
        g_autoptr(GeglBuffer) buffer = gimp_drawable_get_buffer(layer);
        gegl_node_blit_buffer(after, buffer, NULL, 0, GEGL_ABYSS_NONE);
        gegl_buffer_flush(buffer);
        ck_assert_double_lt(drawables_difference(layer, expected), 0.5 / 255);
    }
}
END_TEST

static void load_operation(void)
{
    g_autofree char *folder = g_build_filename(g_getenv("MRF_BUILD"), "plugins", "gegl", NULL);
    gegl_load_module_directory(folder);
}

void add_tests(TCase *tests)
{
    load_operation();
    tcase_add_loop_test(tests, pixels_equal_the_plug_ins_at_every_precision, 0, PRECISION_COUNT);
    tcase_add_test(tests, it_follows_its_properties);
    tcase_add_test(tests, it_follows_its_input);
    tcase_add_test(tests, it_works_between_other_operations);
    tcase_add_test(tests, chunks_and_threads_do_not_matter);
}
