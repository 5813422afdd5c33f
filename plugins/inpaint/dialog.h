#pragma once

#include "common/procedure.h"

bool mrf_inpaint_dialog(MrfCall *call, GError **error);
