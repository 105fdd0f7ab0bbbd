/* A pair's slow intervals as plots colour them: by their causes. */
#pragma once

#include "model/explain/classes.h"

/* The causes of the longest intervals have a colour each, and the rest share the last. */
#define TKS_N_CAUSE_COLOURS 4

typedef struct {
    TksClasses *classes; /* nullable */
    guint32 chosen;      /* the only class that is marked, or TKS_NONE for all that have a root */
} TksCauseMarks;

TksCauseMarks tks_cause_marks_copy(TksCauseMarks marks);
void tks_cause_marks_clear(TksCauseMarks *marks);

static inline gboolean tks_cause_marks_choose(const TksCauseMarks *marks)
{
    return marks->classes && marks->chosen != TKS_NONE;
}

guint tks_cause_colour(const TksClasses *classes, guint32 class);

/* The colour of a class's intervals, or TKS_NONE if they are not marked. */
guint32 tks_cause_marks_colour(const TksCauseMarks *marks, guint32 class);

/* Up to `n` TksInterval of the chosen class, longest first and the earlier on a tie. */
GArray *tks_cause_marks_rank(const TksCauseMarks *marks, guint n);

/* Whether both measure the same pair and group, over whatever ranges. Either may be NULL. */
static inline gboolean tks_latencies_are_alike(const TksLatency *a, const TksLatency *b)
{
    return a && b && tks_intervals_are_alike(a->intervals, b->intervals) && a->group == b->group;
}

/* By colour, the marked intervals that start in some range. A zeroed one marks nothing. */
typedef struct {
    TksSeries *series[TKS_N_CAUSE_COLOURS]; /* nullable */
    gboolean is_choice;                     /* so the other intervals should recede */
} TksCauseSeries;

/* `range` lies within the grid. */
void tks_cause_series_init(TksCauseSeries *causes, const TksCauseMarks *marks, const TksGrid *grid,
                           TksRange range);
void tks_cause_series_clear(TksCauseSeries *causes);
