#include "segment/scenes.h"

#include <math.h>

#include "support/pictures.h"
#include "support/suite.h"

const float scene_front[3] = {0.8f, 0.55f, 0.3f};
const float scene_back[3] = {0.2f, 0.35f, 0.6f};

MrfImage scene_disc(int width, int height, float blur)
{
    MrfImage matte = picture_constant(width, height, 1, 0);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const double depth =
                0.28 * MIN(width, height) - hypot(x + 0.5 - width / 2.0, y + 0.5 - height / 2.0);
            mrf_image_row(&matte, 0, y)[x] =
                blur > 0 ? (float)CLAMP(0.5 + depth / blur, 0, 1) : (float)(depth > 0);
        }
    return matte;
}

void scene_fill(const MrfImage *image, MrfRect rect, float value)
{
    const MrfImage part = mrf_image_crop(image, rect);
    mrf_image_fill(&part, value);
}

static float mix(float front, float back, float alpha)
{
    if (alpha == 0 || alpha == 1)
        return alpha == 1 ? front : back;
    const double light =
        alpha * pow((front + 0.055) / 1.055, 2.4) + (1 - alpha) * pow((back + 0.055) / 1.055, 2.4);
    return (float)(1.055 * pow(light, 1 / 2.4) - 0.055);
}

MrfImage scene_picture(const MrfImage *matte, int colours, float sigma)
{
    MrfImage clean = picture_constant(matte->width, matte->height, colours, 0);
    for (int c = 0; c < colours; c++)
        for (int y = 0; y < matte->height; y++)
            for (int x = 0; x < matte->width; x++)
                mrf_image_row(&clean, c, y)[x] =
                    mix(scene_front[c], scene_back[c], mrf_image_row(matte, 0, y)[x]);
    if (sigma == 0)
        return clean;
    const MrfImage noisy = picture_noisy(&clean, sigma, 1);
    mrf_image_clear(&clean);
    return noisy;
}

MrfStrokes *scene_strokes(int width, int height, MrfInk keep, MrfInk discard)
{
    MrfStrokes *strokes = mrf_strokes_new(width, height);
    mrf_strokes_paint(strokes, (MrfPoint){0.5 * width, 0.4 * height},
                      (MrfPoint){0.5 * width, 0.6 * height}, 4, keep);
    for (int side = 0; side < 2; side++) {
        const double x = (0.08 + 0.84 * side) * width;
        mrf_strokes_paint(strokes, (MrfPoint){x, 0.1 * height}, (MrfPoint){x, 0.35 * height}, 4,
                          discard);
    }
    return strokes;
}

MrfImage scene_stroke_pixels(const MrfStrokes *strokes)
{
    const MrfSource source = mrf_strokes_source(strokes);
    MrfImage pixels = picture_constant(source.width, source.height, 4, 0);
    ck_assert(source.read(source.data, mrf_source_bounds(&source), &pixels, NULL));
    return pixels;
}

double scene_iou(const MrfImage *a, const MrfImage *b)
{
    int both = 0, either = 0;
    for (int y = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++) {
            const int count =
                (mrf_image_row(a, 0, y)[x] > 0.5f) + (mrf_image_row(b, 0, y)[x] > 0.5f);
            both += count == 2;
            either += count > 0;
        }
    return (double)both / either;
}
