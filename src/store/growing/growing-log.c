#include "store/growing/growing-log.h"

#include "base/error.h"
#include "store/routing.h"

/* Records are sorted by time and rank. A rank is twice the order, plus one if the record is
 * provisional. */
typedef struct {
    TksTime time;
    guint64 rank;
} Key;

/* A record that waits for the next merge. */
typedef struct {
    Key key;
    gint64 extent;
    guint32 event;
    guint32 lane;
    guint16 cpu;
    guint8 kind;
    guint8 layer;
    guint32 fields_size;
    gsize fields_offset;
} Addition;

typedef struct {
    const Addition *at;
    const Addition *end;
} Slice;

/* A chunk, with what it takes to write it again. */
typedef struct {
    TksKeptChunk *chunk;
    Key from;             /* records from here on go into it or a later one */
    GArray *busy_rows;    /* the nesting before it */
    GString *provisional; /* those of its records, packed to be compared; NULL if it has none */
} Slot;

struct TksGrowingLog {
    TksLog log;
    TksCatalog *catalog;
    TksIndexer *indexer;
    TksBlobFile *file;
    guint chunk_records;
    guint64 n_serials;
    GArray *slots;

    GArray *additions; /* it only grows: the first `n_additions` count */
    guint n_additions;
    GString *fields;
    Key latest;
    gboolean is_sorted;

    TksEncodeBuffer buffer;
    TksPendingChunk *pending;
    TksChunkFields *old_fields;
    guint64 old_ranks[TKS_CHUNK_RECORDS];
    guint64 ranks[TKS_CHUNK_RECORDS];
};

/* One pass over the slots. */
typedef struct {
    TksGrowingLog *log;
    TksChanges *changes;
    GArray *slots;     /* made by the rewrite at hand */
    GArray *busy_rows; /* before the next slot; NULL if they are as that has them */
    Slot filling;      /* without its chunk, which is the log's pending one */
} Merge;

static void clear_slot(gpointer data)
{
    Slot *slot = data;

    g_clear_pointer(&slot->chunk, tks_kept_chunk_unref);
    g_clear_pointer(&slot->busy_rows, g_array_unref);
    if (slot->provisional)
        g_string_free(g_steal_pointer(&slot->provisional), TRUE);
}

static GArray *new_slots(void)
{
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(Slot));

    g_array_set_clear_func(slots, clear_slot);
    return slots;
}

TksGrowingLog *tks_growing_log_new(TksLog log, TksCatalog *catalog, TksIndexer *indexer,
                                   TksBlobFile *file, guint chunk_records)
{
    TksGrowingLog *growing = g_new0(TksGrowingLog, 1);

    growing->log = log;
    growing->catalog = catalog;
    growing->indexer = indexer;
    growing->file = file;
    growing->chunk_records = chunk_records;
    growing->slots = new_slots();
    growing->additions = g_array_new(FALSE, FALSE, sizeof(Addition));
    growing->fields = g_string_new(NULL);
    growing->is_sorted = TRUE;
    growing->latest.time = G_MININT64;
    tks_encoder_init(&growing->buffer.encoder, TKS_CODING_COMPRESSED);
    growing->pending = tks_pending_chunk_new();
    growing->old_fields = tks_chunk_fields_new();
    return growing;
}

void tks_growing_log_free(TksGrowingLog *log)
{
    g_array_unref(log->slots);
    g_array_unref(log->additions);
    g_string_free(log->fields, TRUE);
    tks_encoder_clear(&log->buffer.encoder);
    tks_pending_chunk_free(log->pending);
    tks_chunk_fields_unref(log->old_fields);
    g_free(log);
}

static inline gboolean precedes(Key a, Key b)
{
    return a.time != b.time ? a.time < b.time : a.rank < b.rank;
}

void tks_growing_log_add(TksGrowingLog *log, const TksRecord *record, guint64 order,
                         gboolean is_provisional)
{
    Key key = {record->time, order << 1 | (is_provisional ? 1 : 0)};

    if (log->n_additions == log->additions->len)
        g_array_set_size(log->additions, log->n_additions + TKS_CHUNK_RECORDS);
    g_array_index(log->additions, Addition, log->n_additions++) =
        (Addition){key,          record->extent, record->event,       record->lane,    record->cpu,
                   record->kind, record->layer,  record->fields_size, log->fields->len};
    if (record->fields_size > 0)
        g_string_append_len(log->fields, (const char *)record->fields, record->fields_size);
    log->is_sorted &= !precedes(key, log->latest);
    log->latest = key;
}

gsize tks_growing_log_backlog(const TksGrowingLog *log)
{
    return log->n_additions * sizeof(Addition) + log->fields->len;
}

static inline TksRecord record_of(const TksGrowingLog *log, const Addition *addition)
{
    return (TksRecord){addition->key.time,
                       addition->extent,
                       addition->event,
                       addition->lane,
                       addition->cpu,
                       addition->kind,
                       addition->layer,
                       addition->fields_size,
                       (const guint8 *)log->fields->str + addition->fields_offset};
}

static void pack_provisional(GString **packed, const TksRecord *record, guint64 rank)
{
    guint64 words[] = {(guint64)record->time, (guint64)record->extent, rank,
                       (guint64)record->event << 32 | record->lane,
                       (guint64)record->fields_size << 32 | (guint)record->cpu << 16 |
                           (guint)record->kind << 8 | record->layer};

    *packed = g_string_append_len(*packed ? *packed : g_string_new(NULL), (const char *)words,
                                  sizeof words);
    g_string_append_len(*packed, (const char *)record->fields, record->fields_size);
}

/* Whether the slice is just the provisional records that the slot has already. */
static gboolean changes_nothing(const TksGrowingLog *log, const Slot *slot, Slice slice)
{
    g_autoptr(GString) packed = NULL;

    for (; slice.at < slice.end; slice.at++) {
        TksRecord record = record_of(log, slice.at);

        if (!(slice.at->key.rank & 1))
            return FALSE;
        pack_provisional(&packed, &record, slice.at->key.rank);
    }
    return packed && slot->provisional ? g_string_equal(packed, slot->provisional)
                                       : packed == slot->provisional;
}

/* Ranks mostly rise by the same step, or by a little more or less. */
static GBytes *encode_ranks(TksGrowingLog *log, guint n)
{
    for (guint i = 1; i < n; i++)
        log->buffer.column[i - 1] = (log->ranks[i] - log->ranks[i - 1]) ^ (guint64)G_MININT64;
    tks_encode_number(&log->buffer.encoder, log->ranks[0]);
    tks_encode_column(&log->buffer.encoder, log->buffer.column, n - 1);
    return tks_encoder_take(&log->buffer.encoder);
}

static gboolean decode_ranks(GBytes *bytes, guint64 *ranks, guint n)
{
    TksDecoder decoder = tks_decoder_for(bytes);

    ranks[0] = tks_decode_number(&decoder);
    tks_decode_column(&decoder, ranks + 1, n - 1);
    for (guint i = 1; i < n; i++)
        ranks[i] = ranks[i - 1] + (ranks[i] ^ (guint64)G_MININT64);
    return !decoder.failed;
}

static gboolean end_chunk(Merge *merge, GError **error)
{
    TksGrowingLog *log = merge->log;
    TksPendingChunk *pending = log->pending;
    TksNesting *nesting = tks_indexer_nesting(log->indexer, log->log);
    guint n = pending->chunk->count;
    g_autoptr(GBytes) ranks = NULL;
    TksKeptChunk *chunk;
    gboolean done;

    if (n == 0)
        return TRUE;
    pending->log = log->log;
    tks_nesting_restore(nesting, merge->busy_rows);
    if (!tks_indexer_add(log->indexer, pending, error))
        return FALSE;
    tks_pending_chunk_encode(pending, &log->buffer);
    ranks = encode_ranks(log, n);
    chunk = merge->filling.chunk = g_atomic_rc_box_new0(TksKeptChunk);
    chunk->serial = ++log->n_serials;
    chunk->bounds = tks_chunk_bounds(pending->chunk);
    merge->filling.from = (Key){chunk->bounds.first, log->ranks[0]};
    merge->filling.busy_rows = merge->busy_rows;
    merge->busy_rows = tks_nesting_save(nesting, chunk->bounds.last);
    g_array_append_val(merge->slots, merge->filling);
    merge->filling = (Slot){0};
    done = tks_blob_write(&chunk->parts[TKS_PART_SIGNATURES], log->file, pending->signature_bytes,
                          error) &&
           tks_blob_write(&chunk->parts[TKS_PART_CORE], log->file, pending->core_bytes, error) &&
           tks_blob_write(&chunk->parts[TKS_PART_FIELDS], log->file, pending->field_bytes, error) &&
           tks_blob_write(&chunk->parts[TKS_PART_RANKS], log->file, ranks, error);
    tks_pending_chunk_reset(pending);
    return done;
}

/* A chunk ends between two times if it can, since spans that start together nest by their length.
 * A few records more make no chunk of their own, which leaves room for late ones. */
static inline gboolean put_record(Merge *merge, const TksRecord *record, guint64 rank, gsize n_left,
                                  GError **error)
{
    TksGrowingLog *log = merge->log;
    const TksChunk *chunk = log->pending->chunk;

    if ((tks_pending_chunk_is_full(log->pending) ||
         (chunk->count >= log->chunk_records && n_left >= log->chunk_records / 4 &&
          record->time > chunk->times[chunk->count - 1])) &&
        !end_chunk(merge, error))
        return FALSE;
    if (rank & 1)
        pack_provisional(&merge->filling.provisional, record, rank);
    log->ranks[chunk->count] = rank;
    tks_pending_chunk_append(log->pending, record);
    return TRUE;
}

static GArray *read_signatures(const TksGrowingLog *log, const TksKeptChunk *kept, GError **error)
{
    g_autoptr(GBytes) bytes = tks_blob_read(&kept->parts[TKS_PART_SIGNATURES], error);
    GArray *signatures =
        bytes ? tks_chunk_decode_signatures(bytes, &kept->bounds, log->catalog) : NULL;

    if (bytes && !signatures)
        g_set_error(error, TKS_ERROR, TKS_ERROR_DAMAGED, _("The working data is damaged."));
    return signatures;
}

/* Its fields and ranks go to the log's `old_fields` and `old_ranks`. */
static TksChunk *read_chunk(TksGrowingLog *log, const TksKeptChunk *kept, GError **error)
{
    g_autoptr(GArray) signatures = read_signatures(log, kept, error);
    g_autoptr(GBytes) core = NULL;
    g_autoptr(GBytes) fields = NULL;
    g_autoptr(GBytes) ranks = NULL;
    g_autoptr(TksChunk) chunk = NULL;

    if (!signatures || !(core = tks_blob_read(&kept->parts[TKS_PART_CORE], error)) ||
        !(fields = tks_blob_read(&kept->parts[TKS_PART_FIELDS], error)) ||
        !(ranks = tks_blob_read(&kept->parts[TKS_PART_RANKS], error)))
        return NULL;
    if ((chunk = tks_chunk_decode_core(core, &kept->bounds, signatures)) &&
        tks_chunk_fields_decode(log->old_fields, fields, chunk, &(TksFieldChoice){0}) &&
        decode_ranks(ranks, log->old_ranks, chunk->count))
        return g_steal_pointer(&chunk);
    g_set_error(error, TKS_ERROR, TKS_ERROR_DAMAGED, _("The working data is damaged."));
    return NULL;
}

/* Merges the slice with the slot's lasting records, into as many chunks as they need. `slot` is
 * NULL for the log's first records. */
static gboolean rewrite(Merge *merge, const Slot *slot, Slice slice, GError **error)
{
    TksGrowingLog *log = merge->log;
    g_autoptr(TksChunk) old = slot ? read_chunk(log, slot->chunk, error) : NULL;
    guint n_old = old ? old->count : 0;

    if (slot && !old)
        return FALSE;
    if (old)
        tks_indexer_remove(log->indexer, log->log, old);
    if (!merge->busy_rows)
        merge->busy_rows =
            slot ? g_array_ref(slot->busy_rows) : g_array_new(FALSE, FALSE, sizeof(TksBusyRow));
    for (guint i = 0; i < n_old || slice.at < slice.end;) {
        gboolean is_old =
            i < n_old && (slice.at == slice.end ||
                          !precedes(slice.at->key, (Key){old->times[i], log->old_ranks[i]}));
        guint64 rank = is_old ? log->old_ranks[i] : slice.at->key.rank;
        TksRecord record =
            is_old ? tks_chunk_record(old, log->old_fields, i++) : record_of(log, slice.at++);

        if (!is_old || rank & 1)
            tks_changes_add(merge->changes, record.event, record.time);
        if (!(is_old && rank & 1) &&
            !put_record(merge, &record, rank, n_old - i + (gsize)(slice.end - slice.at), error))
            return FALSE;
    }
    return end_chunk(merge, error);
}

/* Whether the slot's spans would get the same rows after the merge's nesting as after its own: the
 * two differ only in when rows come free after its last record. */
static gboolean nests_alike(const Merge *merge, const Slot *slot)
{
    if (merge->busy_rows->len != slot->busy_rows->len)
        return FALSE;
    for (guint i = 0; i < slot->busy_rows->len; i++) {
        const TksBusyRow *now = &g_array_index(merge->busy_rows, TksBusyRow, i);
        const TksBusyRow *before = &g_array_index(slot->busy_rows, TksBusyRow, i);

        if (now->key != before->key || now->depth != before->depth ||
            (now->end != before->end && MIN(now->end, before->end) <= slot->chunk->bounds.last))
            return FALSE;
    }
    return TRUE;
}

/* Gives a slot that nests alike the merge's nesting, and passes on what differs to `next`. */
static void pass_nesting(Merge *merge, Slot *slot, const Slot *next)
{
    g_autoptr(GArray) before = slot->busy_rows;

    slot->busy_rows = g_steal_pointer(&merge->busy_rows);
    for (guint i = 0; next && i < before->len; i++) {
        const TksBusyRow *now = &g_array_index(slot->busy_rows, TksBusyRow, i);

        if (now->end == g_array_index(before, TksBusyRow, i).end)
            continue;
        if (!merge->busy_rows)
            merge->busy_rows = g_array_copy(next->busy_rows);
        for (guint k = 0; k < merge->busy_rows->len; k++) {
            TksBusyRow *later = &g_array_index(merge->busy_rows, TksBusyRow, k);

            if (later->key == now->key && later->depth == now->depth)
                later->end = now->end;
        }
    }
}

/* Puts the slots that were just made, and their bounds, in the place of `n_old` at `index`. */
static void replace_slots(Merge *merge, guint index, guint n_old)
{
    GArray *bounds = merge->log->catalog->chunks[merge->log->log];

    g_array_set_size(bounds, merge->log->slots->len); /* the indexer has appended them */
    g_array_remove_range(bounds, index, n_old);
    g_array_remove_range(merge->log->slots, index, n_old);
    for (guint i = 0; i < merge->slots->len; i++) {
        Slot *slot = &g_array_index(merge->slots, Slot, i);

        g_array_insert_vals(bounds, index + i, &slot->chunk->bounds, 1);
        g_array_insert_vals(merge->log->slots, index + i, slot, 1);
        *slot = (Slot){0};
    }
    g_array_set_size(merge->slots, 0);
}

static gboolean merge_slots(Merge *merge, Slice all, GError **error)
{
    GArray *slots = merge->log->slots;

    for (guint i = 0, step; i < slots->len; i += step) {
        Slot *slot = &g_array_index(slots, Slot, i);
        gboolean is_last = i + 1 == slots->len;
        Slice slice = {all.at, is_last ? all.end : all.at};

        while (slice.end < all.end && precedes(slice.end->key, slot[1].from))
            slice.end++;
        all.at = slice.end;
        step = 1;
        if (((slice.at < slice.end || slot->provisional) &&
             !changes_nothing(merge->log, slot, slice)) ||
            (merge->busy_rows && !nests_alike(merge, slot))) {
            if (!rewrite(merge, slot, slice, error))
                return FALSE;
            step = merge->slots->len;
            replace_slots(merge, i, 1);
        } else if (merge->busy_rows) {
            pass_nesting(merge, slot, is_last ? NULL : slot + 1);
        }
    }
    if (all.at == all.end)
        return TRUE;
    if (!rewrite(merge, NULL, all, error))
        return FALSE;
    replace_slots(merge, slots->len, 0);
    return TRUE;
}

static int compare_additions(gconstpointer a, gconstpointer b)
{
    Key x = ((const Addition *)a)->key;
    Key y = ((const Addition *)b)->key;

    return precedes(y, x) - precedes(x, y);
}

gboolean tks_growing_log_merge(TksGrowingLog *log, TksChanges *changes, GError **error)
{
    Merge merge = {log, changes, .slots = new_slots()};
    const Addition *first;
    gboolean done;

    if (!log->is_sorted)
        g_array_sort(g_array_set_size(log->additions, log->n_additions), compare_additions);
    first = (const Addition *)(gpointer)log->additions->data;
    done = merge_slots(&merge, (Slice){first, first ? first + log->n_additions : NULL}, error);
    clear_slot(&merge.filling);
    g_clear_pointer(&merge.busy_rows, g_array_unref);
    g_array_unref(merge.slots);
    log->n_additions = 0;
    g_string_truncate(log->fields, 0);
    log->is_sorted = TRUE;
    log->latest = (Key){G_MININT64, 0};
    return done;
}

gboolean tks_growing_log_count_tracks(const TksGrowingLog *log, GError **error)
{
    for (guint i = 0; i < log->slots->len; i++) {
        g_autoptr(GArray) signatures =
            read_signatures(log, g_array_index(log->slots, Slot, i).chunk, error);

        if (!signatures)
            return FALSE;
        for (guint k = 0; k < signatures->len; k++) {
            const TksSignature *signature = &g_array_index(signatures, TksSignature, k);

            tks_count_in_tracks(log->catalog, log->log, signature, signature->count);
        }
    }
    return TRUE;
}

GPtrArray *tks_growing_log_share(const TksGrowingLog *log)
{
    GPtrArray *chunks = g_ptr_array_new_full(log->slots->len, tks_kept_chunk_unref);

    g_ptr_array_set_size(chunks, (gint)log->slots->len);
    for (guint i = 0; i < log->slots->len; i++)
        chunks->pdata[i] = g_atomic_rc_box_acquire(g_array_index(log->slots, Slot, i).chunk);
    return chunks;
}
