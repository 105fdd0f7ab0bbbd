/* What a form's writer is given. */
#pragma once

#include "model/export/export.h"

#include <stdio.h>

typedef struct {
    const TksExportRequest *request;
    const TksRecording *recording;
    TksFieldReader *reader;
    const TksJob *job;
    const char *path; /* for messages */
    TksExported *result;
} TksExporter;

/* Each returns FALSE to stop early. */
typedef gboolean (*TksExportRecordFunc)(const TksRecord *record, gpointer data);
typedef gboolean (*TksExportIntervalFunc)(const TksIntervals *pair, const TksInterval *interval,
                                          gpointer data);

/* Calls the function that the request is about, for each row. Either may be NULL. */
gboolean tks_exporter_foreach(TksExporter *exporter, TksExportRecordFunc on_record,
                              TksExportIntervalFunc on_interval, gpointer data, GError **error);

void tks_exporter_note(TksExporter *exporter, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* NULL without --by a field or path. */
const char *tks_interval_group_name(const TksIntervals *pair, const TksInterval *interval);

gboolean tks_write_csv(TksExporter *exporter, FILE *file, GError **error);
gboolean tks_write_chrome_json(TksExporter *exporter, FILE *file, GError **error);
gboolean tks_write_sqlite(TksExporter *exporter, const char *draft, GError **error);
