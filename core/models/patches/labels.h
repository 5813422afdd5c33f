/* The two steps that alternate on a canvas: choose the labels for the guess, and the guess for the
 * labels. Both give the same result for any number of threads. */
#pragma once

#include "models/patches/canvas.h"

/* One pass of conditional modes. Each node tries its neighbours' labels, and random ones up to
 * `radius` from its own. Afterwards every node that touches the hole has a label. */
void mrf_labels_sweep(const MrfCanvas *canvas, int radius, bool backwards, MrfRandom *random,
                      const MrfContext *context);

/* A thorough search for the first label of one node. */
void mrf_labels_search(const MrfCanvas *canvas, int column, int row, MrfRandom *random,
                       MrfLevel level);

/* Makes the guess in the hole the mean of the patches that cover it, which all have a label. */
void mrf_labels_vote(const MrfCanvas *canvas, const MrfContext *context);

/* Takes the labels of the next coarser level. */
void mrf_labels_inherit(const MrfCanvas *canvas, const MrfCanvas *coarse);
