/* The energy of the difference between two neighbours, as belief propagation takes it. */
#pragma once

enum { MRF_BP_MAX_LABELS = 256, MRF_BP_MAX_QUADRATICS = 16 };

/* With quadratics, the energy of a difference d is the least of `ceiling` and of each
 * curvature d^2 + offset, and max-product messages are distance transforms. Without, it is
 * alpha log(1 + sharpness d^2), and messages try every pair of labels. d is counted in labels. */
typedef struct {
    int quadratics;
    float curvature[MRF_BP_MAX_QUADRATICS]; /* positive and falling */
    float offset[MRF_BP_MAX_QUADRATICS];
    float ceiling;
    float alpha, sharpness;

    /* The largest difference at which each quadratic is the least. */
    float reach[MRF_BP_MAX_QUADRATICS];
    /* At MRF_BP_MAX_LABELS + k: the most that the energy can differ between two labels that are k
     * apart. A label that costs more than the best one by this much never wins. The tail lets a
     * vector run over. */
    float slack[2 * MRF_BP_MAX_LABELS + 16];
} MrfBpPotential;

/* Fills `reach`, and `slack` for this many labels, once the rest is set. */
void mrf_bp_potential_finish(MrfBpPotential *potential, int labels);

float mrf_bp_potential_energy(const MrfBpPotential *potential, float difference);
