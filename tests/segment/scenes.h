/* Synthetic objects with a known matte, and strokes for them. The caller clears each image. */
#pragma once

#include "mrf/strokes.h"

extern const float scene_front[3], scene_back[3];

/* A matte with a disc in the middle, of a radius of 0.28 times the shorter side. Its edge fades
 * over `blur` pixels. */
MrfImage scene_disc(int width, int height, float blur);

/* Sets a rectangle of one plane. */
void scene_fill(const MrfImage *image, MrfRect rect, float value);

/* The front colour over the back one, mixed in linear light, with noise. */
MrfImage scene_picture(const MrfImage *matte, int colours, float sigma);

/* One stroke in the disc, and one near each of the left and right borders. */
MrfStrokes *scene_strokes(int width, int height, MrfInk keep, MrfInk discard);

/* As RGB with alpha. */
MrfImage scene_stroke_pixels(const MrfStrokes *strokes);

/* The intersection over the union of the pixels above a half. */
double scene_iou(const MrfImage *a, const MrfImage *b);
