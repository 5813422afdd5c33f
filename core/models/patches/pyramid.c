#include "models/patches/pyramid.h"

#include <math.h>

#include "base/parallel.h"
#include "inference/gaussian/field.h"

static const float texture_gain = 45;
static const float inherited_share = 0.5f;

/* So that a highlight far above white leaves the rest of the range its share of the bits. */
static float compress(float colour)
{
    if (colour > 1)
        return 1 + logf(colour);
    return colour < 0 ? -log1pf(-colour) : colour;
}

static int colours_of(const MrfImage *image)
{
    return image->planes >= 3 ? 3 : 1;
}

void mrf_partial_image_range(const MrfPartialImage *image, int plane, float *low, float *high)
{
    for (int y = 0; y < image->pixels.height; y++) {
        const float *row = mrf_image_row(&image->pixels, plane, y);
        const float *known = mrf_image_row(&image->known, 0, y);
        const float lowest = *low;
        const float highest = *high;
        int outside = 0;
        for (int x = 0; x < image->pixels.width; x++)
            outside |= ((row[x] < lowest) | (row[x] > highest)) & (known[x] > 0);
        for (int x = 0; outside && x < image->pixels.width; x++)
            if (known[x] > 0) {
                *low = MIN(*low, row[x]);
                *high = MAX(*high, row[x]);
            }
    }
}

MrfFeatureScale mrf_feature_scale(const MrfPatches *model)
{
    float low = INFINITY;
    float high = -INFINITY;
    for (int plane = 0; plane < colours_of(&model->target.pixels); plane++) {
        mrf_partial_image_range(&model->target, plane, &low, &high);
        if (model->donor.known.data != model->target.known.data)
            mrf_partial_image_range(&model->donor, plane, &low, &high);
    }
    low = compress(low);
    return (MrfFeatureScale){low, MRF_FEATURE_MAX / MAX(compress(high) - low, 1e-20f)};
}

static bool allocate(MrfPatchLevel *level, MrfArena *arena, GError **error)
{
    const size_t pixels = (size_t)level->width * level->height;
    return (level->features = mrf_arena_new_array(arena, MrfFeatures, pixels, error)) &&
           (level->known = mrf_arena_new_array(arena, uint8_t, pixels, error));
}

typedef int16_t Gradients __attribute__((vector_size(2 * MRF_LINKS_8)));

typedef struct {
    const MrfPatchLevel *level;
    int16_t *luma;        /* -1 where not known, and in a border of one pixel */
    Gradients *gradients; /* with the same border */
    float inherited;      /* the share of the texture that comes from the finer levels */
} Texture;

static ptrdiff_t bordered(const MrfPatchLevel *level, int x, int y)
{
    return (ptrdiff_t)(y + 1) * (level->width + 2) + x + 1;
}

static void take_luma(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const Texture *texture = data;
    const MrfPatchLevel *level = texture->level;
    for (int y = top; y < bottom; y++) {
        const MrfFeatures *row = level->features + (ptrdiff_t)y * level->width;
        const uint8_t *known = level->known + (ptrdiff_t)y * level->width;
        int16_t *luma = texture->luma + bordered(level, 0, y);
        for (int x = 0; x < level->width; x++)
            luma[x] = known[x] ? row[x][0] + row[x][1] + row[x][2] : -1;
    }
}

/* Where the next pixel is not known, the one before stands in for it. */
static void take_gradients(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const Texture *texture = data;
    const MrfPatchLevel *level = texture->level;
    const int width = level->width;
    for (int y = top; y < bottom; y++) {
        const int16_t *restrict luma = texture->luma + bordered(level, 0, y);
        int16_t *restrict out = (int16_t *)(texture->gradients + bordered(level, 0, y));
        for (int x = 0; x < width; x++)
            for (int k = 0; k < MRF_LINKS_8; k++) {
                const ptrdiff_t step = mrf_link_offsets[k].y * (width + 2) + mrf_link_offsets[k].x;
                const int16_t next = luma[x + step];
                const int16_t before = luma[x - step];
                const int16_t other = next >= 0 ? next : before;
                const int16_t gap = (int16_t)(luma[x] - other);
                out[x * MRF_LINKS_8 + k] = (luma[x] | other) < 0 ? 0 : MAX(gap, (int16_t)-gap);
            }
    }
}

typedef float Strengths __attribute__((vector_size(4 * MRF_LINKS_8)));

static void average_gradients(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const Texture *texture = data;
    const MrfPatchLevel *level = texture->level;
    const ptrdiff_t stride = level->width + 2;
    const float gain = (1 - texture->inherited) * texture_gain;
    for (int y = top; y < bottom; y++) {
        MrfFeatures *row = level->features + (ptrdiff_t)y * level->width;
        const int16_t *luma = texture->luma + bordered(level, 0, y);
        const Gradients *gradients = texture->gradients + bordered(level, 0, y);
        Gradients columns[3] = {{0}};
        int counts[3] = {0};
        for (int x = -1; x < level->width; x++) {
            columns[0] = columns[1], columns[1] = columns[2];
            counts[0] = counts[1], counts[1] = counts[2];
            columns[2] = gradients[x + 1 - stride] + gradients[x + 1] + gradients[x + 1 + stride];
            counts[2] =
                (luma[x + 1 - stride] >= 0) + (luma[x + 1] >= 0) + (luma[x + 1 + stride] >= 0);
            if (luma[x] < 0)
                continue;
            const Strengths own =
                __builtin_convertvector(columns[0] + columns[1] + columns[2], Strengths) *
                (1 / (float)(3 * (counts[0] + counts[1] + counts[2])));
            for (int k = 0; k < MRF_LINKS_8; k++) {
                const float mixed =
                    gain * sqrtf(own[k]) + texture->inherited * row[x][MRF_FEATURE_TEXTURE + k];
                row[x][MRF_FEATURE_TEXTURE + k] = (int16_t)MIN(mixed, MRF_FEATURE_MAX);
            }
        }
    }
}

/* Halving blurs fine texture away, and a smooth patch would then match it. So each pixel also says
 * how much texture it stands for, after Newson et al. */
static bool add_texture(const MrfPatchLevel *level, float inherited, MrfArena *arena,
                        const MrfContext *context, GError **error)
{
    const unsigned mark = mrf_arena_mark(arena);
    const size_t cells = (size_t)(level->width + 2) * (level->height + 2);
    Texture texture = {.level = level, .inherited = inherited};
    if (!(texture.luma = mrf_arena_new_array(arena, int16_t, cells, error)) ||
        !(texture.gradients = mrf_arena_new_array(arena, Gradients, cells, error)))
        return false;
    memset(texture.luma, -1, cells * sizeof *texture.luma);
    memset(texture.gradients, 0, cells * sizeof *texture.gradients);
    mrf_parallel_rows(context, level->height, take_luma, &texture);
    mrf_parallel_rows(context, level->height, take_gradients, &texture);
    mrf_parallel_rows(context, level->height, average_gradients, &texture);
    mrf_arena_reset(arena, mark);
    return true;
}

typedef struct {
    const MrfPatchLevel *level;
    const MrfPartialImage *image;
    MrfFeatureScale scale;
} Quantiser;

static void quantise(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const Quantiser *job = data;
    const MrfImage *pixels = &job->image->pixels;
    const int colours = colours_of(pixels);
    const MrfFeatureScale scale = job->scale;
    for (int y = top; y < bottom; y++) {
        const float *known = mrf_image_row(&job->image->known, 0, y);
        const float *rows[3];
        for (int c = 0; c < 3; c++)
            rows[c] = mrf_image_row(pixels, c % colours, y);
        const float *alpha = pixels->planes > colours ? mrf_image_row(pixels, colours, y) : known;
        for (int x = 0; x < pixels->width; x++) {
            const ptrdiff_t at = (ptrdiff_t)y * pixels->width + x;
            MrfFeatures features = {0};
            if (known[x] > 0) {
                for (int c = 0; c < 3; c++)
                    features[c] = (int16_t)((compress(rows[c][x]) - scale.low) * scale.gain + 0.5f);
                features[MRF_FEATURE_ALPHA] = (int16_t)(CLAMP(alpha[x], 0, 1) * MRF_FEATURE_MAX);
            }
            job->level->features[at] = features;
            job->level->known[at] = known[x] > 0 ? MRF_WHOLLY_KNOWN : 0;
        }
    }
}

bool mrf_patch_level_init(MrfPatchLevel *level, const MrfPartialImage *image, MrfFeatureScale scale,
                          MrfArena *arena, const MrfContext *context, GError **error)
{
    const int width = image->pixels.width;
    const int height = image->pixels.height;
    *level = (MrfPatchLevel){width, height, .whole_width = width, .whole_height = height};
    if (!allocate(level, arena, error))
        return false;
    mrf_parallel_rows(context, height, quantise, &(Quantiser){level, image, scale});
    return add_texture(level, 0, arena, context, error);
}

typedef struct {
    const MrfPatchLevel *coarse, *fine;
} Halving;

static MrfFeatures known_mean(const MrfPatchLevel *fine, const ptrdiff_t children[4], int known)
{
    MrfFeatures mean;
    for (int k = 0; k < MRF_FEATURES; k++) {
        int sum = known / 2;
        for (int i = 0; i < 4; i++)
            sum += fine->known[children[i]] * fine->features[children[i]][k];
        mean[k] = (int16_t)(sum / known);
    }
    return mean;
}

static void halve(void *data, int top, int bottom, G_GNUC_UNUSED int thread)
{
    const MrfPatchLevel *coarse = ((const Halving *)data)->coarse;
    const MrfPatchLevel *fine = ((const Halving *)data)->fine;
    for (int y = top; y < bottom; y++) {
        const ptrdiff_t upper = (ptrdiff_t)2 * y * fine->width;
        const ptrdiff_t lower = (ptrdiff_t)MIN(2 * y + 1, fine->height - 1) * fine->width;
        for (int x = 0; x < coarse->width; x++) {
            const int right = MIN(2 * x + 1, fine->width - 1);
            const ptrdiff_t children[] = {upper + 2 * x, upper + right, lower + 2 * x,
                                          lower + right};
            MrfFeatures sum = {0};
            int known = 0;
            for (int i = 0; i < 4; i++) {
                sum += fine->features[children[i]];
                known += fine->known[children[i]];
            }
            const ptrdiff_t at = (ptrdiff_t)y * coarse->width + x;
            coarse->known[at] = known / 4;
            if (known == 4 * MRF_WHOLLY_KNOWN)
                coarse->features[at] = (sum + 2) >> 2;
            else
                coarse->features[at] =
                    known < 4 ? (MrfFeatures){0} : known_mean(fine, children, known);
        }
    }
}

bool mrf_patch_level_halve(MrfPatchLevel *coarse, const MrfPatchLevel *fine, MrfArena *arena,
                           const MrfContext *context, GError **error)
{
    *coarse = (MrfPatchLevel){(fine->width + 1) / 2, (fine->height + 1) / 2,
                              .whole_width = fine->whole_width / 2,
                              .whole_height = fine->whole_height / 2};
    if (!allocate(coarse, arena, error))
        return false;
    mrf_parallel_rows(context, coarse->height, halve, &(Halving){coarse, fine});
    return add_texture(coarse, inherited_share, arena, context, error);
}

bool mrf_patch_level_find_sources(MrfPatchLevel *level, MrfArena *arena, GError **error)
{
    const size_t pixels = (size_t)level->width * level->height;
    if (!(level->is_source = mrf_arena_new_array(arena, uint8_t, pixels, error)))
        return false;
    memset(level->is_source, 0, pixels);
    /* For each column, how many rows from here down start a patch's width of known pixels. */
    g_autofree int *rows = g_new0(int, level->width);
    level->sources = 0;
    for (int y = level->whole_height - 1; y >= 0; y--)
        for (int x = level->whole_width - 1, run = 0; x >= 0; x--) {
            const ptrdiff_t at = (ptrdiff_t)y * level->width + x;
            run = level->known[at] == MRF_WHOLLY_KNOWN ? run + 1 : 0;
            rows[x] = run >= MRF_PATCH_SIDE ? rows[x] + 1 : 0;
            level->sources += level->is_source[at] = rows[x] >= MRF_PATCH_SIDE;
        }
    return true;
}

bool mrf_patches_can_copy(const MrfPartialImage *donor)
{
    g_autofree int *rows = g_new0(int, donor->known.width);
    for (int y = 0; y < donor->known.height; y++)
        for (int x = 0, run = 0; x < donor->known.width; x++) {
            run = mrf_image_row(&donor->known, 0, y)[x] > 0 ? run + 1 : 0;
            rows[x] = run >= MRF_PATCH_SIDE ? rows[x] + 1 : 0;
            if (rows[x] == MRF_PATCH_SIDE)
                return true;
        }
    return false;
}
