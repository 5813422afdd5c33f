/* The picture of the mean link directions, after figure 8 of Lin and Fisher. */
#pragma once

#include "mrf/image.h"

/* Fades `frame`, tints it by the direction and length of `directions` if it has colours, and draws
 * a needle for every 16x16 pixels: a dot, and a line to where four such links would lead. */
void mrf_draw_directions(const MrfImage *frame, const MrfImage *directions);
