/* What the kinds of suggestion share. */
#pragma once

#include "model/recording/recording.h"

#define TKS_SAMPLED_RECORDS 200000

/* What occurs less often than this has no distribution to show. */
#define TKS_FEWEST_OCCURRENCES 3

typedef struct {
    guint8 kinds; /* a bit for the kind of each of its streams */
    gboolean is_state;
    gboolean is_used;
    guint64 spans;
    TksWide weight; /* the time in its spans; not 0 if it has any */
} TksEventUse;

typedef struct {
    const TksRecording *recording;
    const TksJob *job;
    GArray *events;             /* in the order shown */
    TksEventUse *uses;          /* by event */
    guint8 *is_secondary;       /* by event; see tks_secondary_events() */
    gboolean is_additional;     /* for the rules that are added from now on */
    const TksPairRule *wake_up; /* nullable */
    GPtrArray *rules;
    GHashTable *names; /* of the rules */
} TksSuggesting;

/* Under the nullable `name` if that is free, else under `fallback`. */
TksPairRule *tks_suggesting_add(TksSuggesting *suggesting, const char *name, const char *fallback);
TksPairRule *tks_suggesting_add_pair(TksSuggesting *suggesting, const char *name, guint32 start,
                                     guint32 end);

/* Marks the event as used, and gives its selector as the source has it, so that a saved rule
 * survives a renaming. */
char *tks_suggesting_use(TksSuggesting *suggesting, guint32 event);

/* Whether the event is the program's own, and not its operating system's. */
gboolean tks_suggesting_is_the_users(const TksSuggesting *suggesting, guint32 event);

/* `topic` is nullable. TKS_NONE if no such event has records. */
guint32 tks_suggesting_find(const TksSuggesting *suggesting, const char *topic, const char *name);

/* suggest-scheduling.c */
void tks_suggest_for_kernel(TksSuggesting *suggesting);
void tks_suggest_for_tasks(TksSuggesting *suggesting);
gboolean tks_suggest_real_time_thread(TksSuggesting *suggesting, GError **error);

/* suggest-checkpoints.c */
void tks_suggest_by_name(TksSuggesting *suggesting);
void tks_suggest_by_wording(TksSuggesting *suggesting);
gboolean tks_suggest_by_number(TksSuggesting *suggesting, GError **error);
void tks_suggest_for_waveforms(TksSuggesting *suggesting);
gboolean tks_suggest_periods(TksSuggesting *suggesting, GError **error);
