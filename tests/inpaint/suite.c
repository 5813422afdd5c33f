#include "inpaint/suite.h"

#include <math.h>

MrfInpaintSettings settings_of(const char *method, const char *options)
{
    MrfInpaintSettings settings;
    mrf_settings_reset(mrf_inpaint_settings, &settings);
    ck_assert(mrf_setting_parse(mrf_inpaint_settings, &settings, method, NULL));
    ck_assert(
        mrf_settings_parse(mrf_inpaint_settings, &settings, MRF_SETTINGS_OPTIONS, options, NULL));
    return settings;
}

void paint(const MrfImage *image, MrfRect rect, float value)
{
    const MrfImage view = mrf_image_crop(image, mrf_rect_intersect(rect, mrf_image_bounds(image)));
    mrf_image_fill(&view, value);
}

MrfImage selection_of(const MrfImage *image, MrfRect rect)
{
    const MrfImage selection = picture_constant(image->width, image->height, 1, 0);
    paint(&selection, rect, 1);
    return selection;
}

MrfInpaintInput input_of(const MrfImage *image, const MrfImage *selection)
{
    return (MrfInpaintInput){
        mrf_source_from_image(image),
        .selection = {mrf_source_from_image(selection), mrf_image_bounds(selection)}};
}

MrfImage repaired(const MrfImage *image, const MrfImage *selection, const char *method,
                  const char *options)
{
    const MrfInpaintSettings settings = settings_of(method, options);
    const MrfContext context = mrf_context_new(1);
    const MrfImage result = picture_copy(image);
    g_autoptr(GError) error = NULL;
    if (!mrf_inpaint_image(&result, selection, &settings, &context, &error))
        ck_abort_msg("%s", error->message);
    return result;
}

double rms_in(const MrfImage *a, const MrfImage *b, MrfRect rect)
{
    const MrfImage first = mrf_image_crop(a, rect);
    const MrfImage second = mrf_image_crop(b, rect);
    return pow(10, -picture_psnr(&first, &second) / 20);
}

void add_tests(TCase *tests)
{
    add_hole_tests(tests);
    add_method_tests(tests);
    add_patch_tests(tests);
}
