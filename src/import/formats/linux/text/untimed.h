/* Gives times to a function graph that has only durations, by laying each thread's calls end to
 * end from 0. A call's children start where it starts. */
#pragma once

#include "import/formats/linux/text/line.h"

typedef struct TksUntimedGraph TksUntimedGraph;

TksUntimedGraph *tks_untimed_graph_new(void);
void tks_untimed_graph_free(TksUntimedGraph *graph);

/* For a TKS_LINE_UNTIMED. Without a thread, the line is taken for its CPU's first thread. */
TksTime tks_untimed_graph_place(TksUntimedGraph *graph, const TksTraceLine *line);

/* The first switch on a CPU tells which thread that was. */
void tks_untimed_graph_identify(TksUntimedGraph *graph, guint16 cpu, gint32 thread);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksUntimedGraph, tks_untimed_graph_free)
