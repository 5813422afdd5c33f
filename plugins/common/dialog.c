#include "common/dialog.h"

#include <glib/gi18n-lib.h>
#include <gmodule.h>
#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>
#include <math.h>

#include "common/controls.h"

enum { RESPONSE_RESET = 1, PLACES = MRF_DIALOG_PREVIEW + 1, GAP = 6, BORDER = 12 };

typedef struct {
    MrfDialog *dialog;
    GtkWidget *menu;
    MrfId *id;
} Chooser;

struct MrfDialog {
    MrfCall *call;
    MrfDialogHooks hooks;
    MrfPreview *preview;
    GtkWidget *window, *script, *expander;
    GtkWidget *places[PLACES];
    GtkSizeGroup *labels;
    GPtrArray *controls, *choosers;
};

static GtkWidget *add_row(MrfDialog *dialog, MrfDialogPlace place, GtkWidget *label,
                          GtkWidget *widget)
{
    GtkWidget *row = gtk_hbox_new(FALSE, GAP);
    if (label)
        gtk_box_pack_start(GTK_BOX(row), label, FALSE, FALSE, 0);
    if (label && place != MRF_DIALOG_PREVIEW)
        gtk_size_group_add_widget(dialog->labels, label);
    gtk_box_pack_start(GTK_BOX(row), widget, TRUE, TRUE, 0);
    gtk_box_pack_start(GTK_BOX(dialog->places[place]), row, FALSE, FALSE, 0);
    gtk_widget_show_all(row);
    gtk_widget_show(dialog->places[place]);
    return row;
}

void mrf_dialog_add(MrfDialog *dialog, MrfDialogPlace place, const char *label, GtkWidget *widget)
{
    add_row(dialog, place, label ? mrf_label_new(label, widget) : NULL, widget);
}

/* NULL when any method may run. */
static const char *present_method(const MrfDialog *dialog)
{
    if (dialog->hooks.method)
        return dialog->hooks.method(dialog->call);
    const MrfSetting *setting = mrf_settings_find(dialog->call->procedure->settings, "method");
    if (!setting)
        return NULL;
    const char *name =
        setting->choices[(int)mrf_setting_get(setting, dialog->call->settings)]->name;
    return strcmp(name, "auto") == 0 ? NULL : name;
}

static void on_chosen(Chooser *chooser)
{
    int id = MRF_NONE;
    if (!gimp_int_combo_box_get_active(GIMP_INT_COMBO_BOX(chooser->menu), &id) ||
        id == *chooser->id)
        return;
    *chooser->id = id;
    if (chooser->dialog->preview)
        mrf_preview_update(chooser->dialog->preview, MRF_PREVIEW_RELOAD);
    mrf_dialog_changed(chooser->dialog);
}

static gboolean is_offered(gint32 image, G_GNUC_UNUSED gint32 item, void *data)
{
    return image == ((const MrfDialog *)data)->call->image;
}

void mrf_dialog_add_drawable(MrfDialog *dialog, const char *label, const char *none, MrfId *id)
{
    GtkWidget *menu = none ? gimp_drawable_combo_box_new(is_offered, dialog)
                           : gimp_layer_combo_box_new(is_offered, dialog);
    if (none)
        gimp_int_combo_box_prepend(GIMP_INT_COMBO_BOX(menu), GIMP_INT_STORE_VALUE, MRF_NONE,
                                   GIMP_INT_STORE_LABEL, none, -1);
    gimp_int_combo_box_set_active(GIMP_INT_COMBO_BOX(menu), *id);
    Chooser *chooser = g_new(Chooser, 1);
    *chooser = (Chooser){.dialog = dialog, .menu = menu};
    chooser->id = id;
    g_ptr_array_add(dialog->choosers, chooser);
    g_signal_connect_swapped(menu, "changed", G_CALLBACK(on_chosen), chooser);
    mrf_dialog_add(dialog, MRF_DIALOG_TOP, label, menu);
}

void mrf_dialog_changed(MrfDialog *dialog)
{
    if (dialog->hooks.changed)
        dialog->hooks.changed(dialog->hooks.data);
    const char *method = present_method(dialog);
    for (guint i = 0; i < dialog->controls->len; i++) {
        MrfControl *control = dialog->controls->pdata[i];
        mrf_control_show_value(control);
        gtk_widget_set_visible(gtk_widget_get_parent(control->widget),
                               !method || mrf_setting_applies(control->setting, method));
    }
    for (guint i = 0; i < dialog->choosers->len; i++) {
        const Chooser *chooser = dialog->choosers->pdata[i];
        gimp_int_combo_box_set_active(GIMP_INT_COMBO_BOX(chooser->menu), *chooser->id);
    }
    g_autofree char *script = mrf_call_script(dialog->call);
    gtk_entry_set_text(GTK_ENTRY(dialog->script), script);
    if (dialog->preview)
        mrf_preview_update(dialog->preview, MRF_PREVIEW_RESTART);
}

void mrf_dialog_suggest(MrfDialog *dialog, const char *key, double value)
{
    const MrfSetting *table = dialog->call->procedure->settings;
    mrf_control_suggest(dialog->controls->pdata[mrf_settings_find(table, key) - table], value);
}

static void on_edited(void *data)
{
    mrf_dialog_changed(data);
}

static void add_controls(MrfDialog *dialog)
{
    for (const MrfSetting *setting = dialog->call->procedure->settings; setting->key; setting++) {
        MrfControl *control = mrf_control_new(setting, dialog->call->settings, on_edited, dialog);
        g_ptr_array_add(dialog->controls, control);
        const bool advanced = setting->flags & MRF_SETTING_ADVANCED;
        add_row(dialog, advanced ? MRF_DIALOG_ADVANCED : MRF_DIALOG_MIDDLE, control->label,
                control->widget);
        /* A remembered setting that is not the default must not act unseen. */
        const double value = mrf_setting_get(setting, dialog->call->settings);
        if (advanced && !isnan(value) && value != setting->initial)
            gtk_expander_set_expanded(GTK_EXPANDER(dialog->expander), TRUE);
    }
}

static GtkWidget *new_window(const MrfProcedure *procedure)
{
#ifdef MRF_UI_LIBRARY
    if (!g_module_open(MRF_UI_LIBRARY, G_MODULE_BIND_LAZY))
        g_error("%s", g_module_error());
#endif
    gimp_ui_init(procedure->name, FALSE);
    GtkWidget *window = gimp_dialog_new(_(procedure->title), procedure->name, NULL, 0, NULL, NULL,
                                        _("_Reset"), RESPONSE_RESET, _("_Cancel"),
                                        GTK_RESPONSE_CANCEL, _("_OK"), GTK_RESPONSE_OK, NULL);
    gtk_dialog_set_alternative_button_order(GTK_DIALOG(window), RESPONSE_RESET, GTK_RESPONSE_OK,
                                            GTK_RESPONSE_CANCEL, -1);
    gimp_window_set_transient(GTK_WINDOW(window));
    return window;
}

static GtkWidget *new_script_row(MrfDialog *dialog)
{
    dialog->script = gtk_entry_new();
    gtk_editable_set_editable(GTK_EDITABLE(dialog->script), FALSE);
    gtk_widget_set_tooltip_text(dialog->script, _("The call that does the same in a script"));
    GtkWidget *row = gtk_hbox_new(FALSE, GAP);
    gtk_box_pack_start(GTK_BOX(row), mrf_label_new(_("Script-F_u"), dialog->script), FALSE, FALSE,
                       0);
    gtk_box_pack_start(GTK_BOX(row), dialog->script, TRUE, TRUE, 0);
    return row;
}

static void lay_out(MrfDialog *dialog)
{
    GtkWidget *settings = gtk_vbox_new(FALSE, BORDER);
    gtk_container_add(GTK_CONTAINER(dialog->expander), dialog->places[MRF_DIALOG_ADVANCED]);
    gtk_expander_set_spacing(GTK_EXPANDER(dialog->expander), GAP);
    gtk_box_pack_start(GTK_BOX(settings), dialog->places[MRF_DIALOG_TOP], FALSE, FALSE, 0);
    gtk_box_pack_start(GTK_BOX(settings), dialog->places[MRF_DIALOG_MIDDLE], FALSE, FALSE, 0);
    gtk_box_pack_start(GTK_BOX(settings), dialog->expander, FALSE, FALSE, 0);

    GtkWidget *columns = gtk_hbox_new(FALSE, BORDER);
    GtkWidget *under = dialog->preview ? mrf_preview_widget(dialog->preview) : settings;
    gtk_box_pack_start(GTK_BOX(under), dialog->places[MRF_DIALOG_PREVIEW], FALSE, FALSE, 0);
    if (dialog->preview)
        gtk_box_pack_start(GTK_BOX(columns), under, TRUE, TRUE, 0);
    gtk_box_pack_start(GTK_BOX(columns), settings, !dialog->preview, TRUE, 0);

    GtkWidget *content = gtk_vbox_new(FALSE, BORDER);
    gtk_container_set_border_width(GTK_CONTAINER(content), BORDER);
    gtk_box_pack_start(GTK_BOX(content), columns, TRUE, TRUE, 0);
    gtk_box_pack_start(GTK_BOX(content), new_script_row(dialog), FALSE, FALSE, 0);
    gtk_container_add(GTK_CONTAINER(gtk_dialog_get_content_area(GTK_DIALOG(dialog->window))),
                      content);
    gtk_widget_show_all(content);
    for (int place = 0; place < PLACES; place++)
        gtk_widget_hide(dialog->places[place]);
}

MrfDialog *mrf_dialog_new(MrfCall *call, const MrfPreviewClient *preview,
                          const MrfDialogHooks *hooks)
{
    MrfDialog *dialog = g_new(MrfDialog, 1);
    *dialog = (MrfDialog){.call = call,
                          .hooks = hooks ? *hooks : (MrfDialogHooks){0},
                          .window = new_window(call->procedure),
                          .controls = g_ptr_array_new_with_free_func(g_free),
                          .choosers = g_ptr_array_new_with_free_func(g_free)};
    dialog->expander = gtk_expander_new_with_mnemonic(_("Ad_vanced"));
    dialog->labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    for (int place = 0; place < PLACES; place++)
        dialog->places[place] = gtk_vbox_new(FALSE, GAP);
    if (preview)
        dialog->preview = mrf_preview_new(preview, call);
    lay_out(dialog);
    add_controls(dialog);
    return dialog;
}

MrfPreview *mrf_dialog_preview(const MrfDialog *dialog)
{
    return dialog->preview;
}

static void free_dialog(MrfDialog *dialog)
{
    gtk_widget_hide(dialog->window);
    gdk_flush();
    if (dialog->preview)
        mrf_preview_stop(dialog->preview);
    gtk_widget_destroy(dialog->window);
    g_clear_pointer(&dialog->preview, mrf_preview_free);
    g_object_unref(dialog->labels);
    g_ptr_array_unref(dialog->controls);
    g_ptr_array_unref(dialog->choosers);
    g_free(dialog);
}

static void reset(MrfCall *call)
{
    mrf_settings_reset(call->procedure->settings, call->settings);
    for (int i = 0; i < MRF_MAX_PARAMETERS; i++)
        if (call->arguments[i].text)
            call->arguments[i].text[0] = '\0';
}

bool mrf_dialog_run(MrfDialog *dialog)
{
    gtk_widget_set_visible(dialog->expander,
                           gtk_widget_get_visible(dialog->places[MRF_DIALOG_ADVANCED]));
    int response = GTK_RESPONSE_NONE;
    do {
        if (response == RESPONSE_RESET)
            reset(dialog->call);
        mrf_dialog_changed(dialog);
        response = gimp_dialog_run(GIMP_DIALOG(dialog->window));
        for (guint i = 0; i < dialog->controls->len; i++)
            mrf_control_commit(dialog->controls->pdata[i]);
    } while (response == RESPONSE_RESET);
    free_dialog(dialog);
    return response == GTK_RESPONSE_OK;
}
