/* Takes what a preview draws from the image's colour profile to the monitor's. For preview.c. */
#pragma once

#include <gtk/gtk.h>

#include "common/host.h"

/* NULL when the numbers can be shown as they are. `widget` is in a window. */
GObject *mrf_monitor_transform_new(MrfId image, GtkWidget *widget);

/* A converted copy of an ARGB32 image surface. */
cairo_surface_t *mrf_monitor_convert(GObject *transform, cairo_surface_t *surface);
