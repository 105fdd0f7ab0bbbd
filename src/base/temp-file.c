#include "base/temp-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define RANDOM_PART "XXXXXX"

enum {
    GRACE_SECONDS = 60 /* a draft is locked only just after it is made */
};

/* One byte, far beyond any data. On a network share, a lock on the whole file would keep out
 * SQLite, which writes the draft through a descriptor of its own. */
static struct flock mark_of_use(void)
{
    return (struct flock){.l_type = F_WRLCK, .l_start = (off_t)1 << 62, .l_len = 1};
}

static gboolean is_abandoned(const char *path)
{
    struct flock mark = mark_of_use();
    GStatBuf status;
    gboolean is_free;
    int fd;

    if (g_lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
        status.st_mtime > g_get_real_time() / G_USEC_PER_SEC - GRACE_SECONDS ||
        (fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)) < 0)
        return FALSE;
    is_free = fcntl(fd, F_OFD_GETLK, &mark) == 0 && mark.l_type == F_UNLCK;
    close(fd);
    return is_free;
}

static void sweep(const char *folder, const char *prefix)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = NULL;

        if (!g_str_has_prefix(name, prefix) || strlen(name) != strlen(prefix) + strlen(RANDOM_PART))
            continue;
        path = g_build_filename(folder, name, NULL);
        if (is_abandoned(path))
            g_unlink(path);
    }
}

int tks_temp_file_create(const char *folder, const char *prefix, int mode, char **path)
{
    g_autofree char *name = g_strconcat(prefix, RANDOM_PART, NULL);
    g_autofree char *draft = g_build_filename(folder, name, NULL);
    struct flock mark = mark_of_use();
    int fd;

    sweep(folder, prefix);
    if ((fd = g_mkstemp_full(draft, O_RDWR | O_CLOEXEC, mode)) < 0)
        return -1;
    fcntl(fd, F_OFD_SETLK, &mark);
    *path = g_steal_pointer(&draft);
    return fd;
}
