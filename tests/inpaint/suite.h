#pragma once

#include "mrf/inpaint.h"
#include "support/pictures.h"
#include "support/suite.h"

void add_hole_tests(TCase *tests);
void add_method_tests(TCase *tests);
void add_patch_tests(TCase *tests);

MrfInpaintSettings settings_of(const char *method, const char *options);

/* Sets a rectangle, cut to the image, in all planes. */
void paint(const MrfImage *image, MrfRect rect, float value);

/* A selection of one rectangle for `image`. */
MrfImage selection_of(const MrfImage *image, MrfRect rect);

MrfInpaintInput input_of(const MrfImage *image, const MrfImage *selection);

/* A repaired copy; failure fails the test. */
MrfImage repaired(const MrfImage *image, const MrfImage *selection, const char *method,
                  const char *options);

/* The root of the mean squared difference in a rectangle. */
double rms_in(const MrfImage *a, const MrfImage *b, MrfRect rect);
