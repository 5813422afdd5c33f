/* Pairwise potentials. Widths and spans are counted in labels. */
#pragma once

#include "inference/bp/potential.h"

/* min(d^2 / (2 width^2), ceiling) */
MrfBpPotential mrf_potential_truncated(float width, float ceiling, int labels);

/* alpha log(1 + d^2 / (2 width^2)) */
MrfBpPotential mrf_potential_student(float width, float alpha, int labels);

/* The lower envelope of quadratics whose distribution is nearest, by the KL divergence, to that
 * Student-t's over differences up to `span`. Beyond, it is no higher than the Student-t there. */
MrfBpPotential mrf_potential_envelope(float width, float alpha, int quadratics, float span,
                                      int labels);
