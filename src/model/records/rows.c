#include "model/records/rows.h"

#include <glib/gi18n.h>

struct TksRows {
    TksFilter *filter;
    TksScan scan;
    guint n_logs;
    guint64 *before[TKS_N_LOGS]; /* the rows before each chunk, and then the log's total */
};

/* The times of one chunk's rows. */
typedef struct {
    const TksRows *rows;
    TksFieldReader *reader;
    TksChunkFields *fields;
    guint64 key; /* the log and the chunk's number, plus one */
    TksTime *times;
    guint count;
} Sieve;

static Sieve sieve_for(const TksRows *rows)
{
    return (Sieve){rows,
                   tks_field_reader_new(rows->filter->recording),
                   tks_chunk_fields_new(),
                   0,
                   g_new(TksTime, TKS_CHUNK_RECORDS),
                   0};
}

static void sieve_clear(Sieve *sieve)
{
    tks_field_reader_free(sieve->reader);
    tks_chunk_fields_unref(sieve->fields);
    g_free(sieve->times);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sieve, sieve_clear)

static gboolean sieve_chunk(Sieve *sieve, TksLog log, guint number, GError **error)
{
    const TksScan *scan = &sieve->rows->scan;
    const TksFilter *filter = sieve->rows->filter;
    TksProfile *profile = filter->recording->profile;
    guint64 key = (guint64)number * TKS_N_LOGS + log + 1;
    g_autoptr(TksChunk) chunk = NULL;

    if (sieve->key == key)
        return TRUE;
    if (!(chunk = tks_profile_read_chunk(profile, log, number, FALSE, error)) ||
        (scan->with_fields && !tks_profile_read_fields(profile, log, number, chunk, scan->events,
                                                       NULL, sieve->fields, error)))
        return FALSE;
    sieve->key = key;
    sieve->count = 0;
    for (guint i = 0; i < chunk->count; i++) {
        TksRecord record;

        if (!tks_scan_takes(scan, tks_chunk_signature(chunk, i)))
            continue;
        record = tks_chunk_record(chunk, scan->with_fields ? sieve->fields : NULL, i);
        if (filter->conditions->len == 0 ||
            tks_conditions_hold(filter->conditions, sieve->reader, &record))
            sieve->times[sieve->count++] = record.time;
    }
    return TRUE;
}

static const TksChunkBounds *bounds_of(const TksRows *rows, TksLog log, guint number)
{
    return &g_array_index(rows->filter->recording->catalog->chunks[log], TksChunkBounds, number);
}

static guint count_chunks(const TksRows *rows, TksLog log)
{
    return rows->filter->recording->catalog->chunks[log]->len;
}

static gboolean count_chunk(Sieve *sieve, TksLog log, guint number, guint64 *count, GError **error)
{
    const TksRows *rows = sieve->rows;
    g_autoptr(GArray) signatures = NULL;

    *count = bounds_of(rows, log, number)->count;
    if (rows->scan.events || rows->scan.lanes) {
        signatures =
            tks_profile_read_signatures(rows->filter->recording->profile, log, number, error);
        if (!signatures)
            return FALSE;
        for (guint i = 0; i < signatures->len; i++)
            if (!tks_scan_takes(&rows->scan, &g_array_index(signatures, TksSignature, i)))
                *count -= g_array_index(signatures, TksSignature, i).count;
    }
    if (*count == 0 || rows->filter->conditions->len == 0)
        return TRUE;
    if (!sieve_chunk(sieve, log, number, error))
        return FALSE;
    *count = sieve->count;
    return TRUE;
}

static gboolean count_log(TksRows *rows, TksLog log, const TksJob *job, GError **error)
{
    guint n = count_chunks(rows, log);
    g_auto(Sieve) sieve = sieve_for(rows);
    guint64 *before = rows->before[log] = g_new0(guint64, n + 1);

    for (guint number = 0; number < n; number++) {
        if (!tks_job_step(job, _("Counting"), (double)number / n, error) ||
            !count_chunk(&sieve, log, number, &before[number + 1], error))
            return FALSE;
        before[number + 1] += before[number];
    }
    return TRUE;
}

static void clear_rows(gpointer data)
{
    TksRows *rows = data;

    for (guint log = 0; log < TKS_N_LOGS; log++)
        g_free(rows->before[log]);
    tks_filter_unref(rows->filter);
}

TksRows *tks_rows_new(TksFilter *filter, const TksJob *job, GError **error)
{
    g_autoptr(TksRows) rows = g_atomic_rc_box_new0(TksRows);

    rows->filter = tks_filter_ref(filter);
    rows->scan = tks_filter_scan(filter, TKS_RANGE_ALL);
    rows->n_logs = rows->scan.with_derived ? TKS_N_LOGS : 1;
    for (TksLog log = 0; log < rows->n_logs; log++)
        if (!count_log(rows, log, job, error))
            return NULL;
    return g_steal_pointer(&rows);
}

TksRows *tks_rows_ref(TksRows *rows)
{
    return g_atomic_rc_box_acquire(rows);
}

void tks_rows_unref(TksRows *rows)
{
    g_atomic_rc_box_release_full(rows, clear_rows);
}

guint64 tks_rows_count(const TksRows *rows)
{
    guint64 count = 0;

    for (TksLog log = 0; log < rows->n_logs; log++)
        count += rows->before[log][count_chunks(rows, log)];
    return count;
}

/* The log's rows before `time` are `*least`, plus up to `*doubtful` in the chunk returned. */
static guint bound_rank(const TksRows *rows, TksLog log, TksWide time, guint64 *least,
                        guint64 *doubtful)
{
    guint number = tks_profile_find_chunk(rows->filter->recording->profile, log, time);
    gboolean is_inside =
        number < count_chunks(rows, log) && bounds_of(rows, log, number)->first < time;

    *least = rows->before[log][number];
    *doubtful = is_inside ? rows->before[log][number + 1] - *least : 0;
    return number;
}

static gboolean add_rank(Sieve *sieve, TksLog log, TksWide time, guint64 *rank, GError **error)
{
    guint64 least, doubtful;
    guint number = bound_rank(sieve->rows, log, time, &least, &doubtful);

    if (doubtful > 0 && !sieve_chunk(sieve, log, number, error))
        return FALSE;
    *rank += least + (doubtful > 0 ? tks_times_lower_bound(sieve->times, sieve->count, time) : 0);
    return TRUE;
}

gboolean tks_rows_rank(const TksRows *rows, const TksWide *times, guint64 *ranks, gsize n,
                       const TksJob *job, GError **error)
{
    g_auto(Sieve) sieve = sieve_for(rows);

    memset(ranks, 0, n * sizeof *ranks);
    for (TksLog log = 0; log < rows->n_logs; log++)
        for (gsize i = 0; i < n; i++)
            if (!tks_job_check(job, error) || !add_rank(&sieve, log, times[i], &ranks[i], error))
                return FALSE;
    return TRUE;
}

/* The latest time that certainly has at most `row` rows before it, judged by whole chunks. */
static TksWide time_before_row(const TksRows *rows, guint64 row)
{
    TksRange range = tks_recording_range(rows->filter->recording);

    while (range.to - range.from > 1) {
        TksWide middle = range.from + (range.to - range.from) / 2;
        guint64 most = 0;

        for (TksLog log = 0; log < rows->n_logs; log++) {
            guint64 least, doubtful;

            bound_rank(rows, log, middle, &least, &doubtful);
            most += least + doubtful;
        }
        *(most <= row ? &range.from : &range.to) = middle;
    }
    return range.from;
}

typedef struct {
    guint64 skipped;
    TksRecordFunc func;
    gpointer data;
} Skipping;

static gboolean skip_then_visit(const TksRecord *record, TksFieldReader *reader, gpointer data)
{
    Skipping *skipping = data;

    if (skipping->skipped == 0)
        return skipping->func(record, reader, skipping->data);
    skipping->skipped--;
    return TRUE;
}

gboolean tks_rows_foreach(const TksRows *rows, guint64 first, TksRecordFunc func, gpointer data,
                          const TksJob *job, GError **error)
{
    TksRange range = {time_before_row(rows, first), TKS_RANGE_ALL.to};
    guint64 rank = 0;

    return tks_rows_rank(rows, &range.from, &rank, 1, job, error) &&
           tks_filter_foreach(rows->filter, range, skip_then_visit,
                              &(Skipping){first - rank, func, data}, job, error);
}
