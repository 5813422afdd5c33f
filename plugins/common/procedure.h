/* A plug-in is the description of one procedure, and a main() that hands it to
 * mrf_procedure_main(). Registration, arguments, run modes, remembered settings and errors follow
 * from the description. */
#pragma once

#include "common/host.h"
#include "mrf/settings.h"

typedef enum {
    MRF_VALUE_SETTING,  /* an argument that is the row `name` of the table: a choice or a real */
    MRF_VALUE_DRAWABLE, /* as an argument, a drawable of the same image or MRF_NONE */
    MRF_VALUE_TEXT,
    MRF_VALUE_REAL, /* results only, like those below */
    MRF_VALUE_IMAGE,
    MRF_VALUE_LAYER,
    MRF_VALUE_CHANNEL,
} MrfValueType;

typedef struct {
    MrfValueType type;
    const char *name; /* NULL ends a list */
    const char *help; /* a setting has its own */
} MrfParameter;

typedef struct {
    MrfId id; /* starts as MRF_NONE */
    double real;
    char *text; /* starts as NULL; the call owns it */
} MrfValue;

enum { MRF_MAX_PARAMETERS = 4 };

typedef enum {
    MRF_RUN_DIALOG, /* from the menu: the remembered settings, then the dialog */
    MRF_RUN_SCRIPT, /* the arguments alone */
    MRF_RUN_REPEAT, /* Repeat Last: the remembered settings */
} MrfRunMode;

typedef struct MrfProcedure MrfProcedure;

typedef struct {
    const MrfProcedure *procedure;
    MrfRunMode mode;
    MrfId image;
    MrfId drawable; /* a layer or a group of `image`, which is not indexed */
    void *settings; /* the struct that the procedure's table describes */
    /* In the order of the procedure's lists. Outside scripts a drawable argument starts as
     * MRF_NONE, and a text as it was remembered. A dialog may change them, and `drawable`. */
    MrfValue arguments[MRF_MAX_PARAMETERS];
    MrfValue results[MRF_MAX_PARAMETERS];
    MrfContext context;
} MrfCall;

struct MrfProcedure {
    const char *name;  /* "plug-in-mrf-denoise" */
    const char *title; /* untranslated, like the next two: "Denoise" */
    const char *menu_label;
    const char *blurb;
    const char *help; /* the keys of `options` are added to it */
    const MrfSetting *settings;
    size_t settings_size;
    /* Those between `drawable` and `options`. */
    MrfParameter arguments[MRF_MAX_PARAMETERS + 1];
    MrfParameter results[MRF_MAX_PARAMETERS + 1];
    /* Returns true for OK. For Cancel it returns false, with no error or MRF_ERROR_CANCELLED. */
    bool (*dialog)(MrfCall *call, GError **error);
    bool (*run)(MrfCall *call, GError **error);
};

int mrf_procedure_main(const MrfProcedure *description, int argc, char **argv);

/* The Script-Fu expression that does what `call` would. The caller frees it. */
char *mrf_call_script(const MrfCall *call);
