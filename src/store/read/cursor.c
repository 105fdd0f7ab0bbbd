#include "store/read/cursor.h"

#include "store/read/prefetcher.h"

typedef struct {
    TksPrefetcher *prefetcher;
    const TksDecodedChunk *decoded;
    const guint16 *next; /* among the decoded chunk's taken records */
    const guint16 *end;
    gboolean has_ended;
} LogCursor;

struct TksCursor {
    TksScan scan;
    guint8 *events; /* copies of the scan's marks, which a prefetcher may read until it is freed */
    guint8 *lanes;
    guint8 *names;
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

TksCursor *tks_cursor_new(TksProfile *profile, const TksScan *scan, const TksJob *job)
{
    const TksCatalog *catalog = tks_profile_catalog(profile);
    TksCursor *cursor = g_new0(TksCursor, 1);

    cursor->scan = *scan;
    cursor->scan.events = cursor->events = g_memdup2(scan->events, catalog->events->len);
    cursor->scan.lanes = cursor->lanes = g_memdup2(scan->lanes, catalog->lanes->len);
    cursor->scan.names = cursor->names =
        g_memdup2(scan->names, tks_interner_count(catalog->field_names));
    cursor->profile = tks_profile_ref(profile);
    cursor->job = job;
    for (TksLog log = 0; log < TKS_N_LOGS; log++) {
        cursor->logs[log].prefetcher = tks_prefetcher_new(profile, log, &cursor->scan);
        cursor->n_chunks += tks_prefetcher_count(cursor->logs[log].prefetcher);
    }
    return cursor;
}

void tks_cursor_free(TksCursor *cursor)
{
    for (guint log = 0; log < TKS_N_LOGS; log++)
        tks_prefetcher_free(cursor->logs[log].prefetcher);
    tks_profile_unref(cursor->profile);
    g_clear_error(&cursor->failure);
    g_free(cursor->events);
    g_free(cursor->lanes);
    g_free(cursor->names);
    g_free(cursor);
}

static gboolean report(TksCursor *cursor)
{
    double fraction = (double)cursor->chunks_passed++ / cursor->n_chunks;

    if (cursor->scan.stage)
        return tks_job_step(cursor->job, cursor->scan.stage, fraction, &cursor->failure);
    return tks_job_check(cursor->job, &cursor->failure);
}

static gboolean find_chunk_with_records(TksCursor *cursor, LogCursor *part)
{
    while (!cursor->failure && (part->decoded = tks_prefetcher_next(part->prefetcher)) &&
           report(cursor)) {
        if (part->decoded->failure) {
            cursor->failure = g_error_copy(part->decoded->failure);
        } else if (part->decoded->n_taken > 0) {
            part->next = part->decoded->taken;
            part->end = part->next + part->decoded->n_taken;
            return TRUE;
        }
    }
    part->has_ended = TRUE;
    return FALSE;
}

static inline gboolean has_record(TksCursor *cursor, TksLog log)
{
    LogCursor *part = &cursor->logs[log];

    return part->next != part->end || (!part->has_ended && find_chunk_with_records(cursor, part));
}

static inline TksTime next_time(const LogCursor *part)
{
    return part->decoded->chunk->times[*part->next];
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
    index = *part->next++;
    cursor->depth = tks_chunk_signature(part->decoded->chunk, index)->depth;
    cursor->record = tks_chunk_record(part->decoded->chunk, part->decoded->fields, index);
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
