/* Where a call's settings and arguments come from. For procedure.c. */
#pragma once

#include <libgimp/gimp.h>

#include "common/procedure.h"

enum { MRF_COMMON_ARGUMENTS = 3 }; /* run-mode, image and drawable */

int mrf_parameters_count(const MrfParameter *parameters);

/* `params` are those after the common ones. */
bool mrf_call_parse(MrfCall *call, const GimpParam *params, int count, GError **error);

/* That the image and all drawables exist, belong together, and can be filtered. */
bool mrf_call_check(const MrfCall *call, GError **error);

void mrf_call_recall(MrfCall *call);
void mrf_call_remember(const MrfCall *call);
