/* File names. They are bytes, in any encoding. The caller frees each result that is not const. */
#pragma once

#include <glib.h>

/* `given` is "=" and one name, or "@" and a file of names that each end in a zero byte. */
GPtrArray *mrf_names_read(const char *given, GError **error);

/* A folder gives its pictures, and a pattern with * or ? what it matches in any case; both in
 * natural order and without hidden files. Any other name gives itself. */
void mrf_names_expand(const char *name, GPtrArray *files);

/* Numbers go by their value, so that frame9 comes before frame10. */
void mrf_names_sort(GPtrArray *names);

/* Without the dot, and empty if there is none. */
const char *mrf_name_extension(const char *name);

/* Without the folder and the extension. */
char *mrf_name_stem(const char *name);

/* One line of UTF-8, with other bytes and control characters as \xNN. */
char *mrf_name_display(const char *name);

/* Equal for all names that reach one file, through whatever links. NULL if there is no file. */
char *mrf_name_identity(const char *name);
