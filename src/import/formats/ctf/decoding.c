#include "import/formats/ctf/decoding.h"

#include "base/error.h"
#include "config.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define DECODER "tickscope-ctf"

typedef struct {
    const TksJob *job;
    TksCtfHandler handler;
    gpointer data;
    guint n_streams; /* that were begun */
    gboolean is_done;
} Decoding;

/* A program that runs from the build folder uses that folder's. */
static char *find_decoder(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    static const char *const build_folders[] = {"../..", "../../.."};

    for (guint i = 0; program && i < G_N_ELEMENTS(build_folders); i++) {
        g_autofree char *build = g_canonicalize_filename(build_folders[i], program);
        g_autofree char *path =
            g_build_filename(build, "src/import/formats/ctf/decoder", DECODER, NULL);

        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&path);
    }
    return g_build_filename(TKS_LIBEXEC_DIR, DECODER, NULL);
}

/* Returns FALSE at the end too. */
static gboolean read_whole(GInputStream *stream, gpointer buffer, gsize size, const TksJob *job,
                           GError **error)
{
    gsize got;

    return g_input_stream_read_all(stream, buffer, size, &got, job ? job->cancellable : NULL,
                                   error) &&
           got == size;
}

static gboolean read_messages(Decoding *decoding, GInputStream *pipe, GError **error)
{
    g_autoptr(GInputStream) stream = g_buffered_input_stream_new_sized(pipe, 64 << 10);
    g_autoptr(GString) body = g_string_new(NULL);
    GError *failure = NULL;
    TksCtfMessage message;

    while (!decoding->is_done &&
           read_whole(stream, &message, sizeof message, decoding->job, &failure) &&
           message.size <= TKS_CTF_MAX_BODY &&
           read_whole(stream, g_string_set_size(body, message.size)->str, message.size,
                      decoding->job, &failure) &&
           decoding->handler(decoding->data, &message, (TksText){body->str, body->len}, &failure)) {
        decoding->n_streams += message.type == TKS_CTF_STREAM;
        decoding->is_done = message.type == TKS_CTF_DONE;
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static gboolean run_decoder(Decoding *decoding, const char *folder, GError **error)
{
    g_autofree char *decoder = find_decoder();
    g_autofree char *skipped = g_strdup_printf("%u", decoding->n_streams);
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, error,
                         decoder, folder, skipped, NULL);
    gboolean was_read;

    if (!process)
        return FALSE;
    was_read = read_messages(decoding, g_subprocess_get_stdout_pipe(process), error);
    g_subprocess_force_exit(process);
    g_subprocess_wait(process, NULL, NULL);
    return was_read;
}

static gboolean decode_folder(Decoding *decoding, const char *folder, GError **error)
{
    while (!decoding->is_done) {
        guint n_streams = decoding->n_streams;
        TksCtfMessage fault = {0};

        if (!run_decoder(decoding, folder, error))
            return FALSE;
        fault.type = decoding->n_streams > n_streams ? TKS_CTF_BROKEN : TKS_CTF_REFUSED;
        if (!decoding->is_done &&
            (!decoding->handler(decoding->data, &fault, tks_text(_("libbabeltrace2 aborted")),
                                error) ||
             !decoding->handler(decoding->data, &(TksCtfMessage){.type = TKS_CTF_DONE},
                                tks_text(""), error)))
            return FALSE;
        decoding->is_done |= fault.type == TKS_CTF_REFUSED;
    }
    return TRUE;
}

static gboolean link_files(const GPtrArray *files, const char *folder, GError **error)
{
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *target = realpath(files->pdata[i], NULL);
        g_autofree char *name = g_path_get_basename(files->pdata[i]);
        g_autofree char *link = g_build_filename(folder, name, NULL);

        if (!target || symlink(target, link) != 0)
            return tks_fail(error, TKS_ERROR_IO, _("Cannot read it: %s."), g_strerror(errno));
    }
    return TRUE;
}

static void remove_folder(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_unlink(path) != 0 && errno == EISDIR)
            remove_folder(path);
    }
    g_rmdir(folder);
}

gboolean tks_ctf_decode(const GPtrArray *files, const TksJob *job, TksCtfHandler handler,
                        gpointer data, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("tickscope-ctf-XXXXXX", error);
    Decoding decoding = {job, handler, data, 0, FALSE};
    gboolean was_read;

    if (!folder)
        return FALSE;
    was_read = link_files(files, folder, error) && decode_folder(&decoding, folder, error);
    remove_folder(folder);
    return was_read;
}
