/* What a trace says about its tracks, threads and processes, and the lanes that follow from it. */
#pragma once

#include "import/formats/perfetto/sequences.h"
#include "import/trackers/threads.h"

typedef struct {
    guint64 uuid;
    guint64 parent;
    char *name; /* nullable */
    gboolean has_process;
    gboolean has_thread;
    gint32 process;
    gint32 thread;

    /* Of a counter. */
    gboolean is_thread_clock; /* Chrome stamps every event with it */
    gboolean is_incremental;
    gint64 multiplier;
    char *unit; /* nullable */
    gint64 sum;
    double real_sum;
    guint32 event; /* TKS_NONE until it has a value */

    /* Set by tks_perfetto_tracks_place(). */
    guint32 lane;
    TksSpanLayer layer;
} TksPerfettoTrack;

typedef struct TksPerfettoTracks TksPerfettoTracks;

TksPerfettoTracks *tks_perfetto_tracks_new(TksCatalog *catalog, TksThreads *threads);
void tks_perfetto_tracks_free(TksPerfettoTracks *tracks);

/* From a TrackDescriptor. */
void tks_perfetto_tracks_describe(TksPerfettoTracks *tracks, TksWire wire);

/* Finds it or adds it, and gives it a lane. It lasts as long as `tracks`. */
TksPerfettoTrack *tks_perfetto_tracks_place(TksPerfettoTracks *tracks, guint64 uuid,
                                            gboolean is_counter);

guint32 tks_perfetto_thread_lane(TksThreads *threads, gint32 process, gint32 thread);

/* These take the names from a ThreadDescriptor, a ProcessDescriptor and a ProcessTree. */
void tks_perfetto_describe_thread(TksThreads *threads, TksWire wire, gint32 *process,
                                  gint32 *thread, guint64 *microseconds);
gint32 tks_perfetto_describe_process(TksThreads *threads, TksWire wire, TksText *name);
void tks_perfetto_describe_process_tree(TksThreads *threads, TksWire wire);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksPerfettoTracks, tks_perfetto_tracks_free)
