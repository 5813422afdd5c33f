/* Learns a Field of Experts from photographs, so that gradient descent on it denoises best.
 *
 *     mrf-train-foe PHOTOS 2|5 ITERATIONS > core/models/foe/NxN.inc */
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "models/foe/descent.h"
#include "models/training/photos.h"

enum { CROP = 46, BATCH = 4, REPORTS = 10 };

static const float learning_rate = 0.02f;

typedef struct {
    MrfExperts experts;
    MrfExperts first, second; /* Adam's moments */
    GArray *photos;           /* of MrfImage */
    MrfRandom random;
    MrfFoeDescent descent;
    MrfImage clean;
} Trainer;

/* The DCT's basis without its constant, slightly disturbed. */
static MrfExperts first_experts(int side, MrfRandom *random)
{
    const int taps = side * side;
    MrfExperts experts = {.side = side, .count = taps - 1};
    for (int k = 0; k < experts.count; k++) {
        const int u = (k + 1) % side, v = (k + 1) / side;
        experts.alpha[k] = 2 / (float)taps;
        for (int tap = 0; tap < taps; tap++) {
            const int x = tap % side, y = tap / side;
            const double wave = cos(G_PI * u * (x + 0.5) / side) * cos(G_PI * v * (y + 0.5) / side);
            experts.filters[k][tap] =
                ((float)wave + 0.2f * mrf_random_normal(random)) * 4 / (float)side;
        }
    }
    return experts;
}

static void remove_means(MrfExperts *experts)
{
    const int taps = experts->side * experts->side;
    for (int k = 0; k < experts->count; k++) {
        float sum = 0;
        for (int tap = 0; tap < taps; tap++)
            sum += experts->filters[k][tap];
        for (int tap = 0; tap < taps; tap++)
            experts->filters[k][tap] -= sum / (float)taps;
    }
}

/* A crop in one of its 8 orientations, with noise. */
static void draw_sample(Trainer *trainer)
{
    MrfRandom *random = &trainer->random;
    const MrfImage *photo = &g_array_index(trainer->photos, MrfImage,
                                           mrf_random_below(random, (int)trainer->photos->len));
    const int left = mrf_random_below(random, photo->width - CROP + 1);
    const int top = mrf_random_below(random, photo->height - CROP + 1);
    const int turn = mrf_random_below(random, 8);
    for (int y = 0; y < CROP; y++)
        for (int x = 0; x < CROP; x++) {
            const int u = turn & 1 ? CROP - 1 - x : x, v = turn & 2 ? CROP - 1 - y : y;
            const float value =
                mrf_image_row(photo, 0, top + (turn & 4 ? u : v))[left + (turn & 4 ? v : u)] /
                MRF_FOE_SIGMA;
            mrf_image_row(&trainer->clean, 0, y)[x] = value;
            mrf_image_row(&trainer->descent.observed, 0, y)[x] = value + mrf_random_normal(random);
        }
}

static float adam(float gradient, float *first, float *second, int iteration)
{
    *first += 0.1f * (gradient - *first);
    *second += 0.01f * (gradient * gradient - *second);
    return *first / (sqrtf(*second / (1 - powf(0.99f, (float)iteration + 1))) + 1e-12f);
}

/* The number of steps varies, so that the minimum is good and not only the way to it. */
static bool iterate(Trainer *trainer, int iteration, float pace, double *loss, MrfArena *scratch,
                    GError **error)
{
    MrfExperts *experts = &trainer->experts;
    MrfExperts gradient = {.side = experts->side, .count = experts->count};
    const float rate = mrf_foe_descent_rate(&trainer->descent, mrf_experts_curvature(experts), 1);
    const int fewest = experts->side == 2 ? 30 : 12;
    for (int i = 0; i < BATCH; i++) {
        double sample_loss = 0;
        draw_sample(trainer);
        if (!mrf_foe_descent_loss(&trainer->descent, &trainer->clean,
                                  fewest + mrf_random_below(&trainer->random, 8), rate,
                                  &sample_loss, &gradient, scratch, error))
            return false;
        *loss += sample_loss / BATCH;
    }
    remove_means(&gradient);
    for (int k = 0; k < experts->count; k++) {
        experts->alpha[k] *= expf(-pace * adam(gradient.alpha[k], &trainer->first.alpha[k],
                                               &trainer->second.alpha[k], iteration));
        for (int tap = 0; tap < experts->side * experts->side; tap++)
            experts->filters[k][tap] -=
                pace * adam(gradient.filters[k][tap], &trainer->first.filters[k][tap],
                            &trainer->second.filters[k][tap], iteration);
    }
    remove_means(experts);
    return true;
}

static bool load_photos(GArray *photos, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = mrf_photo_list(folder, error);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        MrfImage photo;
        if (!mrf_photo_load(&photo, paths->pdata[i], 1, error))
            return false;
        g_array_append_val(photos, photo);
        if (MIN(photo.width, photo.height) < CROP) {
            g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT, "%s is smaller than %d by %d pixels.",
                        (const char *)paths->pdata[i], CROP, CROP);
            return false;
        }
    }
    return paths;
}

static void print_list(const float *values, int count)
{
    for (int i = 0; i < count; i++)
        printf("%s%.8ef", i == 0 ? "{" : i % 5 ? ", " : ",\n ", values[i]);
    printf("},\n");
}

static bool train(const char *folder, int side, int iterations, GError **error)
{
    const MrfContext context = mrf_context_new(1);
    g_autoptr(MrfArena) arena = mrf_arena_new();
    g_autoptr(GArray) photos = g_array_new(FALSE, FALSE, sizeof(MrfImage));
    g_array_set_clear_func(photos, (GDestroyNotify)mrf_image_clear);
    Trainer trainer = {.photos = photos, .random = mrf_random_new(1, side)};
    trainer.experts = first_experts(side, &trainer.random);
    remove_means(&trainer.experts);
    if (!load_photos(photos, folder, error) ||
        !mrf_arena_image(arena, &trainer.clean, CROP, CROP, 1, error) ||
        !mrf_foe_descent_init(&trainer.descent, &trainer.experts, CROP, CROP, arena, &context,
                              error))
        return false;
    const int period = MAX(iterations / REPORTS, 1);
    double loss = 0;
    for (int i = 0; i < iterations; i++) {
        if (!iterate(&trainer, i, learning_rate * (1 - (float)i / (float)iterations), &loss, arena,
                     error))
            return false;
        if ((i + 1) % period == 0) {
            g_printerr("%d: %.2f dB better than the input\n", i + 1, -10 * log10(loss / period));
            loss = 0;
        }
    }
    printf("/* Written by mrf-train-foe after %d iterations. */\n%d, %d,\n", iterations, side,
           trainer.experts.count);
    print_list(trainer.experts.alpha, trainer.experts.count);
    printf("{\n");
    for (int k = 0; k < trainer.experts.count; k++)
        print_list(trainer.experts.filters[k], side * side);
    printf("},\n");
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    gint64 iterations = 0;
    if (argc != 4 || !(g_str_equal(argv[2], "2") || g_str_equal(argv[2], "5")) ||
        !g_ascii_string_to_signed(argv[3], 10, 1, G_MAXINT, &iterations, NULL)) {
        g_printerr("Usage: mrf-train-foe PHOTOS 2|5 ITERATIONS > NxN.inc\n");
        return 2;
    }
    if (train(argv[1], argv[2][0] - '0', (int)iterations, &error))
        return 0;
    g_printerr("%s\n", error->message);
    return 1;
}
