#include "mrf/settings.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

/* Pairs of words for false and true. The first pair is the one written. */
static const char *const boolean_words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};

const MrfSetting *mrf_settings_find(const MrfSetting *table, const char *key)
{
    for (const MrfSetting *setting = table; setting->key; setting++)
        if (g_ascii_strcasecmp(setting->key, key) == 0)
            return setting;
    return NULL;
}

double mrf_setting_get(const MrfSetting *setting, const void *values)
{
    const void *field = (const char *)values + setting->offset;
    return setting->type == MRF_SETTING_REAL ? *(const double *)field : *(const int *)field;
}

static void store(const MrfSetting *setting, void *values, double value)
{
    void *field = (char *)values + setting->offset;
    if (setting->type == MRF_SETTING_REAL)
        *(double *)field = value + 0.0; /* makes -0 plain 0 */
    else
        *(int *)field = (int)value;
}

void mrf_settings_reset(const MrfSetting *table, void *values)
{
    for (const MrfSetting *setting = table; setting->key; setting++)
        store(setting, values, setting->initial);
}

static char *format_number(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(g_ascii_formatd(text, sizeof text, "%.10g", value));
}

static char *format_value(const MrfSetting *setting, double value)
{
    if (setting->type == MRF_SETTING_CHOICE)
        return g_strdup(setting->choices[(int)value]->name);
    if (setting->type == MRF_SETTING_BOOLEAN)
        return g_strdup(boolean_words[value != 0]);
    return isnan(value) ? g_strdup("auto") : format_number(value);
}

char *mrf_setting_format(const MrfSetting *setting, const void *values)
{
    return format_value(setting, mrf_setting_get(setting, values));
}

static void append_word(GString *list, const char *separator, const char *word)
{
    g_string_append_printf(list, "%s%s", list->len ? separator : "", word);
}

char *mrf_setting_allowed(const MrfSetting *setting)
{
    if (setting->type == MRF_SETTING_BOOLEAN)
        return g_strdup("yes, no");
    GString *text = g_string_new("");
    if (setting->type == MRF_SETTING_CHOICE) {
        for (const MrfChoice *const *choice = setting->choices; *choice; choice++)
            append_word(text, ", ", (*choice)->name);
    } else {
        g_autofree char *low = format_number(setting->minimum);
        g_autofree char *high = format_number(setting->maximum);
        g_string_printf(text,
                        setting->type == MRF_SETTING_INTEGER ? _("whole numbers from %s to %s")
                                                             : _("%s to %s"),
                        low, high);
        if (setting->flags & MRF_SETTING_OPTIONAL)
            append_word(text, ", ", "auto");
    }
    return g_string_free(text, FALSE);
}

static bool refuse(const MrfSetting *setting, const char *text, GError **error)
{
    g_autofree char *allowed = mrf_setting_allowed(setting);
    g_autofree char *shown = g_utf8_make_valid(text, -1);
    g_set_error(error, MRF_ERROR, MRF_ERROR_SETTING, _("\"%s\" is no value for %s. Allowed: %s."),
                shown, setting->key, allowed);
    return false;
}

static bool is_allowed(const MrfSetting *setting, double value)
{
    if (setting->type != MRF_SETTING_REAL && value != floor(value))
        return false;
    if (setting->type == MRF_SETTING_BOOLEAN)
        return value == 0 || value == 1;
    if (setting->type == MRF_SETTING_CHOICE) {
        int count = 0;
        while (setting->choices[count])
            count++;
        return value >= 0 && value < count;
    }
    if (isnan(value))
        return setting->flags & MRF_SETTING_OPTIONAL;
    return value >= setting->minimum && value <= setting->maximum;
}

bool mrf_setting_set(const MrfSetting *setting, void *values, double value, GError **error)
{
    if (!is_allowed(setting, value)) {
        g_autofree char *text = format_number(value);
        return refuse(setting, text, error);
    }
    store(setting, values, value);
    return true;
}

/* The value that `word` spells, or infinity, which no setting allows. */
static double read_word(const MrfSetting *setting, const char *word)
{
    if (setting->type == MRF_SETTING_CHOICE) {
        for (int i = 0; setting->choices[i]; i++)
            if (g_ascii_strcasecmp(word, setting->choices[i]->name) == 0)
                return i;
        return *word ? INFINITY : setting->initial;
    }
    if (setting->type == MRF_SETTING_BOOLEAN) {
        for (int i = 0; i < (int)G_N_ELEMENTS(boolean_words); i++)
            if (g_ascii_strcasecmp(word, boolean_words[i]) == 0)
                return i % 2;
        return INFINITY;
    }
    if (g_ascii_strcasecmp(word, "auto") == 0)
        return NAN;
    char *end = NULL;
    const double value = g_ascii_strtod(word, &end);
    return end == word || *end || isnan(value) ? INFINITY : value;
}

bool mrf_setting_parse(const MrfSetting *setting, void *values, const char *text, GError **error)
{
    g_autofree char *word = g_strstrip(g_strdup(text ? text : ""));
    const double value = read_word(setting, word);
    if (!is_allowed(setting, value))
        return refuse(setting, word, error);
    store(setting, values, value);
    return true;
}

static bool belongs(const MrfSetting *setting, MrfSettingsText kind)
{
    return !(setting->flags &
             (kind == MRF_SETTINGS_OPTIONS ? MRF_SETTING_ARGUMENT : MRF_SETTING_PER_IMAGE));
}

static bool parse_word(const MrfSetting *table, void *values, MrfSettingsText kind,
                       const char *word, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(word, "=", 2);
    const MrfSetting *setting = mrf_settings_find(table, parts[0]);
    if (!setting || !belongs(setting, kind)) {
        g_autoptr(GString) keys = g_string_new("");
        for (setting = table; setting->key; setting++)
            if (belongs(setting, kind))
                append_word(keys, ", ", setting->key);
        g_set_error(error, MRF_ERROR, MRF_ERROR_SETTING, _("Unknown option \"%s\". Allowed: %s."),
                    *parts[0] ? parts[0] : word, keys->str);
        return false;
    }
    if (!parts[1] || !*parts[1]) {
        g_autofree char *allowed = mrf_setting_allowed(setting);
        g_set_error(error, MRF_ERROR, MRF_ERROR_SETTING,
                    _("The option %s has no value: write %s=VALUE, without spaces. Allowed: %s."),
                    setting->key, setting->key, allowed);
        return false;
    }
    return mrf_setting_parse(setting, values, parts[1], error);
}

char **mrf_settings_split(const char *text, const char *separators)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    /* Compatibility forms turn the no-break spaces of pasted text into plain ones. */
    g_autofree char *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    return g_strsplit_set(plain, separators, -1);
}

bool mrf_settings_parse(const MrfSetting *table, void *values, MrfSettingsText kind,
                        const char *text, GError **error)
{
    g_auto(GStrv) words = mrf_settings_split(text, MRF_SPACES);
    for (char **word = words; *word; word++)
        if (**word && !parse_word(table, values, kind, *word, error))
            return false;
    return true;
}

char *mrf_settings_format(const MrfSetting *table, const void *values, MrfSettingsText kind)
{
    GString *text = g_string_new("");
    for (const MrfSetting *setting = table; setting->key; setting++) {
        g_autofree char *value = mrf_setting_format(setting, values);
        g_autofree char *initial = format_value(setting, setting->initial);
        if (belongs(setting, kind) && strcmp(value, initial) != 0) {
            append_word(text, " ", setting->key);
            append_word(text, "=", value);
        }
    }
    return g_string_free(text, FALSE);
}

char *mrf_settings_help(const MrfSetting *table)
{
    GString *text = g_string_new("");
    for (const MrfSetting *setting = table; setting->key; setting++) {
        if (!belongs(setting, MRF_SETTINGS_OPTIONS))
            continue;
        g_autofree char *allowed = mrf_setting_allowed(setting);
        g_autofree char *initial = format_value(setting, setting->initial);
        g_string_append_printf(text, _("%s (%s; default %s): %s\n"), setting->key, allowed, initial,
                               _(setting->help));
    }
    return g_string_free(text, FALSE);
}

bool mrf_setting_applies(const MrfSetting *setting, const char *method)
{
    if (!setting->methods)
        return true;
    g_auto(GStrv) names = g_strsplit(setting->methods, " ", -1);
    return g_strv_contains((const char *const *)names, method);
}
