/* What the records inside one interval show. */
#pragma once

#include "model/explain/claims.h"
#include "model/explain/tracer.h"

/* All of one factor's claims on an interval. */
typedef struct {
    TksFactor factor;
    guint32 event;
    guint32 lane; /* that of its first claim */
    gboolean has_other_lanes;
    guint64 count;
    TksLength time; /* that it took from the interval; 0 for what only occurred during it */
    TksTime first;
    guint64 last_occurrence;
} TksOccurrence;

typedef struct {
    TksAnatomy anatomy;
    TksPath *path;
    TksStretch silence;
    guint16 cpu;     /* of the end; may be TKS_NO_CPU */
    TksTime read_to; /* the interval's end, unless it holds too many records */
    guint64 n_records;
    GArray *claims;      /* TksClaim; NULL unless they were asked for */
    GArray *occurrences; /* TksOccurrence */
    TksIntMap occurrence_of;
} TksReading;

void tks_reading_free(TksReading *reading);

/* NULL if the factor does not occur in it. */
const TksOccurrence *tks_reading_find(const TksReading *reading, TksFactor factor);

static inline TksLength tks_reading_length(const TksReading *reading)
{
    return tks_time_distance(reading->anatomy.interval.start, reading->read_to);
}

/* Reads intervals of one pair, on one thread. */
typedef struct TksIntervalReader TksIntervalReader;

/* Spans that start up to `look_back` before an interval are seen to overlap it. Names that are no
 * event's are put in the tracer's `labels`; both must outlive the reader. */
TksIntervalReader *tks_interval_reader_new(const TksPairPlan *plan, TksTracer *tracer,
                                           TksInterner *labels, TksLength look_back);
void tks_interval_reader_free(TksIntervalReader *reader);

/* Whether the recording has thread states or interrupts. */
gboolean tks_interval_reader_has_parts(const TksIntervalReader *reader);

TksFactor tks_interval_reader_factor(const TksIntervalReader *reader, const TksAbsence *absence);

/* Not yet printable. */
const char *tks_interval_reader_name(const TksIntervalReader *reader, TksFactor factor);

TksReading *tks_interval_reader_read(TksIntervalReader *reader, const TksInterval *interval,
                                     gboolean keep_claims, const TksJob *job, GError **error);

/* The bare name, unless it is a number or another event has it too. */
const char *tks_event_short_name(const TksRecording *recording, guint32 event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksReading, tks_reading_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksIntervalReader, tks_interval_reader_free)
