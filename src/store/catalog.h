/* All that a profile knows besides its records. Readers fill it during an import; once the profile
 * is open it never changes, and any thread may read it. */
#pragma once

#include "base/interner.h"
#include "base/units.h"
#include "store/fields.h"
#include "store/record.h"

#define TKS_MAX_NAMES 1000000          /* each of events, lanes and field names */
#define TKS_MAX_NAME_BYTES (128 << 20) /* of all of them together */
#define TKS_NO_ID G_MININT64

/* Every string in the catalog is owned, and valid UTF-8. */
typedef struct {
    char *topic; /* may be empty */
    char *name;
    char *topic_label; /* nullable: what the source calls a numbered topic */
    char *label;       /* nullable: the same for a numbered checkpoint */
    char *unit;        /* nullable: of a counter's values */
    TksLayout *layout; /* nullable */
    guint64 counts[TKS_N_LOGS];
    gboolean is_in_excerpt; /* with all of its source records */
} TksEvent;

typedef struct {
    char *name;
    char *process;     /* nullable: the name of the thread's process */
    gint64 thread_id;  /* or TKS_NO_ID */
    gint64 process_id; /* or TKS_NO_ID */
    gboolean is_idle;  /* running it leaves a CPU free */
    guint64 overhead;  /* the cost of one checkpoint, where the source gives it */
    guint64 counts[TKS_N_LOGS];
} TksLane;

/* The records of one event in one lane that have the same log and sort of kind. */
typedef struct {
    guint32 event;
    guint32 lane;
    guint8 log;
    guint8 kind; /* TKS_KIND_CHECKPOINT, TKS_KIND_SPAN or TKS_KIND_COUNTER */
    guint64 count;
    guint64 total; /* of the closed spans' durations; saturates */
} TksStream;

/* What a track summarises, with the label of its cells. Profiles store these numbers. */
typedef enum {
    TKS_TRACK_ALL,     /* counts every source record */
    TKS_TRACK_EVENT,   /* counts the source records of event `owner`; label: lane */
    TKS_TRACK_LANE,    /* counts the source records of lane `owner`; label: event */
    TKS_TRACK_CALLS,   /* spans of lane `owner` at depth `part`; label: event */
    TKS_TRACK_ASYNC,   /* the same on the async span layer */
    TKS_TRACK_STATE,   /* spans of lane `owner` in the state that is event `part`; label: CPU */
    TKS_TRACK_CPU,     /* the threads other than idle on CPU `owner`; label: lane */
    TKS_TRACK_COUNTER, /* values of event `part` in lane `owner` */
    TKS_N_TRACK_KINDS,
} TksTrackKind;

typedef struct {
    guint8 kind;
    guint8 log;
    guint32 owner;
    guint32 part;
    guint64 count;
} TksStoredTrack;

/* Data was lost between two records, at `from` and `to`. With neither a CPU nor a lane, it was
 * lost everywhere. A reader gives G_MININT64 or G_MAXINT64 where there is no such record, and the
 * writer puts the recording's own ends there. */
typedef struct {
    TksTime from;
    TksTime to;
    guint16 cpu;  /* or TKS_NO_CPU */
    guint32 lane; /* or TKS_NONE */
    guint64 lost; /* 0 if the number is unknown */
} TksGap;

typedef struct {
    char *kind; /* a stable, untranslated key */
    char *message;
    guint64 count;
} TksNote;

typedef struct {
    TksTime first;
    TksTime last;
    guint32 count;
} TksChunkBounds;

typedef struct {
    char *format;
    char *source; /* the recording's file name, without its folder */
    TksClock clock;
    gboolean is_kernel_trace; /* every record is ftrace's */
    gboolean is_end_to_end;   /* the source has durations but no times */
    guint64
        task_state_mask; /* the bits of prev_state that name a state; 0 without Linux's events */

    GArray *events;          /* TksEvent */
    GArray *lanes;           /* TksLane */
    GArray *gaps;            /* TksGap, by `from` once written */
    GArray *notes;           /* TksNote */
    GArray *sources;         /* TksMergedSource; see sources.h */
    GByteArray *gap_sources; /* likewise */
    TksInterner *field_names;
    guint64 name_bytes; /* of the events, lanes and fields that were added */

    /* Filled by the writer. */
    guint64 counts[TKS_N_LOGS];
    TksTime first; /* these three are 0 without records */
    TksTime last;  /* of the last record's start */
    TksTime end;   /* of the last record or span */
    gboolean has_cpus;
    guint64 resolution; /* the greatest common divisor of time steps and durations, at least 1 */
    GArray *streams;    /* TksStream */
    GArray *tracks;     /* TksStoredTrack */
    GArray *chunks[TKS_LOG_EXCERPT + 1]; /* TksChunkBounds */

    /* Private. */
    TksInterner *event_keys;
    TksInterner *lane_keys;
    GString *key;
    TksIntMap track_ids;
} TksCatalog;

TksCatalog *tks_catalog_new(void);
void tks_catalog_free(TksCatalog *catalog);

/* Each finds the entry or adds it. A lane is known by `key`, which is also its first name. */
guint32 tks_catalog_add_event(TksCatalog *catalog, TksText topic, TksText name);
guint32 tks_catalog_add_lane(TksCatalog *catalog, TksText key);
guint32 tks_catalog_add_field(TksCatalog *catalog, TksText name);
guint32 tks_catalog_add_track(TksCatalog *catalog, TksStoredTrack track);

/* TKS_NONE if there is no such track. Its count is ignored. */
guint32 tks_catalog_find_track(const TksCatalog *catalog, TksStoredTrack track);

/* "topic:name", or without a topic the name. */
char *tks_event_name_join(const char *topic, const char *name);

/* "0:2", whatever the user has called it. */
char *tks_event_source_name(const TksCatalog *catalog, guint32 event);

/* Replaces one of the catalog's strings by a valid copy of `text`. */
void tks_catalog_set_text(char **string, TksText text);

/* The pointers last until the next addition. */
static inline TksEvent *tks_catalog_event(const TksCatalog *catalog, guint32 event)
{
    return &g_array_index(catalog->events, TksEvent, event);
}

static inline TksLane *tks_catalog_lane(const TksCatalog *catalog, guint32 lane)
{
    return &g_array_index(catalog->lanes, TksLane, lane);
}

static inline TksFields tks_catalog_fields(const TksCatalog *catalog, const TksRecord *record)
{
    return (TksFields){tks_catalog_event(catalog, record->event)->layout, record->fields,
                       record->fields_size, 0};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksCatalog, tks_catalog_free)
