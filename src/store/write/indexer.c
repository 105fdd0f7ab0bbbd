#include "store/write/indexer.h"

#include "base/error.h"
#include "store/routing.h"

enum {
    NAME_BITS = 20
};
G_STATIC_ASSERT(TKS_MAX_NAMES <= 1 << NAME_BITS);

struct TksIndexer {
    TksCatalog *catalog;
    TksNesting *nesting[TKS_N_LOGS];
    TksIntMap stream_ids;
    guint64 resolution;                /* 0 until there is a step or a duration */
    guint64 totals[TKS_CHUNK_RECORDS]; /* of durations, by signature */
};

TksIndexer *tks_indexer_new(TksCatalog *catalog)
{
    TksIndexer *indexer = g_new0(TksIndexer, 1);

    indexer->catalog = catalog;
    for (guint log = 0; log < TKS_N_LOGS; log++)
        indexer->nesting[log] = tks_nesting_new();
    return indexer;
}

void tks_indexer_free(TksIndexer *indexer)
{
    for (guint log = 0; log < TKS_N_LOGS; log++)
        tks_nesting_free(indexer->nesting[log]);
    tks_int_map_clear(&indexer->stream_ids);
    g_free(indexer);
}

static inline guint64 add_saturating(guint64 a, guint64 b)
{
    return a + MIN(b, G_MAXUINT64 - a);
}

static void measure_times(TksIndexer *indexer, TksPendingChunk *pending)
{
    TksCatalog *catalog = indexer->catalog;
    const TksChunk *chunk = pending->chunk;
    TksChunkBounds bounds = tks_chunk_bounds(chunk);

    if (catalog->counts[TKS_LOG_SOURCE] + catalog->counts[TKS_LOG_DERIVED] == 0)
        catalog->first = catalog->last = catalog->end = bounds.first;
    indexer->resolution = tks_common_divisor(
        tks_common_divisor(indexer->resolution, pending->step),
        tks_time_distance(MIN(catalog->first, bounds.first), MAX(catalog->first, bounds.first)));
    catalog->first = MIN(catalog->first, bounds.first);
    catalog->last = MAX(catalog->last, bounds.last);
    catalog->end = MAX(catalog->end, bounds.last);
    catalog->counts[pending->log] += chunk->count;
    pending->number = catalog->chunks[pending->log]->len;
    g_array_append_val(catalog->chunks[pending->log], bounds);
}

static void total_spans(TksIndexer *indexer, const TksChunk *chunk)
{
    memset(indexer->totals, 0, chunk->signatures->len * sizeof *indexer->totals);
    for (guint i = 0; i < chunk->count; i++) {
        guint64 *total = &indexer->totals[chunk->signature_of[i]];

        if (tks_chunk_signature(chunk, i)->kind != TKS_KIND_SPAN)
            continue;
        *total = add_saturating(*total, (guint64)chunk->extents[i]);
        indexer->catalog->end = MAX(indexer->catalog->end, chunk->times[i] + chunk->extents[i]);
        if (indexer->resolution != 1)
            indexer->resolution =
                tks_common_divisor(indexer->resolution, (guint64)chunk->extents[i]);
    }
}

static TksStream *stream_of(TksIndexer *indexer, TksLog log, const TksSignature *signature)
{
    GArray *streams = indexer->catalog->streams;
    TksStream stream = {signature->event, signature->lane, log, TKS_KIND_CHECKPOINT, 0, 0};
    guint64 key;
    guint32 index;

    if (signature->kind != TKS_KIND_CHECKPOINT)
        stream.kind = tks_kind_is_span(signature->kind) ? TKS_KIND_SPAN : TKS_KIND_COUNTER;
    key =
        (((guint64)stream.kind << 1 | log) << NAME_BITS | stream.event) << NAME_BITS | stream.lane;
    index = tks_int_map_get(&indexer->stream_ids, key);
    if (index == TKS_NONE) {
        index = streams->len;
        g_array_append_val(streams, stream);
        tks_int_map_set(&indexer->stream_ids, key, index);
    }
    return &g_array_index(streams, TksStream, index);
}

/* `change` wraps, so that it can also take records away. */
static TksRoute count_records(TksIndexer *indexer, TksLog log, const TksSignature *signature,
                              guint64 change)
{
    TksCatalog *catalog = indexer->catalog;

    tks_catalog_event(catalog, signature->event)->counts[log] += change;
    tks_catalog_lane(catalog, signature->lane)->counts[log] += change;
    catalog->has_cpus |= signature->cpu != TKS_NO_CPU;
    stream_of(indexer, log, signature)->count += change;
    return tks_count_in_tracks(catalog, log, signature, change);
}

static void count_signature(TksIndexer *indexer, TksPendingChunk *pending, guint index)
{
    const TksSignature *signature = &g_array_index(pending->chunk->signatures, TksSignature, index);
    TksStream *stream = stream_of(indexer, pending->log, signature);

    stream->total = add_saturating(stream->total, indexer->totals[index]);
    g_array_index(pending->routes, TksRoute, index) =
        count_records(indexer, pending->log, signature, signature->count);
}

gboolean tks_indexer_add(TksIndexer *indexer, TksPendingChunk *pending, GError **error)
{
    const TksCatalog *catalog = indexer->catalog;

    if (catalog->events->len > TKS_MAX_NAMES || catalog->lanes->len > TKS_MAX_NAMES ||
        tks_interner_count(catalog->field_names) > TKS_MAX_NAMES)
        return tks_fail(error, TKS_ERROR_LIMIT,
                        _("There are more than a million different events, lanes or field names. "
                          "Put what changes from record to record in a field’s value."));
    tks_nesting_place(indexer->nesting[pending->log], pending);
    tks_pending_chunk_close(pending);
    measure_times(indexer, pending);
    total_spans(indexer, pending->chunk);
    g_array_set_size(pending->routes, pending->chunk->signatures->len);
    for (guint i = 0; i < pending->chunk->signatures->len; i++)
        count_signature(indexer, pending, i);
    pending->n_tracks = catalog->tracks->len;
    return TRUE;
}

static int compare_gaps(gconstpointer a, gconstpointer b)
{
    TksTime x = ((const TksGap *)a)->from;
    TksTime y = ((const TksGap *)b)->from;

    return (x > y) - (x < y);
}

void tks_indexer_finish(TksIndexer *indexer)
{
    TksCatalog *catalog = indexer->catalog;

    catalog->resolution = MAX(indexer->resolution, 1);
    for (guint i = 0; i < catalog->gaps->len; i++) {
        TksGap *gap = &g_array_index(catalog->gaps, TksGap, i);

        /* A loss before the first record, or after the last, lies a tick outside the recording. */
        if (gap->from == G_MININT64 && gap->to > G_MININT64)
            gap->from = MIN(catalog->first, gap->to - 1);
        if (gap->to == G_MAXINT64 && gap->from < G_MAXINT64)
            gap->to = MAX(catalog->end, gap->from + 1);
        gap->to = MAX(gap->to, gap->from);
    }
    g_array_sort(catalog->gaps, compare_gaps);
}

TksNesting *tks_indexer_nesting(TksIndexer *indexer, TksLog log)
{
    return indexer->nesting[log];
}

void tks_indexer_remove(TksIndexer *indexer, TksLog log, const TksChunk *chunk)
{
    TksCatalog *catalog = indexer->catalog;

    total_spans(indexer, chunk);
    catalog->counts[log] -= chunk->count;
    for (guint i = 0; i < chunk->signatures->len; i++) {
        const TksSignature *signature = &g_array_index(chunk->signatures, TksSignature, i);
        TksStream *stream = stream_of(indexer, log, signature);

        count_records(indexer, log, signature, -(guint64)signature->count);
        if (stream->total < G_MAXUINT64)
            stream->total -= indexer->totals[i];
    }
}
