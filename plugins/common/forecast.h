/* A line in a dialog that announces a long run. */
#pragma once

#include "common/dialog.h"

GtkWidget *mrf_forecast_add(MrfDialog *dialog);

/* It stays empty for a run too short to notice. */
void mrf_forecast_show(GtkWidget *forecast, double seconds);
