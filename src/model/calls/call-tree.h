/* Who called whom, and where the time went: from nested spans, or from sampled stacks. A tree never
 * changes, and any thread may use it. */
#pragma once

#include "model/latency/latency.h"

/* A source of calls is the event of some samples, or this. */
#define TKS_CALLS_OF_SPANS TKS_NONE

/* Deeper calls count as the self time of their caller at this depth. */
#define TKS_MAX_CALL_DEPTH 4096
#define TKS_MAX_CALL_NODES 2000000

/* Spans weigh their ticks within the scope, and samples their periods. */
typedef struct {
    TksUnsignedWide total;
    TksUnsignedWide self; /* less the calls that it made */
    guint64 count;        /* of spans, or of the samples whose stacks hold it */
} TksCallFigures;

/* Top-down, a node is a function under one chain of callers, and its children are what it called.
 * Bottom-up, the first level has each function once, and a node's children are its callers. The
 * figures are then those of the first level's function when it was called that way. */
typedef struct {
    TksCallFigures figures;
    TksCallFigures usual; /* of all the usual intervals that were read; see tks_call_usual() */
    guint32 name;
    guint32 parent; /* TKS_NONE for the root */
    guint32 end;    /* what is below it lies between it and this node */
    guint16 depth;  /* 0 for the root */
    guint8 colour;  /* below TKS_N_SERIES_COLOURS */
} TksCall;

typedef struct {
    TksRecording *recording;
    guint32 source;
    gboolean is_bottom_up;
    gboolean is_time; /* its weights are ticks of the recording's clock */
    gboolean has_periods;
    TksRange range;

    /* Node 0 is the root, which has no name and sums up the calls at the top. Each node comes
     * before its children, and those are in the order of tks_call_weight(), or where slow intervals
     * are compared with usual ones of tks_call_excess(), largest first. */
    TksCall *nodes;
    guint32 n_nodes;
    guint depth; /* the greatest */
    TksInterner *names;

    char *pair;          /* nullable: whose slow intervals it covers */
    gboolean are_misses; /* the slow ones are the deadline's misses, else the outliers */
    guint64 n_slow;
    guint64 n_usual;

    GPtrArray *remarks; /* printable sentences */
} TksCallTree;

typedef struct {
    TksRecording *recording;
    guint32 source;
    const guint8 *lanes;       /* NULL takes all */
    TksRange range;            /* calls are cut to it */
    const TksLatency *latency; /* nullable: its slow intervals take the place of the range */
    gboolean is_bottom_up;
} TksCallRequest;

/* The recording's sources, as guint32, the most telling first: a profiler's samples, spans, and
 * then trace events that have stacks. */
GArray *tks_call_sources(const TksRecording *recording, const TksJob *job, GError **error);

/* "spans", or the event's name. */
const char *tks_call_source_name(const TksRecording *recording, guint32 source);

/* The source of that name or selector, or with NULL the first. Fails if there is none. */
gboolean tks_call_source_find(const TksRecording *recording, const char *name, guint32 *source,
                              const TksJob *job, GError **error);

/* Whether it has samples with their callers. It takes no time. */
gboolean tks_recording_has_stacks(const TksRecording *recording);

TksCallTree *tks_call_tree_new(const TksCallRequest *request, const TksJob *job, GError **error);
TksCallTree *tks_call_tree_ref(TksCallTree *tree);
void tks_call_tree_unref(TksCallTree *tree);

/* Valid UTF-8, with C++ names demangled. */
static inline const char *tks_call_name(const TksCallTree *tree, guint32 node)
{
    return tks_interner_get(tree->names, tree->nodes[node].name).data;
}

/* The names from the first level to the node, joined by ";". One in a name becomes ":". */
char *tks_call_path(const TksCallTree *tree, guint32 node);

/* The node of `tree` with the path of a node in `other`, else the nearest above that path. */
guint32 tks_call_find_like(const TksCallTree *tree, const TksCallTree *other, guint32 node);

static inline gboolean tks_call_tree_compares(const TksCallTree *tree)
{
    return tree->n_slow > 0 && tree->n_usual > 0;
}

/* A node's figures for as many usual intervals as there are slow ones, rounded. */
TksCallFigures tks_call_usual(const TksCallTree *tree, guint32 node);

/* The figure that a node shares out among its children. */
static inline TksUnsignedWide tks_call_weight(const TksCallTree *tree, TksCallFigures figures)
{
    return tree->is_bottom_up ? figures.self : figures.total;
}

/* Its weight in the slow intervals, less that in the usual ones. */
TksWide tks_call_excess(const TksCallTree *tree, guint32 node);

/* "3.2 ms", or a plain count of the samples' event. `clock` is the recording's, or that without its
 * rate. The second has a sign in front. */
char *tks_call_format_weight(const TksCallTree *tree, const TksClock *clock, TksWide weight);
char *tks_call_format_excess(const TksCallTree *tree, const TksClock *clock, TksWide excess);

/* Printable: "300 samples of cycles", or "Spans in the 8 outliers of frame, against usual ones". */
char *tks_call_tree_describe(const TksCallTree *tree);

/* Printable: where the slow intervals lose most. NULL unless they are compared and lose any. */
char *tks_call_tree_verdict(const TksCallTree *tree, const TksClock *clock);

/* A sentence on why it has no node but the root. */
char *tks_call_tree_why_empty(const TksCallTree *tree);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksCallTree, tks_call_tree_unref)
