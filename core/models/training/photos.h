/* 8-bit photographs on disk, for the trainers and benchmarks. No plug-in links this. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "mrf/image.h"

/* The PNG and JPEG files below `folder`, sorted. It is an error that there are none. */
GPtrArray *mrf_photo_list(const char *folder, GError **error);

/* As RGB or, with one colour, as its Rec. 601 luma. Alpha is dropped. */
bool mrf_photo_load(MrfImage *image, const char *path, int colours, GError **error);
bool mrf_photo_from_pixbuf(MrfImage *image, const GdkPixbuf *pixbuf, int colours, GError **error);

/* Clipped and rounded to 8-bit RGB. */
GdkPixbuf *mrf_photo_to_pixbuf(const MrfImage *image);
