#include "gimp/denoise/suite.h"

Reply call_denoise(int image, int drawable, const char *method, double strength,
                   const char *options)
{
    return call_procedure(DENOISE, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE, image,
                          GIMP_PDB_DRAWABLE, drawable, GIMP_PDB_STRING, method, GIMP_PDB_FLOAT,
                          strength, GIMP_PDB_STRING, options);
}

int denoise(int drawable, const char *options)
{
    const Reply reply = call_denoise(gimp_item_get_image(drawable), drawable, "auto", 1, options);
    assert_success(reply);
    return reply.values[0].d_layer;
}

MrfImage noisy_scene(int width, int height, int planes)
{
    MrfImage scene = picture_scene(width, height, planes, 1);
    const MrfImage colours = mrf_image_planes(&scene, 0, planes < 3 ? 1 : 3);
    g_auto(MrfImage) noisy = picture_noisy(&colours, 20 / 255.f, 2);
    mrf_image_copy(&colours, &noisy);
    return scene;
}

int noisy_layer(int width, int height, int planes, GimpPrecision precision)
{
    g_auto(MrfImage) noisy = noisy_scene(width, height, planes);
    return layer_in_new_image(&noisy, precision);
}

double drawables_difference(int a, int b)
{
    g_auto(MrfImage) first = drawable_read(a);
    g_auto(MrfImage) second = drawable_read(b);
    return picture_largest_difference(&first, &second);
}

int large_layer(int width, int height)
{
    const int image = image_new(width, height, 3, GIMP_PRECISION_U8_GAMMA);
    const int layer =
        gimp_layer_new(image, "Large", width, height, GIMP_RGB_IMAGE, 100, GIMP_LAYER_MODE_NORMAL);
    gimp_image_insert_layer(image, layer, 0, 0);
    return layer;
}

void await_layers(int image, int count)
{
    for (int tries = 0; tries < 1200 && layer_count(image) != count; tries++)
        g_usleep(50 * G_TIME_SPAN_MILLISECOND);
    ck_assert_int_eq(layer_count(image), count);
}
