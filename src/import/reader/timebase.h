/* Turns a source's raw times into one axis: unwraps counters, and lines up runs.
 *
 * What a counter does is only known after the last record. So the first pass follows a guess while
 * it takes a survey, and the file is read again if the survey says otherwise. */
#pragma once

#include "import/io/notes.h"
#include "import/reader/options.h"

typedef enum {
    TKS_TIMES_ABSOLUTE, /* steps back are sorted without remark */
    TKS_TIMES_TABLE,    /* steps back are sorted, with a note */
    TKS_TIMES_BARE,     /* a table's or log's integers with no unit: perhaps a 32-bit counter */
    TKS_TIMES_TFM,      /* always a counter, which may count down */
} TksTimeRule;

typedef struct {
    TksWide modulus; /* in the source's unit; 0 if the counter never wraps */
    gboolean down;
} TksCounterShape;

typedef struct {
    TksTimeRule rule;
    gint64 unit; /* ticks in the source's unit */
    gboolean restarts;
    TksCounterShape given; /* by the options */
    TksCounterShape shape; /* in use */
    gboolean is_settled;   /* `shape` is no longer a guess */
    gboolean is_plain;     /* a raw time needs no mapping, as long as it does not step back */

    guint64 count;
    gint64 raw;
    TksTime time;
    TksTime latest;
    TksLength last_step;
    gboolean must_restart;
    guint64 wraps;

    /* The survey. */
    gint64 least;
    gint64 most;
    guint64 falls;
    guint64 rises;
    guint64 wrap_falls;  /* from the top quarter of 32 bits to the bottom quarter */
    guint64 large_falls; /* any other by more than a sixteenth of 32 bits */
} TksTimebase;

/* `settled` is NULL on the first pass. */
gboolean tks_timebase_init(TksTimebase *timebase, const TksImportOptions *options,
                           const TksCounterShape *settled, GError **error);

/* Before the first time. `unit` is 1 unless raw times were scaled, as from µs to ns. */
void tks_timebase_set_rule(TksTimebase *timebase, TksTimeRule rule, gint64 unit);

/* Before the first time, if the times are made up and so are no counter's. */
void tks_timebase_ignore_options(TksTimebase *timebase);

/* The next time starts a new run, as after a reset. */
void tks_timebase_restart(TksTimebase *timebase);

gboolean tks_timebase_map_slowly(TksTimebase *timebase, TksTime *time, TksPlace place,
                                 TksNotes *notes, GArray *gaps, GError **error);

/* Replaces a raw time by its place on the axis. A new run adds a TksGap to `gaps`. */
static inline gboolean tks_timebase_map(TksTimebase *timebase, TksTime *time, TksPlace place,
                                        TksNotes *notes, GArray *gaps, GError **error)
{
    if (!timebase->is_plain || *time < timebase->most)
        return tks_timebase_map_slowly(timebase, time, place, notes, gaps, error);
    if (*time > timebase->raw)
        timebase->last_step = tks_time_distance(timebase->raw, *time);
    timebase->raw = timebase->time = timebase->latest = timebase->most = *time;
    timebase->count++;
    return TRUE;
}

/* After the last time: what the counter is like. */
TksCounterShape tks_timebase_conclude(const TksTimebase *timebase);

/* After a pass with the right shape: notes what was inferred and how often the counter wrapped. */
void tks_timebase_report(const TksTimebase *timebase, TksNotes *notes);
