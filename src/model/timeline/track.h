/* One thing that the timeline draws. It never changes, so any thread may use it. */
#pragma once

#include "model/latency/intervals.h"

typedef enum {
    TKS_DRAW_PAIR,     /* latency over time */
    TKS_DRAW_EVENT,    /* the records of `event` */
    TKS_DRAW_LANE,     /* the records of `lane` */
    TKS_DRAW_SPANS,    /* the nested or async spans of `lane`, a row for each depth */
    TKS_DRAW_COUNTER,  /* the values of `event` in `lane` */
    TKS_DRAW_FIELD,    /* a numeric field of `event` */
    TKS_DRAW_WAVEFORM, /* the levels of `event` */
    TKS_DRAW_CPU,      /* the threads that ran on `cpu` */
    TKS_DRAW_THREAD,   /* the states of `lane`, above its records */
    TKS_DRAW_SYSCALLS, /* the system calls of `lane` */
    TKS_DRAW_HANDLER,  /* the runs of the interrupt handler `event` */
} TksDrawing;

typedef struct TksFieldValues TksFieldValues;

/* Read-only. */
typedef struct {
    char *id;     /* the same under another setup and after a reload; not for showing */
    char *name;   /* printable */
    char *detail; /* printable; nullable */
    char *owner;  /* nullable: the id of the thread's track that it stands under, and moves with */
    gboolean is_owner;
    TksDrawing drawing;
    guint colour;  /* stable; any number */
    guint32 event; /* these three are TKS_NONE where they do not apply */
    guint32 lane;
    guint32 cpu;
    TksRecording *recording;
    GArray *stored;          /* guint32: the profile's tracks that it draws */
    TksIntervals *intervals; /* of a pair */
    TksFieldValues *values;  /* of a field */
} TksTrack;

TksTrack *tks_track_ref(TksTrack *track);
void tks_track_unref(TksTrack *track);

/* Reads every record of the event, so call it on a worker. Fails if none has a number there. */
TksTrack *tks_track_new_field(TksRecording *recording, guint32 event, const char *field,
                              const TksJob *job, GError **error);

/* How many rows it takes: its depths for spans, else one. */
guint tks_track_n_rows(const TksTrack *track);

static inline gboolean tks_track_can_fold(const TksTrack *track)
{
    return track->is_owner || tks_track_n_rows(track) > 1;
}

/* The start of the first record in a row at or after `time`, or with `backwards` of the last one
 * before it. It reads the profile, so call it on a worker. */
gboolean tks_track_seek(const TksTrack *track, guint depth, TksWide time, gboolean backwards,
                        gboolean *found, TksTime *start, const TksJob *job, GError **error);

/* The stable colours of things, for tks_theme_colour(). */
guint tks_event_colour(const TksRecording *recording, guint32 event);
guint tks_lane_colour(const TksRecording *recording, guint32 lane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksTrack, tks_track_unref)
