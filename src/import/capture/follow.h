/* Reads a capture while it grows, and gives a series of profiles. Each is what importing the file
 * up to some size would give.
 *
 * A short file is imported whole each time, as its format is not settled yet. From then on one
 * reader goes on reading into a growing store, and an update costs what is new. */
#pragma once

#include "import/reader/options.h"
#include "store/read/profile.h"

typedef struct {
    guint64 size;
    gint64 arrival;      /* of its last bytes, in microseconds since 1970 */
    TksProfile *profile; /* borrowed; or NULL, and then */
    const char *problem; /* why the bytes so far give none */
} TksFollowUpdate;

typedef struct {
    const char *path;
    const TksImportOptions *options;
    gint64 interval;     /* the least time between updates, in microseconds */
    guint chunk_records; /* 0 for the usual size */
    /* Waits until the file is larger than `*size` or the monotonic time is `until`, and gives its
     * size. FALSE ends the following. */
    gboolean (*wait)(gpointer data, guint64 *size, gint64 until);
    void (*publish)(gpointer data, const TksFollowUpdate *update);
    gpointer data;
} TksFollowRequest;

/* Goes on until `wait` ends it, the job is cancelled, or more bytes cannot help. */
gboolean tks_follow(const TksFollowRequest *request, const TksJob *job, GError **error);

/* Refuses a format that is only of use once its file is complete. */
gboolean tks_follow_check_format(const char *name, GError **error);
