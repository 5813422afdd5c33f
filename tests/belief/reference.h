/* Belief propagation and enumeration as plainly as they can be written: the truth for the tests,
 * and the yardstick for the benchmarks. */
#pragma once

#include "inference/bp/bp.h"

/* Either `potential`, between neighbours, or `experts`, on 2x2 squares. */
typedef struct {
    MrfBp bp;
    MrfImage step;
    const MrfBpPotential *potential;
    const MrfBpExperts *experts;
} Problem;

/* Both fill the problem's estimate and deviation. Propagation has the product's schedule. */
void reference_propagate(const Problem *problem);
void reference_enumerate(const Problem *problem);

/* The product's own propagation. */
bool problem_solve(const Problem *problem, MrfArena *arena, const MrfContext *context);
