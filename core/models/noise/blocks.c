#include "models/noise/blocks.h"

#include <math.h>

#include "base/colour.h"
#include "base/memory.h"

enum { SIDE = 8 };

/* Odd strides meet a JPEG's grid at every phase. A small sample needs every block it has. */
static int stride_for(size_t pixels)
{
    return pixels > 300000 ? 9 : pixels > 60000 ? 7 : pixels > 12000 ? 5 : pixels > 1500 ? 3 : 1;
}

static int places(int length, int stride)
{
    return length < SIDE ? 0 : (length - SIDE) / stride + 1;
}

typedef enum { USABLE, CLIPPED, CONSTANT, MISSING } Kind;

/* Noise is weaker where a channel is often at either end of its range. */
static Kind classify(const MrfImage *band, int left)
{
    int changes = 0, most_clipped = 0;
    for (int plane = 0; plane < band->planes; plane++) {
        const float *block = mrf_image_row(band, plane, 0) + left;
        int clipped = 0, missing = 0;
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                const float value = block[y * band->row_stride + x];
                clipped += (value == 0) | (value == 1);
                changes += value != block[0];
                missing += isnan(value);
            }
        if (missing)
            return MISSING;
        most_clipped = MAX(most_clipped, clipped);
    }
    return !changes ? CONSTANT : most_clipped > 14 ? CLIPPED : USABLE;
}

typedef struct {
    int stride;
    Kind worst; /* to accept */
    int kinds[MISSING + 1];
    const MrfBlockKernels *kernels;
} Survey;

static bool add_window(MrfBlocks *blocks, const MrfImage *window, Survey *survey, GError **error)
{
    g_auto(MrfImage) opponent = {0};
    if (!mrf_image_init(&opponent, window->width, SIDE, window->planes, error))
        return false;
    for (int y = 0; y + SIDE <= window->height; y += survey->stride) {
        const MrfImage band = mrf_image_crop(window, (MrfRect){0, y, window->width, SIDE});
        mrf_colour_to_opponent(&opponent, &band);
        for (int x = 0; x + SIDE <= window->width; x += survey->stride) {
            const Kind kind = classify(&band, x);
            survey->kinds[kind]++;
            if (kind > survey->worst)
                continue;
            float *power = blocks->power + (size_t)blocks->count * blocks->bands;
            float luma = 0;
            for (int plane = window->planes - 1; plane >= 0; plane--)
                luma = survey->kernels->power(power + plane * MRF_NOISE_BANDS,
                                              mrf_image_row(&opponent, plane, 0) + x,
                                              opponent.row_stride);
            blocks->tone[blocks->count++] = luma / sqrtf((float)window->planes);
        }
    }
    return true;
}

bool mrf_blocks_init(MrfBlocks *blocks, const MrfSample *sample, MrfLevel level, GError **error)
{
    const int stride = stride_for(sample->pixels);
    size_t most = 0;
    for (int i = 0; i < sample->count; i++)
        most += (size_t)places(sample->windows[i].width, stride) *
                places(sample->windows[i].height, stride);
    *blocks = (MrfBlocks){.bands = sample->colours * MRF_NOISE_BANDS,
                          .overlap = MAX((float)(SIDE * SIDE) / (float)(stride * stride), 1)};
    if (!(blocks->power = mrf_new(float, most * blocks->bands, error)) ||
        !(blocks->tone = mrf_new(float, most, error)))
        return false;

    for (Kind worst = USABLE; worst <= CLIPPED; worst++) {
        Survey survey = {stride, worst, .kernels = mrf_block_kernels(level)};
        blocks->count = 0;
        for (int i = 0; i < sample->count; i++)
            if (!add_window(blocks, &sample->windows[i], &survey, error))
                return false;
        blocks->constant = survey.kinds[CONSTANT];
        if (survey.kinds[USABLE] >= survey.kinds[CLIPPED] / 8)
            break;
    }
    return true;
}

void mrf_blocks_clear(MrfBlocks *blocks)
{
    g_clear_pointer(&blocks->power, g_free);
    g_clear_pointer(&blocks->tone, g_free);
}
