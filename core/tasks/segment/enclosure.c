/* People draw the strokes that discard around an object, a little way off. So the object is likely
 * to end part of the way to them, and to have the colours that are rare in the picture. Neither
 * holds for a sky above a stroke on the ground, so both count by how far the strokes surround. */
#include <math.h>

#include "tasks/segment/terms.h"
#include "tasks/segment/weights.h"

enum { MOST_POSTS = 96 };

/* The prior stops growing a little beyond the strokes, so that clear evidence overrules it. */
static const float furthest = 1.2f;

/* An object is longer than even the strokes suggest in the directions where they are far. */
static const float elongation = 1.7f;

/* The widest gap between the strokes, in turns, at which they count fully and not at all. */
static const float closed_angle = 0.55f, open_angle = 0.7f;

/* Points on the rim of the strokes that discard. */
typedef struct {
    int count;
    float x[MOST_POSTS], y[MOST_POSTS];
    float distance[MOST_POSTS]; /* from a stroke that keeps */
} Fence;

static bool on_rim(const MrfLabelSet *sets, int width, int height, int i)
{
    const int x = i % width;
    const int y = i / width;
    const unsigned around = sets[i - (x > 0)] & sets[i + (x < width - 1)] &
                            sets[i - (y > 0) * width] & sets[i + (y < height - 1) * width];
    return (sets[i] & ~around) >> MRF_DISCARD & 1;
}

static Fence find_fence(const MrfLabelSet *sets, const MrfImage *distance)
{
    const int width = distance->width;
    const int pixels = width * distance->height;
    int rim = 0;
    for (int i = 0; i < pixels; i++)
        rim += sets[i] && on_rim(sets, width, distance->height, i);
    Fence fence = {0};
    for (int i = 0, seen = 0; i < pixels; i++)
        if (sets[i] && on_rim(sets, width, distance->height, i) &&
            seen++ * MOST_POSTS >= fence.count * rim) {
            const int y = i / width;
            fence.x[fence.count] = (float)(i % width);
            fence.y[fence.count] = (float)y;
            fence.distance[fence.count++] = mrf_image_row(distance, 0, y)[i % width] + 1;
        }
    return fence;
}

/* From 0, with all posts to one side of the strokes that keep, to 1 with posts all around. */
static float surround(const Fence *fence, const MrfImage *distance)
{
    float centre_x = 0, centre_y = 0, count = 0;
    for (int y = 0; y < distance->height; y++)
        for (int x = 0; x < distance->width; x++)
            if (mrf_image_row(distance, 0, y)[x] == 0) {
                count++;
                centre_x += ((float)x - centre_x) / count;
                centre_y += ((float)y - centre_y) / count;
            }
    /* The widest angle without a post. */
    float widest = 0;
    float angles[MOST_POSTS];
    for (int i = 0; i < fence->count; i++)
        angles[i] = atan2f(fence->y[i] - centre_y, fence->x[i] - centre_x) / (2 * (float)G_PI);
    for (int i = 0; i < fence->count; i++) {
        float next = 1;
        for (int j = 0; j < fence->count; j++) {
            const float turn = angles[j] - angles[i] + (float)(angles[j] <= angles[i]);
            next = MIN(next, turn);
        }
        widest = MAX(widest, next);
    }
    return count > 0 && fence->count
               ? CLAMP((open_angle - widest) / (open_angle - closed_angle), 0, 1)
               : 0;
}

/* How far the posts near a pixel are from the strokes that keep. */
static float reach_at(const Fence *fence, int x, int y)
{
    float sum = 0, total = 0;
    for (int i = 0; i < fence->count; i++) {
        const float dx = fence->x[i] - (float)x;
        const float dy = fence->y[i] - (float)y;
        const float squared = dx * dx + dy * dy + 9;
        const float weight = 1 / (squared * squared);
        sum += weight * fence->distance[i];
        total += weight;
    }
    return sum / total;
}

static void add_reach(const MrfImage *cost, const Fence *fence, const MrfImage *distance,
                      float weight)
{
    enum { BLOCK = 3 }; /* the reach changes slowly */
    float mean = 0;
    for (int i = 0; i < fence->count; i++)
        mean += fence->distance[i] / (float)fence->count;
    for (int top = 0; top < cost->height; top += BLOCK)
        for (int left = 0; left < cost->width; left += BLOCK) {
            const float reach =
                mean * powf(reach_at(fence, left + BLOCK / 2, top + BLOCK / 2) / mean, elongation);
            for (int y = top; y < MIN(top + BLOCK, cost->height); y++)
                for (int x = left; x < MIN(left + BLOCK, cost->width); x++) {
                    const float way = MIN(mrf_image_row(distance, 0, y)[x] / reach, furthest);
                    mrf_image_row(cost, 0, y)[x] +=
                        weight * (mrf_segment_weights.reach * way - mrf_segment_weights.keep);
                }
        }
}

static void add_rarity(const MrfImage *cost, const MrfColours *colours, const MrfImage *scratch,
                       float weight)
{
    mrf_colours_look_up(colours, &colours->all, scratch);
    double sum = 0;
    for (int y = 0; y < cost->height; y++) {
        float *row = mrf_image_row(scratch, 0, y);
        for (int x = 0; x < cost->width; x++)
            sum += row[x] = logf(row[x]);
    }
    const float mean = (float)(sum / cost->width / cost->height);
    for (int y = 0; y < cost->height; y++)
        for (int x = 0; x < cost->width; x++)
            mrf_image_row(cost, 0, y)[x] +=
                weight * mrf_segment_weights.rarity * (mrf_image_row(scratch, 0, y)[x] - mean);
}

bool mrf_terms_add_enclosure(const MrfImage *cost, const MrfColours *colours,
                             const MrfLabelSet *sets, MrfArena *scratch, GError **error)
{
    MrfImage distance;
    if (!mrf_arena_image(scratch, &distance, cost->width, cost->height, 1, error))
        return false;
    mrf_terms_distance(&distance, sets, MRF_KEEP, NULL);
    const Fence fence = find_fence(sets, &distance);
    const float weight = surround(&fence, &distance);
    if (weight > 0) {
        add_reach(cost, &fence, &distance, weight);
        add_rarity(cost, colours, &distance, weight);
    }
    return true;
}
