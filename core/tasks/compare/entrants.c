/* Which methods take part, and running one. They come from the tasks' own tables. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "mrf/compare.h"
#include "tasks/inpaint/method.h"

/* A denoiser that takes more seconds than this for a colour megapixel on one core is slow. */
static const double slow_cost = 0.6;

/* The share of a denoiser's progress that measuring the noise has. */
static const double measuring = 0.05;

static const MrfSetting *table_of(MrfCompareTask task)
{
    return task == MRF_COMPARE_DENOISE ? mrf_denoise_settings : mrf_inpaint_settings;
}

static const MrfSetting *method_row(MrfCompareTask task)
{
    return mrf_settings_find(table_of(task), "method");
}

/* Denoise's "auto" is only another name, while Inpaint's is a method of its own. */
const MrfChoice *const *mrf_compare_methods(MrfCompareTask task)
{
    return method_row(task)->choices + (task == MRF_COMPARE_DENOISE);
}

bool mrf_compare_is_slow(MrfCompareTask task, const MrfChoice *method)
{
    if (task == MRF_COMPARE_INPAINT)
        return method != *mrf_compare_methods(task) &&
               ((const MrfInpaintMethod *)method)->cost.window > 0;
    MrfDenoiseSettings settings;
    mrf_settings_reset(mrf_denoise_settings, &settings);
    mrf_setting_parse(method_row(task), &settings, method->name, NULL);
    const MrfContext core = {.threads = 1, .level = MRF_LEVEL_AVX2};
    return mrf_denoise_expected_seconds(&settings, 1e6, 3, &core) > slow_cost;
}

/* Apart from the name, which this makes. */
static bool parse_entrant(MrfEntrant *entrant, const char *word, double sigma, GError **error)
{
    const MrfSetting *table = table_of(entrant->task);
    const bool denoising = entrant->task == MRF_COMPARE_DENOISE;
    g_auto(GStrv) parts = g_strsplit(word, ":", 2);
    mrf_settings_reset(table, &entrant->settings);
    if (!mrf_setting_parse(method_row(entrant->task), &entrant->settings, parts[0], error) ||
        (parts[1] && !mrf_settings_parse(table, &entrant->settings, MRF_SETTINGS_OPTIONS,
                                         g_strdelimit(parts[1], ":", ' '), error)))
        return false;
    if (denoising ? entrant->settings.denoise.posterior : entrant->settings.inpaint.sample_merged) {
        g_set_error(error, MRF_ERROR, MRF_ERROR_SETTING,
                    _("The option %s is not for a comparison. Use the filter itself."),
                    denoising ? "posterior" : "sample-merged");
        return false;
    }
    entrant->method = denoising ? mrf_denoise_method(&entrant->settings.denoise)
                                : mrf_inpaint_method(&entrant->settings.inpaint);
    g_autofree char *options = mrf_settings_format(table, &entrant->settings, MRF_SETTINGS_OPTIONS);
    entrant->name = g_strconcat(entrant->method->name, *options ? ":" : "",
                                g_strdelimit(options, " ", ':'), NULL);
    if (denoising && isnan(entrant->settings.denoise.sigma))
        entrant->settings.denoise.sigma = sigma;
    return true;
}

static void clear_entrant(void *entrant)
{
    g_free(((MrfEntrant *)entrant)->name);
}

static bool add_entrant(GArray *entrants, const char *word, const MrfCompareSettings *settings,
                        GError **error)
{
    MrfEntrant entrant = {settings->task, .seconds = NAN, .score = {NAN, NAN}};
    if (!parse_entrant(&entrant, word, settings->sigma, error))
        return false;
    g_array_append_val(entrants, entrant);
    for (guint i = 0; i + 1 < entrants->len; i++)
        if (strcmp(g_array_index(entrants, MrfEntrant, i).name, entrant.name) == 0) {
            g_array_set_size(entrants, entrants->len - 1);
            break;
        }
    if (entrants->len <= MRF_MAX_ENTRANTS)
        return true;
    g_set_error(error, MRF_ERROR, MRF_ERROR_SETTING, _("At most %d methods can be compared."),
                MRF_MAX_ENTRANTS);
    return false;
}

static bool add_set(GArray *entrants, bool slow_too, const MrfCompareSettings *settings,
                    GError **error)
{
    for (const MrfChoice *const *method = mrf_compare_methods(settings->task); *method; method++)
        if ((slow_too || !mrf_compare_is_slow(settings->task, *method)) &&
            !add_entrant(entrants, (*method)->name, settings, error))
            return false;
    return true;
}

GArray *mrf_entrants_parse(const char *methods, const MrfCompareSettings *settings, GError **error)
{
    g_autoptr(GArray) entrants = g_array_new(FALSE, FALSE, sizeof(MrfEntrant));
    g_array_set_clear_func(entrants, clear_entrant);
    g_auto(GStrv) words = mrf_settings_split(methods, MRF_SPACES ",");
    for (char **word = words; *word; word++)
        if (**word && !(g_ascii_strcasecmp(*word, "all") == 0
                            ? add_set(entrants, true, settings, error)
                            : add_entrant(entrants, *word, settings, error)))
            return NULL;
    if (entrants->len == 0 && !add_set(entrants, false, settings, error))
        return NULL;
    return g_steal_pointer(&entrants);
}

static MrfInpaintInput hole_of(const MrfCompareInput *input)
{
    return (MrfInpaintInput){*input->picture, .selection = {*input->coverage, input->box}};
}

double mrf_entrant_expected_seconds(const MrfEntrant *entrant, const MrfCompareInput *input,
                                    const MrfContext *context)
{
    if (entrant->task == MRF_COMPARE_DENOISE)
        return mrf_denoise_expected_seconds(&entrant->settings.denoise,
                                            (double)input->box.width * input->box.height,
                                            input->picture->colours, context);
    if (!input->coverage)
        return 0;
    const MrfInpaintInput hole = hole_of(input);
    return mrf_inpaint_expected_seconds(&hole, &entrant->settings.inpaint, context);
}

static double seconds_since(int64_t start)
{
    return (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_SECOND;
}

/* Measuring is the same for every method, so it is not timed. */
static bool denoise(MrfEntrant *entrant, const MrfCompareInput *input, const MrfSink *sink,
                    const MrfContext *context, GError **error)
{
    const MrfDenoiseSettings *settings = &entrant->settings.denoise;
    const MrfContext measure = mrf_context_part(context, 0, measuring);
    const MrfContext remove = mrf_context_part(context, measuring, 1);
    MrfNoise noise;
    if (!mrf_denoise_measure(input->picture, settings, &measure, &noise, error))
        return false;
    const int64_t start = g_get_monotonic_time();
    const bool ok = mrf_denoise(input->picture, input->box, settings, &noise, sink, &remove, error);
    entrant->seconds = seconds_since(start);
    return ok;
}

bool mrf_entrant_run(MrfEntrant *entrant, const MrfCompareInput *input, const MrfSink *sink,
                     const MrfSource **coverage, const MrfContext *context, GError **error)
{
    *coverage = input->coverage;
    if (entrant->task == MRF_COMPARE_DENOISE)
        return denoise(entrant, input, sink, context, error);

    g_return_val_if_fail(input->coverage, false);
    const MrfInpaintInput hole = hole_of(input);
    const int64_t start = g_get_monotonic_time();
    g_autoptr(MrfFill) fill = mrf_inpaint(&hole, mrf_source_bounds(input->picture),
                                          &entrant->settings.inpaint, context, error);
    if (!fill)
        return false;
    entrant->seconds = seconds_since(start);
    const MrfSource footprint = mrf_fill_footprint(fill);
    *coverage = &footprint;
    const bool ok =
        mrf_fill_write_repaired(fill, input->picture, mrf_fill_bounds(fill), sink, error);
    *coverage = NULL;
    return ok;
}
