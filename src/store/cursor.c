#include "store/cursor.h"

/* A scan's first chunks are cached, since short scans come back to them. */
enum {
    KEPT_CHUNKS = 3
};

typedef struct {
    guint next_chunk;
    guint end_chunk;
    TksChunk *chunk;
    TksChunkFields *fields;
    guint16 *taken; /* the chunk's records that the scan takes */
    guint n_taken;
    guint position; /* in `taken` */
} LogCursor;

struct TksCursor {
    TksScan scan;
    TksProfile *profile;
    const TksJob *job;
    LogCursor logs[TKS_N_LOGS];
    guint chunks_passed;
    guint n_chunks;
    TksLog log;
    guint depth;
    TksRecord record;
    GError *failure;
};

static gboolean log_has_events(const TksCatalog *catalog, TksLog log, const guint8 *events)
{
    for (guint i = 0; events && i < catalog->events->len; i++)
        if (events[i] && tks_catalog_event(catalog, i)->counts[log] > 0)
            return TRUE;
    return !events;
}

TksCursor *tks_cursor_new(TksProfile *profile, const TksScan *scan, const TksJob *job)
{
    const TksCatalog *catalog = tks_profile_catalog(profile);
    TksCursor *cursor = g_new0(TksCursor, 1);

    cursor->scan = *scan;
    cursor->profile = profile;
    cursor->job = job;
    for (TksLog log = 0; log < TKS_N_LOGS; log++) {
        LogCursor *part = &cursor->logs[log];

        if ((log == TKS_LOG_DERIVED && !scan->with_derived) || scan->range.from >= scan->range.to ||
            !log_has_events(catalog, log, scan->events))
            continue;
        part->next_chunk = tks_profile_find_chunk(profile, log, scan->range.from);
        part->end_chunk = MIN(tks_profile_find_chunk(profile, log, scan->range.to) + 1,
                              catalog->chunks[log]->len);
        part->taken = g_new(guint16, TKS_CHUNK_RECORDS);
        part->fields = scan->with_fields ? tks_chunk_fields_new() : NULL;
        cursor->n_chunks += part->end_chunk - part->next_chunk;
    }
    return cursor;
}

void tks_cursor_free(TksCursor *cursor)
{
    for (guint log = 0; log < TKS_N_LOGS; log++) {
        g_clear_pointer(&cursor->logs[log].chunk, tks_chunk_unref);
        g_clear_pointer(&cursor->logs[log].fields, tks_chunk_fields_free);
        g_free(cursor->logs[log].taken);
    }
    g_clear_error(&cursor->failure);
    g_free(cursor);
}

static void select_records(LogCursor *part, const guint8 *takes, TksRange range)
{
    const TksChunk *chunk = part->chunk;
    gsize to = tks_times_lower_bound(chunk->times, chunk->count, range.to);
    guint n = 0;

    for (gsize i = tks_times_lower_bound(chunk->times, chunk->count, range.from); i < to; i++) {
        part->taken[n] = (guint16)i;
        n += takes[chunk->signature_of[i]];
    }
    part->n_taken = n;
}

static gboolean load_chunk(TksCursor *cursor, TksLog log, GError **error)
{
    LogCursor *part = &cursor->logs[log];
    guint number = part->next_chunk++;
    double fraction = (double)cursor->chunks_passed++ / cursor->n_chunks;
    g_autoptr(GArray) signatures = NULL;
    g_autofree guint8 *takes = NULL;
    gboolean takes_any = FALSE;

    part->position = part->n_taken = 0;
    g_clear_pointer(&part->chunk, tks_chunk_unref);
    if (!(cursor->scan.stage ? tks_job_step(cursor->job, cursor->scan.stage, fraction, error)
                             : tks_job_check(cursor->job, error)) ||
        !(signatures = tks_profile_read_signatures(cursor->profile, log, number, error)))
        return FALSE;
    takes = g_new0(guint8, signatures->len);
    for (guint i = 0; i < signatures->len; i++) {
        takes[i] =
            (guint8)tks_scan_takes(&cursor->scan, &g_array_index(signatures, TksSignature, i));
        takes_any |= takes[i];
    }
    if (!takes_any)
        return TRUE;
    part->chunk = tks_profile_read_chunk(cursor->profile, log, number,
                                         cursor->chunks_passed <= KEPT_CHUNKS, error);
    if (!part->chunk)
        return FALSE;
    select_records(part, takes, cursor->scan.range);
    return !part->fields || part->n_taken == 0 ||
           tks_profile_read_fields(cursor->profile, log, number, part->chunk, cursor->scan.events,
                                   part->fields, error);
}

static inline gboolean has_record(TksCursor *cursor, TksLog log)
{
    LogCursor *part = &cursor->logs[log];

    while (part->position == part->n_taken)
        if (part->next_chunk == part->end_chunk || cursor->failure ||
            !load_chunk(cursor, log, &cursor->failure))
            return FALSE;
    return TRUE;
}

static inline TksTime next_time(const LogCursor *part)
{
    return part->chunk->times[part->taken[part->position]];
}

const TksRecord *tks_cursor_next(TksCursor *cursor)
{
    gboolean has_source = has_record(cursor, TKS_LOG_SOURCE);
    gboolean has_derived = has_record(cursor, TKS_LOG_DERIVED);
    LogCursor *part;
    guint index;

    if (cursor->failure || (!has_source && !has_derived))
        return NULL;
    cursor->log = has_source && (!has_derived || next_time(&cursor->logs[TKS_LOG_SOURCE]) <=
                                                     next_time(&cursor->logs[TKS_LOG_DERIVED]))
                      ? TKS_LOG_SOURCE
                      : TKS_LOG_DERIVED;
    part = &cursor->logs[cursor->log];
    index = part->taken[part->position++];
    cursor->depth = tks_chunk_signature(part->chunk, index)->depth;
    cursor->record = tks_chunk_record(part->chunk, part->fields, index);
    return &cursor->record;
}

TksLog tks_cursor_log(const TksCursor *cursor)
{
    return cursor->log;
}

guint tks_cursor_depth(const TksCursor *cursor)
{
    return cursor->depth;
}

gboolean tks_cursor_check(const TksCursor *cursor, GError **error)
{
    if (cursor->failure)
        g_propagate_error(error, g_error_copy(cursor->failure));
    return !cursor->failure;
}
