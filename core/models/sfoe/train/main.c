/* mrf-train-sfoe: trains a switchable Field of Experts from a folder of photographs. */
#include <math.h>
#include <string.h>

#include "models/sfoe/train/samples.h"

enum { BATCH_SIZE = 8, WARM_UP_STEPS = 100, REPORT_STEPS = 250 };

typedef struct {
    const char *name;
    MrfSfoeSampler sampler;
    MrfSfoeShape shape;
    int steps, shots;
    float rate;
} Recipe;

/* The shipped models. */
static const Recipe recipes[] = {
    {"fast", mrf_sfoe_sample_noise, {2, 32, 64, .coarse = 1}, 14000, 500, 1},
    {"normal", mrf_sfoe_sample_noise, {5, 64, 128, .coarse = 1}, 30000, 800, 0.8f},
    {"best", mrf_sfoe_sample_noise, {8, 96, 128, .coarse = 1}, 34000, 1200, 0.7f},
    {"shots", mrf_sfoe_sample_shots, {5, 64, 64, .fills = 1}, 5000, 0, 1},
    {"holes", mrf_sfoe_sample_holes, {12, 64, 64, .fills = 1}, 3000, 0, 0.5f},
};

/* Steady for the first third, then straight down to zero. */
static float rate_at(int step, int steps)
{
    return fminf(1, (float)(step + 1) / WARM_UP_STEPS) *
           fminf(1, 1.5f * (float)(steps - step) / (float)steps);
}

static bool train(const Recipe *recipe, const char *folder, const char *output, uint64_t seed,
                  const MrfContext *context, GError **error)
{
    g_autofree char *checkpoint = g_strconcat(output, ".checkpoint", NULL);
    g_auto(MrfSfoeOptimiser) optimiser =
        mrf_sfoe_optimiser_new(mrf_sfoe_weights_initial(recipe->shape, seed));
    if (g_file_test(checkpoint, G_FILE_TEST_EXISTS) &&
        !mrf_sfoe_optimiser_load(&optimiser, checkpoint, error))
        return false;
    g_autoptr(MrfSfoeSamples) samples =
        mrf_sfoe_samples_new(folder, recipe->shots, seed, context, error);
    if (!samples)
        return false;
    g_autoptr(MrfSfoeBatch) batch =
        mrf_sfoe_batch_new(recipe->shape, BATCH_SIZE, recipe->sampler, samples, context);

    while (optimiser.step < recipe->steps) {
        const int steps = MIN(REPORT_STEPS, recipe->steps - optimiser.step);
        double total = 0;
        for (int i = 0; i < steps; i++) {
            double loss = 0;
            if (!mrf_sfoe_batch_step(batch, &optimiser,
                                     rate_at(optimiser.step, recipe->steps) * recipe->rate, &loss,
                                     error))
                return false;
            total += loss;
        }
        g_print("step %d: %.3f dB\n", optimiser.step, -10 / G_LN10 * total / steps);
        if (!mrf_sfoe_optimiser_save(&optimiser, checkpoint, error))
            return false;
    }
    g_autoptr(GBytes) stored = mrf_sfoe_weights_store(optimiser.weights);
    return g_file_set_contents(output, g_bytes_get_data(stored, NULL),
                               (gssize)g_bytes_get_size(stored), error);
}

static bool run(int argc, char **argv, GError **error)
{
    int steps = 0, seed = 1, threads = (int)g_get_num_processors();
    const GOptionEntry entries[] = {
        {"steps", 0, 0, G_OPTION_ARG_INT, &steps, "Train this long, not as the shipped model", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Seed for the weights and samples (1)", "N"},
        {"threads", 0, 0, G_OPTION_ARG_INT, &threads, "Does not change the result", "N"},
        {0}};
    g_autoptr(GOptionContext) options =
        g_option_context_new("fast|normal|best|shots|holes PHOTOS OUTPUT");
    g_option_context_set_summary(options, "Trains a model on the photographs below a folder.\n"
                                          "It resumes from OUTPUT.checkpoint, if that exists.");
    g_option_context_add_main_entries(options, entries, NULL);
    if (!g_option_context_parse(options, &argc, &argv, error))
        return false;
    for (size_t i = 0; argc == 4 && i < G_N_ELEMENTS(recipes); i++)
        if (strcmp(argv[1], recipes[i].name) == 0) {
            Recipe recipe = recipes[i];
            recipe.steps = steps > 0 ? steps : recipe.steps;
            const MrfContext context = mrf_context_new(threads);
            return train(&recipe, argv[2], argv[3], seed, &context, error);
        }
    g_set_error_literal(
        error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
        "Give a model (fast, normal, best, shots or holes), a folder and an output file.");
    return false;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (run(argc, argv, &error))
        return 0;
    g_printerr("mrf-train-sfoe: %s\n", error->message);
    return 1;
}
