#include "import/capture/capture.h"

#include "base/error.h"
#include "import/capture/leftovers.h"
#include "import/io/capture-frames.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    BLOCK_SIZE = 256 << 10,
    SMALL_READ = 256,
    GATHER_MILLISECONDS = 2, /* after a small read, or a port's frames would be mostly heads */
    RETRY_MILLISECONDS = 100,
    FIRST_TRIES = 20, /* a server may have been started just before */
    LAST_READS = 16,  /* after the stop, since a source need never run dry */
};

struct TksCapture {
    TksLink *link;
    char *path;
    char *reminder; /* nullable: leads to `path` from the data folder */
    int fd;
    GThread *thread;
    GCancellable *stop;
    guint8 frame[TKS_FRAME_HEAD_SIZE + BLOCK_SIZE];

    GMutex lock;
    GCond changed;
    TksCaptureState state;
    GError *failure;
};

static gboolean fail_to_write(const TksCapture *capture, int code, GError **error)
{
    g_autofree char *name = g_filename_display_name(capture->path);

    if (code == EEXIST)
        return tks_fail(error, TKS_ERROR_EXISTS,
                        _("%s holds an earlier capture, which opens as a recording. Move or delete "
                          "it first."),
                        name);
    return tks_fail(error, TKS_ERROR_IO, _("Cannot write the capture %s: %s."), name,
                    g_strerror(code));
}

/* What fits is kept. */
static gboolean append(TksCapture *capture, gconstpointer bytes, gsize size, gsize n_from_source)
{
    gsize done = 0;
    int code = 0;

    while (done < size && code == 0) {
        gssize written = write(capture->fd, (const guint8 *)bytes + done, size - done);

        code = written < 0 && errno != EINTR ? errno : 0;
        done += (gsize)MAX(written, 0);
    }
    g_mutex_lock(&capture->lock);
    capture->state.file_size += done;
    capture->state.n_bytes += n_from_source - MIN(n_from_source, size - done);
    if (code != 0 && !capture->failure)
        fail_to_write(capture, code, &capture->failure);
    capture->state.failure = capture->failure;
    g_cond_broadcast(&capture->changed);
    g_mutex_unlock(&capture->lock);
    return code == 0;
}

/* The payload is in the capture's frame already. */
static gboolean append_frame(TksCapture *capture, TksCaptureKind kind, gsize size)
{
    tks_capture_put_head(capture->frame, kind, size);
    return append(capture, capture->frame, TKS_FRAME_HEAD_SIZE + size, size);
}

static void set_flag(TksCapture *capture, gboolean *flag, gboolean value)
{
    g_mutex_lock(&capture->lock);
    *flag = value;
    g_cond_broadcast(&capture->changed);
    g_mutex_unlock(&capture->lock);
}

static gboolean reconnect(TksCapture *capture)
{
    set_flag(capture, &capture->state.is_connected, FALSE);
    do
        if (!tks_sleep(RETRY_MILLISECONDS, capture->stop))
            return FALSE;
    while (!tks_link_connect(capture->link, capture->stop, NULL));
    set_flag(capture, &capture->state.is_connected, TRUE);
    return TRUE;
}

static gpointer run(gpointer data)
{
    TksCapture *capture = data;
    gboolean goes_on = TRUE;
    gboolean has_data = FALSE; /* since the last break */

    for (guint last_reads = 0; goes_on && last_reads < LAST_READS;
         last_reads += g_cancellable_is_cancelled(capture->stop) ? 1 : 0) {
        gsize size = BLOCK_SIZE;
        TksLinkOutcome outcome = tks_link_read(capture->link, capture->frame + TKS_FRAME_HEAD_SIZE,
                                               &size, capture->stop);

        if (outcome == TKS_LINK_DATA) {
            goes_on = append_frame(capture, TKS_CAPTURE_DATA, size);
            if (size < SMALL_READ)
                tks_sleep(GATHER_MILLISECONDS, capture->stop);
        } else if (outcome == TKS_LINK_LOST) {
            goes_on =
                (!has_data || append_frame(capture, TKS_CAPTURE_BREAK, 0)) && reconnect(capture);
        } else {
            if (outcome == TKS_LINK_ENDED)
                append_frame(capture, TKS_CAPTURE_END, 0);
            goes_on = FALSE;
        }
        has_data = outcome == TKS_LINK_DATA;
    }
    g_clear_pointer(&capture->link, tks_link_free);
    set_flag(capture, &capture->state.has_ended, TRUE);
    return NULL;
}

static gboolean connect_first(TksLink *link, GCancellable *cancellable, GError **error)
{
    for (guint tries = 1;; tries++) {
        g_autoptr(GError) failure = NULL;

        if (tks_link_connect(link, cancellable, &failure))
            return TRUE;
        if (tries == FIRST_TRIES ||
            !g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
        tks_sleep(RETRY_MILLISECONDS, cancellable);
    }
}

/* The lock tells a running watch's file from one that was left behind. */
static gboolean create_file(TksCapture *capture, const char *path, const char *setup,
                            GError **error)
{
    gsize size = MIN(strlen(setup), TKS_MAX_FRAME_PAYLOAD);
    guint8 head[TKS_FRAME_HEAD_SIZE];

    capture->path = path ? g_strdup(path) : tks_leftovers_new_path();
    capture->fd = open(capture->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (capture->fd < 0)
        return fail_to_write(capture, errno, error);
    flock(capture->fd, LOCK_EX | LOCK_NB);
    capture->reminder = path ? tks_leftovers_add_reminder(path) : NULL;
    tks_capture_put_head(head, TKS_CAPTURE_SETUP, size);
    if (append(capture, TKS_CAPTURE_MAGIC, TKS_CAPTURE_MAGIC_SIZE, 0) &&
        append(capture, head, sizeof head, 0) && append(capture, setup, size, 0))
        return TRUE;
    g_propagate_error(error, g_error_copy(capture->failure));
    return FALSE;
}

TksCapture *tks_capture_start(const TksLinkRequest *request, const char *path, const char *setup,
                              GCancellable *cancellable, GError **error)
{
    g_autoptr(TksCapture) capture = g_new0(TksCapture, 1);
    g_autofree char *name = tks_text_printable(request->source);

    capture->fd = -1;
    capture->stop = g_cancellable_new();
    g_mutex_init(&capture->lock);
    g_cond_init(&capture->changed);
    if (!(capture->link = tks_link_new(request, error)) ||
        !create_file(capture, path, setup, error)) {
        tks_capture_close(capture, FALSE);
        return NULL;
    }
    if (!connect_first(capture->link, cancellable, error)) {
        g_prefix_error(error, "%s: ", name);
        tks_capture_close(capture, FALSE);
        return NULL;
    }
    capture->state.is_connected = TRUE;
    capture->thread = g_thread_new("capture", run, capture);
    return g_steal_pointer(&capture);
}

void tks_capture_stop(TksCapture *capture)
{
    g_cancellable_cancel(capture->stop);
    g_clear_pointer(&capture->thread, g_thread_join);
}

void tks_capture_close(TksCapture *capture, gboolean keep)
{
    tks_capture_stop(capture);
    if (capture->fd < 0)
        return;
    if (!keep)
        g_unlink(capture->path);
    else if (!capture->failure)
        append_frame(capture, TKS_CAPTURE_CLOSED, 0);
    if (capture->reminder && (!keep || !capture->failure))
        g_unlink(capture->reminder);
    close(capture->fd);
    capture->fd = -1;
}

void tks_capture_free(TksCapture *capture)
{
    tks_capture_stop(capture);
    tks_capture_close(capture, capture->state.n_bytes > 0);
    g_clear_pointer(&capture->link, tks_link_free);
    g_object_unref(capture->stop);
    g_mutex_clear(&capture->lock);
    g_cond_clear(&capture->changed);
    g_clear_error(&capture->failure);
    g_free(capture->path);
    g_free(capture->reminder);
    g_free(capture);
}

const char *tks_capture_path(const TksCapture *capture)
{
    return capture->path;
}

TksCaptureState tks_capture_wait(TksCapture *capture, guint64 size, gint64 until)
{
    TksCaptureState state;

    g_mutex_lock(&capture->lock);
    while (capture->state.file_size <= size && !capture->state.has_ended &&
           g_cond_wait_until(&capture->changed, &capture->lock, until))
        continue;
    state = capture->state;
    g_mutex_unlock(&capture->lock);
    return state;
}

TksCaptureState tks_capture_state(TksCapture *capture)
{
    return tks_capture_wait(capture, 0, 0);
}
