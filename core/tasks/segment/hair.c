#include "tasks/segment/hair.h"

#include "base/filters/blur.h"
#include "base/filters/interpolate.h"
#include "tasks/segment/seeds.h"

/* Mixtures are half trusted at this doubt. */
static const float hair_doubt = 0.22f;

/* The mean height of the ridges in alpha at which an edge starts to be hair, and is so wholly. */
static const float few_strands = 0.0025f, many_strands = 0.007f;

/* About the width of a strand, in the top level's pixels. */
static const float strand_width = 0.35f;

/* Single pixels and no means, so that the colours' spread includes texture and noise. */
static bool sample(MrfOutline *outline, const MrfHair *hair, const MrfPyramidLevel *top, int label,
                   MrfArena *arena, GError **error)
{
    const MrfImage *pixels = &hair->picture.pixels;
    const int width = top->pixels.width;
    const int height = top->pixels.height;
    bool *missing = mrf_arena_new_array(arena, bool, (size_t)width *height, error);
    *outline = (MrfOutline){.missing = missing, .missing_stride = width};
    if (!missing ||
        !mrf_arena_image(arena, &outline->pixels, width, height, pixels->planes, error) ||
        !mrf_arena_image(arena, &outline->inside, width, height, 1, error) ||
        !mrf_arena_image(arena, &outline->depth, width, height, 1, error))
        return false;
    for (int y = 0; y < height; y++) {
        const int v = mrf_rescale(y, height, pixels->height);
        for (int x = 0; x < width; x++) {
            const int u = mrf_rescale(x, width, pixels->width);
            for (int c = 0; c < pixels->planes; c++)
                mrf_image_row(&outline->pixels, c, y)[x] = mrf_image_row(pixels, c, v)[u];
            missing[y * width + x] = mrf_outline_lacks(&hair->picture, u, v);
            mrf_image_row(&outline->inside, 0, y)[x] =
                (float)(*mrf_level_labels(top, x, y) == label);
        }
    }
    mrf_outline_find_depth(outline);
    return true;
}

/* How much alpha goes to and fro on a short line, along each axis in turn. Across an edge, however
 * soft, it only rises. */
static float ridge_at(const MrfHair *hair, int x, int y)
{
    const MrfImage *pixels = &hair->picture.pixels;
    const int step = MAX((int)(strand_width / hair->across + 0.5f), 1);
    const int dx = (x + y) % 2 * step;
    enum { POINTS = 5 };
    float alpha[POINTS], trust = 1, travel = 0;
    for (int i = 0; i < POINTS; i++) {
        const int u = mrf_rescale(x, hair->depth.width, pixels->width) + (i - POINTS / 2) * dx;
        const int v =
            mrf_rescale(y, hair->depth.height, pixels->height) + (i - POINTS / 2) * (step - dx);
        float pixel[3];
        if (!mrf_outline_read(&hair->picture, CLAMP(u, 0, pixels->width - 1),
                              CLAMP(v, 0, pixels->height - 1), pixel))
            return 0;
        const MrfMixture mixture = mrf_mixtures_at(&hair->mixtures, (float)x, (float)y, pixel,
                                                   mrf_image_row(&hair->depth, 0, y)[x]);
        trust = MIN(trust, mrf_mixture_trust(&mixture, hair_doubt));
        if (trust == 0)
            return 0;
        alpha[i] = mixture.alpha;
        travel += i ? fabsf(alpha[i] - alpha[i - 1]) : 0;
    }
    return trust * (travel - fabsf(alpha[POINTS - 1] - alpha[0])) / (2 * (POINTS - 1));
}

bool mrf_hair_init(MrfHair *hair, const MrfPyramid *pyramid, int label, double reach,
                   MrfArena *arena, GError **error)
{
    const MrfPyramidLevel *top = mrf_pyramid_top(pyramid);
    const MrfImage *pixels = &pyramid->levels[0].pixels;
    const int width = top->pixels.width;
    const int height = top->pixels.height;
    const float span = (float)(reach / top->shrink);
    *hair = (MrfHair){
        .picture = {*pixels, .missing = pyramid->missing, .missing_stride = pixels->width},
        .across = (float)width / (float)pixels->width,
        .down = (float)height / (float)pixels->height,
    };
    MrfOutline outline;
    if (!sample(&outline, hair, top, label, arena, error) ||
        !mrf_mixtures_init(&hair->mixtures, &outline, MAX((int)(span + 0.5f), 2), arena, error) ||
        !mrf_arena_image(arena, &hair->depth, width, height, 1, error) ||
        !mrf_arena_image(arena, &hair->share, width, height, 1, error))
        return false;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const float depth = mrf_outline_signed_depth(&outline, x, y);
            mrf_image_row(&hair->depth, 0, y)[x] = depth;
            mrf_image_row(&hair->share, 0, y)[x] = fabsf(depth) < span ? ridge_at(hair, x, y) : 0;
        }
    if (!mrf_blur(&hair->share, (float)hair->mixtures.reach, arena, error))
        return false;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float *share = &mrf_image_row(&hair->share, 0, y)[x];
            *share = CLAMP((*share - few_strands) / (many_strands - few_strands), 0, 1) *
                     mrf_reach_fade(mrf_image_row(&outline.depth, 0, y)[x], span);
        }
    return true;
}

bool mrf_hair_meets(const MrfHair *hair, MrfRect rect)
{
    const MrfRect under = {(int)((float)rect.x * hair->across), (int)((float)rect.y * hair->down),
                           (int)((float)rect.width * hair->across) + 2,
                           (int)((float)rect.height * hair->down) + 2};
    const MrfRect near =
        mrf_rect_intersect(mrf_rect_grow(under, 1), mrf_image_bounds(&hair->share));
    for (int y = near.y; y < near.y + near.height; y++)
        for (int x = near.x; x < near.x + near.width; x++)
            if (mrf_image_row(&hair->share, 0, y)[x] > 0)
                return true;
    return false;
}

/* From 0 to 1: how far a gap to the background looks like a shaded part of the object. */
static float shadiness(const MrfMixture *mixture)
{
    float lit = 0;
    for (int c = 0; c < 3; c++)
        lit = MAX(lit, mixture->back[c] / MAX(mixture->front[c], 1e-20f));
    return CLAMP(2 - 2 * lit, 0, 1);
}

float mrf_hair_weigh(const MrfHair *hair, int x, int y, MrfMixture *mixture)
{
    const float u = ((float)x + 0.5f) * hair->across - 0.5f;
    const float v = ((float)y + 0.5f) * hair->down - 0.5f;
    const float share = mrf_interpolate(&hair->share, 0, u, v);
    float pixel[3];
    if (share <= 0 || !mrf_outline_read(&hair->picture, x, y, pixel))
        return 0;
    const float depth = mrf_interpolate(&hair->depth, 0, u, v);
    *mixture = mrf_mixtures_at(&hair->mixtures, u, v, pixel, depth);
    return share * mrf_mixture_trust(mixture, hair_doubt) *
           (1 - CLAMP(depth + 0.5f, 0, 1) * shadiness(mixture));
}
