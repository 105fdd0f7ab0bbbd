#include "import/trackers/spans.h"

enum {
    MAX_OPEN_BYTES = 192 << 20
};

typedef struct {
    TksOpenSpan *innermost;
    TksOpenSpan *outermost;
    guint depth;
} Stack;

struct TksSpans {
    TksSink *sink;
    TksLog log;
    guint max_depth;
    GArray *stacks;     /* by lane */
    GHashTable *newest; /* the open span of each key */
    gsize open_bytes;
    GString *merged;
};

static inline gboolean is_call(const TksOpenSpan *span)
{
    return span->record.layer == TKS_SPAN_LAYER_CALLS;
}

static inline gboolean has_key(const TksOpenSpan *span)
{
    return span->key.length > 0 || !is_call(span);
}

static inline guint32 owner_of(const TksOpenSpan *span)
{
    return is_call(span) ? span->record.lane : TKS_NONE;
}

static guint hash_span(gconstpointer data)
{
    const TksOpenSpan *span = data;
    guint hash = owner_of(span) * 0x9e3779b1U;

    for (gsize i = 0; i < span->key.length; i++)
        hash = hash * 33 + (guchar)span->key.data[i];
    return hash;
}

static gboolean spans_match(gconstpointer a, gconstpointer b)
{
    return owner_of(a) == owner_of(b) &&
           tks_text_equal(((const TksOpenSpan *)a)->key, ((const TksOpenSpan *)b)->key);
}

TksSpans *tks_spans_new(TksSink *sink, TksLog log, guint max_depth)
{
    TksSpans *spans = g_new(TksSpans, 1);

    *spans = (TksSpans){
        .sink = sink,
        .log = log,
        .max_depth = max_depth ? max_depth : G_MAXUINT,
        .stacks = g_array_new(FALSE, TRUE, sizeof(Stack)),
        .newest = g_hash_table_new(hash_span, spans_match),
        .merged = g_string_new(NULL),
    };
    return spans;
}

static GPtrArray *list_open(const TksSpans *spans)
{
    GPtrArray *open = g_ptr_array_new();
    GHashTableIter iterator;
    gpointer newest;

    for (guint lane = 0; lane < spans->stacks->len; lane++)
        for (TksOpenSpan *span = g_array_index(spans->stacks, Stack, lane).outermost; span;
             span = span->above)
            g_ptr_array_add(open, span);
    for (g_hash_table_iter_init(&iterator, spans->newest);
         g_hash_table_iter_next(&iterator, &newest, NULL);)
        for (TksOpenSpan *span = newest; span && !is_call(span); span = span->older)
            g_ptr_array_add(open, span);
    return open;
}

static void drop_all(TksSpans *spans)
{
    g_autoptr(GPtrArray) open = list_open(spans);

    g_ptr_array_set_free_func(open, g_free);
    g_hash_table_remove_all(spans->newest);
    g_array_set_size(spans->stacks, 0);
    spans->open_bytes = 0;
}

void tks_spans_free(TksSpans *spans)
{
    drop_all(spans);
    g_hash_table_unref(spans->newest);
    g_array_unref(spans->stacks);
    g_string_free(spans->merged, TRUE);
    g_free(spans);
}

static inline Stack *stack_of(TksSpans *spans, guint32 lane)
{
    if (lane >= spans->stacks->len)
        g_array_set_size(spans->stacks, lane + 1);
    return &g_array_index(spans->stacks, Stack, lane);
}

static inline gsize size_of(const TksRecord *record, TksText key)
{
    return sizeof(TksOpenSpan) + record->fields_size + key.length;
}

/* A note about the span names the place of its begin. */
static inline void write_span(const TksSpans *spans, const TksOpenSpan *span, TksRecord record)
{
    TksPlace current = spans->sink->place;

    spans->sink->place = span->place;
    tks_sink_cut_at_gap(spans->sink, &record);
    tks_sink_add(spans->sink, spans->log, &record, span->order);
    spans->sink->place = current;
}

static inline void push(TksSpans *spans, TksOpenSpan *span)
{
    Stack *stack = stack_of(spans, span->record.lane);

    if (stack->depth == spans->max_depth) {
        write_span(spans, stack->outermost, stack->outermost->record);
        tks_spans_drop(spans, stack->outermost);
    }
    span->below = stack->innermost;
    *(span->below ? &span->below->above : &stack->outermost) = span;
    stack->innermost = span;
    stack->depth++;
}

TksOpenSpan *tks_spans_begin(TksSpans *spans, const TksRecord *record, TksText key, guint64 order)
{
    TksOpenSpan *span = g_malloc(size_of(record, key));
    guint8 *fields = (guint8 *)(span + 1);

    if (spans->open_bytes > MAX_OPEN_BYTES) {
        tks_notes_count(spans->sink->import->notes, "too-many-open", spans->sink->place,
                        _("Too many spans were open at once, so they were left without an end."));
        tks_spans_abandon(spans);
    }
    /* A compound literal this large is cleared with a slow instruction first. */
    span->record = *record;
    span->order = order;
    span->depth = 0;
    span->place = spans->sink->place;
    span->key = key;
    span->older = span->newer = span->below = span->above = NULL;
    span->record.kind = TKS_KIND_OPEN_SPAN;
    if (record->fields_size > 0)
        span->record.fields = memcpy(fields, record->fields, record->fields_size);
    if (key.length > 0)
        span->key.data = memcpy(fields + record->fields_size, key.data, key.length);
    if (is_call(span))
        push(spans, span);
    if (has_key(span)) {
        if ((span->older = g_hash_table_lookup(spans->newest, span)))
            span->older->newer = span;
        g_hash_table_add(spans->newest, span);
    }
    spans->open_bytes += size_of(record, key);
    return span;
}

TksOpenSpan *tks_spans_find(TksSpans *spans, TksSpanLayer layer, guint32 lane, TksText key)
{
    if (layer == TKS_SPAN_LAYER_CALLS) {
        TksOpenSpan *innermost = stack_of(spans, lane)->innermost;

        if (!innermost || key.length == 0 || tks_text_equal(key, innermost->key))
            return innermost;
    }
    return g_hash_table_lookup(
        spans->newest, &(TksOpenSpan){.record = {.lane = lane, .layer = layer}, .key = key});
}

void tks_spans_drop(TksSpans *spans, TksOpenSpan *span)
{
    if (span->older)
        span->older->newer = span->newer;
    if (span->newer)
        span->newer->older = span->older;
    else if (span->older)
        g_hash_table_add(spans->newest, span->older);
    else if (has_key(span))
        g_hash_table_remove(spans->newest, span);
    if (is_call(span)) {
        Stack *stack = stack_of(spans, span->record.lane);

        *(span->below ? &span->below->above : &stack->outermost) = span->above;
        *(span->above ? &span->above->below : &stack->innermost) = span->below;
        stack->depth--;
    }
    spans->open_bytes -= size_of(&span->record, span->key);
    g_free(span);
}

static void merge_fields(TksSpans *spans, TksRecord *span, const TksRecord *end)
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

void tks_spans_end(TksSpans *spans, TksOpenSpan *span, const TksRecord *end)
{
    TksRecord record = span->record;

    tks_record_close(&record, end->time);
    if (end->fields_size > 0)
        merge_fields(spans, &record, end);
    write_span(spans, span, record);
    tks_spans_drop(spans, span);
}

static void cut_span(TksSpans *spans, TksOpenSpan *span, TksTime time)
{
    TksImport *import = spans->sink->import;
    TksRecord end = {.time = MAX(time, span->record.time)};
    g_autoptr(GString) fields = g_string_new(NULL);
    TksValue yes = tks_value_int(1);

    tks_fields_append(fields, tks_catalog_add_field(import->catalog, tks_text("cut")), &yes);
    tks_record_set_fields(&end, fields);
    if (spans->log == TKS_LOG_SOURCE)
        tks_notes_count(import->notes, "cut-span", span->place,
                        _("A span was open at a gap. It is cut off there, has the field “cut”, and "
                          "is left out of the statistics."));
    tks_spans_end(spans, span, &end);
}

void tks_spans_cut(TksSpans *spans, guint32 lane, TksTime time)
{
    guint last = lane == TKS_NONE ? spans->stacks->len : lane + 1;

    for (guint i = lane == TKS_NONE ? 0 : lane; i < last; i++)
        while (stack_of(spans, i)->outermost)
            cut_span(spans, stack_of(spans, i)->outermost, time);
}

void tks_spans_finish(const TksSpans *spans)
{
    g_autoptr(GPtrArray) open = list_open(spans);

    for (guint i = 0; i < open->len; i++)
        write_span(spans, open->pdata[i], ((TksOpenSpan *)open->pdata[i])->record);
}

void tks_spans_abandon(TksSpans *spans)
{
    tks_spans_finish(spans);
    drop_all(spans);
}
