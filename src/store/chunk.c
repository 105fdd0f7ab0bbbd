#include "store/chunk.h"

#include "base/vectorised.h"

enum {
    COLUMN_EVENT,
    COLUMN_LANE,
    COLUMN_SHAPE,
    COLUMN_COUNT,
    N_SIGNATURE_COLUMNS,
};

/* Shared by the decoded chunks that hold only checkpoints, and never written. */
static gint64 no_extents[TKS_CHUNK_RECORDS];

TksChunk *tks_chunk_new(guint capacity)
{
    TksChunk *chunk = g_atomic_rc_box_new0(TksChunk);

    chunk->times = g_new(TksTime, capacity);
    chunk->extents = g_new(gint64, capacity);
    chunk->signature_of = g_new(guint16, capacity);
    return chunk;
}

TksChunk *tks_chunk_ref(TksChunk *chunk)
{
    return g_atomic_rc_box_acquire(chunk);
}

static void clear_chunk(gpointer data)
{
    TksChunk *chunk = data;

    g_free(chunk->times);
    if (chunk->extents != no_extents)
        g_free(chunk->extents);
    g_free(chunk->signature_of);
    g_clear_pointer(&chunk->signatures, g_array_unref);
}

void tks_chunk_unref(TksChunk *chunk)
{
    g_atomic_rc_box_release_full(chunk, clear_chunk);
}

GBytes *tks_chunk_encode_core(const TksChunk *chunk, guint64 step, TksEncoder *encoder,
                              guint64 *column)
{
    guint n = chunk->count;

    for (guint i = 1; i < n; i++)
        column[i - 1] = tks_time_distance(chunk->times[i - 1], chunk->times[i]);
    for (guint i = 1; step > 1 && i < n; i++)
        column[i - 1] /= step;
    tks_encode_number(encoder, step);
    tks_encode_column(encoder, column, n - 1);
    for (guint i = 0; i < n; i++)
        column[i] = chunk->signature_of[i];
    tks_encode_column(encoder, column, n);
    tks_encode_column(encoder, (const guint64 *)chunk->extents, n);
    return tks_encoder_take(encoder);
}

static guint64 get_column(const TksSignature *signature, guint column)
{
    switch (column) {
    case COLUMN_EVENT:
        return signature->event;
    case COLUMN_LANE:
        return signature->lane;
    case COLUMN_SHAPE:
        return signature->cpu | (guint64)signature->kind << 16 | (guint64)signature->layer << 24 |
               (guint64)signature->depth << 32;
    default:
        return signature->count;
    }
}

GBytes *tks_chunk_encode_signatures(const TksChunk *chunk, TksEncoder *encoder, guint64 *column)
{
    guint n = chunk->signatures->len;

    tks_encode_number(encoder, n);
    for (guint which = 0; which < N_SIGNATURE_COLUMNS; which++) {
        for (guint i = 0; i < n; i++)
            column[i] = get_column(&g_array_index(chunk->signatures, TksSignature, i), which);
        tks_encode_column(encoder, column, n);
    }
    return tks_encoder_take(encoder);
}

GArray *tks_chunk_decode_signatures(GBytes *bytes, const TksChunkBounds *bounds,
                                    const TksCatalog *catalog)
{
    TksDecoder decoder = tks_decoder_for(bytes);
    gsize n = tks_decode_below(&decoder, bounds->count + 1);
    g_autofree guint64 *columns = g_new(guint64, N_SIGNATURE_COLUMNS * n + 1);
    g_autoptr(GArray) signatures = g_array_sized_new(FALSE, FALSE, sizeof(TksSignature), (guint)n);
    guint64 total = 0;

    for (guint which = 0; which < N_SIGNATURE_COLUMNS; which++)
        tks_decode_column(&decoder, columns + which * n, n);
    g_array_set_size(signatures, (guint)n);
    for (gsize i = 0; i < n; i++) {
        TksSignature *signature = &g_array_index(signatures, TksSignature, i);
        guint64 shape = columns[COLUMN_SHAPE * n + i];

        *signature = (TksSignature){
            .event = (guint32)columns[COLUMN_EVENT * n + i],
            .lane = (guint32)columns[COLUMN_LANE * n + i],
            .cpu = (guint16)shape,
            .kind = (guint8)(shape >> 16),
            .layer = (guint8)(shape >> 24),
            .depth = (guint8)(shape >> 32),
            .count = (guint32)columns[COLUMN_COUNT * n + i],
        };
        total += signature->count;
        if (signature->event >= catalog->events->len || signature->lane >= catalog->lanes->len ||
            signature->kind >= TKS_N_KINDS || signature->layer >= TKS_N_SPAN_LAYERS)
            return NULL;
    }
    return tks_decoder_require(&decoder, total == bounds->count) ? g_steal_pointer(&signatures)
                                                                 : NULL;
}

/* Turns the steps in times[1...] into times. FALSE unless they rise to exactly the last one. */
static gboolean add_up_times(TksTime *times, guint64 step, const TksChunkBounds *bounds)
{
    guint64 time = (guint64)bounds->first;
    gboolean rising = TRUE;

    times[0] = bounds->first;
    for (guint i = 1; i < bounds->count; i++) {
        TksTime previous = (TksTime)time;

        time += (guint64)times[i] * step;
        rising &= (TksTime)time >= previous;
        times[i] = (TksTime)time;
    }
    return rising && (TksTime)time == bounds->last;
}

/* Returns the largest. */
TKS_VECTORISED static guint64 narrow_indexes(const guint64 *restrict wide, guint16 *restrict narrow,
                                             gsize n)
{
    guint64 largest = 0;

    for (gsize i = 0; i < n; i++) {
        largest = MAX(largest, wide[i]);
        narrow[i] = (guint16)wide[i];
    }
    return largest;
}

static gboolean spans_are_sound(const TksChunk *chunk)
{
    gboolean has_spans = FALSE;
    TksTime end;

    for (guint i = 0; i < chunk->signatures->len; i++)
        has_spans |= g_array_index(chunk->signatures, TksSignature, i).kind == TKS_KIND_SPAN;
    for (guint i = 0; has_spans && i < chunk->count; i++)
        if ((chunk->extents[i] < 0 ||
             __builtin_add_overflow(chunk->times[i], chunk->extents[i], &end)) &&
            tks_chunk_signature(chunk, i)->kind == TKS_KIND_SPAN)
            return FALSE;
    return TRUE;
}

TksChunk *tks_chunk_decode_core(GBytes *bytes, const TksChunkBounds *bounds, GArray *signatures)
{
    TksDecoder decoder = tks_decoder_for(bytes);
    g_autoptr(TksChunk) chunk = tks_chunk_new(bounds->count);
    guint64 step = tks_decode_number(&decoder);
    guint64 *column = (guint64 *)chunk->extents;

    chunk->count = bounds->count;
    chunk->signatures = g_array_ref(signatures);
    tks_decode_column(&decoder, (guint64 *)chunk->times + 1, chunk->count - 1);
    if (!add_up_times(chunk->times, step, bounds))
        return NULL;
    tks_decode_column(&decoder, column, chunk->count);
    if (narrow_indexes(column, chunk->signature_of, chunk->count) >= signatures->len)
        return NULL;
    if (tks_decode_zero_column(&decoder)) {
        g_free(chunk->extents);
        chunk->extents = no_extents;
    } else {
        tks_decode_column(&decoder, column, chunk->count);
    }
    if (decoder.failed || !spans_are_sound(chunk))
        return NULL;
    return g_steal_pointer(&chunk);
}
