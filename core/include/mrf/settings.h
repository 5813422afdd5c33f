/* A task's table of settings. The options parser, the checks, the dialog, the remembered values
 * and the procedure's help all read it. The values live in a plain struct that the task declares:
 * a double for each real setting, and an int for every other. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "mrf/error.h"

typedef enum {
    MRF_SETTING_REAL,
    MRF_SETTING_INTEGER,
    MRF_SETTING_BOOLEAN,
    MRF_SETTING_CHOICE, /* stored as an index into `choices` */
} MrfSettingType;

typedef enum {
    MRF_SETTING_ARGUMENT = 1 << 0,  /* a procedure argument of its own, and no key of `options` */
    MRF_SETTING_ADVANCED = 1 << 1,  /* folded away in the dialog */
    MRF_SETTING_OPTIONAL = 1 << 2,  /* a real that may be unset: NaN, written "auto" */
    MRF_SETTING_PER_IMAGE = 1 << 3, /* describes one image, so it is not remembered */
} MrfSettingFlags;

/* One value of a choice. A task's methods are choices: each method's struct starts with one. */
typedef struct {
    const char *name;
    const char *label; /* untranslated, like all labels and help */
    const char *help;
} MrfChoice;

#define MRF_CHOICE(name, label, help) (&(const MrfChoice){name, label, help})
#define MRF_CHOICES(...) ((const MrfChoice *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *key; /* NULL ends the table */
    MrfSettingType type;
    unsigned flags; /* MrfSettingFlags */
    size_t offset;
    double minimum, maximum, initial;
    const MrfChoice *const *choices; /* NULL-terminated */
    const char *methods;             /* names of the methods that use it, or NULL for all */
    const char *label;               /* with a mnemonic */
    const char *help;
} MrfSetting;

typedef enum {
    MRF_SETTINGS_OPTIONS, /* a procedure's `options`: no arguments, and only what is not default */
    MRF_SETTINGS_STORED,  /* remembered values: arguments too, and nothing per image */
} MrfSettingsText;

const MrfSetting *mrf_settings_find(const MrfSetting *table, const char *key);
void mrf_settings_reset(const MrfSetting *table, void *values);

#define MRF_SPACES " \t\r\n"

/* What lies between the separators in a user's text, empty words too. The caller frees them. */
char **mrf_settings_split(const char *text, const char *separators);

/* Applies `key=value` words on top of `values`. On failure some may have been applied. */
bool mrf_settings_parse(const MrfSetting *table, void *values, MrfSettingsText kind,
                        const char *text, GError **error);

/* The words that turn the defaults into `values`. The caller frees them. */
char *mrf_settings_format(const MrfSetting *table, const void *values, MrfSettingsText kind);

/* A line for each key of `options`: what it allows, its default and its help. */
char *mrf_settings_help(const MrfSetting *table);

double mrf_setting_get(const MrfSetting *setting, const void *values);

/* Both check the value, and name the setting and what it allows when they fail.
 * For a choice, the empty text is the default. */
bool mrf_setting_set(const MrfSetting *setting, void *values, double value, GError **error);
bool mrf_setting_parse(const MrfSetting *setting, void *values, const char *text, GError **error);

/* The value as mrf_setting_parse() reads it, and what it allows ("0 to 4"). The caller frees. */
char *mrf_setting_format(const MrfSetting *setting, const void *values);
char *mrf_setting_allowed(const MrfSetting *setting);

bool mrf_setting_applies(const MrfSetting *setting, const char *method);
