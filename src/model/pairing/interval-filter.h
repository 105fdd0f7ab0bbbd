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

typedef struct TksJudge TksJudge;

/* Groups are numbered by their names in `groups`. Both must outlive the judge. */
TksJudge *tks_judge_new(const TksPairPlan *plan, TksFieldReader *reader, TksInterner *groups);
void tks_judge_free(TksJudge *judge);

/* Whether it must see every record, rather than only the pair's own. */
gboolean tks_judge_watches_all(const TksPairPlan *plan);

/* Call it for each record, before tks_judge_mark(). */
void tks_judge_see(TksJudge *judge, const TksRecord *record, gboolean is_source);

/* For the record last seen. Its key also answers for the other end's key field. */
TksMark tks_judge_mark(TksJudge *judge, const TksRecord *record, gboolean is_start);

/* For a span's end, which comes after the record last seen and is no record itself. */
TksMark tks_judge_mark_span_end(const TksJudge *judge, const TksMark *start, TksTime end);

TksInterval tks_judge_unmatched(TksJudge *judge, const TksMark *mark, TksOutcome outcome);
TksInterval tks_judge_matched(TksJudge *judge, const TksMark *start, const TksMark *end,
                              TksOutcome outcome);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksJudge, tks_judge_free)
