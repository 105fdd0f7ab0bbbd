#include "store/write/sorter.h"

#include "base/radix-sort.h"
#include "base/scratch.h"
#include "store/tile.h"

enum {
    RUN_RECORDS = 3 << 16,
    RUN_BYTES = 4 << 20,
    MERGE_BYTES = 16 << 20,
    MIN_BUFFER = 4 << 10,
    MAX_BUFFER = 256 << 10,
    PAIR_SIZE = 17,
    BODY_HEADER = 2 * PAIR_SIZE + 3,
    RUN_HEADER = PAIR_SIZE,
    SLACK = 32, /* short reads and copies take this much, so buffers have it beyond their ends */
    PREFETCHED = 16,
};

/* A record is packed as a body without its time. In memory, an item's key is the time and its
 * payload the body's offset and size. In a run, the step in time and the size precede each body. */
typedef struct {
    guint64 position; /* of the current record */
    guint64 order;
    const guint8 *body; /* NULL when the run is used up */
    const guint8 *next;
    GString *buffer;
    guint64 offset; /* of what the buffer does not hold yet */
    guint64 end;
} Run;

/* Records in memory. */
typedef struct {
    TksKeyed *items;
    guint count;
    GString *bodies;
} Load;

struct TksSorter {
    guint run_records;
    guint64 count;
    Load filling;

    /* While there is a thread, these are its own. */
    GThread *spiller;
    Load spilling;
    TksKeyed *spare; /* for sorting */
    TksScratch *scratch;
    GArray *runs;
    GError *failure;

    gboolean is_taking;
    guint next_item;
    Run **heap;
    guint heap_size;
};

static void clear_run(gpointer run)
{
    g_string_free(((Run *)run)->buffer, TRUE);
}

TksSorter *tks_sorter_new(guint run_records)
{
    TksSorter *sorter = g_new0(TksSorter, 1);

    sorter->run_records = run_records ? run_records : RUN_RECORDS;
    sorter->scratch = tks_scratch_new();
    sorter->runs = g_array_new(FALSE, FALSE, sizeof(Run));
    g_array_set_clear_func(sorter->runs, clear_run);
    return sorter;
}

static void clear_load(Load *load)
{
    g_free(load->items);
    if (load->bodies)
        g_string_free(load->bodies, TRUE);
    *load = (Load){0};
}

void tks_sorter_free(TksSorter *sorter)
{
    g_clear_pointer(&sorter->spiller, g_thread_join);
    clear_load(&sorter->filling);
    clear_load(&sorter->spilling);
    g_free(sorter->spare);
    g_clear_error(&sorter->failure);
    tks_scratch_free(sorter->scratch);
    g_array_unref(sorter->runs);
    g_free(sorter->heap);
    g_free(sorter);
}

guint64 tks_sorter_count(const TksSorter *sorter)
{
    return sorter->count;
}

/* Two numbers, after a byte with their sizes. Unlike varints, they take no branch either way. */
static inline guint8 *put_pair(guint8 *at, guint64 first, guint64 second)
{
    guint first_size = (g_bit_storage(first) + 7) / 8;
    guint second_size = (g_bit_storage(second) + 7) / 8;

    *at++ = (guint8)(first_size | second_size << 4);
    memcpy(at, &(guint64){GUINT64_TO_LE(first)}, 8);
    memcpy(at + first_size, &(guint64){GUINT64_TO_LE(second)}, 8);
    return at + first_size + second_size;
}

static inline guint64 take_number(const guint8 **at, guint size)
{
    guint64 word;

    memcpy(&word, *at, 8);
    *at += size;
    return GUINT64_FROM_LE(word) & G_MAXUINT64 >> (64 - 8 * size);
}

/* Returns the first. */
static inline guint64 take_pair(const guint8 **at, guint64 *second)
{
    guint sizes = *(*at)++;
    guint64 first = take_number(at, sizes & 0xf);

    *second = take_number(at, sizes >> 4);
    return first;
}

static inline guint64 order_of(const guint8 *body)
{
    return take_pair(&body, &(guint64){0});
}

static inline const guint8 *body_of(const char *bodies, const TksKeyed *item)
{
    return (const guint8 *)bodies + (item->payload >> 32);
}

/* Sorts items of one time by their order. */
static void sort_ties(const char *bodies, TksKeyed *items, TksKeyed *spare, gsize n)
{
    guint64 position = items[0].key;

    if (n == 2) {
        gboolean swaps =
            order_of(body_of(bodies, &items[0])) > order_of(body_of(bodies, &items[1]));
        guint64 payloads[] = {items[0].payload, items[1].payload};

        items[0].payload = payloads[swaps];
        items[1].payload = payloads[!swaps];
        return;
    }
    for (gsize i = 0; i < n; i++)
        items[i].key = order_of(body_of(bodies, &items[i]));
    tks_radix_sort_keyed(items, spare, n);
    for (gsize i = 0; i < n; i++)
        items[i].key = position;
}

static void sort_load(TksSorter *sorter, Load *load)
{
    TksKeyed *items = load->items;
    const char *bodies = load->bodies->str;
    gsize n = load->count;

    if (!sorter->spare)
        sorter->spare = g_new(TksKeyed, sorter->run_records);
    tks_radix_sort_keyed(items, sorter->spare, n);
    for (gsize from = 0, to = 1; from < n; from = to++) {
        for (gsize ahead = from + PREFETCHED; ahead < MIN(from + PREFETCHED + 2, n); ahead++)
            __builtin_prefetch(body_of(bodies, &items[ahead]));
        while (to < n && items[to].key == items[from].key)
            to++;
        if (to - from > 1)
            sort_ties(bodies, items + from, sorter->spare, to - from);
    }
}

/* Room for `size` more bytes at the end, which the caller then counts into the length. */
static inline guint8 *reserve(GString *bytes, gsize size)
{
    gsize length = bytes->len;

    if (length + size + SLACK >= bytes->allocated_len)
        g_string_truncate(g_string_set_size(bytes, length + size + SLACK), length);
    return (guint8 *)bytes->str + length;
}

static gpointer spill(gpointer data)
{
    TksSorter *sorter = data;
    Load load = sorter->spilling;
    const char *bodies = load.bodies->str;
    Run run = {.offset = tks_scratch_size(sorter->scratch)};
    g_autoptr(GString) bytes = g_string_sized_new(MAX_BUFFER);
    guint64 position = 0;

    sort_load(sorter, &load);
    for (guint i = 0; i < load.count; i++) {
        const TksKeyed *item = &load.items[i];
        guint32 size = (guint32)item->payload;
        guint8 *start = reserve(bytes, RUN_HEADER + size);
        guint8 *body = put_pair(start, item->key - position, size);

        if (i + PREFETCHED < load.count)
            __builtin_prefetch(body_of(bodies, item + PREFETCHED));
        if (size <= SLACK)
            memcpy(body, body_of(bodies, item), SLACK);
        else
            memcpy(body, body_of(bodies, item), size);
        bytes->len += (gsize)(body - start) + size;
        position = item->key;
        if (bytes->len < MAX_BUFFER && i + 1 < load.count)
            continue;
        if (!tks_scratch_append(sorter->scratch, bytes->str, bytes->len, &sorter->failure))
            return NULL;
        g_string_truncate(bytes, 0);
    }
    run.end = tks_scratch_size(sorter->scratch);
    run.buffer = g_string_new(NULL);
    run.next = (const guint8 *)run.buffer->str;
    g_array_append_val(sorter->runs, run);
    g_string_truncate(load.bodies, 0);
    return NULL;
}

static gboolean finish_spilling(TksSorter *sorter, GError **error)
{
    g_clear_pointer(&sorter->spiller, g_thread_join);
    if (sorter->failure)
        g_propagate_error(error, g_error_copy(sorter->failure));
    return !sorter->failure;
}

static gboolean start_spilling(TksSorter *sorter, GError **error)
{
    Load full = sorter->filling;

    sorter->filling.count = 0;
    if (!finish_spilling(sorter, error))
        return FALSE;
    sorter->filling = (Load){sorter->spilling.items, 0, sorter->spilling.bodies};
    sorter->spilling = full;
    sorter->spiller = g_thread_new("tks-spill", spill, sorter);
    return TRUE;
}

gboolean tks_sorter_add(TksSorter *sorter, const TksRecord *record, guint64 order, GError **error)
{
    Load *load = &sorter->filling;
    guint8 *start, *at;
    gsize size;

    if (G_UNLIKELY(!load->items))
        *load = (Load){g_new(TksKeyed, sorter->run_records), 0, g_string_new(NULL)};
    start = reserve(load->bodies, BODY_HEADER + record->fields_size);
    at = put_pair(start, order, (guint64)record->extent);
    at = put_pair(at, record->event, record->lane);
    memcpy(at, &record->cpu, sizeof record->cpu);
    at += sizeof record->cpu;
    *at++ = (guint8)(record->kind | record->layer << 4);
    if (record->fields_size > 0)
        memcpy(at, record->fields, record->fields_size);
    size = (gsize)(at - start) + record->fields_size;
    load->items[load->count++] =
        (TksKeyed){tks_tile_position(record->time), (guint64)load->bodies->len << 32 | size};
    load->bodies->len += size;
    sorter->count++;
    return (load->count < sorter->run_records && load->bodies->len < RUN_BYTES) ||
           start_spilling(sorter, error);
}

/* Returns the order. */
static inline guint64 unpack(const guint8 *body, const guint8 *end, guint64 position,
                             TksRecord *record)
{
    guint64 extent, lane;
    guint64 order = take_pair(&body, &extent);

    record->time = (TksTime)tks_tile_time(position);
    record->extent = (gint64)extent;
    record->event = (guint32)take_pair(&body, &lane);
    record->lane = (guint32)lane;
    memcpy(&record->cpu, body, sizeof record->cpu);
    body += sizeof record->cpu;
    record->kind = *body & 0xf;
    record->layer = *body++ >> 4;
    record->fields_size = (guint32)(end - body);
    record->fields = body;
    return order;
}

/* Makes `size` bytes available at run->next, or as many as the run still has. */
static inline gboolean refill(const TksSorter *sorter, Run *run, gsize size, GError **error)
{
    gsize held = (gsize)((const guint8 *)run->buffer->str + run->buffer->len - run->next);
    gsize more;

    if (held >= size || run->offset == run->end)
        return TRUE;
    more = CLAMP(MERGE_BYTES / sorter->runs->len, MIN_BUFFER, MAX_BUFFER);
    more = MIN(MAX(more - SLACK - 1, size) - held, run->end - run->offset);
    memmove(run->buffer->str, run->next, held);
    g_string_truncate(g_string_set_size(run->buffer, held + more + SLACK), held + more);
    run->next = (const guint8 *)run->buffer->str;
    run->offset += more;
    return tks_scratch_read(sorter->scratch, run->offset - more, run->buffer->str + held, more,
                            error);
}

static gboolean advance(const TksSorter *sorter, Run *run, GError **error)
{
    guint64 size;

    run->body = NULL;
    if (!refill(sorter, run, RUN_HEADER, error))
        return FALSE;
    if (run->next == (const guint8 *)run->buffer->str + run->buffer->len)
        return TRUE;
    run->position += take_pair(&run->next, &size);
    if (!refill(sorter, run, size, error))
        return FALSE;
    run->body = run->next;
    run->next += size;
    run->order = order_of(run->body);
    return TRUE;
}

static inline gboolean precedes(const Run *a, const Run *b)
{
    if (a->position != b->position)
        return a->position < b->position;
    return a->order != b->order ? a->order < b->order : a < b;
}

static inline void sift_down(TksSorter *sorter, guint at)
{
    Run **heap = sorter->heap;
    Run *moving = heap[at];

    for (guint child; (child = 2 * at + 1) < sorter->heap_size; at = child) {
        child += child + 1 < sorter->heap_size && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], moving))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

static gboolean start_merging(TksSorter *sorter, GError **error)
{
    if ((sorter->filling.count > 0 && !start_spilling(sorter, error)) ||
        !finish_spilling(sorter, error))
        return FALSE;
    clear_load(&sorter->filling);
    clear_load(&sorter->spilling);
    g_clear_pointer(&sorter->spare, g_free);
    sorter->heap = g_new0(Run *, sorter->runs->len);
    for (guint i = 0; i < sorter->runs->len; i++) {
        sorter->heap[sorter->heap_size++] = &g_array_index(sorter->runs, Run, i);
        if (!advance(sorter, sorter->heap[i], error))
            return FALSE;
    }
    for (guint i = sorter->heap_size; i-- > 0;)
        sift_down(sorter, i);
    return TRUE;
}

static gboolean pass_top(TksSorter *sorter, GError **error)
{
    if (!advance(sorter, sorter->heap[0], error))
        return FALSE;
    if (!sorter->heap[0]->body)
        sorter->heap[0] = sorter->heap[--sorter->heap_size];
    sift_down(sorter, 0);
    return TRUE;
}

gboolean tks_sorter_take(TksSorter *sorter, TksRecord *record, guint64 *order, GError **error)
{
    gboolean is_first = !sorter->is_taking;
    const TksKeyed *item;
    const guint8 *body;

    sorter->is_taking = TRUE;
    if (sorter->spiller || sorter->heap) {
        if (!(is_first ? start_merging(sorter, error) : pass_top(sorter, error)))
            return FALSE;
        *order =
            unpack(sorter->heap[0]->body, sorter->heap[0]->next, sorter->heap[0]->position, record);
        return TRUE;
    }
    if (is_first) {
        sort_load(sorter, &sorter->filling);
        g_clear_pointer(&sorter->spare, g_free);
    }
    item = &sorter->filling.items[sorter->next_item++];
    body = body_of(sorter->filling.bodies->str, item);
    *order = unpack(body, body + (guint32)item->payload, item->key, record);
    return TRUE;
}
