#include "gimp/segment/stack.h"

int stack_add_strokes(int image, const MrfStrokes *strokes, int x, int y)
{
    g_auto(MrfImage) pixels = scene_stroke_pixels(strokes);
    const bool grey = gimp_image_base_type(image) == GIMP_GRAY;
    const MrfImage planes = mrf_image_planes(&pixels, grey ? 2 : 0, grey ? 2 : 4);
    return layer_add(image, &planes, x, y);
}

Stack stack_new(int width, int height, int colours, GimpPrecision precision, bool painted)
{
    g_auto(MrfImage) disc = scene_disc(width, height, 2);
    g_auto(MrfImage) picture = scene_picture(&disc, colours, 0.004f);
    g_autoptr(MrfStrokes) strokes = colours == 1
                                        ? scene_strokes(width, height, MRF_INK_WHITE, MRF_INK_BLACK)
                                        : scene_strokes(width, height, MRF_INK_GREEN, MRF_INK_RED);
    const int photograph = layer_in_new_image(&picture, precision);
    const int image = gimp_item_get_image(photograph);
    gimp_detach_parasite(SEGMENT);
    return (Stack){image, photograph, painted ? stack_add_strokes(image, strokes, 0, 0) : -1};
}

Reply call_segment(Stack stack, const char *options)
{
    return call_procedure(SEGMENT, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
                          stack.image, GIMP_PDB_DRAWABLE, stack.photograph, GIMP_PDB_DRAWABLE,
                          stack.strokes, GIMP_PDB_STRING, options);
}

void assert_is_disc(int drawable)
{
    g_auto(MrfImage) matte = drawable_read(drawable);
    g_auto(MrfImage) disc = scene_disc(matte.width, matte.height, 2);
    ck_assert_double_le(picture_largest_difference(&disc, &matte), 0.08);
}
