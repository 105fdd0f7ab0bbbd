#include "model/pairing/ledger.h"

#include "base/scratch.h"
#include "store/codec.h"
#include "store/write/sorter.h"

enum {
    WINDOW = 16 * TKS_LEDGER_BLOCK
};

enum {
    COLUMN_OUTCOME, /* with the flags and the CPU */
    COLUMN_LENGTH,
    COLUMN_START,   /* as the step from the entry before */
    COLUMN_REMOVED, /* the overhead, which gives the end */
    COLUMN_LANES,
    COLUMN_GROUP,
    N_COLUMNS,
};

typedef guint64 Column[TKS_LEDGER_BLOCK];

typedef struct {
    guint64 offset;
    gsize size;
} Extent;

struct TksLedger {
    TksScratch *scratch;
    GArray *extents; /* by block */
    GArray *starts;  /* TksTime, by block */
    guint64 count;
    guint64 first;
    GArray *earlier_amendments;

    /* Until it is closed. */
    TksInterval *window; /* a ring of the entries from `n_flushed` on */
    guint64 n_flushed;
    TksSorter *amendments; /* a record's time is the entry's number, and its fields the entry */
    TksEncoder encoder;
    GError *failure;
};

TksLedger *tks_ledger_new(guint64 first)
{
    TksLedger *ledger = g_new0(TksLedger, 1);

    ledger->first = first;
    ledger->earlier_amendments = g_array_new(FALSE, FALSE, sizeof(TksAmendment));
    ledger->scratch = tks_scratch_new();
    ledger->extents = g_array_new(FALSE, FALSE, sizeof(Extent));
    ledger->starts = g_array_new(FALSE, FALSE, sizeof(TksTime));
    ledger->window = g_new(TksInterval, WINDOW);
    ledger->amendments = tks_sorter_new(0);
    tks_encoder_init(&ledger->encoder, TKS_CODING_PLAIN);
    return ledger;
}

void tks_ledger_free(TksLedger *ledger)
{
    tks_scratch_free(ledger->scratch);
    g_array_unref(ledger->earlier_amendments);
    g_array_unref(ledger->extents);
    g_array_unref(ledger->starts);
    g_free(ledger->window);
    g_clear_pointer(&ledger->amendments, tks_sorter_free);
    tks_encoder_clear(&ledger->encoder);
    g_clear_error(&ledger->failure);
    g_free(ledger);
}

static gsize block_size(const TksLedger *ledger, guint64 block)
{
    return MIN(ledger->count - block * TKS_LEDGER_BLOCK, TKS_LEDGER_BLOCK);
}

static gboolean write_block(TksLedger *ledger, guint64 block, const TksInterval *entries,
                            GError **error)
{
    GString *bytes = g_string_truncate(ledger->encoder.bytes, 0);
    gsize n = block_size(ledger, block);
    Column columns[N_COLUMNS];

    for (gsize i = 0; i < n; i++) {
        const TksInterval *entry = &entries[i];

        columns[COLUMN_OUTCOME][i] =
            entry->outcome | entry->flags << 3 | (guint64)(guint16)(entry->cpu + 1) << 8;
        columns[COLUMN_LENGTH][i] = entry->length;
        columns[COLUMN_START][i] = tks_time_distance(entries[i - (i > 0)].start, entry->start);
        columns[COLUMN_REMOVED][i] = tks_time_distance(entry->start, entry->end) - entry->length;
        columns[COLUMN_LANES][i] = entry->lane | (guint64)(entry->start_lane ^ entry->lane) << 32;
        columns[COLUMN_GROUP][i] = (guint32)(entry->group + 1);
    }
    for (guint column = 0; column < N_COLUMNS; column++)
        tks_encode_column(&ledger->encoder, columns[column], n);
    g_array_index(ledger->extents, Extent, block) =
        (Extent){tks_scratch_size(ledger->scratch), bytes->len};
    return tks_scratch_append(ledger->scratch, bytes->str, bytes->len, error);
}

static void flush_block(TksLedger *ledger)
{
    const TksInterval *entries = ledger->window + ledger->n_flushed % WINDOW;
    guint block = ledger->starts->len;

    g_array_append_val(ledger->starts, entries->start);
    g_array_set_size(ledger->extents, block + 1);
    if (!ledger->failure)
        write_block(ledger, block, entries, &ledger->failure);
    ledger->n_flushed += block_size(ledger, block);
}

guint64 tks_ledger_append(TksLedger *ledger, const TksInterval *entry)
{
    if (ledger->count - ledger->n_flushed == WINDOW)
        flush_block(ledger);
    ledger->window[ledger->count % WINDOW] = *entry;
    return ledger->first + ledger->count++;
}

void tks_ledger_amend(TksLedger *ledger, guint64 number, const TksInterval *entry)
{
    if (G_UNLIKELY(number < ledger->first)) {
        g_array_append_vals(ledger->earlier_amendments, &(TksAmendment){number, *entry}, 1);
        return;
    }
    number -= ledger->first;
    if (number >= ledger->n_flushed)
        ledger->window[number % WINDOW] = *entry;
    else if (!ledger->failure)
        tks_sorter_add(ledger->amendments,
                       &(TksRecord){(TksTime)number, .fields = (const guint8 *)entry,
                                    .fields_size = sizeof *entry},
                       0, &ledger->failure);
}

static gboolean apply_amendments(TksLedger *ledger, GError **error)
{
    guint64 left = tks_sorter_count(ledger->amendments);
    guint64 block = G_MAXUINT64;

    for (guint64 order; left > 0; left--) {
        TksRecord record;

        if (!tks_sorter_take(ledger->amendments, &record, &order, error))
            return FALSE;
        if ((guint64)record.time / TKS_LEDGER_BLOCK != block) {
            if (block != G_MAXUINT64 && !write_block(ledger, block, ledger->window, error))
                return FALSE;
            block = (guint64)record.time / TKS_LEDGER_BLOCK;
            if (!tks_ledger_read(ledger, block, ledger->window, error))
                return FALSE;
        }
        memcpy(&ledger->window[record.time % TKS_LEDGER_BLOCK], record.fields, sizeof(TksInterval));
    }
    return block == G_MAXUINT64 || write_block(ledger, block, ledger->window, error);
}

static int compare_amendments(gconstpointer a, gconstpointer b)
{
    guint64 x = ((const TksAmendment *)a)->number;
    guint64 y = ((const TksAmendment *)b)->number;

    return (x > y) - (x < y);
}

gboolean tks_ledger_close(TksLedger *ledger, GError **error)
{
    g_array_sort(ledger->earlier_amendments, compare_amendments);
    while (ledger->n_flushed < ledger->count)
        flush_block(ledger);
    if (ledger->failure) {
        g_propagate_error(error, g_steal_pointer(&ledger->failure));
        return FALSE;
    }
    if (!apply_amendments(ledger, error))
        return FALSE;
    g_clear_pointer(&ledger->window, g_free);
    g_clear_pointer(&ledger->amendments, tks_sorter_free);
    return TRUE;
}

guint64 tks_ledger_first(const TksLedger *ledger)
{
    return ledger->first;
}

const GArray *tks_ledger_earlier_amendments(const TksLedger *ledger)
{
    return ledger->earlier_amendments;
}

guint64 tks_ledger_count(const TksLedger *ledger)
{
    return ledger->count;
}

/* The first `n_columns` of a block. */
static gboolean read_columns(const TksLedger *ledger, guint64 block, Column *columns,
                             guint n_columns, GError **error)
{
    Extent extent = g_array_index(ledger->extents, Extent, block);
    g_autofree guint8 *bytes = g_malloc(extent.size);
    TksDecoder decoder = {bytes, bytes + extent.size, FALSE};

    if (!tks_scratch_read(ledger->scratch, extent.offset, bytes, extent.size, error))
        return FALSE;
    for (guint column = 0; column < n_columns; column++)
        tks_decode_column(&decoder, columns[column], block_size(ledger, block));
    return TRUE;
}

gboolean tks_ledger_read(const TksLedger *ledger, guint64 block,
                         TksInterval entries[TKS_LEDGER_BLOCK], GError **error)
{
    guint64 start = (guint64)g_array_index(ledger->starts, TksTime, block);
    gsize n = block_size(ledger, block);
    Column columns[N_COLUMNS];

    if (!read_columns(ledger, block, columns, N_COLUMNS, error))
        return FALSE;
    for (gsize i = 0; i < n; i++) {
        guint64 outcome = columns[COLUMN_OUTCOME][i];
        guint64 lanes = columns[COLUMN_LANES][i];

        start += columns[COLUMN_START][i];
        entries[i] = (TksInterval){
            .start = (TksTime)start,
            .end = (TksTime)(start + columns[COLUMN_LENGTH][i] + columns[COLUMN_REMOVED][i]),
            .length = columns[COLUMN_LENGTH][i],
            .lane = (guint32)lanes,
            .start_lane = (guint32)(lanes ^ lanes >> 32),
            .group = (guint32)columns[COLUMN_GROUP][i] - 1,
            .cpu = (guint16)((outcome >> 8) - 1),
            .outcome = outcome & 7,
            .flags = (guint8)outcome >> 3,
        };
    }
    return TRUE;
}

TksLedger *tks_ledger_sort(const TksLedger *ledger, const TksJob *job, GError **error)
{
    g_autoptr(TksSorter) sorter = tks_sorter_new(0);
    g_autoptr(TksLedger) sorted = tks_ledger_new(0);
    TksInterval entries[TKS_LEDGER_BLOCK];

    for (guint64 i = 0; i < ledger->count; i++) {
        const TksInterval *entry = &entries[i % TKS_LEDGER_BLOCK];

        if (entry == entries && (!tks_job_check(job, error) ||
                                 !tks_ledger_read(ledger, i / TKS_LEDGER_BLOCK, entries, error)))
            return NULL;
        if (!tks_sorter_add(sorter,
                            &(TksRecord){entry->start, .fields = (const guint8 *)entry,
                                         .fields_size = sizeof *entry},
                            i, error))
            return NULL;
    }
    for (guint64 i = 0, order; i < ledger->count; i++) {
        TksRecord record;

        if (!tks_sorter_take(sorter, &record, &order, error))
            return NULL;
        tks_ledger_append(sorted, memcpy(entries, record.fields, sizeof *entries));
    }
    return tks_ledger_close(sorted, error) ? g_steal_pointer(&sorted) : NULL;
}

gboolean tks_ledger_count_before(const TksLedger *ledger, TksWide time, guint64 *count,
                                 GError **error)
{
    gsize blocks = tks_times_lower_bound((const TksTime *)(gpointer)ledger->starts->data,
                                         ledger->starts->len, time);
    Column columns[COLUMN_START + 1];
    TksWide start;
    gsize i = 0;

    *count = 0;
    if (blocks == 0)
        return TRUE;
    if (!read_columns(ledger, blocks - 1, columns, G_N_ELEMENTS(columns), error))
        return FALSE;
    start = g_array_index(ledger->starts, TksTime, blocks - 1);
    while (i < block_size(ledger, blocks - 1) && (start += columns[COLUMN_START][i]) < time)
        i++;
    *count = (blocks - 1) * TKS_LEDGER_BLOCK + i;
    return TRUE;
}

gboolean tks_ledger_read_lengths(const TksLedger *ledger, guint64 from, guint64 to,
                                 TksLength *lengths, gsize *n, GError **error)
{
    Column columns[COLUMN_LENGTH + 1];
    gsize count = 0;

    while (from < to) {
        guint64 end = MIN((from / TKS_LEDGER_BLOCK + 1) * TKS_LEDGER_BLOCK, to);

        if (!read_columns(ledger, from / TKS_LEDGER_BLOCK, columns, G_N_ELEMENTS(columns), error))
            return FALSE;
        for (; from < end; from++) {
            lengths[count] = columns[COLUMN_LENGTH][from % TKS_LEDGER_BLOCK];
            count += (columns[COLUMN_OUTCOME][from % TKS_LEDGER_BLOCK] & 7) == TKS_OUTCOME_MATCHED;
        }
    }
    *n = count;
    return TRUE;
}
