#include "tasks/frames/directions.h"

#include <math.h>

enum { SPACING = 16, NEEDLE_FRAMES = 4, LONGEST_NEEDLE = 2 * SPACING };

/* Hue is the direction: red to the right, then through green below and blue above. */
static void tint(const MrfImage *frame, const MrfImage *directions, int x, int y)
{
    static const float hues[3][2] = {{1, 0}, {-0.5f, 0.866f}, {-0.5f, -0.866f}};
    const float dx = mrf_image_row(directions, 0, y)[x], dy = mrf_image_row(directions, 1, y)[x];
    const float saturation = frame->planes == 3 ? 0.3f / (1 + hypotf(dx, dy)) : 0;
    float grey = 0;
    for (int c = 0; c < frame->planes; c++)
        grey += mrf_image_row(frame, c, y)[x] / (float)frame->planes;
    for (int c = 0; c < frame->planes; c++)
        mrf_image_row(frame, c, y)[x] =
            0.35f + 0.35f * CLAMP(grey, 0, 1) + saturation * (hues[c][0] * dx + hues[c][1] * dy);
}

static void paint(const MrfImage *frame, MrfRect rect, float value)
{
    rect = mrf_rect_intersect(rect, mrf_image_bounds(frame));
    if (mrf_rect_is_empty(rect))
        return;
    const MrfImage spot = mrf_image_crop(frame, rect);
    mrf_image_fill(&spot, value);
}

static void draw_needle(const MrfImage *frame, const MrfImage *directions, int x, int y)
{
    const float dx = mrf_image_row(directions, 0, y)[x], dy = mrf_image_row(directions, 1, y)[x];
    const float length = hypotf(dx, dy);
    for (int i = 1; i <= (int)MIN(NEEDLE_FRAMES * length, LONGEST_NEEDLE); i++)
        paint(frame,
              (MrfRect){x + (int)lrintf((float)i * dx / length),
                        y + (int)lrintf((float)i * dy / length), 1, 1},
              0);
    paint(frame, (MrfRect){x - 1, y - 1, 2, 2}, 1);
}

void mrf_draw_directions(const MrfImage *frame, const MrfImage *directions)
{
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++)
            tint(frame, directions, x, y);
    for (int y = SPACING / 2; y < frame->height; y += SPACING)
        for (int x = SPACING / 2; x < frame->width; x += SPACING)
            draw_needle(frame, directions, x, y);
}
