/* The errors that the core reports. Each message names the cause and is fit to show to a user. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define MRF_ERROR (mrf_error_quark())

typedef enum {
    MRF_ERROR_SETTING,   /* an unknown key, or a value out of range */
    MRF_ERROR_INPUT,     /* pixels, holes or strokes that the task cannot work with */
    MRF_ERROR_MEMORY,    /* an image-sized allocation failed, or would */
    MRF_ERROR_CANCELLED, /* the progress callback asked to stop */
} MrfError;

GQuark mrf_error_quark(void);

/* Sets the error, and returns false. */
static inline bool mrf_refuse(GError **error, MrfError code, const char *message)
{
    g_set_error_literal(error, MRF_ERROR, code, message);
    return false;
}
