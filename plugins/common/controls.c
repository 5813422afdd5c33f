#include "common/controls.h"

#include <glib/gi18n-lib.h>
#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>
#include <math.h>

/* A range wider than this is no use on a slider. */
enum { SLIDER_SPAN = 2048, SLIDER_WIDTH = 130 };

static bool is_number(const MrfSetting *setting)
{
    return setting->type == MRF_SETTING_REAL || setting->type == MRF_SETTING_INTEGER;
}

static int digits(const MrfSetting *setting)
{
    const double span = setting->maximum - setting->minimum;
    if (setting->type == MRF_SETTING_INTEGER || span > SLIDER_SPAN)
        return 0;
    return span > 20 ? 1 : span > 0.5 ? 2 : 3;
}

static double read_value(const MrfControl *control)
{
    if (control->setting->type == MRF_SETTING_CHOICE)
        return gtk_combo_box_get_active(GTK_COMBO_BOX(control->input));
    if (control->setting->type == MRF_SETTING_BOOLEAN)
        return gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(control->input));
    if (control->toggle && !gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(control->toggle)))
        return NAN;
    const double scale = pow(10, digits(control->setting));
    return round(gtk_spin_button_get_value(GTK_SPIN_BUTTON(control->input)) * scale) / scale;
}

static void on_edited(MrfControl *control)
{
    if (!control->showing &&
        mrf_setting_set(control->setting, control->values, read_value(control), NULL))
        control->changed(control->data);
}

void mrf_control_show_value(MrfControl *control)
{
    const MrfSetting *setting = control->setting;
    const double value = mrf_setting_get(setting, control->values);
    control->showing = true;
    if (setting->type == MRF_SETTING_CHOICE) {
        g_autofree char *help = g_strdup_printf("%s\n\n%s: %s", _(setting->help),
                                                _(setting->choices[(int)value]->label),
                                                _(setting->choices[(int)value]->help));
        gtk_combo_box_set_active(GTK_COMBO_BOX(control->input), (int)value);
        gtk_widget_set_tooltip_text(control->widget, help);
    } else if (setting->type == MRF_SETTING_BOOLEAN) {
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(control->input), value != 0);
    } else if (!isnan(value) && value != read_value(control)) {
        gtk_spin_button_set_value(GTK_SPIN_BUTTON(control->input), value);
    }
    if (control->toggle) {
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(control->toggle), !isnan(value));
        gtk_widget_set_sensitive(control->widget, !isnan(value));
    }
    control->showing = false;
}

void mrf_control_suggest(MrfControl *control, double value)
{
    control->showing = true;
    if (isnan(mrf_setting_get(control->setting, control->values)))
        gtk_spin_button_set_value(GTK_SPIN_BUTTON(control->input), value);
    control->showing = false;
}

void mrf_control_commit(MrfControl *control)
{
    if (is_number(control->setting))
        gtk_spin_button_update(GTK_SPIN_BUTTON(control->input));
}

static char *with_colon(const char *text)
{
    return g_strdup_printf(_("%s:"), text);
}

GtkWidget *mrf_label_new(const char *text, GtkWidget *target)
{
    g_autofree char *full = with_colon(text);
    GtkWidget *label = gtk_label_new_with_mnemonic(full);
    gtk_label_set_mnemonic_widget(GTK_LABEL(label), target);
    gtk_misc_set_alignment(GTK_MISC(label), 0, 0.5f);
    return label;
}

static void make_choice(MrfControl *control)
{
    control->widget = control->input = gtk_combo_box_text_new();
    for (const MrfChoice *const *choice = control->setting->choices; *choice; choice++)
        gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(control->input), _((*choice)->label));
    g_signal_connect_swapped(control->input, "changed", G_CALLBACK(on_edited), control);
}

static void make_number(MrfControl *control)
{
    const MrfSetting *setting = control->setting;
    const double step = pow(10, -digits(setting)) * (digits(setting) ? 5 : 1);
    GtkAdjustment *range = GTK_ADJUSTMENT(gtk_adjustment_new(setting->minimum, setting->minimum,
                                                             setting->maximum, step, 5 * step, 0));
    control->widget = gtk_hbox_new(FALSE, 4);
    control->input = gimp_spin_button_new_(range, 1, digits(setting));
    gtk_entry_set_width_chars(GTK_ENTRY(control->input), 6);
    gtk_entry_set_activates_default(GTK_ENTRY(control->input), TRUE);
    gtk_box_pack_end(GTK_BOX(control->widget), control->input, FALSE, FALSE, 0);
    if (setting->maximum - setting->minimum <= SLIDER_SPAN) {
        GtkWidget *slider = gtk_hscale_new(range);
        gtk_scale_set_draw_value(GTK_SCALE(slider), FALSE);
        gtk_widget_set_size_request(slider, SLIDER_WIDTH, -1);
        gtk_box_pack_start(GTK_BOX(control->widget), slider, TRUE, TRUE, 0);
    }
    g_signal_connect_swapped(range, "value-changed", G_CALLBACK(on_edited), control);
}

static void on_toggled(MrfControl *control)
{
    on_edited(control);
    if (!control->showing && gtk_widget_is_sensitive(control->input))
        gtk_widget_grab_focus(control->input);
}

MrfControl *mrf_control_new(const MrfSetting *setting, void *values, void (*changed)(void *data),
                            void *data)
{
    MrfControl *control = g_new(MrfControl, 1);
    *control = (MrfControl){setting, .values = values, .changed = changed, .data = data};
    if (setting->type == MRF_SETTING_BOOLEAN) {
        control->widget = control->input = gtk_check_button_new_with_mnemonic(_(setting->label));
        g_signal_connect_swapped(control->input, "toggled", G_CALLBACK(on_edited), control);
    } else {
        (is_number(setting) ? make_number : make_choice)(control);
        if (setting->flags & MRF_SETTING_OPTIONAL) {
            g_autofree char *text = with_colon(_(setting->label));
            control->label = control->toggle = gtk_check_button_new_with_mnemonic(text);
            g_signal_connect_swapped(control->toggle, "toggled", G_CALLBACK(on_toggled), control);
        } else {
            control->label = mrf_label_new(_(setting->label), control->input);
        }
        gtk_widget_set_tooltip_text(control->label, _(setting->help));
    }
    gtk_widget_set_tooltip_text(control->widget, _(setting->help));
    return control;
}
