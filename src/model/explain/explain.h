/* Why one interval took as long as it did. The result is read-only; any thread may use it. Its
 * sentences are translated and printable. docs/explain.md gives the method. */
#pragma once

#include "model/explain/path.h"
#include "model/latency/latency.h"

typedef enum {
    TKS_CAUSE_LOST_END,
    TKS_CAUSE_RESTART, /* it began again before it had got far, as a retry does */
    TKS_CAUSE_OVERRUN, /* the next one began before it had ended */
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
    guint longer_in_slow;  /* in how many it takes longer than usual */
    guint64 telling_count; /* of an estimate: from this many on, an interval holds it */
    GArray *stretches;     /* TksStretch, in order: where it occurs in this interval */
    TksStretch longest;    /* of those: where a click should lead */
    char *label;           /* "dma_irq × 3" */
    char *sentence;        /* "dma_irq ran 3 times here (usually never): +46.9 µs" */
    char *evidence;        /* "It occurs in 9 of 9 slow intervals, and in 0 of 256 usual ones." */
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

/* The sum of a path's stretches that has the most time beyond its usual. */
typedef struct {
    TksPathKind kind;
    guint32 name; /* these two are labels; `within` may be TKS_NONE */
    guint32 within;
    guint32 hop; /* these two are those of `longest` */
    guint32 lane;
    guint32 event; /* of a burst, a handler or an estimate; else TKS_NONE */
    TksLength time;
    TksLength usual;
    TksLength within_time; /* these two are the parts of those that lie within the span or call */
    TksLength within_usual;
    TksStretch longest;   /* of its stretches: where a click should lead */
    gboolean is_estimate; /* an event that goes with slowness; its time is not measured */
} TksRoot;

/* One thread on the way to the root, or the root itself. Read in order, they make a sentence. */
typedef struct {
    guint32 lane;       /* TKS_NONE for a handler */
    TksStretch stretch; /* where a click should lead */
    char *name;         /* "ctrl-loop" */
    char *priority;     /* nullable: "real-time 50" */
    char *text;         /* "waited 3.642 ms in futex for" */
} TksChainItem;

/* A row of where the time went. */
typedef struct {
    char *label; /* "logger, behind compressor" */
    TksLength time;
    TksLength usual;
    gboolean has_usual;
    gboolean is_root;
    guint32 lane; /* these two are where a click should lead */
    TksStretch longest;
} TksShare;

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
    TksPath *path;
    gboolean has_root;
    TksRoot root;
    gboolean names_cause; /* the verdict does, which it may not for a root that says little */
    GArray *chain;        /* TksChainItem; empty unless the root was measured */
    GArray *shares;       /* TksShare, largest first: a few, and one for the rest */
    char *title;          /* "Priority inversion" */
    char *verdict;        /* the root in one sentence, or that nothing stands out */
    char *answer;         /* the verdict for use alone, so with the title where that adds to it */
    char *evidence;       /* nullable: "It is longer than usual in 8 of 8 slow intervals." */
    GStrv remarks;        /* the split into parts, the step that grew most, the silence, doubts */
} TksExplanation;

/* `interval` is a matched interval of the latency's pair. It is set against those in the latency's
 * range. `clock` is nullable, and decides between cycles and time in the sentences. */
TksExplanation *tks_explanation_new(TksLatency *latency, const TksInterval *interval,
                                    const TksClock *clock, const TksJob *job, GError **error);

/* For the interval that is number `rank` in the latency's group, from 1 for the longest. */
TksExplanation *tks_explanation_new_for_rank(TksLatency *latency, guint64 rank,
                                             const TksClock *clock, const TksJob *job,
                                             GError **error);
void tks_explanation_free(TksExplanation *explanation);

/* Whether a stretch of the path is part of the root. */
gboolean tks_explanation_is_root(const TksExplanation *explanation, const TksPathStretch *stretch);

/* "preempted by compressor", for a stretch drawn in the lane of its hop; printable. */
char *tks_explanation_describe_stretch(const TksExplanation *explanation,
                                       const TksPathStretch *stretch);

/* The name of a step's `from` or `to`, where `is_end` tells which; not yet printable. */
char *tks_step_end_name(const TksExplanation *explanation, const TksStep *step, gboolean is_end);

const char *tks_cause_kind_key(TksCauseKind kind); /* stable: "lost_end" */
const char *tks_part_key(TksPart part);            /* stable: "own" */
const char *tks_part_label(TksPart part);          /* translated */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksExplanation, tks_explanation_free)
