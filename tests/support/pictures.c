#include "support/pictures.h"

#include <math.h>

#include "base/random.h"

MrfImage picture_constant(int width, int height, int planes, float value)
{
    MrfImage image;
    if (!mrf_image_init(&image, width, height, planes, NULL))
        g_error("No memory for a test picture");
    mrf_image_fill(&image, value);
    return image;
}

MrfImage picture_copy(const MrfImage *image)
{
    const MrfImage copy = picture_constant(image->width, image->height, image->planes, 0);
    mrf_image_copy(&copy, image);
    return copy;
}

static void paint_disc(const MrfImage *image, MrfRandom *random)
{
    const int cx = mrf_random_below(random, image->width);
    const int cy = mrf_random_below(random, image->height);
    const int radius = 4 + (int)(36 * powf(mrf_random_uniform(random), 3));
    const float grey = 0.3f + 0.4f * mrf_random_uniform(random);
    const float slope = 0.1f * (mrf_random_uniform(random) - 0.5f) / (float)radius;
    const MrfRect box =
        mrf_rect_intersect(mrf_rect_grow((MrfRect){cx, cy, 1, 1}, radius), mrf_image_bounds(image));
    for (int plane = 0; plane < image->planes; plane++) {
        const float tone = grey + 0.15f * (mrf_random_uniform(random) - 0.5f);
        for (int y = box.y; y < box.y + box.height; y++)
            for (int x = box.x; x < box.x + box.width; x++) {
                const float inside = (float)radius - hypotf((float)(x - cx), (float)(y - cy));
                float *value = &mrf_image_row(image, plane, y)[x];
                *value += CLAMP(inside, 0, 1) * (tone + slope * (float)(x - cx + y - cy) - *value);
            }
    }
}

MrfImage picture_scene(int width, int height, int planes, uint64_t seed)
{
    const MrfImage image = picture_constant(width, height, planes, 0.5f);
    MrfRandom random = mrf_random_new(seed, 0);
    for (int i = 0; i < 2 + width * height / 500; i++)
        paint_disc(&image, &random);
    return image;
}

MrfImage picture_noisy(const MrfImage *clean, float sigma, uint64_t seed)
{
    const MrfImage noisy = picture_copy(clean);
    MrfRandom random = mrf_random_new(seed, 1);
    for (int plane = 0; plane < noisy.planes; plane++)
        for (int y = 0; y < noisy.height; y++)
            for (int x = 0; x < noisy.width; x++)
                mrf_image_row(&noisy, plane, y)[x] += sigma * mrf_random_normal(&random);
    return noisy;
}

void picture_add_shots(const MrfImage *image, float density, bool extreme, uint64_t seed)
{
    MrfRandom random = mrf_random_new(seed, 2);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            const float grey = mrf_random_uniform(&random);
            const MrfImage pixel = mrf_image_crop(image, (MrfRect){x, y, 1, 1});
            if (mrf_random_chance(&random, density))
                mrf_image_fill(&pixel, extreme ? roundf(grey) : grey);
        }
}

typedef struct {
    double mean_square, largest;
} Difference;

static Difference difference(const MrfImage *a, const MrfImage *b)
{
    double squares = 0;
    double largest = 0;
    for (int plane = 0; plane < a->planes; plane++)
        for (int y = 0; y < a->height; y++)
            for (int x = 0; x < a->width; x++) {
                const double gap = mrf_image_row(a, plane, y)[x] - mrf_image_row(b, plane, y)[x];
                squares += gap * gap;
                largest = fmax(largest, fabs(gap));
            }
    return (Difference){squares / a->planes / a->height / a->width, isnan(squares) ? NAN : largest};
}

double picture_psnr(const MrfImage *a, const MrfImage *b)
{
    return -10 * log10(difference(a, b).mean_square);
}

double picture_largest_difference(const MrfImage *a, const MrfImage *b)
{
    return difference(a, b).largest;
}

double picture_mean(const MrfImage *image, int plane)
{
    double sum = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            sum += mrf_image_row(image, plane, y)[x];
    return sum / image->width / image->height;
}
