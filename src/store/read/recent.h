/* The decoded parts of a profile that were used last. Any thread may use it. */
#pragma once

#include <glib.h>

typedef struct TksRecent TksRecent;

/* Holds up to `capacity` atomic reference-counted boxes, which `unref` releases. */
TksRecent *tks_recent_new(guint capacity, GDestroyNotify unref);
void tks_recent_free(TksRecent *recent);

/* A new reference, or NULL. */
gpointer tks_recent_find(TksRecent *recent, guint64 key);

/* Takes a reference of its own, and drops the box that has been unused longest. */
void tks_recent_add(TksRecent *recent, guint64 key, gpointer box);
