/* Takes a line of ftrace's text apart. */
#pragma once

#include "base/text.h"
#include "base/ticks.h"

typedef enum {
    TKS_LINE_UNKNOWN,
    TKS_LINE_FILLER,  /* a comment, a preamble or a rule */
    TKS_LINE_EVENT,   /* `body` is "event: payload" or the like */
    TKS_LINE_GRAPH,   /* `body` is what the function graph shows, with its indent */
    TKS_LINE_UNTIMED, /* a function graph's, without the time column */
    TKS_LINE_SWITCH,  /* a function graph goes from `previous_thread` on to `thread` */
    TKS_LINE_LOSS,
} TksLineKind;

/* Whatever the line lacks is empty, or -1. */
typedef struct {
    TksLineKind kind;
    guint16 cpu;
    gint32 thread;
    gint32 process;
    gint32 previous_thread;
    TksText name;
    TksText previous_name;
    TksText flags;
    TksTime time;
    TksTime step;    /* nanoseconds in the time's last digit; 0 if it counts some other tick */
    gint64 duration; /* nanoseconds */
    gint64 lost;
    TksText body;
} TksTraceLine;

/* `flags_width` is 0 at first, and is learnt for lines where the flags touch the time. */
void tks_trace_line_parse(TksText text, guint *flags_width, TksTraceLine *line);

/* For the payload of trace-cmd's funcgraph events: takes the columns off `body`. */
void tks_trace_line_take_graph_columns(TksTraceLine *line);
