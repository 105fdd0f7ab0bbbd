/* Why one interval took as long as it did. The result is read-only; any thread may use it. Its
 * sentences are translated and printable. docs/explain.md gives the method. */
#pragma once

#include "model/latency/latency.h"

/* [from, to] on the recording's axis. */
typedef struct {
    TksTime from;
    TksTime to;
} TksStretch;

static inline TksLength tks_stretch_length(TksStretch stretch)
{
    return tks_time_distance(stretch.from, stretch.to);
}

typedef enum {
    TKS_CAUSE_LOST_END,
    TKS_CAUSE_RESTART, /* it began again before it had got far, as a retry does */
    TKS_CAUSE_EVENT,
    TKS_CAUSE_SPAN,
    TKS_CAUSE_INTERRUPT,
    TKS_CAUSE_THREAD,   /* it held the CPU while the interval's thread was runnable */
    TKS_CAUSE_IDLE,     /* the CPU stayed idle while the interval's thread was runnable */
    TKS_CAUSE_BLOCKING, /* the interval's thread was blocked or asleep */
} TksCauseKind;

typedef struct {
    TksCauseKind kind;
    char *name;           /* printable */
    guint32 event;        /* or TKS_NONE */
    guint32 lane;         /* where to show it */
    guint64 count;        /* in this interval */
    TksLength time;       /* what it accounts for in this interval */
    gboolean is_estimate; /* that time is inferred from the slow intervals, not measured */
    double usual_count;   /* means over the usual intervals */
    double usual_time;
    gboolean is_burst; /* usual intervals hold it too, but never so often */
    gboolean held_up;  /* it was under way when a period was due; `time` is how long after */
    guint in_slow;     /* how many of the sampled intervals hold it, or such a burst of it */
    guint in_usual;
    GArray *stretches;  /* TksStretch, in order: where it occurs in this interval */
    TksStretch longest; /* of those: where a click should lead */
    char *label;        /* "dma_irq × 3" */
    char *sentence;     /* "dma_irq ran 3 times here (usually never): +46.9 µs" */
    char *evidence;     /* "It occurs in 9 of 9 slow intervals, and in 0 of 256 usual ones." */
} TksCause;

/* From one record inside an interval to the next. */
typedef struct {
    TksStretch stretch;
    guint32 from; /* events; TKS_NONE for the interval's own start or end */
    guint32 to;
    guint32 from_label; /* a better name than the event's, in `labels`; or TKS_NONE */
    guint32 to_label;
    gboolean has_usual;
    TksLength usual; /* the median of the same step in the intervals nearest the median */
} TksStep;

typedef enum {
    TKS_PART_OWN,
    TKS_PART_INTERRUPTS,
    TKS_PART_PREEMPTION,
    TKS_PART_BLOCKING,
    TKS_PART_IDLE, /* runnable, while the CPU that it then ran on was idle */
    TKS_N_PARTS,
} TksPart;

/* One interval's anatomy. Steps and parts add up to end - start, with no overhead taken off. */
typedef struct {
    TksInterval interval;
    GArray *steps; /* TksStep; with over 1,000 records, the last step holds the rest */
    TksLength parts[TKS_N_PARTS];
} TksAnatomy;

static inline TksLength tks_anatomy_length(const TksAnatomy *anatomy)
{
    return tks_time_distance(anatomy->interval.start, anatomy->interval.end);
}

typedef struct {
    TksLatency *latency;
    TksInterner *labels;
    guint64 rank; /* 1 for the worst; equal lengths share a rank */
    TksAnatomy chosen;
    TksAnatomy usual;   /* the sampled interval nearest the median; `steps` is NULL if none */
    gboolean has_parts; /* the recording has thread states or interrupts */
    GArray *causes;     /* TksCause, likeliest first; empty if nothing stands out */
    guint n_slow;       /* the sizes of the two samples */
    guint n_usual;
    TksStretch silence; /* the longest with no record on the end's CPU, else in the lane */
    guint16 silent_cpu; /* or TKS_NO_CPU */
    char *question;     /* "Why 71.4 µs, when 21.2 µs is usual?" */
    char *answer;       /* the first cause's sentence, or that nothing stands out */
    GStrv remarks;      /* the split into parts, the step that grew most, the silence, doubts */
} TksExplanation;

/* `interval` is a matched interval of the latency's pair. It is set against those in the latency's
 * range. `clock` is nullable, and decides between cycles and time in the sentences. */
TksExplanation *tks_explanation_new(TksLatency *latency, const TksInterval *interval,
                                    const TksClock *clock, const TksJob *job, GError **error);

/* For the interval that is number `rank`, from 1, in the order of tks_intervals_worst(). */
TksExplanation *tks_explanation_new_for_rank(TksLatency *latency, guint64 rank,
                                             const TksClock *clock, const TksJob *job,
                                             GError **error);
void tks_explanation_free(TksExplanation *explanation);

/* The name of a step's `from` or `to`, where `is_end` tells which; not yet printable. */
char *tks_step_end_name(const TksExplanation *explanation, const TksStep *step, gboolean is_end);

const char *tks_cause_kind_key(TksCauseKind kind); /* stable: "lost_end" */
const char *tks_part_key(TksPart part);            /* stable: "own" */
const char *tks_part_label(TksPart part);          /* translated */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksExplanation, tks_explanation_free)
