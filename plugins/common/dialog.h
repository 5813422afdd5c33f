/* A procedure's dialog: the preview, a control for each row of its table of settings, Reset, and
 * the Script-Fu call. Controls edit the call in place.
 *
 * It keeps the mnemonics C, O, P, R, U and V for itself. */
#pragma once

#include "common/preview.h"
#include "common/procedure.h"

typedef struct MrfDialog MrfDialog;

/* All optional. */
typedef struct {
    /* The name of the method that will run, if that is not just the setting "method". Rows for
     * other methods are hidden. Without it, "auto" shows every row. */
    const char *(*method)(const MrfCall *call);
    /* After the user changed a control or pressed Reset, and once at the start. */
    void (*changed)(void *data);
    void *data;
} MrfDialogHooks;

/* `preview` and `hooks` are copied, and may be NULL. This starts GTK: make no widget before it. */
MrfDialog *mrf_dialog_new(MrfCall *call, const MrfPreviewClient *preview,
                          const MrfDialogHooks *hooks);

MrfPreview *mrf_dialog_preview(const MrfDialog *dialog);

typedef enum {
    MRF_DIALOG_TOP,      /* above the settings */
    MRF_DIALOG_MIDDLE,   /* below those that are not folded away */
    MRF_DIALOG_ADVANCED, /* below those that are */
    MRF_DIALOG_PREVIEW,  /* under the preview */
} MrfDialogPlace;

/* Adds a row of the plug-in's own. `label` is translated, has a mnemonic, and may be NULL. */
void mrf_dialog_add(MrfDialog *dialog, MrfDialogPlace place, const char *label, GtkWidget *widget);

/* Adds, at the top, a menu of the image's layers that edits `*id` and reloads the preview. With a
 * label for `none` it also offers that, as MRF_NONE, and the image's channels. */
void mrf_dialog_add_drawable(MrfDialog *dialog, const char *label, const char *none, MrfId *id);

/* Call this after changing the call's settings or arguments. It does all that a control does. */
void mrf_dialog_changed(MrfDialog *dialog);

/* Sets the value that the optional setting `key` gets when the user turns it on. */
void mrf_dialog_suggest(MrfDialog *dialog, const char *key, double value);

/* Shows the dialog and then frees it. Returns true for OK. The preview's worker has ended. */
bool mrf_dialog_run(MrfDialog *dialog);
