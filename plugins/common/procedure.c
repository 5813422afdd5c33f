#include "common/procedure.h"

#include <glib/gi18n-lib.h>

#include "common/call.h"
#include "common/heap.h"

/* Each plug-in's own, which the build makes from icons/TASK.svg. */
extern const guint8 mrf_icon[];

static const char menu[] = "<Image>/Filters/Mar_kov Random Fields";

/* libgimp's callbacks carry no data. */
static const MrfProcedure *procedure;

static GimpPDBArgType pdb_type(MrfValueType type)
{
    static const GimpPDBArgType types[] = {
        [MRF_VALUE_DRAWABLE] = GIMP_PDB_DRAWABLE, [MRF_VALUE_TEXT] = GIMP_PDB_STRING,
        [MRF_VALUE_REAL] = GIMP_PDB_FLOAT,        [MRF_VALUE_IMAGE] = GIMP_PDB_IMAGE,
        [MRF_VALUE_LAYER] = GIMP_PDB_LAYER,       [MRF_VALUE_CHANNEL] = GIMP_PDB_CHANNEL,
    };
    return types[type];
}

static GimpParamDef define(GimpPDBArgType type, const char *name, const char *help)
{
    return (GimpParamDef){type, (char *)name, (char *)help};
}

static GimpParamDef define_parameter(const MrfParameter *parameter, GStringChunk *texts)
{
    if (parameter->type != MRF_VALUE_SETTING)
        return define(pdb_type(parameter->type), parameter->name, parameter->help);
    const MrfSetting *setting = mrf_settings_find(procedure->settings, parameter->name);
    g_autofree char *allowed = mrf_setting_allowed(setting);
    g_autofree char *help = g_strdup_printf("%s (%s)", setting->help, allowed);
    return define(setting->type == MRF_SETTING_REAL ? GIMP_PDB_FLOAT : GIMP_PDB_STRING,
                  parameter->name, g_string_chunk_insert(texts, help));
}

static void query(void)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    GimpParamDef arguments[MRF_COMMON_ARGUMENTS + MRF_MAX_PARAMETERS + 1] = {
        define(GIMP_PDB_INT32, "run-mode",
               "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1) }"),
        define(GIMP_PDB_IMAGE, "image", "The image"),
        define(GIMP_PDB_DRAWABLE, "drawable", "The layer or group to read"),
    };
    int argument_count = MRF_COMMON_ARGUMENTS;
    for (const MrfParameter *parameter = procedure->arguments; parameter->name; parameter++)
        arguments[argument_count++] = define_parameter(parameter, texts);
    arguments[argument_count++] =
        define(GIMP_PDB_STRING, "options", "Words of the form key=value, or \"\" for the defaults");
    GimpParamDef results[MRF_MAX_PARAMETERS];
    int result_count = 0;
    for (const MrfParameter *parameter = procedure->results; parameter->name; parameter++)
        results[result_count++] = define_parameter(parameter, texts);

    g_autofree char *options = mrf_settings_help(procedure->settings);
    g_autofree char *help = g_strdup_printf("%s\n\nOptions:\n%s", procedure->help, options);
    gimp_plugin_domain_register(GETTEXT_PACKAGE, NULL);
    gimp_install_procedure(procedure->name, procedure->blurb, help, "The gimp-mrf authors",
                           "GPL-3.0-or-later", MRF_VERSION, procedure->menu_label, "RGB*, GRAY*",
                           GIMP_PLUGIN, argument_count, result_count, arguments, results);
    gimp_plugin_menu_register(procedure->name, menu);
    gimp_plugin_icon_register(procedure->name, GIMP_ICON_TYPE_INLINE_PIXBUF, mrf_icon);
}

static bool perform(MrfCall *call, const GimpParam *params, int count, GError **error)
{
    if (count < MRF_COMMON_ARGUMENTS)
        return mrf_call_parse(call, params, count - MRF_COMMON_ARGUMENTS, error);
    const GimpRunMode mode = params[0].data.d_int32;
    call->mode = mode == GIMP_RUN_INTERACTIVE      ? MRF_RUN_DIALOG
                 : mode == GIMP_RUN_WITH_LAST_VALS ? MRF_RUN_REPEAT
                                                   : MRF_RUN_SCRIPT;
    call->image = params[1].data.d_image;
    call->drawable = params[2].data.d_drawable;
    if (call->mode != MRF_RUN_SCRIPT)
        mrf_call_recall(call);
    else if (!mrf_call_parse(call, params + MRF_COMMON_ARGUMENTS, count - MRF_COMMON_ARGUMENTS,
                             error))
        return false;
    if (!mrf_call_check(call, error))
        return false;
    if (call->mode == MRF_RUN_DIALOG && procedure->dialog) {
        if (!procedure->dialog(call, error))
            return false;
        mrf_call_remember(call);
        if (!mrf_call_check(call, error))
            return false;
    }
    if (!procedure->run(call, error))
        return false;
    if (call->mode != MRF_RUN_SCRIPT)
        gimp_displays_flush();
    return true;
}

static int give_results(const MrfCall *call, GimpParam *values)
{
    const int count = mrf_parameters_count(procedure->results);
    for (int i = 0; i < count; i++) {
        values[i].type = pdb_type(procedure->results[i].type);
        if (values[i].type == GIMP_PDB_STRING)
            values[i].data.d_string = call->results[i].text;
        else if (values[i].type == GIMP_PDB_FLOAT)
            values[i].data.d_float = call->results[i].real;
        else
            values[i].data.d_int32 = call->results[i].id;
    }
    return count;
}

/* What this returns must outlive it, and the process ends with the one call. */
static void run(G_GNUC_UNUSED const char *name, int count, const GimpParam *params,
                int *value_count, GimpParam **values)
{
    static GimpParam reply[1 + MRF_MAX_PARAMETERS];
    static MrfCall call;
    static GError *error;
    mrf_heap_prepare();
    mrf_host_init();
    call = (MrfCall){.procedure = procedure,
                     .settings = g_malloc0(procedure->settings_size),
                     .context = mrf_host_context(_(procedure->title))};
    for (int i = 0; i < MRF_MAX_PARAMETERS; i++)
        call.arguments[i].id = call.results[i].id = MRF_NONE;
    mrf_settings_reset(procedure->settings, call.settings);

    GimpPDBStatusType status = GIMP_PDB_SUCCESS;
    *value_count = 1;
    if (perform(&call, params, count, &error)) {
        *value_count += give_results(&call, reply + 1);
    } else if (!error || g_error_matches(error, MRF_ERROR, MRF_ERROR_CANCELLED)) {
        status = GIMP_PDB_CANCEL;
    } else {
        status = g_error_matches(error, MRF_ERROR, MRF_ERROR_SETTING) ? GIMP_PDB_CALLING_ERROR
                                                                      : GIMP_PDB_EXECUTION_ERROR;
        reply[(*value_count)++] = (GimpParam){GIMP_PDB_STRING, {.d_string = error->message}};
    }
    reply[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = status}};
    *values = reply;
}

int mrf_procedure_main(const MrfProcedure *description, int argc, char **argv)
{
    static const GimpPlugInInfo info = {.query_proc = query, .run_proc = run};
    procedure = description;
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    return gimp_main(&info, argc, argv);
}
