/* For libFuzzer: every parser gets the same bytes. It must accept them or give a message that GIMP
 * can show, and what it accepts must survive being written and read again. */
#include "batch/names.h"
#include "batch/request.h"
#include "models/sfoe/weights.h"
#include "mrf/compare.h"
#include "mrf/frames.h"
#include "mrf/segment.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef union {
    MrfDenoiseSettings denoise;
    MrfInpaintSettings inpaint;
    MrfSegmentSettings segment;
    MrfFramesSettings frames;
    MrfCompareSettings compare;
} AnySettings;

static bool accepted(bool ok, const GError *error)
{
    g_assert(ok ? !error : error && g_utf8_validate(error->message, -1, NULL));
    return ok;
}

/* The words for what `text` sets, or NULL. */
static char *rewrite(const MrfSetting *table, MrfSettingsText kind, const char *text)
{
    AnySettings values;
    g_autoptr(GError) error = NULL;
    mrf_settings_reset(table, &values);
    const bool ok = mrf_settings_parse(table, &values, kind, text, &error);
    return accepted(ok, error) ? mrf_settings_format(table, &values, kind) : NULL;
}

static void try_settings(const char *text)
{
    const MrfSetting *const tables[] = {mrf_denoise_settings, mrf_inpaint_settings,
                                        mrf_segment_settings, mrf_frames_settings,
                                        mrf_compare_settings};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (MrfSettingsText kind = MRF_SETTINGS_OPTIONS; kind <= MRF_SETTINGS_STORED; kind++) {
            g_autofree char *once = rewrite(tables[i], kind, text);
            g_autofree char *twice = once ? rewrite(tables[i], kind, once) : NULL;
            g_assert(g_strcmp0(once, twice) == 0);
        }
}

static void try_methods(const char *text)
{
    MrfCompareSettings settings;
    mrf_settings_reset(mrf_compare_settings, &settings);
    for (settings.task = 0; settings.task < MRF_COMPARE_TASKS; settings.task++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GArray) entrants = mrf_entrants_parse(text, &settings, &error);
        if (!accepted(entrants, error))
            continue;
        const char *name = g_array_index(entrants, MrfEntrant, 0).name;
        g_autoptr(GArray) again = mrf_entrants_parse(name, &settings, NULL);
        g_assert(again && g_str_equal(g_array_index(again, MrfEntrant, 0).name, name));
    }
}

static void try_batch(const char *text)
{
    const char *const arguments[] = {"", "denoise", "", "1", "", text, "=in", "=out", "=", "="};
    g_auto(MrfRequest) request = {0};
    g_autoptr(GError) error = NULL;
    const bool ok = mrf_request_init(&request, arguments, &error);
    accepted(ok, error);

    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *shown = mrf_name_display(*word);
        g_assert(g_utf8_validate(shown, -1, NULL) && !strchr(shown, '\n'));
        g_ptr_array_add(names, mrf_name_stem(*word));
    }
    mrf_names_sort(names);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    try_settings(text);
    try_methods(text);
    try_batch(text);
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(MrfSfoeWeights) weights = mrf_sfoe_weights_load(bytes, NULL);
    g_assert(!weights || weights->count * sizeof(int16_t) < size);
    return 0;
}
