/* A choice of records by event, lane and fields. It never changes, so any thread may use it. */
#pragma once

#include "model/records/condition.h"
#include "store/read/cursor.h"

typedef struct {
    TksRecording *recording;
    guint8 *events; /* NULL takes all, but then no derived records */
    guint8 *lanes;  /* NULL takes all */
    GArray *conditions;
} TksFilter;

/* The selectors and the list of conditions are nullable. */
TksFilter *tks_filter_new(TksRecording *recording, const char *event, const char *lane,
                          const char *where, GError **error);
TksFilter *tks_filter_ref(TksFilter *filter);
void tks_filter_unref(TksFilter *filter);

/* A scan of the events and lanes. The conditions are left to the caller. */
TksScan tks_filter_scan(const TksFilter *filter, TksRange range);

/* Return FALSE to stop. The record has its fields, and `reader` reads them. */
typedef gboolean (*TksRecordFunc)(const TksRecord *record, TksFieldReader *reader, gpointer data);

/* Visits the chosen records that start in `range`, in order. */
gboolean tks_filter_foreach(const TksFilter *filter, TksRange range, TksRecordFunc func,
                            gpointer data, const TksJob *job, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksFilter, tks_filter_unref)
