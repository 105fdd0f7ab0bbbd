#include "import/formats/chrome/spans.h"

#include "import/formats/chrome/event.h"
#include "store/write/sorter.h"

enum {
    REPARSE_SORT_CALLS = 1,
    MAX_OPEN_BYTES = 192 << 20,
    SORTER_RUN = 1 << 18,
};

/* A begin or an end. Its offset in the file is also its order. */
typedef struct Edge {
    TksRecord record;
    guint64 offset;
    TksText key;
    struct Edge *older; /* with the same key */
    struct Edge *below; /* these two link the open calls of a lane */
    struct Edge *above;
} Edge;

typedef struct {
    Edge *innermost;
    TksTime latest;
} Stack;

struct TksChromeSpans {
    TksImport *import;
    TksSorter *sorter;  /* a record's extent is the length of the key that follows its fields */
    GArray *stacks;     /* by lane */
    GHashTable *newest; /* the open Edge of each key */
    gsize open_bytes;
    GString *packed;
    GString *merged;
};

static inline guint32 owner_of(const Edge *edge)
{
    return edge->record.layer == TKS_SPAN_LAYER_CALLS ? edge->record.lane : TKS_NONE;
}

static guint hash_edge(gconstpointer data)
{
    const Edge *edge = data;
    guint hash = owner_of(edge) * 0x9e3779b1U;

    for (gsize i = 0; i < edge->key.length; i++)
        hash = hash * 33 + (guchar)edge->key.data[i];
    return hash;
}

static gboolean edges_match(gconstpointer a, gconstpointer b)
{
    return owner_of(a) == owner_of(b) &&
           tks_text_equal(((const Edge *)a)->key, ((const Edge *)b)->key);
}

TksChromeSpans *tks_chrome_spans_new(TksImport *import)
{
    TksChromeSpans *spans = g_new0(TksChromeSpans, 1);

    spans->import = import;
    spans->sorter = tks_sorter_new(SORTER_RUN);
    spans->stacks = g_array_new(FALSE, FALSE, sizeof(Stack));
    spans->newest = g_hash_table_new(hash_edge, edges_match);
    spans->packed = g_string_new(NULL);
    spans->merged = g_string_new(NULL);
    return spans;
}

static void free_with_older(gpointer newest, gpointer unused_value, gpointer unused_data)
{
    for (Edge *edge = newest, *older; edge; edge = older) {
        older = edge->older;
        g_free(edge);
    }
}

void tks_chrome_spans_free(TksChromeSpans *spans)
{
    g_hash_table_foreach(spans->newest, free_with_older, NULL);
    g_hash_table_unref(spans->newest);
    tks_sorter_free(spans->sorter);
    g_array_unref(spans->stacks);
    g_string_free(spans->packed, TRUE);
    g_string_free(spans->merged, TRUE);
    g_free(spans);
}

static inline Stack *stack_of(TksChromeSpans *spans, guint32 lane)
{
    while (lane >= spans->stacks->len)
        g_array_append_vals(spans->stacks, &(Stack){NULL, G_MININT64}, 1);
    return &g_array_index(spans->stacks, Stack, lane);
}

static inline gsize size_of(const Edge *edge)
{
    return sizeof *edge + edge->record.fields_size + edge->key.length;
}

static gboolean add_span(TksChromeSpans *spans, const Edge *begin, GError **error)
{
    return tks_import_add_ordered(spans->import, &begin->record, begin->offset,
                                  TKS_OFFSET(begin->offset), error);
}

static gboolean abandon_open(TksChromeSpans *spans, GError **error)
{
    GHashTableIter iterator;
    gpointer newest;

    for (g_hash_table_iter_init(&iterator, spans->newest);
         g_hash_table_iter_next(&iterator, &newest, NULL);)
        for (const Edge *edge = newest; edge; edge = edge->older)
            if (!add_span(spans, edge, error))
                return FALSE;
    g_hash_table_foreach(spans->newest, free_with_older, NULL);
    g_hash_table_remove_all(spans->newest);
    for (guint lane = 0; lane < spans->stacks->len; lane++)
        stack_of(spans, lane)->innermost = NULL;
    spans->open_bytes = 0;
    return TRUE;
}

static gboolean open_span(TksChromeSpans *spans, const Edge *begin, GError **error)
{
    Edge *edge = g_malloc(size_of(begin));
    guint8 *fields = (guint8 *)(edge + 1);

    *edge = *begin;
    edge->record.fields = memcpy(fields, begin->record.fields, begin->record.fields_size);
    edge->key.data = memcpy(fields + begin->record.fields_size, begin->key.data, begin->key.length);
    edge->older = g_hash_table_lookup(spans->newest, edge);
    g_hash_table_add(spans->newest, edge);
    if (edge->record.layer == TKS_SPAN_LAYER_CALLS) {
        Stack *stack = stack_of(spans, edge->record.lane);

        if ((edge->below = stack->innermost))
            edge->below->above = edge;
        stack->innermost = edge;
    }
    spans->open_bytes += size_of(edge);
    if (spans->open_bytes <= MAX_OPEN_BYTES)
        return TRUE;
    tks_notes_count(spans->import->notes, "too-many-open", TKS_OFFSET(begin->offset),
                    _("Too many spans were open at once, so they were left without an end."));
    return abandon_open(spans, error);
}

static void unlink_edge(TksChromeSpans *spans, Edge *edge)
{
    if (edge->older)
        g_hash_table_add(spans->newest, edge->older);
    else
        g_hash_table_remove(spans->newest, edge);
    if (edge->below)
        edge->below->above = edge->above;
    if (edge->above)
        edge->above->below = edge->below;
    else if (edge->record.layer == TKS_SPAN_LAYER_CALLS)
        stack_of(spans, edge->record.lane)->innermost = edge->below;
    spans->open_bytes -= size_of(edge);
}

/* Gives `span` the end's fields too, which replace its own of the same name. */
static void merge_fields(TksChromeSpans *spans, TksRecord *span, const TksRecord *end)
{
    TksFields early = {NULL, span->fields, span->fields_size, 0};
    TksFields late = {NULL, end->fields, end->fields_size, 0};
    g_auto(TksIntMap) replaced = {0};
    TksValue value;
    guint32 name;

    while (span->fields_size > 0 && tks_fields_next(&late, NULL, &name, &value))
        tks_int_map_set(&replaced, name, 0);
    spans->merged->len = 0;
    while (tks_fields_next(&early, NULL, &name, &value))
        if (tks_int_map_get(&replaced, name) == TKS_NONE)
            tks_fields_append(spans->merged, name, &value);
    tks_bytes_append(spans->merged, (TksText){(const char *)end->fields, end->fields_size});
    tks_record_set_fields(span, spans->merged);
}

static gboolean close_span(TksChromeSpans *spans, const Edge *end, GError **error)
{
    Edge *innermost = end->record.layer == TKS_SPAN_LAYER_CALLS
                          ? stack_of(spans, end->record.lane)->innermost
                          : NULL;
    g_autofree Edge *begin =
        innermost && (end->key.length == 0 || tks_text_equal(end->key, innermost->key))
            ? innermost
            : g_hash_table_lookup(spans->newest, end);

    if (!begin) {
        tks_notes_count(spans->import->notes, "unmatched-end", TKS_OFFSET(end->offset),
                        _("An end event that closes no span was skipped."));
        return TRUE;
    }
    unlink_edge(spans, begin);
    begin->record.kind = TKS_KIND_SPAN;
    begin->record.extent = (gint64)tks_time_distance(begin->record.time, end->record.time);
    if (end->record.fields_size > 0)
        merge_fields(spans, &begin->record, &end->record);
    return add_span(spans, begin, error);
}

static inline gboolean match(TksChromeSpans *spans, const Edge *edge, GError **error)
{
    return edge->record.kind == TKS_KIND_OPEN_SPAN ? open_span(spans, edge, error)
                                                   : close_span(spans, edge, error);
}

static gboolean add_to_sorter(TksChromeSpans *spans, Edge *edge, GError **error)
{
    spans->packed->len = 0;
    tks_bytes_append(spans->packed,
                     (TksText){(const char *)edge->record.fields, edge->record.fields_size});
    tks_bytes_append(spans->packed, edge->key);
    tks_record_set_fields(&edge->record, spans->packed);
    edge->record.extent = (gint64)edge->key.length;
    return tks_sorter_add(spans->sorter, &edge->record, edge->offset, error);
}

gboolean tks_chrome_spans_add(TksChromeSpans *spans, const TksRecord *record, TksText key,
                              guint64 offset, GError **error)
{
    Edge edge = {.record = *record, .offset = offset, .key = key};
    Stack *stack;

    if (record->layer != TKS_SPAN_LAYER_CALLS || spans->import->reparse_flags & REPARSE_SORT_CALLS)
        return add_to_sorter(spans, &edge, error);
    stack = stack_of(spans, record->lane);
    if (record->time < stack->latest) {
        spans->import->reparse_flags |= REPARSE_SORT_CALLS;
        return tks_import_read_again(error);
    }
    stack->latest = record->time;
    return match(spans, &edge, error);
}

gboolean tks_chrome_spans_flush(TksChromeSpans *spans, GError **error)
{
    g_autoptr(TksSorter) sorter = spans->sorter;
    guint64 count = tks_sorter_count(sorter);

    spans->sorter = tks_sorter_new(SORTER_RUN);
    for (guint64 i = 0; i < count; i++) {
        Edge edge = {0};

        if ((i % SORTER_RUN == 0 &&
             !tks_job_step(spans->import->job, _("Matching"), (double)i / (double)count, error)) ||
            !tks_sorter_take(sorter, &edge.record, &edge.offset, error))
            return FALSE;
        edge.record.fields_size -= (guint32)edge.record.extent;
        edge.key = (TksText){(const char *)edge.record.fields + edge.record.fields_size,
                             (gsize)edge.record.extent};
        edge.record.extent = 0;
        if (!match(spans, &edge, error))
            return FALSE;
    }
    return abandon_open(spans, error);
}
