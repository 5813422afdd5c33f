#include "compare/dialog.h"

#include <glib/gi18n-lib.h>

#include "common/dialog.h"
#include "common/drawable.h"
#include "common/forecast.h"
#include "mrf/compare.h"

typedef struct {
    MrfCall *call;
    MrfCompareInput input;
    MrfDialog *dialog;
    GtkWidget *lists[MRF_COMPARE_TASKS]; /* a check box for each method, in the table's order */
    GtkWidget *forecast;
    int task; /* the one whose list shows */
    bool showing;
} Compare;

static void set_methods(const Compare *compare, const char *methods)
{
    char **text = &compare->call->arguments[MRF_COMPARE_ARGUMENT_METHODS].text;
    g_free(*text);
    *text = g_strdup(methods);
}

/* Each task starts with its usual set, and so does a remembered list that is no longer valid. */
static GArray *present_entrants(Compare *compare)
{
    const MrfCompareSettings *settings = compare->call->settings;
    const char *methods = compare->call->arguments[MRF_COMPARE_ARGUMENT_METHODS].text;
    GArray *entrants =
        settings->task == compare->task ? mrf_entrants_parse(methods, settings, NULL) : NULL;
    if (entrants)
        return entrants;
    compare->task = settings->task;
    set_methods(compare, "");
    return mrf_entrants_parse("", settings, NULL);
}

static bool takes_part(const GArray *entrants, const MrfChoice *method)
{
    for (guint i = 0; i < entrants->len; i++)
        if (g_array_index(entrants, MrfEntrant, i).method == method)
            return true;
    return false;
}

static void show_methods(void *data)
{
    Compare *compare = data;
    g_autoptr(GArray) entrants = present_entrants(compare);
    g_autoptr(GList) boxes =
        gtk_container_get_children(GTK_CONTAINER(compare->lists[compare->task]));
    const MrfChoice *const *method = mrf_compare_methods(compare->task);
    compare->showing = true;
    for (const GList *box = boxes; box; box = box->next)
        gtk_toggle_button_set_active(box->data, takes_part(entrants, *method++));
    compare->showing = false;
    for (int task = 0; task < MRF_COMPARE_TASKS; task++)
        gtk_widget_set_visible(compare->lists[task], task == compare->task);

    double seconds = 0;
    for (guint i = 0; i < entrants->len; i++)
        seconds += mrf_entrant_expected_seconds(&g_array_index(entrants, MrfEntrant, i),
                                                &compare->input, &compare->call->context);
    mrf_forecast_show(compare->forecast, seconds);
}

/* The last method cannot be turned off. */
static void on_toggled(Compare *compare)
{
    if (compare->showing)
        return;
    g_autoptr(GList) boxes =
        gtk_container_get_children(GTK_CONTAINER(compare->lists[compare->task]));
    const MrfChoice *const *method = mrf_compare_methods(compare->task);
    g_autoptr(GString) names = g_string_new("");
    for (const GList *box = boxes; box; box = box->next, method++)
        if (gtk_toggle_button_get_active(box->data))
            g_string_append_printf(names, "%s%s", names->len ? " " : "", (*method)->name);
    if (names->len)
        set_methods(compare, names->str);
    mrf_dialog_changed(compare->dialog);
}

static GtkWidget *new_list(Compare *compare, MrfCompareTask task)
{
    GtkWidget *list = gtk_vbox_new(FALSE, 0);
    int number = 1;
    for (const MrfChoice *const *method = mrf_compare_methods(task); *method; method++) {
        g_autofree char *label =
            g_strdup_printf("_%d  %s%s", number++, _((*method)->label),
                            mrf_compare_is_slow(task, *method) ? _(" (slow)") : "");
        g_autofree char *help = g_strdup_printf("%s: %s", (*method)->name, _((*method)->help));
        GtkWidget *box = gtk_check_button_new_with_mnemonic(label);
        gtk_widget_set_tooltip_text(box, help);
        g_signal_connect_swapped(box, "toggled", G_CALLBACK(on_toggled), compare);
        gtk_box_pack_start(GTK_BOX(list), box, FALSE, FALSE, 0);
    }
    return list;
}

static const char *damage_name(const MrfCall *call)
{
    const MrfCompareSettings *settings = call->settings;
    return mrf_settings_find(mrf_compare_settings, "damage")->choices[settings->damage]->name;
}

bool mrf_compare_dialog(MrfCall *call, GError **error)
{
    g_autoptr(MrfDrawable) layer = mrf_drawable_open(call->drawable, error);
    g_auto(MrfSelection) selection = {0};
    if (!layer || !mrf_selection_open(&selection, call->image, layer->bounds, error))
        return false;
    Compare compare = {call,
                       {&layer->source, selection.coverage, selection.box},
                       .task = ((const MrfCompareSettings *)call->settings)->task};
    compare.dialog =
        mrf_dialog_new(call, NULL, &(MrfDialogHooks){damage_name, show_methods, &compare});
    mrf_dialog_add_drawable(compare.dialog, _("Clean re_ference"), _("None"),
                            &call->arguments[MRF_COMPARE_ARGUMENT_REFERENCE].id);
    GtkWidget *lists = gtk_vbox_new(FALSE, 0);
    for (int task = 0; task < MRF_COMPARE_TASKS; task++) {
        compare.lists[task] = new_list(&compare, task);
        gtk_container_add(GTK_CONTAINER(lists), compare.lists[task]);
    }
    GtkWidget *frame = gtk_frame_new(_("Methods"));
    gtk_container_add(GTK_CONTAINER(frame), lists);
    mrf_dialog_add(compare.dialog, MRF_DIALOG_MIDDLE, NULL, frame);
    compare.forecast = mrf_forecast_add(compare.dialog);
    return mrf_dialog_run(compare.dialog);
}
