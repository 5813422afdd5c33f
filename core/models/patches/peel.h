/* The first guess, grown inwards patch by patch. */
#pragma once

#include "models/patches/canvas.h"

/* Gives every pixel of the hole a guess that is trusted, and some of the nodes a label. */
bool mrf_peel(const MrfCanvas *canvas, MrfRandom *random, MrfLevel level, MrfArena *scratch,
              GError **error);
