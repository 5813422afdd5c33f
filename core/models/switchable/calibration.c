#include "models/switchable/calibration.h"

const MrfPooledCalibration mrf_pooled_calibration[2] = {
    {{{{0.387f, 0}, 0, 0.321f, {1.63f, 1.53f, 0.882f}},
      {{0.709f, 0}, 0, 1, {0.657f, 3.89f, 1.81f}},
      {{6.63f, 0}, 0, 0.61f, {1.07f, 2.08f, 2.19f}}},
     {0.64f, 0},
     -0.324f,
     0.392f,
     {2, 0}},
    {{{{0.267f, 3.1f}, 0.639f, 0.301f, {5.66f, 3.17f, 0.937f}},
      {{0.488f, 20.1f}, 0.382f, 1, {0.674f, 2.52f, 1.98f}},
      {{3.11f, 90.9f}, 2.44f, 0.199f, {0.792f, 1.26f, 2.48f}}},
     {0.67f, 0.355f},
     -0.438f,
     0.491f,
     {1.4f, 15}},
};

const MrfExactCalibration mrf_exact_calibration[2] = {
    {{0.978f, 0}, {1.96f, 0}, 1.2f, 0.612f, 0.0403f, 2.39f},
    {{1.27f, 8.38f}, {2.16f, 1.21f}, 1.2f, 0.0703f, 0.0617f, 1.8f},
};

const MrfGaussianCalibration mrf_gaussian_calibration[2] = {
    {{0.59f, 0}, {2.12f, 0}},
    {{0.254f, 2.36f}, {2.24f, 1.52f}},
};

const MrfHoleCalibration mrf_hole_calibration = {0.00916f, {0.216f, 0.603f, 8}};

const MrfOutlierCalibration mrf_outlier_calibration = {
    {0.104f, 0.353f}, 0.799f, 0.000876f, 3.19f, 0.133f, 0.0131f, -0.48f, 0.583f, 4.11f};
