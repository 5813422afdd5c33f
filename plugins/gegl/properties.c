#include "gegl/properties.h"

#include <gegl-plugin.h>
#include <glib/gi18n-lib.h>
#include <math.h>

/* A property cannot be NaN, so this stands for an optional number that is unset. */
static const double unset = -1;

static const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | GEGL_PARAM_PAD_INPUT;

/* A type lives as long as the process, and so do its values. */
static GType new_enum(const MrfSetting *setting)
{
    GArray *values = g_array_new(TRUE, TRUE, sizeof(GEnumValue));
    for (int i = 0; setting->choices[i]; i++) {
        const GEnumValue value = {i, _(setting->choices[i]->label), setting->choices[i]->name};
        g_array_append_val(values, value);
    }
    g_autofree char *name = g_strconcat("MrfDenoise-", setting->key, NULL);
    return g_enum_register_static(name, (GEnumValue *)g_array_free(values, FALSE));
}

static GParamSpec *new_real(const MrfSetting *setting, const char *label)
{
    const bool optional = setting->flags & MRF_SETTING_OPTIONAL;
    g_autofree char *words = g_strdup_printf(optional ? _("%s (-1 is auto)") : "%s", label);
    const double minimum = optional ? unset : setting->minimum;
    GParamSpec *spec = gegl_param_spec_double(setting->key, words, _(setting->help), minimum,
                                              setting->maximum, optional ? unset : setting->initial,
                                              minimum, setting->maximum, 1, flags);
    gegl_param_spec_double_set_steps(GEGL_PARAM_SPEC_DOUBLE(spec), optional ? 1 : 0.05,
                                     optional ? 10 : 0.25);
    gegl_param_spec_double_set_digits(GEGL_PARAM_SPEC_DOUBLE(spec), optional ? 1 : 2);
    /* GIMP fits such a pair's sliders to the layer, and adds a button that picks both. */
    if (g_str_has_suffix(setting->key, "-x") || g_str_has_suffix(setting->key, "-y")) {
        gegl_param_spec_set_property_key(spec, "unit", "pixel-coordinate");
        gegl_param_spec_set_property_key(spec, "axis", strrchr(setting->key, '-') + 1);
    }
    return spec;
}

static GParamSpec *new_spec(const MrfSetting *setting)
{
    g_auto(GStrv) pieces = g_strsplit(_(setting->label), "_", -1);
    g_autofree char *label = g_strjoinv("", pieces);
    const char *help = _(setting->help);
    const int minimum = (int)setting->minimum;
    const int maximum = (int)setting->maximum;
    if (setting->type == MRF_SETTING_REAL)
        return new_real(setting, label);
    const int initial = (int)setting->initial;
    if (setting->type == MRF_SETTING_INTEGER)
        return gegl_param_spec_int(setting->key, label, help, minimum, maximum, initial, minimum,
                                   maximum, 1, flags);
    if (setting->type == MRF_SETTING_BOOLEAN)
        return g_param_spec_boolean(setting->key, label, help, initial, flags);
    return g_param_spec_enum(setting->key, label, help, new_enum(setting), initial, flags);
}

/* The other methods are left out: the slow ones would stall the host's window. */
void mrf_properties_install(GObjectClass *class)
{
    MrfDenoiseSettings defaults;
    mrf_settings_reset(mrf_denoise_settings, &defaults);
    const char *method = mrf_denoise_method(&defaults)->name;
    for (guint row = 0; mrf_denoise_settings[row].key; row++) {
        const MrfSetting *setting = &mrf_denoise_settings[row];
        if (strcmp(setting->key, "method") != 0 && mrf_setting_applies(setting, method))
            g_object_class_install_property(class, row + 1, new_spec(setting));
    }
}

bool mrf_property_set(MrfDenoiseSettings *settings, guint id, const GValue *value)
{
    const MrfSetting *setting = &mrf_denoise_settings[id - 1];
    const double old = mrf_setting_get(setting, settings);
    const double number = G_VALUE_HOLDS_DOUBLE(value) ? g_value_get_double(value)
                          : G_VALUE_HOLDS_INT(value)  ? g_value_get_int(value)
                          : G_VALUE_HOLDS_ENUM(value) ? g_value_get_enum(value)
                                                      : g_value_get_boolean(value);
    if (number < setting->minimum)
        return mrf_setting_set(setting, settings, NAN, NULL) && !isnan(old);
    return mrf_setting_set(setting, settings, number, NULL) && number != old;
}

void mrf_property_get(const MrfDenoiseSettings *settings, guint id, GValue *value)
{
    const double number = mrf_setting_get(&mrf_denoise_settings[id - 1], settings);
    if (G_VALUE_HOLDS_DOUBLE(value))
        g_value_set_double(value, isnan(number) ? unset : number);
    else if (G_VALUE_HOLDS_INT(value))
        g_value_set_int(value, (int)number);
    else if (G_VALUE_HOLDS_ENUM(value))
        g_value_set_enum(value, (int)number);
    else
        g_value_set_boolean(value, number != 0);
}
