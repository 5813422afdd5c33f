#include "batch/request.h"

#include <math.h>
#include <string.h>

#include "batch/names.h"
#include "mrf/compare.h"
#include "mrf/frames.h"
#include "mrf/segment.h"

static const MrfSetting saving_settings[] = {
    {"existing", MRF_SETTING_CHOICE, 0, offsetof(MrfRequest, existing),
     .choices = MRF_CHOICES(MRF_CHOICE("refuse", "", ""), MRF_CHOICE("skip", "", ""),
                            MRF_CHOICE("replace", "", ""))},
    {"jpeg-quality", MRF_SETTING_REAL, MRF_SETTING_OPTIONAL, offsetof(MrfRequest, quality), 1, 100,
     .initial = NAN},
    {0},
};

static bool parse_format(MrfRequest *request, const char *extension, GError **error)
{
    g_free(request->extension);
    request->extension = g_strdup(extension + (extension[0] == '.'));
    if (mrf_file_format(request->extension))
        return true;
    g_autofree char *allowed = mrf_file_formats_list();
    g_set_error(error, MRF_ERROR, MRF_ERROR_SETTING, "There is no format \"%s\". Choose from %s.",
                extension, allowed);
    return false;
}

static bool parse_saving(MrfRequest *request, const char *text, GError **error)
{
    static const char format[] = "format=";
    mrf_settings_reset(saving_settings, request);
    g_auto(GStrv) words = mrf_settings_split(text, MRF_SPACES);
    for (char **word = words; *word; word++)
        if (g_str_has_prefix(*word, format)
                ? !parse_format(request, *word + strlen(format), error)
                : !mrf_settings_parse(saving_settings, request, MRF_SETTINGS_OPTIONS, *word, error))
            return false;
    return true;
}

/* A name with a picture's extension is a file, unless it is a folder already. */
static bool parse_output(MrfRequest *request, const char *given, GError **error)
{
    g_autoptr(GPtrArray) names = mrf_names_read(given, error);
    if (!names)
        return false;
    if (names->len != 1 || !*(char *)names->pdata[0])
        return mrf_refuse(error, MRF_ERROR_SETTING, "Name one folder for the results.");
    const char *name = names->pdata[0];
    const MrfFileFormat *format = mrf_file_format(mrf_name_extension(name));
    if (!format || g_file_test(name, G_FILE_TEST_IS_DIR)) {
        request->folder = g_strdup(name);
        return true;
    }
    if (request->extension && mrf_file_format(request->extension) != format)
        return mrf_refuse(error, MRF_ERROR_SETTING,
                          "The format is not that of the output's extension.");
    request->folder = g_path_get_dirname(name);
    request->file = g_strdup(name);
    return parse_format(request, mrf_name_extension(name), error);
}

/* `first` is the key of the argument before the options, if the task has one. */
static bool parse_settings(const MrfSetting *table, void *values, const char *first,
                           const char *const *arguments, GError **error)
{
    const MrfSetting *strength = mrf_settings_find(table, "strength");
    mrf_settings_reset(table, values);
    return (!first || mrf_setting_parse(mrf_settings_find(table, first), values,
                                        arguments[MRF_BATCH_METHOD], error)) &&
           (!strength ||
            mrf_setting_parse(strength, values, arguments[MRF_BATCH_STRENGTH], error)) &&
           mrf_settings_parse(table, values, MRF_SETTINGS_OPTIONS, arguments[MRF_BATCH_OPTIONS],
                              error);
}

static bool parse_denoise(MrfRequest *request, const char *const *arguments, GError **error)
{
    MrfDenoiseSettings settings = {0};
    const bool ok = parse_settings(mrf_denoise_settings, &settings, "method", arguments, error);
    request->strength = settings.strength;
    return ok;
}

static bool parse_inpaint(MrfRequest *request, const char *const *arguments, GError **error)
{
    MrfInpaintSettings settings = {0};
    return parse_settings(mrf_inpaint_settings, &settings, "method", arguments, error) &&
           (request->masks->len ||
            mrf_refuse(error, MRF_ERROR_SETTING, "Inpainting needs a mask, or a folder of them."));
}

static bool parse_segment(MrfRequest *request, const char *const *arguments, GError **error)
{
    MrfSegmentSettings settings = {0};
    if (!parse_settings(mrf_segment_settings, &settings, NULL, arguments, error))
        return false;
    if (!request->masks->len)
        return mrf_refuse(error, MRF_ERROR_SETTING,
                          "Segmenting needs a file of scribbles, or a folder of them.");
    request->needs_alpha = true;
    if (settings.regions == MRF_REGIONS_OBJECT)
        return true;
    if (!request->extension)
        request->extension = g_strdup("xcf");
    return mrf_file_format(request->extension) == mrf_file_format("xcf") ||
           mrf_refuse(error, MRF_ERROR_SETTING,
                      "regions=colours makes a layer for each colour. Choose the format xcf.");
}

static bool parse_frames(MrfRequest *request, const char *const *arguments, GError **error)
{
    MrfFramesSettings settings = {0};
    if (!parse_settings(mrf_frames_settings, &settings, "method", arguments, error))
        return false;
    request->is_clip = true;
    request->strength = settings.strength;
    request->radius = settings.radius;
    return (settings.output == MRF_FRAMES_ALL && !settings.directions && !settings.skip_first &&
            !settings.skip_last) ||
           mrf_refuse(error, MRF_ERROR_SETTING,
                      "A batch writes each frame to a file, so it does not take the options "
                      "output, directions, skip-first and skip-last.");
}

/* The task to compare comes in place of the method, and the methods in place of the strength. */
static bool parse_compare(MrfRequest *request, const char *const *arguments, GError **error)
{
    MrfCompareSettings settings = {0};
    if (!parse_settings(mrf_compare_settings, &settings, "task", arguments, error))
        return false;
    if (!request->extension)
        request->extension = g_strdup("xcf");
    g_autoptr(GArray) entrants =
        mrf_entrants_parse(arguments[MRF_BATCH_STRENGTH], &settings, error);
    return entrants && (settings.task != MRF_COMPARE_INPAINT || request->masks->len ||
                        mrf_refuse(error, MRF_ERROR_SETTING,
                                   "Comparing fills needs a mask, or a folder of them."));
}

bool mrf_request_init(MrfRequest *request, const char *const *arguments, GError **error)
{
    static const struct {
        const char *name;
        bool (*parse)(MrfRequest *request, const char *const *arguments, GError **error);
    } tasks[] = {{"denoise", parse_denoise},
                 {"inpaint", parse_inpaint},
                 {"segment", parse_segment},
                 {"frames", parse_frames},
                 {"compare", parse_compare}};
    if (!(request->inputs = mrf_names_read(arguments[MRF_BATCH_INPUTS], error)) ||
        !(request->masks = mrf_names_read(arguments[MRF_BATCH_MASKS], error)) ||
        !(request->references = mrf_names_read(arguments[MRF_BATCH_REFERENCES], error)) ||
        !parse_saving(request, arguments[MRF_BATCH_SAVING], error) ||
        !parse_output(request, arguments[MRF_BATCH_OUTPUT], error))
        return false;
    if (!request->inputs->len)
        return mrf_refuse(error, MRF_ERROR_SETTING, "Name the files to work on.");
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++)
        if (g_str_equal(tasks[i].name, arguments[MRF_BATCH_TASK]))
            return tasks[i].parse(request, arguments, error);
    return mrf_refuse(error, MRF_ERROR_SETTING, "There is no such task.");
}

void mrf_request_clear(MrfRequest *request)
{
    g_clear_pointer(&request->inputs, g_ptr_array_unref);
    g_clear_pointer(&request->masks, g_ptr_array_unref);
    g_clear_pointer(&request->references, g_ptr_array_unref);
    g_free(request->folder);
    g_free(request->file);
    g_free(request->extension);
}
