/* Decides what becomes of each input, before any is opened. */
#pragma once

#include "batch/request.h"

/* Fills the workspace with links, and with the file `plan` for Script-Fu to read piece by piece:
 *
 *     (count strength radius quality replace?)
 *     (number state name problem input mask reference output output-name format) ...
 *
 * `state` is do, skip or refuse. `input`, `mask`, `reference` and `output` are links, or empty.
 * Each text is a list of parts, as Script-Fu reads no long strings. */
bool mrf_plan_write(const MrfRequest *request, const char *workspace, GError **error);
