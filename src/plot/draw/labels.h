/* Wording that several painters share. Each result is printable, and freed with g_free(). */
#pragma once

#include "model/recording/recording.h"

char *tks_label_intervals(guint64 count);
char *tks_label_records(guint64 count);
char *tks_label_spans(guint64 count);

/* "71.42 µs (4,571 cycles)" where there are both. */
char *tks_label_length(const TksClock *clock, TksWide length);

/* "17.0 to 71.4 µs", or one length if they are equal. */
char *tks_label_lengths(const TksClock *clock, TksLength min, TksLength max);

/* "at T" for one tick, else "T to T". */
char *tks_label_range(const TksClock *clock, TksRange range);

/* A counter's value: whole numbers in full, others to six digits. */
char *tks_label_value(double value);

/* As short as "12.3M", for a narrow place. */
char *tks_label_compact(double value);

/* "3.2%", and never 0% or 100% for a share that is neither. */
char *tks_label_share(double share);

/* These two accept TKS_NONE. */
char *tks_label_event(const TksRecording *recording, guint32 event);
char *tks_label_lane(const TksRecording *recording, guint32 lane);

/* For ngettext, whose count may be narrower. */
static inline gulong tks_plural(guint64 count)
{
    return count < 1000000 ? (gulong)count : (gulong)(count % 1000000 + 1000000);
}
