#include "models/switchable/calibration.h"

const MrfPooledCalibration mrf_pooled_calibration[2] = {
    {{{{0.29f, 0}, 0, 0.32f, {1.99f, 1.91f, 0.83f}},
      {{0.828f, 0}, 0, 1, {0.71f, 4.08f, 1.76f}},
      {{5.56f, 0}, 0, 0.443f, {0.765f, 1.61f, 2.19f}}},
     {0.698f, 0},
     -0.362f,
     -0.773f},
    {{{{0.339f, 2.36f}, 0.465f, 0.222f, {4.03f, 2.34f, 0.913f}},
      {{0.363f, 16.5f}, 0.246f, 1, {0.832f, 3.2f, 1.85f}},
      {{3.18f, 46}, 1.58f, 0.147f, {0.675f, 1.23f, 2.14f}}},
     {0.667f, 0.354f},
     -0.449f,
     -0.633f},
};

const MrfExactCalibration mrf_exact_calibration[2] = {
    {{1.5f, 0}, {0.5f, 0}, 1, 0.1f, 0.02f, 1},
    {{1, 8}, {0.5f, 0.5f}, 1.5f, 0.1f, 0.02f, 1},
};

const MrfGaussianCalibration mrf_gaussian_calibration[2] = {
    {{0.59f, 0}, {2.12f, 0}},
    {{0.254f, 2.36f}, {2.24f, 1.52f}},
};

const MrfHoleCalibration mrf_hole_calibration = {0.05f, {0.1f, 1, 4}, 1};

const MrfOutlierCalibration mrf_outlier_calibration = {{0.5f, 0.5f}, 1.2f, 0.005f, 4, 0.4f,
                                                       0.05f,        0.1f, 4,      1};
