#include "batch/names.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "batch/formats.h"

GPtrArray *mrf_names_read(const char *given, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *list = NULL;
    size_t size = 0;
    if (given[0] == '=' && given[1])
        g_ptr_array_add(names, g_strdup(given + 1));
    else if (given[0] == '@' && !g_file_get_contents(given + 1, &list, &size, error))
        return NULL;
    for (size_t at = 0; at < size; at += strlen(list + at) + 1)
        g_ptr_array_add(names, g_strdup(list + at));
    return g_steal_pointer(&names);
}

static int compare_naturally(const void *first, const void *second)
{
    static const char digits[] = "0123456789";
    const char *const *left = first, *const *right = second;
    const char *a = *left, *b = *right;
    int order = 0;
    while (!order && (*a || *b)) {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            const size_t length = strspn(a, digits), other = strspn(b, digits);
            order = length == other ? strncmp(a, b, length) : length < other ? -1 : 1;
            a += length;
            b += other;
        } else {
            order = (guchar)g_ascii_tolower(*a++) - (guchar)g_ascii_tolower(*b++);
        }
    }
    return order ? order : strcmp(*left, *right);
}

void mrf_names_sort(GPtrArray *names)
{
    g_ptr_array_sort(names, compare_naturally);
}

static char *folded(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return g_utf8_casefold(valid, -1);
}

static bool is_pattern(const char *name)
{
    return strpbrk(name, "*?") && !g_file_test(name, G_FILE_TEST_EXISTS);
}

static void add_matches(const char *folder, const char *pattern, GPtrArray *matches)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_autofree char *wanted = folded(pattern);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *found = folded(entry);
        if (entry[0] != '.' && g_pattern_match_simple(wanted, found))
            g_ptr_array_add(matches, g_str_equal(folder, ".")
                                         ? g_strdup(entry)
                                         : g_build_filename(folder, entry, NULL));
    }
}

/* Each part of the path may be a pattern. */
static GPtrArray *match(const char *pattern)
{
    GPtrArray *matches = g_ptr_array_new_with_free_func(g_free);
    if (!is_pattern(pattern)) {
        g_ptr_array_add(matches, g_strdup(pattern));
        return matches;
    }
    g_autofree char *parent = g_path_get_dirname(pattern), *last = g_path_get_basename(pattern);
    g_autoptr(GPtrArray) folders = match(parent);
    for (guint i = 0; i < folders->len; i++)
        add_matches(folders->pdata[i], last, matches);
    return matches;
}

void mrf_names_expand(const char *name, GPtrArray *files)
{
    const guint before = files->len;
    const bool folder = g_file_test(name, G_FILE_TEST_IS_DIR);
    g_autoptr(GPtrArray) found = folder ? g_ptr_array_new_with_free_func(g_free) : match(name);
    if (folder)
        add_matches(name, "*", found);
    mrf_names_sort(found);
    for (guint i = 0; i < found->len; i++) {
        const char *file = found->pdata[i];
        if (!g_file_test(file, G_FILE_TEST_IS_DIR) &&
            (!folder || mrf_file_format(mrf_name_extension(file))))
            g_ptr_array_add(files, g_strdup(file));
    }
    if (files->len == before)
        g_ptr_array_add(files, g_strdup(name));
}

const char *mrf_name_extension(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && dot != name && dot[-1] != '/' && !strchr(dot, '/') ? dot + 1 : "";
}

char *mrf_name_stem(const char *name)
{
    char *stem = g_path_get_basename(name);
    if (*mrf_name_extension(stem))
        *strrchr(stem, '.') = '\0';
    return stem;
}

char *mrf_name_display(const char *name)
{
    GString *text = g_string_new("");
    while (*name) {
        const gunichar letter = g_utf8_get_char_validated(name, -1);
        if (g_unichar_validate(letter) && !g_unichar_iscntrl(letter)) {
            g_string_append_unichar(text, letter);
            name = g_utf8_next_char(name);
        } else {
            g_string_append_printf(text, "\\x%02x", (guchar)*name++);
        }
    }
    return g_string_free(text, FALSE);
}

char *mrf_name_identity(const char *name)
{
    struct stat status;
    return stat(name, &status) == 0
               ? g_strdup_printf("%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)
               : NULL;
}
