/* plug-in-mrf-denoise, and through it the plug-ins' common code. */
#pragma once

#include <math.h>

#include "gimp/harness.h"

#define DENOISE "plug-in-mrf-denoise"

static const MrfRect everywhere = {0};

Reply call_denoise(int image, int drawable, const char *method, double strength,
                   const char *options);

/* The new layer of a call with the default method and strength, which must succeed. */
int denoise(int drawable, const char *options);

/* picture_scene() with noise of deviation 20 in its colours. Alpha, if any, lies in 0.15 .. 0.85.
 */
MrfImage noisy_scene(int width, int height, int planes);
int noisy_layer(int width, int height, int planes, GimpPrecision precision);

/* Blank, which costs GIMP nothing. */
int large_layer(int width, int height);

/* Waits for what a key press has set off. */
void await_layers(int image, int count);

double drawables_difference(int a, int b);

void add_call_tests(TCase *tests);
void add_dialog_tests(TCase *tests);
void add_format_tests(TCase *tests);
void add_layer_tests(TCase *tests);
void add_pixel_tests(TCase *tests);
