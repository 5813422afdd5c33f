/* mrf-train-texture: fits the weights in texture.c, on photographs as they are and as simulated
 * cameras shoot them. */
#include <math.h>

#include "models/training/camera.h"

enum { SHOTS = 3, CROPS = 6, STEPS = 20000 };

typedef struct {
    MrfTextureSigns signs;
    bool noisy;
    double stake; /* roughly the loss, in log squared error, of judging it wrongly */
} Example;

static bool add_examples(GArray *examples, const char *path, MrfRandom *random, GError **error)
{
    g_autoptr(GdkPixbuf) photo = gdk_pixbuf_new_from_file(path, error);
    for (int i = 0; photo && i < SHOTS + CROPS; i++) {
        MrfShot shot = {0};
        const bool ok = i < SHOTS ? mrf_shot_init(&shot, photo, random, error)
                                  : mrf_shot_init_clean(&shot, photo, random, error);
        const Example example = {shot.signs, shot.sigma > 0,
                                 shot.sigma > 0 ? 2.5 : log1p(pow(shot.floor * 255 / 1.8, 2))};
        mrf_shot_clear(&shot);
        if (!ok)
            return false;
        if (example.signs.applies)
            g_array_append_val(examples, example);
    }
    return photo;
}

/* Logistic regression with a weak ridge, by gradient descent with momentum. */
static void fit(const GArray *examples, double *weights)
{
    double velocity[MRF_TEXTURE_SIGNS] = {0};
    const double rate = 0.02 / examples->len;
    for (int step = 0; step < STEPS; step++) {
        for (int k = 0; k < MRF_TEXTURE_SIGNS; k++)
            velocity[k] = 0.98 * velocity[k] - rate * 0.5 * weights[k];
        for (unsigned i = 0; i < examples->len; i++) {
            const Example *example = &g_array_index(examples, Example, i);
            const double miss =
                example->noisy - mrf_texture_chance_of_noise(&example->signs, weights);
            for (int k = 0; k < MRF_TEXTURE_SIGNS; k++)
                velocity[k] += rate * example->stake * miss * example->signs.values[k];
        }
        for (int k = 0; k < MRF_TEXTURE_SIGNS; k++)
            weights[k] += velocity[k];
    }
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(Example));
    g_autoptr(GPtrArray) paths = argc == 2 ? mrf_photo_list(argv[1], &error) : NULL;
    MrfRandom random = mrf_random_new(1, 0);
    for (unsigned i = 0; paths && !error && i < paths->len; i++)
        add_examples(examples, paths->pdata[i], &random, &error);
    if (!paths || error) {
        g_printerr("%s\n", error ? error->message : "Usage: mrf-train-texture PHOTOS");
        return 1;
    }
    double weights[MRF_TEXTURE_SIGNS] = {0};
    fit(examples, weights);
    for (int k = 0; k < MRF_TEXTURE_SIGNS; k++)
        g_print("%.2f%s", weights[k], k + 1 < MRF_TEXTURE_SIGNS ? ", " : "\n");
    return 0;
}
