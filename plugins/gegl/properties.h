/* The rows of Denoise's table that its default method uses, as an object's properties. */
#pragma once

#include <glib-object.h>

#include "mrf/denoise.h"

void mrf_properties_install(GObjectClass *class);

/* `id` is the one that GObject passes. Setting returns whether the value has changed. */
bool mrf_property_set(MrfDenoiseSettings *settings, guint id, const GValue *value);
void mrf_property_get(const MrfDenoiseSettings *settings, guint id, GValue *value);
