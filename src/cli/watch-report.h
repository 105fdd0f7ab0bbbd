/* What `watch` prints: a line for each miss, and the figures as a table or as lines of JSON. */
#pragma once

#include "model/live/session.h"
#include "model/measurement/measurement.h"

typedef struct {
    TksSession *session;
    const char *source;
    gboolean json;

    gboolean has_missed;
    TksTime first_miss_end;

    /* Private. */
    GArray *misses;      /* for the next line of JSON */
    GHashTable *overdue; /* by pair: the still open start that was last reported */
} TksWatchReport;

void tks_watch_report_init(TksWatchReport *report, TksSession *session, const char *source,
                           gboolean json);
void tks_watch_report_clear(TksWatchReport *report);

/* Prints the misses that the nullable `earlier` pairs did not have. */
gboolean tks_watch_report_misses(TksWatchReport *report, const TksMeasurement *measurement,
                                 GPtrArray *earlier, const TksJob *job, GError **error);

/* Redraws the terminal's table. `recording` is NULL until there is one; the measurement is of it.
 */
void tks_watch_report_table(const TksWatchReport *report, const TksSessionState *state,
                            const TksRecording *recording, const TksMeasurement *measurement);

/* Here the measurement is `in_full`. */
void tks_watch_report_json(TksWatchReport *report, const TksRecording *recording,
                           const TksMeasurement *measurement, gboolean is_final);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksWatchReport, tks_watch_report_clear)
