/* A batch's private folder. Script-Fu and GIMP reach the user's files through links in it that have
 * plain names, so the real names may hold any bytes. Its link `scratch` leads to a hidden folder
 * among the outputs, where each is written before it gets its name. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool mrf_workspace_create(const char *workspace, GError **error);
bool mrf_workspace_link(const char *workspace, const char *link, const char *file, GError **error);

/* Makes `folder` if need be, and removes the scratch folders of killed runs from it. */
bool mrf_workspace_add_scratch(const char *workspace, const char *folder, GError **error);

void mrf_workspace_remove(const char *workspace);

/* Flushes the file to the disk. Fails if there is no room after it: GIMP's exporters miss some
 * failed writes, and a file that cannot grow was probably cut short. */
bool mrf_workspace_check(const char *file, GError **error);

/* Renames the file to where `link` points. */
bool mrf_workspace_publish(const char *file, const char *link, bool replace, GError **error);
