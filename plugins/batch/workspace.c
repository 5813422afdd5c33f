#include "batch/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "batch/names.h"
#include "mrf/error.h"

enum { ROOM = 64 << 10 };

static bool fail(GError **error, const char *action, const char *name)
{
    const char *cause = g_strerror(errno);
    g_autofree char *shown = mrf_name_display(name);
    g_set_error(error, MRF_ERROR, MRF_ERROR_INPUT, "Cannot %s %s: %s.", action, shown, cause);
    return false;
}

bool mrf_workspace_create(const char *workspace, GError **error)
{
    return mkdir(workspace, 0700) == 0 || fail(error, "make the folder", workspace);
}

bool mrf_workspace_link(const char *workspace, const char *link, const char *file, GError **error)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *target =
        g_path_is_absolute(file) ? g_strdup(file) : g_build_filename(here, file, NULL);
    g_autofree char *path = g_build_filename(workspace, link, NULL);
    return symlink(target, path) == 0 || fail(error, "write in", workspace);
}

/* It holds only files and links. */
static void remove_folder(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        unlink(path);
    }
    rmdir(folder);
}

/* A scratch folder's name goes on from `prefix` with the process of its GIMP. */
static void remove_abandoned(const char *folder, const char *prefix)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        if (!g_str_has_prefix(entry, prefix))
            continue;
        const pid_t process = (pid_t)strtol(entry + strlen(prefix), NULL, 10);
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) && kill(process, 0) != 0 && errno == ESRCH)
            remove_folder(path);
    }
}

bool mrf_workspace_add_scratch(const char *workspace, const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail(error, "make the folder", folder);
    g_autofree char *prefix = g_strdup_printf(".gimp-mrf-%s+", g_get_host_name());
    remove_abandoned(folder, prefix);
    g_autofree char *scratch = g_strdup_printf("%s/%s%ld-XXXXXX", folder, prefix, (long)getppid());
    return (g_mkdtemp(scratch) || fail(error, "write in", folder)) &&
           mrf_workspace_link(workspace, "scratch", scratch, error);
}

void mrf_workspace_remove(const char *workspace)
{
    g_autofree char *link = g_build_filename(workspace, "scratch", NULL);
    g_autofree char *scratch = g_file_read_link(link, NULL);
    if (scratch)
        remove_folder(scratch);
    remove_folder(workspace);
}

static bool can_grow(int file)
{
    static const char zeros[ROOM];
    const off_t size = lseek(file, 0, SEEK_END);
    /* A write that finds some room is short, and only the next one says why. */
    for (ssize_t left = ROOM, written; left > 0; left -= written)
        if ((written = write(file, zeros, left)) < 0)
            return false;
    return ftruncate(file, size) == 0;
}

bool mrf_workspace_check(const char *file, GError **error)
{
    signal(SIGXFSZ, SIG_IGN);
    const int descriptor = open(file, O_WRONLY | O_CREAT, 0666);
    const bool ok = (descriptor >= 0 && can_grow(descriptor) && fsync(descriptor) == 0) ||
                    fail(error, "write", "the result");
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

bool mrf_workspace_publish(const char *file, const char *link, bool replace, GError **error)
{
    g_autofree char *target = g_file_read_link(link, error);
    if (!target || !mrf_workspace_check(file, error))
        return false;
    /* A hard link is refused if another run has just taken the name. Memory cards have no links. */
    struct stat status;
    if (!replace && linkat(AT_FDCWD, file, AT_FDCWD, target, 0) == 0)
        return unlink(file) == 0 || fail(error, "remove", file);
    if (!replace && lstat(target, &status) == 0) {
        errno = EEXIST;
        return fail(error, "write", target);
    }
    return rename(file, target) == 0 || fail(error, "write", target);
}
