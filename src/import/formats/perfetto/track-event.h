/* Decodes a TrackEvent. */
#pragma once

#include "import/formats/perfetto/arguments.h"

typedef enum {
    TKS_EVENT_BEGIN = 1,
    TKS_EVENT_END = 2,
    TKS_EVENT_INSTANT = 3,
    TKS_EVENT_COUNTER = 4,
} TksTrackEventType;

/* Lists of guint64. */
typedef enum {
    TKS_LIST_COUNTER_TRACKS,
    TKS_LIST_REAL_COUNTER_TRACKS,
    TKS_LIST_COUNTER_VALUES,
    TKS_LIST_REAL_COUNTER_VALUES,
    TKS_LIST_FLOWS,
    TKS_LIST_ENDING_FLOWS,
    TKS_N_LISTS,
} TksTrackEventList;

/* What Chrome's JSON would have. */
typedef struct {
    char phase; /* 0 for none */
    gboolean has_duration;
    gboolean has_id;
    gboolean is_id_local;
    gboolean has_process;
    gboolean has_thread;
    gint64 microseconds;
    guint64 id;
    TksText scope;
    gint32 process;
    gint32 thread;
    guint64 bind_id;
    guint flow_direction; /* 1 in, 2 out, 3 both */
} TksLegacyEvent;

typedef struct {
    guint type;
    gboolean has_track;
    gboolean has_own_time; /* as producers from before clocks give it */
    gboolean has_typed_arguments;
    guint64 microseconds;
    guint64 track;
    guint32 category; /* both are numbers of strings, or TKS_NONE */
    guint32 name;
    TksValue counter;
    TksLegacyEvent legacy;

    /* Kept from event to event. */
    GArray *lists[TKS_N_LISTS];
    TksPerfettoArguments arguments;
    GString *categories;
} TksTrackEvent;

void tks_track_event_init(TksTrackEvent *event, TksCatalog *catalog, TksInterner *strings);
void tks_track_event_clear(TksTrackEvent *event);

void tks_track_event_read(TksTrackEvent *event, TksSequence *sequence, TksText message,
                          gboolean *is_damaged);

/* Missing unless the double with these bits is finite. */
TksValue tks_track_event_real(guint64 bits);
