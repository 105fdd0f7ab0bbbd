#include "import/capture/leftovers.h"

#include "import/io/capture-frames.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define SUFFIX ".capture"
#define OFFERED_SUFFIX ".cut-off" SUFFIX

static char *get_folder(void)
{
    return g_build_filename(g_get_user_data_dir(), "tickscope", "captures", NULL);
}

char *tks_leftovers_new_path(void)
{
    g_autofree char *folder = get_folder();
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *stamp = g_date_time_format(now, "%F-%H%M%S");

    g_mkdir_with_parents(folder, 0700);
    return g_strdup_printf("%s/%s-%06d" SUFFIX, folder, stamp, g_date_time_get_microsecond(now));
}

char *tks_leftovers_add_reminder(const char *path)
{
    g_autofree char *target = g_canonicalize_filename(path, NULL);
    g_autofree char *reminder = tks_leftovers_new_path();

    return symlink(target, reminder) == 0 ? g_steal_pointer(&reminder) : NULL;
}

static gboolean is_left_over(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    gboolean is_left = fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) == 0 && tks_capture_was_cut_off(fd);

    if (fd >= 0)
        close(fd);
    return is_left;
}

/* A reminder goes, and a capture gets a name that says what became of it. */
static char *mark_as_offered(const char *path)
{
    g_autofree char *stem = g_strndup(path, strlen(path) - strlen(SUFFIX));
    g_autofree char *renamed = g_strconcat(stem, OFFERED_SUFFIX, NULL);
    char *target = g_file_read_link(path, NULL);

    if (target) {
        g_unlink(path);
        return target;
    }
    return g_strdup(g_rename(path, renamed) == 0 ? renamed : path);
}

char *tks_leftovers_take_newest(void)
{
    g_autofree char *folder = get_folder();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autofree char *newest = NULL;

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_str_has_suffix(name, SUFFIX) && !g_str_has_suffix(name, OFFERED_SUFFIX) &&
            g_strcmp0(path, newest) > 0 && is_left_over(path)) {
            g_free(newest);
            newest = g_steal_pointer(&path);
        }
    }
    return newest ? mark_as_offered(newest) : NULL;
}
