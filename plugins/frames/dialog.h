/* Denoise Frames' dialog. Its slider chooses the frame in the preview, which becomes the call's
 * active frame. */
#pragma once

#include "common/procedure.h"

bool mrf_frames_dialog(MrfCall *call, GError **error);
