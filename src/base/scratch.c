#include "base/scratch.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MEMORY_LIMIT = 2 << 20
};

struct TksScratch {
    GByteArray *memory; /* NULL once the file is in use */
    int fd;
    guint64 size;
};

char *tks_cache_folder(void)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "tickscope", NULL);

    if (g_mkdir_with_parents(folder, 0700) != 0 || g_access(folder, W_OK) != 0)
        return NULL;
    return g_steal_pointer(&folder);
}

char *tks_scratch_folder(void)
{
    char *folder = tks_cache_folder();

    return folder ? folder : g_strdup(g_get_tmp_dir());
}

static gboolean fail_in_cache(int code, GError **error)
{
    g_autofree char *folder = tks_scratch_folder();

    return tks_fail(error, TKS_ERROR_IO,
                    _("Cannot keep working data in %s: %s. Make room there, or set "
                      "XDG_CACHE_HOME to another folder."),
                    folder, g_strerror(code));
}

TksScratch *tks_scratch_new(void)
{
    TksScratch *scratch = g_new0(TksScratch, 1);

    scratch->memory = g_byte_array_new();
    scratch->fd = -1;
    return scratch;
}

void tks_scratch_free(TksScratch *scratch)
{
    g_clear_pointer(&scratch->memory, g_byte_array_unref);
    if (scratch->fd >= 0)
        close(scratch->fd);
    g_free(scratch);
}

guint64 tks_scratch_size(const TksScratch *scratch)
{
    return scratch->size;
}

gboolean tks_scratch_write_file(int fd, guint64 offset, gconstpointer data, gsize size,
                                GError **error)
{
    for (gsize done = 0; done < size;) {
        gssize written =
            pwrite(fd, (const guint8 *)data + done, size - done, (off_t)(offset + done));

        if (written < 0 && errno != EINTR)
            return fail_in_cache(errno, error);
        done += (gsize)MAX(written, 0);
    }
    return TRUE;
}

gboolean tks_scratch_read_file(int fd, guint64 offset, gpointer data, gsize size, GError **error)
{
    for (gsize done = 0; done < size;) {
        gssize got = pread(fd, (guint8 *)data + done, size - done, (off_t)(offset + done));

        if (got == 0 || (got < 0 && errno != EINTR))
            return fail_in_cache(got ? errno : EIO, error);
        done += (gsize)MAX(got, 0);
    }
    return TRUE;
}

int tks_scratch_open_file(GError **error)
{
    g_autofree char *folder = tks_scratch_folder();
    g_autofree char *path = g_build_filename(folder, "scratch-XXXXXX", NULL);
    int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);

    if (fd < 0)
        fail_in_cache(errno, error);
    else
        g_unlink(path);
    return fd;
}

static gboolean move_to_file(TksScratch *scratch, GError **error)
{
    if ((scratch->fd = tks_scratch_open_file(error)) < 0 ||
        !tks_scratch_write_file(scratch->fd, 0, scratch->memory->data, scratch->memory->len, error))
        return FALSE;
    g_clear_pointer(&scratch->memory, g_byte_array_unref);
    return TRUE;
}

gboolean tks_scratch_append(TksScratch *scratch, gconstpointer data, gsize size, GError **error)
{
    if (scratch->memory && scratch->size + size > MEMORY_LIMIT && !move_to_file(scratch, error))
        return FALSE;
    if (scratch->memory)
        g_byte_array_append(scratch->memory, data, (guint)size);
    else if (!tks_scratch_write_file(scratch->fd, scratch->size, data, size, error))
        return FALSE;
    scratch->size += size;
    return TRUE;
}

gboolean tks_scratch_read(const TksScratch *scratch, guint64 offset, gpointer data, gsize size,
                          GError **error)
{
    if (!scratch->memory)
        return tks_scratch_read_file(scratch->fd, offset, data, size, error);
    if (size > 0)
        memcpy(data, scratch->memory->data + offset, size);
    return TRUE;
}

gpointer tks_scratch_map(gsize size, GError **error)
{
    int fd = tks_scratch_open_file(error);
    gpointer memory = MAP_FAILED;
    int code;

    if (fd < 0)
        return NULL;
    code = posix_fallocate(fd, 0, (off_t)size);
    if (code == 0)
        memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        fail_in_cache(code ? code : errno, error);
    close(fd);
    return memory == MAP_FAILED ? NULL : memory;
}
