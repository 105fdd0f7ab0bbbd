/* What follows from a Linux kernel's events, in whichever container they come: thread states, the
 * names of threads, and the spans of markers and calls.
 *
 * A reader gives each event ftrace's name and fields, and a lane from tks_threads_lane(). It adds
 * the record to the import and passes it to tks_deriver_add(), in time order. Gaps go to
 * tks_sink_add_gap() before the records that lie in them. */
#pragma once

#include "import/formats/linux/calls.h"
#include "import/formats/linux/markers.h"
#include "import/linux/symbols.h"
#include "import/linux/task-state.h"

#define TKS_MAX_CPUS 16384
#define TKS_MAX_RULE_FIELDS 5

typedef struct {
    TksTrackers *trackers;
    TksMarkers *markers;
    TksCalls *calls;
    char state_letters[64]; /* for each bit of the catalog's task_state_mask */
    GBytes *symbol_table;   /* nullable, borrowed: the text of /proc/kallsyms */

    /* Private. */
    TksKernelSymbols *symbols;
    GArray *events;
    GString *buffer;
} TksDeriver;

TksDeriver *tks_deriver_new(TksTrackers *trackers);
void tks_deriver_free(TksDeriver *deriver);

/* For any kernel event; the first one marks the recording as Linux's. A sched_switch without
 * prev_pid leaves whichever thread runs on its CPU. */
void tks_deriver_add(TksDeriver *deriver, const TksRecord *record);

/* The function at an address or, without a symbol, the address. It lasts until the next call. */
TksText tks_deriver_function_at(TksDeriver *deriver, guint64 address);

/* Before tks_trackers_finish(), and like it. */
void tks_deriver_finish(const TksDeriver *deriver);

/* For a reader that has a quicker way to an event's fields than tks_deriver_add(). */
typedef struct {
    const char *event;
    const char *fields[TKS_MAX_RULE_FIELDS];
    void (*follow)(TksDeriver *deriver, const TksMoment *at, const TksValue *values);
} TksKernelRule;

/* NULL if nothing follows from the event. */
const TksKernelRule *tks_kernel_rule_find(TksText event);

/* For a file that holds nothing but ftrace's records. Its times are nanoseconds until the reader
 * finds otherwise. */
void tks_mark_as_ftrace(TksCatalog *catalog);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksDeriver, tks_deriver_free)
