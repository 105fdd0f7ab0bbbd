/* The way to a watched source: a serial port, tcp:HOST:PORT, a pipe, a file that grows, or the
 * simulated board. It only ever connects. For one thread at a time. */
#pragma once

#include <gio/gio.h>

typedef struct {
    const char *source;     /* "-" is standard input */
    const char *baud;       /* nullable */
    gboolean is_systemview; /* the target sends nothing until it is told to start */
} TksLinkRequest;

typedef struct TksLink TksLink;

/* Checks the request, without connecting. */
TksLink *tks_link_new(const TksLinkRequest *request, GError **error);
void tks_link_free(TksLink *link);

/* Closes it first, if it was open. */
gboolean tks_link_connect(TksLink *link, GCancellable *cancellable, GError **error);

typedef enum {
    TKS_LINK_DATA,
    TKS_LINK_LOST,    /* it may come back */
    TKS_LINK_ENDED,   /* a pipe's writer has gone */
    TKS_LINK_STOPPED, /* it was cancelled, and nothing is waiting */
} TksLinkOutcome;

/* Waits for bytes. `size` is the room, and becomes their number. */
TksLinkOutcome tks_link_read(TksLink *link, guint8 *bytes, gsize *size, GCancellable *cancellable);

/* Sleeps unless it is cancelled, and returns FALSE if it is. */
gboolean tks_sleep(int milliseconds, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksLink, tks_link_free)
