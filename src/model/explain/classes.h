/* Every slow interval of a pair, classed by its root. The result is read-only; any thread may use
 * it. */
#pragma once

#include "model/explain/path.h"
#include "model/latency/latency.h"

#define TKS_MAX_CLASSED_INTERVALS 1000000
#define TKS_FEWEST_IN_RHYTHM 5

typedef struct {
    TksPathKind kind; /* TKS_PATH_UNKNOWN, with no name, for the intervals that have no root */
    char *name;       /* nullable; these two are not yet printable */
    GStrv via;
    gboolean is_estimate;
    guint64 count;
    TksLength min;
    TksInterval worst;
    TksLength period; /* the usual distance between its starts, or 0 if they keep none */
    char *label;      /* printable: "compressor, through logger" */
    char *detail;     /* "3.56 ms to 4.03 ms, no steady rhythm" */
} TksClass;

typedef struct {
    TksInterval interval;
    guint32 class;
} TksClassed;

typedef struct {
    TksLatency *latency;
    gboolean are_misses; /* the slow ones are the deadline's misses, else the outliers */
    guint64 n_slow;
    GArray *classes; /* TksClass, largest maximum first */
    GArray *slow;    /* TksClassed, in the order of starts: up to TKS_MAX_CLASSED_INTERVALS */
} TksClasses;

/* Of the latency's range and group. `clock` is nullable, as for an explanation. */
TksClasses *tks_classes_new(TksLatency *latency, const TksClock *clock, const TksJob *job,
                            GError **error);

/* Whether that takes seconds at most, so that it can be done unasked. */
gboolean tks_classes_are_quick(const TksLatency *latency);

TksClasses *tks_classes_ref(TksClasses *classes);
void tks_classes_unref(TksClasses *classes);

/* "8 of 400 intervals miss the deadline of 1 ms."; `clock` is nullable. */
char *tks_classes_summarise(const TksClasses *classes, const TksClock *clock);

/* Sets the label and the detail of a class that is otherwise complete. */
void tks_class_put_in_words(TksClass *class, const TksClock *clock);

/* A table of classes: its translated headings, and the printable cells of one row. */
GStrv tks_class_headings(void);
GStrv tks_class_cells(const TksClass *class, const TksClock *clock);

static inline const TksClass *tks_classes_get(const TksClasses *classes, guint index)
{
    return &g_array_index(classes->classes, TksClass, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksClasses, tks_classes_unref)
