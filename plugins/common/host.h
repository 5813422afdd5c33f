/* The plug-in's link to GIMP: identifiers, its one thread, progress and stored text. */
#pragma once

#include <stdint.h>

#include "mrf/context.h"

/* An image, layer or channel of GIMP's. */
typedef int32_t MrfId;
enum { MRF_NONE = -1 };

/* Makes the calling thread the host thread, the only one that may call libgimp. */
void mrf_host_init(void);

/* Runs `func` on the host thread and waits for it. Other threads may call this only while the host
 * thread runs a main loop, as it does during a dialog. */
bool mrf_host_invoke(bool (*func)(void *data, GError **error), void *data, GError **error);
bool mrf_host_is_this_thread(void);

/* Returns `ok`, and sets `error` to GIMP's own message for the last call if it is false. */
bool mrf_host_check(bool ok, GError **error);

/* As many threads as GIMP's preferences allow. Progress moves GIMP's bar under `title`. */
MrfContext mrf_host_context(const char *title);

/* Text that GIMP keeps across restarts. The caller frees it; it is empty when there is none. */
char *mrf_host_recall(const char *key);
void mrf_host_remember(const char *key, const char *text);

/* The caller frees it. */
char *mrf_item_name(MrfId item);

/* Fails, naming `role` ("drawable"), unless `item` is still a part of `image`. */
bool mrf_item_check(MrfId item, MrfId image, const char *role, GError **error);
