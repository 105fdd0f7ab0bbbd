#include "base/error.h"
#include "model/export/export-form.h"
#include "model/recording/fields-json.h"
#include "model/sql/virtual-table.h"
#include "store/database.h"

typedef struct {
    TksExporter *exporter;
    sqlite3 *database;
    sqlite3_stmt *insertion;
    gboolean has_failed;
} Dump;

static gboolean begin_table(Dump *dump, const char *creation, const char *insertion)
{
    sqlite3_finalize(g_steal_pointer(&dump->insertion));
    dump->has_failed =
        sqlite3_exec(dump->database, creation, NULL, NULL, NULL) != SQLITE_OK ||
        sqlite3_prepare_v2(dump->database, insertion, -1, &dump->insertion, NULL) != SQLITE_OK;
    return !dump->has_failed;
}

static gboolean insert(Dump *dump, const TksValue *values, int n)
{
    sqlite3_stmt *row = dump->insertion;

    sqlite3_reset(row);
    for (int i = 0; i < n; i++) {
        if (values[i].type == TKS_VALUE_INT)
            sqlite3_bind_int64(row, i + 1, values[i].integer);
        else if (values[i].type == TKS_VALUE_TEXT)
            sqlite3_bind_text(row, i + 1, values[i].text.data, (int)values[i].text.length,
                              SQLITE_STATIC);
        else if (values[i].type == TKS_VALUE_MISSING)
            sqlite3_bind_null(row, i + 1);
        else
            sqlite3_bind_double(row, i + 1, (double)tks_value_number(&values[i]));
    }
    dump->has_failed |= sqlite3_step(row) != SQLITE_DONE;
    return !dump->has_failed;
}

static TksValue text(const char *string)
{
    return string ? tks_value_text(tks_text(string)) : (TksValue){0};
}

static TksValue number_if(gboolean exists, gint64 number)
{
    return exists ? tks_value_int(number) : (TksValue){0};
}

static gboolean insert_record(const TksRecord *record, gpointer data)
{
    Dump *dump = data;
    const TksRecording *recording = dump->exporter->recording;
    g_autofree char *fields = tks_fields_to_json(dump->exporter->reader, record);
    TksValue value = tks_record_value(recording, dump->exporter->reader, record);
    TksValue values[] = {
        tks_value_int(record->time),
        text(recording->event_names[record->event].topic),
        text(recording->event_names[record->event].name),
        text(tks_recording_lane_name(recording, record->lane)),
        number_if(record->kind == TKS_KIND_SPAN, record->extent),
        tks_value_is_number(&value) ? value : (TksValue){0},
        text(fields),
    };

    return insert(dump, values, G_N_ELEMENTS(values));
}

static gboolean insert_interval(const TksIntervals *pair, const TksInterval *interval,
                                gpointer data)
{
    Dump *dump = data;
    TksValue values[] = {
        text(tks_intervals_plan(pair)->rule->name),
        tks_value_int(interval->start),
        tks_value_int(interval->end),
        tks_value_uint(interval->length),
        text(tks_recording_lane_name(dump->exporter->recording, interval->lane)),
        text(tks_interval_group_name(pair, interval)),
    };

    return insert(dump, values, G_N_ELEMENTS(values));
}

static gboolean write_context(Dump *dump)
{
    const TksRecording *recording = dump->exporter->recording;
    const TksCatalog *catalog = recording->catalog;
    const TksClock *clock = &recording->clock;
    TksValue about[] = {
        text(catalog->source),
        text(catalog->format),
        tks_clock_is_known(clock) ? tks_value_real(tks_clock_hz(clock)) : (TksValue){0},
    };

    if (!begin_table(dump, "CREATE TABLE recording(source TEXT, format TEXT, clock_hz REAL)",
                     "INSERT INTO recording VALUES(?, ?, ?)") ||
        !insert(dump, about, G_N_ELEMENTS(about)) ||
        !begin_table(dump,
                     "CREATE TABLE gaps(start INTEGER, \"end\" INTEGER, cpu INTEGER, lane TEXT, "
                     "lost INTEGER)",
                     "INSERT INTO gaps VALUES(?, ?, ?, ?, ?)"))
        return FALSE;
    for (guint i = 0; i < catalog->gaps->len; i++) {
        const TksGap *gap = &g_array_index(catalog->gaps, TksGap, i);
        TksValue values[] = {
            tks_value_int(gap->from),
            tks_value_int(gap->to),
            number_if(gap->cpu != TKS_NO_CPU, gap->cpu),
            text(gap->lane == TKS_NONE ? NULL : tks_recording_lane_name(recording, gap->lane)),
            gap->lost > 0 ? tks_value_uint(gap->lost) : (TksValue){0},
        };

        if (!insert(dump, values, G_N_ELEMENTS(values)))
            return FALSE;
    }
    return TRUE;
}

static gboolean begin_rows(Dump *dump)
{
    if (dump->exporter->request->filter)
        return begin_table(dump, "CREATE TABLE records(" TKS_RECORD_COLUMNS ")",
                           "INSERT INTO records VALUES(?, ?, ?, ?, ?, ?, ?)");
    return begin_table(dump, "CREATE TABLE intervals(" TKS_INTERVAL_COLUMNS ", \"group\" TEXT)",
                       "INSERT INTO intervals VALUES(?, ?, ?, ?, ?, ?)");
}

gboolean tks_write_sqlite(TksExporter *exporter, const char *draft, GError **error)
{
    /* An absolute path is never taken for a URI. The draft needs no journal. */
    g_autofree char *path = g_canonicalize_filename(draft, NULL);
    Dump dump = {.exporter = exporter};
    g_autoptr(GError) cause = NULL;
    gboolean done =
        sqlite3_open_v2(path, &dump.database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) ==
            SQLITE_OK &&
        sqlite3_exec(dump.database, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN",
                     NULL, NULL, NULL) == SQLITE_OK &&
        write_context(&dump) && begin_rows(&dump) &&
        tks_exporter_foreach(exporter, insert_record, insert_interval, &dump, &cause) &&
        !dump.has_failed && sqlite3_exec(dump.database, "COMMIT", NULL, NULL, NULL) == SQLITE_OK;

    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (!done)
        g_set_error(error, TKS_ERROR, TKS_ERROR_IO, _("Cannot write %s: %s."), exporter->path,
                    tks_sqlite_cause(dump.database));
    sqlite3_finalize(dump.insertion);
    sqlite3_close(dump.database);
    return done;
}
