/* The kernel events that we read from Perfetto's FtraceEvent, under ftrace's names. */
#pragma once

#include <glib.h>

#define TKS_FTRACE_MAX_FIELDS 7

typedef struct {
    guint32 number; /* of its field in FtraceEvent */
    const char *system;
    const char *name;
    /* For each of its own fields, from 1: 'i' signed, 'u' unsigned, 's' text, 'f' the id of a
     * kernel symbol, 'a' an array, or '-' to skip it. */
    const char *types;
    const char *fields[TKS_FTRACE_MAX_FIELDS];
} TksFtraceKind;

/* Those that compact bundles hold. */
enum {
    TKS_FTRACE_SWITCH = 4,
    TKS_FTRACE_WAKING = 20,
};

/* NULL for any other event. */
const TksFtraceKind *tks_ftrace_kind_find(guint32 number);
