/* Copies a source's bytes to a capture file, on a thread that waits for nothing else. Any thread
 * may ask how it stands. */
#pragma once

#include "import/capture/link.h"

typedef struct TksCapture TksCapture;

/* Connects, which may take a few seconds, and starts. `path` must not exist; with NULL the file
 * goes to the user's data folder. `setup` is stored in it. */
TksCapture *tks_capture_start(const TksLinkRequest *request, const char *path, const char *setup,
                              GCancellable *cancellable, GError **error);

/* Takes what has arrived by now, and ends. The file stays. */
void tks_capture_stop(TksCapture *capture);

/* Marks the file as one that was not cut off, or removes it. */
void tks_capture_close(TksCapture *capture, gboolean keep);
void tks_capture_free(TksCapture *capture);

const char *tks_capture_path(const TksCapture *capture);

typedef struct {
    guint64 file_size;
    guint64 n_bytes; /* from the source */
    gboolean is_connected;
    gboolean has_ended;
    const GError *failure; /* nullable: why the file took no more. It lasts as the capture does */
} TksCaptureState;

TksCaptureState tks_capture_state(TksCapture *capture);

/* Waits until the file is larger than `size`, the capture has ended, or the monotonic time is
 * `until`. */
TksCaptureState tks_capture_wait(TksCapture *capture, guint64 size, gint64 until);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksCapture, tks_capture_free)
