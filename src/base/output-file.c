#include "base/output-file.h"

#include "base/error.h"
#include "base/temp-file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

struct TksOutputFile {
    char *path;
    char *draft; /* NULL once committed */
    int fd;
    gboolean replace;
    FILE *stream; /* nullable */
    int failure;  /* the stream's first errno */
};

static gboolean fail_to_write(const char *path, int code, GError **error)
{
    if (code == EEXIST)
        return tks_fail_for_option(error, TKS_ERROR_EXISTS, "force",
                                   _("%s exists. Add --force to replace it."), path);
    return tks_fail(error, TKS_ERROR_IO, _("Cannot write %s: %s."), path, g_strerror(code));
}

static gboolean is_standard_output(const TksOutputFile *output)
{
    return g_str_equal(output->path, "-");
}

static gboolean create_draft(TksOutputFile *output, GError **error)
{
    g_autofree char *folder =
        is_standard_output(output) ? g_strdup(g_get_tmp_dir()) : g_path_get_dirname(output->path);
    GStatBuf old;
    gboolean exists = !is_standard_output(output) && g_stat(output->path, &old) == 0;

    if (exists && !S_ISREG(old.st_mode))
        return tks_fail(error, TKS_ERROR_IO, _("Cannot write %s: it is not an ordinary file."),
                        output->path);
    /* A rename would ignore the file's permissions, and so would access() for root. */
    if (exists && (!(old.st_mode & 0222) || g_access(output->path, W_OK) != 0))
        return tks_fail(error, TKS_ERROR_IO, _("Cannot write %s: it is write-protected."),
                        output->path);
    if (exists && !output->replace)
        return fail_to_write(output->path, EEXIST, error);
    output->fd = tks_temp_file_create(folder, ".tickscope-draft-",
                                      is_standard_output(output) ? 0600 : 0666, &output->draft);
    if (output->fd < 0)
        return fail_to_write(output->path, errno, error);
    if (exists)
        fchmod(output->fd, (old.st_mode & 0777) | S_IWUSR);
    return TRUE;
}

TksOutputFile *tks_output_file_new(const char *path, gboolean replace, GError **error)
{
    g_autoptr(TksOutputFile) output = g_new0(TksOutputFile, 1);
    char *target = !g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                       ? realpath(path, NULL)
                       : NULL;

    output->path = g_strdup(target ? target : path);
    output->fd = -1;
    output->replace = replace;
    free(target);
    return create_draft(output, error) ? g_steal_pointer(&output) : NULL;
}

void tks_output_file_free(TksOutputFile *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->draft)
        g_unlink(output->draft);
    if (output->fd >= 0)
        close(output->fd);
    g_free(output->draft);
    g_free(output->path);
    g_free(output);
}

const char *tks_output_file_draft(const TksOutputFile *output)
{
    return output->draft;
}

static ssize_t write_draft(void *cookie, const char *bytes, size_t size)
{
    TksOutputFile *output = cookie;
    gsize done = 0;

    while (done < size && !output->failure) {
        ssize_t written = write(output->fd, bytes + done, size - done);

        output->failure = written < 0 && errno != EINTR ? errno : 0;
        done += (gsize)MAX(written, 0);
    }
    return (ssize_t)done;
}

FILE *tks_output_file_stream(TksOutputFile *output)
{
    if (!output->stream)
        output->stream = fopencookie(output, "w", (cookie_io_functions_t){.write = write_draft});
    return output->stream;
}

static gboolean print_draft(const TksOutputFile *output, GError **error)
{
    char block[1 << 16];
    ssize_t size;

    for (off_t at = 0; (size = pread(output->fd, block, sizeof block, at)) > 0; at += size)
        if (fwrite(block, 1, (gsize)size, stdout) != (gsize)size)
            break;
    return (size == 0 && fflush(stdout) == 0) ||
           tks_fail(error, TKS_ERROR_IO, _("Cannot write the results: %s."), g_strerror(errno));
}

gboolean tks_output_file_commit(TksOutputFile *output, GError **error)
{
    if (output->stream)
        fflush(output->stream);
    if (output->failure)
        return fail_to_write(output->path, output->failure, error);
    if (is_standard_output(output))
        return print_draft(output, error);
    if (!output->replace && g_file_test(output->path, G_FILE_TEST_EXISTS))
        return fail_to_write(output->path, EEXIST, error);
    if (fsync(output->fd) != 0 || g_rename(output->draft, output->path) != 0)
        return fail_to_write(output->path, errno, error);
    g_clear_pointer(&output->draft, g_free);
    return TRUE;
}

gboolean tks_output_file_save_text(const char *path, const char *text, GError **error)
{
    g_autoptr(TksOutputFile) output = tks_output_file_new(path, TRUE, error);

    if (!output)
        return FALSE;
    fputs(text, tks_output_file_stream(output));
    return tks_output_file_commit(output, error);
}

gboolean tks_paths_are_one_file(const char *a, const char *b)
{
    GStatBuf first;
    GStatBuf second;

    return g_stat(a, &first) == 0 && g_stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
