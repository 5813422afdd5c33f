/* The switchable MRF's weights, in units of the noise. Each was found by a numerical search for
 * the best PSNR on the training photographs. A "trend" is a power of the noise level, as
 * mrf_observation_trend() takes it. */
#pragma once

enum { MRF_POOLED_ROUNDS = 3 };

/* A link's log-odds are power log(threshold / evidence), and it has the weight length^-falloff. */
typedef struct {
    float threshold, power, falloff;
} MrfLinkRule;

typedef struct {
    float stiffness[2]; /* of luma and chroma */
    float chroma_evidence;
    float pooling; /* the share of the next parallel link's evidence */
    MrfLinkRule link;
} MrfPooledRound;

typedef struct {
    MrfPooledRound rounds[MRF_POOLED_ROUNDS];
    float stiffness_trend[2], threshold_trend, damping;
    /* The rounds are stiffer than they could be if their few sweeps converged. This is for a field
     * that is solved in full. */
    float settled_stiffness[2];
} MrfPooledCalibration;

typedef struct {
    float stiffness[2], stiffness_trend[2];
    float prior_odds, odds_trend; /* tau of equation 9 */
    float off_share;              /* what is left of a link that is off: equation 16 */
    float falloff;
} MrfExactCalibration;

typedef struct {
    float stiffness[2], stiffness_trend[2];
} MrfGaussianCalibration;

/* Pixels that are missing or detached. */
typedef struct {
    float deviation; /* of such a pixel's estimate; white is 1 */
    MrfLinkRule link;
} MrfHoleCalibration;

/* An inlier is Student-t about the mean of its neighbours. */
typedef struct {
    float spread[2];    /* how much of the neighbours' variance counts, for luma and chroma */
    float noise, least; /* how much of the noise's, and the least deviation */
    float freedom;
    float diagonal, detached; /* the say of such neighbours */
    float odds, extreme_odds; /* a bias, and what a lone black or white channel takes from it */
    float doubt;              /* how fast the weight of a doubtful observation falls */
} MrfOutlierCalibration;

/* For grey, then colour. */
extern const MrfPooledCalibration mrf_pooled_calibration[2];
extern const MrfExactCalibration mrf_exact_calibration[2];
extern const MrfGaussianCalibration mrf_gaussian_calibration[2];
extern const MrfHoleCalibration mrf_hole_calibration;
extern const MrfOutlierCalibration mrf_outlier_calibration;
