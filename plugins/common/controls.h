/* The widgets of one row of a table of settings. For dialog.c. */
#pragma once

#include <gtk/gtk.h>

#include "mrf/settings.h"

typedef struct {
    const MrfSetting *setting;
    GtkWidget *label; /* NULL when `widget` has its own */
    GtkWidget *widget;

    /* Private. */
    void *values;
    void (*changed)(void *data);
    void *data;
    GtkWidget *input, *toggle;
    bool showing;
} MrfControl;

/* When the user edits it, it stores the value in `values` and calls `changed`. Free it with
 * g_free() once its widgets are destroyed. */
MrfControl *mrf_control_new(const MrfSetting *setting, void *values, void (*changed)(void *data),
                            void *data);

/* Shows the present value. */
void mrf_control_show_value(MrfControl *control);

/* Shows where an optional number that is unset would start. */
void mrf_control_suggest(MrfControl *control, double value);

/* Takes a number that has been typed but not yet entered. */
void mrf_control_commit(MrfControl *control);

/* "Text:", with the mnemonic of `text` for `target`. */
GtkWidget *mrf_label_new(const char *text, GtkWidget *target);
