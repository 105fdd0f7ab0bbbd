#include "app/widgets/record-rows.h"

#include <glib/gi18n.h>

#include "model/records/record-page.h"

#define CPU_COLUMN 1
#define FLAGS_COLUMN 2
#define DURATION_COLUMN 5

static void show_columns(TksTable *table, gboolean has_cpus, gboolean has_flags,
                         gboolean has_durations)
{
    gtk_column_view_column_set_visible(tks_table_column(table, CPU_COLUMN), has_cpus);
    gtk_column_view_column_set_visible(tks_table_column(table, FLAGS_COLUMN), has_flags);
    gtk_column_view_column_set_visible(tks_table_column(table, DURATION_COLUMN), has_durations);
}

void tks_record_rows_add_columns(TksTable *table)
{
    tks_table_add_column(table, _("Time"), TKS_COLUMN_NUMBER, 10);
    tks_table_add_column(table, _("CPU"), TKS_COLUMN_NUMBER, 2);
    tks_table_add_column(table, _("Flags"), TKS_COLUMN_CODE, 4);
    tks_table_add_column(table, _("Lane"), TKS_COLUMN_TEXT, 16);
    tks_table_add_column(table, _("Event"), TKS_COLUMN_TEXT, 22);
    tks_table_add_column(table, _("Duration"), TKS_COLUMN_NUMBER, 8);
    tks_table_add_column(table, _("Fields"), TKS_COLUMN_WIDE_TEXT, 10);
    show_columns(table, FALSE, FALSE, FALSE);
}

static gboolean has_spans(const TksCatalog *catalog, TksLog log)
{
    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        if (stream->kind == TKS_KIND_SPAN && stream->log == log)
            return TRUE;
    }
    return FALSE;
}

static void add_cells(TksRow *row, const TksListedRecord *listed, const TksRecording *recording,
                      const TksClock *clock)
{
    const TksRecord *record = &listed->record;

    tks_row_add_time(row, clock, record->time);
    if (record->cpu == TKS_NO_CPU)
        tks_row_add_missing(row);
    else
        tks_row_add_count(row, record->cpu);
    if (g_str_equal(listed->flags, TKS_UNKNOWN_FLAGS))
        tks_row_add_missing(row);
    else
        tks_row_add_text(row, listed->flags);
    tks_row_add_text(row, tks_recording_lane_name(recording, record->lane));
    tks_row_add_text(row, recording->event_names[record->event].full);
    if (record->kind == TKS_KIND_SPAN)
        tks_row_add_length(row, clock, record->extent);
    else
        tks_row_add_text(row, record->kind == TKS_KIND_OPEN_SPAN ? _("never ends") : "");
    tks_row_add_number(row, g_strdup(listed->fields), 0);
}

void tks_record_rows_show(TksTable *table, GArray *records, const TksRecording *recording,
                          const TksClock *clock, const TksMatches *matches)
{
    GPtrArray *rows = tks_rows_array_new();
    gboolean has_durations = has_spans(recording->catalog, TKS_LOG_SOURCE);

    for (guint i = 0; i < records->len; i++) {
        const TksListedRecord *listed = &g_array_index(records, TksListedRecord, i);
        TksRow *row = tks_row_new(rows, NULL, listed->row);

        add_cells(row, listed, recording, clock);
        has_durations |= tks_kind_is_span(listed->record.kind);
        for (guint j = 0;
             matches && tks_matches_contain(matches, listed->row) && j < row->cells->len; j++)
            g_array_index(row->cells, TksRowCell, j).style = "match";
    }
    show_columns(table, recording->catalog->has_cpus, recording->is_ftrace, has_durations);
    tks_table_set_rows(table, rows);
}
