#pragma once

#include "common/procedure.h"

enum { MRF_COMPARE_ARGUMENT_TASK, MRF_COMPARE_ARGUMENT_METHODS, MRF_COMPARE_ARGUMENT_REFERENCE };

bool mrf_compare_dialog(MrfCall *call, GError **error);
