#include "common/call.h"

#include <glib/gi18n-lib.h>

/* The remembered settings are a key file: `version`, `settings` as words, and a key for each text
 * argument. A release skips the words that it does not know, and raises the version only when it
 * changes the meaning of one. */
static const char stored_group[] = "gimp-mrf";
enum { STORED_VERSION = 1 };

int mrf_parameters_count(const MrfParameter *parameters)
{
    int count = 0;
    while (parameters[count].name)
        count++;
    return count;
}

static bool parse_argument(MrfCall *call, int index, const GimpParamData *data, GError **error)
{
    const MrfParameter *parameter = &call->procedure->arguments[index];
    if (parameter->type == MRF_VALUE_SETTING) {
        const MrfSetting *setting = mrf_settings_find(call->procedure->settings, parameter->name);
        return setting->type == MRF_SETTING_REAL
                   ? mrf_setting_set(setting, call->settings, data->d_float, error)
                   : mrf_setting_parse(setting, call->settings, data->d_string, error);
    }
    if (parameter->type == MRF_VALUE_TEXT)
        call->arguments[index].text = g_strdup(data->d_string ? data->d_string : "");
    else
        call->arguments[index].id = data->d_drawable > 0 ? data->d_drawable : MRF_NONE;
    return true;
}

bool mrf_call_parse(MrfCall *call, const GimpParam *params, int count, GError **error)
{
    const MrfProcedure *procedure = call->procedure;
    const int own = mrf_parameters_count(procedure->arguments);
    if (count != own + 1) {
        g_set_error(error, MRF_ERROR, MRF_ERROR_SETTING, _("%s takes %d arguments, and got %d."),
                    procedure->name, MRF_COMMON_ARGUMENTS + own + 1, MRF_COMMON_ARGUMENTS + count);
        return false;
    }
    for (int i = 0; i < own; i++)
        if (!parse_argument(call, i, &params[i].data, error))
            return false;
    return mrf_settings_parse(procedure->settings, call->settings, MRF_SETTINGS_OPTIONS,
                              params[own].data.d_string, error);
}

/* Why the drawable cannot be filtered, or NULL. */
static const char *objection(const MrfCall *call)
{
    if (gimp_item_is_layer(call->drawable)) {
        if (gimp_layer_is_floating_sel(call->drawable))
            return _("The drawable is a floating selection. Anchor it, or make it a new layer.");
        if (gimp_drawable_is_indexed(call->drawable))
            return _("The image is indexed. Convert it first, with Image > Mode > RGB.");
        return NULL;
    }
    return gimp_item_is_layer_mask(call->drawable)
               ? _("The drawable is a layer mask. Choose the layer itself, by its thumbnail.")
               : _("The drawable is a channel. Choose a layer.");
}

bool mrf_call_check(const MrfCall *call, GError **error)
{
    if (!mrf_item_check(call->drawable, call->image, "drawable", error))
        return false;
    const char *message = objection(call);
    if (message) {
        g_set_error_literal(error, MRF_ERROR, MRF_ERROR_INPUT, message);
        return false;
    }
    for (int i = 0; call->procedure->arguments[i].name; i++) {
        const MrfId id = call->arguments[i].id;
        g_autofree char *role =
            g_strdup_printf(_("drawable given as %s"), call->procedure->arguments[i].name);
        if (id != MRF_NONE && !mrf_item_check(id, call->image, role, error))
            return false;
    }
    return true;
}

void mrf_call_recall(MrfCall *call)
{
    const MrfProcedure *procedure = call->procedure;
    g_autofree char *text = mrf_host_recall(procedure->name);
    g_autoptr(GKeyFile) stored = g_key_file_new();
    g_key_file_load_from_data(stored, text, strlen(text), G_KEY_FILE_NONE, NULL);
    if (g_key_file_get_integer(stored, stored_group, "version", NULL) != STORED_VERSION)
        g_key_file_remove_group(stored, stored_group, NULL);

    g_autofree char *settings = g_key_file_get_string(stored, stored_group, "settings", NULL);
    g_auto(GStrv) words = g_strsplit(settings ? settings : "", " ", -1);
    for (char **word = words; *word; word++)
        mrf_settings_parse(procedure->settings, call->settings, MRF_SETTINGS_STORED, *word, NULL);
    for (int i = 0; procedure->arguments[i].name; i++)
        if (procedure->arguments[i].type == MRF_VALUE_TEXT) {
            char *value =
                g_key_file_get_string(stored, stored_group, procedure->arguments[i].name, NULL);
            call->arguments[i].text = value ? value : g_strdup("");
        }
}

void mrf_call_remember(const MrfCall *call)
{
    const MrfProcedure *procedure = call->procedure;
    g_autofree char *settings =
        mrf_settings_format(procedure->settings, call->settings, MRF_SETTINGS_STORED);
    g_autoptr(GKeyFile) stored = g_key_file_new();
    g_key_file_set_integer(stored, stored_group, "version", STORED_VERSION);
    g_key_file_set_string(stored, stored_group, "settings", settings);
    for (int i = 0; procedure->arguments[i].name; i++)
        if (call->arguments[i].text)
            g_key_file_set_string(stored, stored_group, procedure->arguments[i].name,
                                  call->arguments[i].text);
    g_autofree char *text = g_key_file_to_data(stored, NULL, NULL);
    mrf_host_remember(procedure->name, text);
}

static void append_string(GString *script, const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_string_append_printf(script, " \"%s\"", escaped);
}

char *mrf_call_script(const MrfCall *call)
{
    const MrfProcedure *procedure = call->procedure;
    GString *script = g_string_new("");
    g_string_printf(script, "(%s RUN-NONINTERACTIVE image drawable", procedure->name);
    for (int i = 0; procedure->arguments[i].name; i++) {
        const MrfParameter *parameter = &procedure->arguments[i];
        if (parameter->type == MRF_VALUE_SETTING) {
            const MrfSetting *setting = mrf_settings_find(procedure->settings, parameter->name);
            g_autofree char *value = mrf_setting_format(setting, call->settings);
            if (setting->type == MRF_SETTING_REAL)
                g_string_append_printf(script, " %s", value);
            else
                append_string(script, value);
        } else if (parameter->type == MRF_VALUE_TEXT) {
            append_string(script, call->arguments[i].text);
        } else {
            g_string_append_printf(script, " %s",
                                   call->arguments[i].id == MRF_NONE ? "-1" : parameter->name);
        }
    }
    g_autofree char *options =
        mrf_settings_format(procedure->settings, call->settings, MRF_SETTINGS_OPTIONS);
    append_string(script, options);
    g_string_append_c(script, ')');
    return g_string_free(script, FALSE);
}
