#pragma once

#include "common/procedure.h"

bool mrf_denoise_dialog(MrfCall *call, GError **error);
