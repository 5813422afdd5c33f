#include "base/filters/distance.h"

enum { RIGHT, DOWN, DOWN_RIGHT, DOWN_LEFT };

/* `costs` may be NULL. */
static inline void relax(float *restrict to, const float *restrict from, const float *costs,
                         float length, int count)
{
    for (int x = 0; x < count; x++) {
        const float reached = from[x] + (costs ? costs[x] : length);
        to[x] = MIN(to[x], reached);
    }
}

static inline const float *costs_at(const MrfImage *steps, int direction, int x, int y)
{
    return steps ? mrf_image_row(steps, direction, y) + x : NULL;
}

/* `sign` is 1 for down and to the right, and -1 for up and to the left. */
static inline void sweep(const MrfImage *distance, const MrfImage *steps, int sign)
{
    const int width = distance->width;
    const int down = sign > 0;
    for (int i = 0; i < distance->height; i++) {
        const int y = down ? i : distance->height - 1 - i;
        float *row = mrf_image_row(distance, 0, y);
        if (i > 0) {
            const float *last = mrf_image_row(distance, 0, y - sign);
            const int upper = y - down;
            relax(row, last, costs_at(steps, DOWN, 0, upper), 1, width);
            relax(row + down, last + !down, costs_at(steps, DOWN_RIGHT, 0, upper), (float)G_SQRT2,
                  width - 1);
            relax(row + !down, last + down, costs_at(steps, DOWN_LEFT, 1, upper), (float)G_SQRT2,
                  width - 1);
        }
        const float *right = costs_at(steps, RIGHT, 0, y);
        float reached = row[down ? 0 : width - 1];
        for (int j = 1; j < width; j++) {
            const int x = down ? j : width - 1 - j;
            reached += right ? right[x - down] : 1;
            row[x] = reached = MIN(row[x], reached);
        }
    }
}

void mrf_distance_spread(const MrfImage *distance, const MrfImage *steps, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        sweep(distance, steps, 1);
        sweep(distance, steps, -1);
    }
}
