/* Completes the matcher's outcomes: takes off overhead, applies the conditions and the lane filter,
 * and finds the group. */
#pragma once

#include "model/pairing/interval.h"
#include "model/pairing/plan.h"

/* Longer paths all form one group. */
#define TKS_MAX_PATH_EVENTS 256

/* What has to be remembered of a record until its interval is complete. */
typedef struct {
    TksTime time;
    guint64 sequence; /* its place among the records seen */
    guint64 cost;     /* the overhead of the checkpoints up to and including it */
    guint32 lane;
    guint32 own_lane; /* where it counts if it stays unmatched */
    guint32 present;  /* a bit for each condition whose field it has, */
    guint32 passed;   /* and for each that it meets */
    guint32 group;
    guint16 cpu;
} TksMark;

typedef struct TksIntervalFilter TksIntervalFilter;

/* Groups are numbered by their names in `groups`. Both must outlive the filter. */
TksIntervalFilter *tks_interval_filter_new(const TksPairPlan *plan, TksFieldReader *reader,
                                           TksInterner *groups);
void tks_interval_filter_free(TksIntervalFilter *filter);

/* What it remembers of the records seen. The result can only be restored from, and freed. */
TksIntervalFilter *tks_interval_filter_save(const TksIntervalFilter *filter);
void tks_interval_filter_restore(TksIntervalFilter *filter, const TksIntervalFilter *saved);

/* Whether it must see every record, rather than only the pair's own. */
gboolean tks_interval_filter_watches_all(const TksPairPlan *plan);

/* Call it for each record, before tks_interval_filter_mark(). */
void tks_interval_filter_see(TksIntervalFilter *filter, const TksRecord *record,
                             gboolean is_source);

/* For the record last seen. Its key also answers for the other end's key field. */
TksMark tks_interval_filter_mark(TksIntervalFilter *filter, const TksRecord *record,
                                 gboolean is_start);

/* For a span's end, which comes after the record last seen and is no record itself. */
TksMark tks_interval_filter_mark_span_end(const TksIntervalFilter *filter, const TksMark *start,
                                          TksTime end);

TksInterval tks_interval_filter_unmatched(TksIntervalFilter *filter, const TksMark *mark,
                                          TksOutcome outcome);
TksInterval tks_interval_filter_matched(TksIntervalFilter *filter, const TksMark *start,
                                        const TksMark *end, TksOutcome outcome);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksIntervalFilter, tks_interval_filter_free)
