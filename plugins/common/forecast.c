#include "common/forecast.h"

#include <glib/gi18n-lib.h>

static const double noticeable_seconds = 5;

GtkWidget *mrf_forecast_add(MrfDialog *dialog)
{
    GtkWidget *forecast = gtk_label_new(NULL);
    gtk_misc_set_alignment(GTK_MISC(forecast), 0, 0.5f);
    mrf_dialog_add(dialog, MRF_DIALOG_MIDDLE, NULL, forecast);
    return forecast;
}

void mrf_forecast_show(GtkWidget *forecast, double seconds)
{
    g_autofree char *text =
        seconds < 120 ? g_strdup_printf(_("This will take about %.0f seconds."), seconds)
                      : g_strdup_printf(_("This will take about %.0f minutes."), seconds / 60);
    gtk_label_set_text(GTK_LABEL(forecast), seconds > noticeable_seconds ? text : "");
}
