/* Calls from spans. A span's caller is the innermost span of its lane that holds it whole. */
#include "model/calls/calls-private.h"
#include "model/calls/range-walk.h"
#include "model/recording/field.h"

#include <glib/gi18n.h>

typedef struct {
    TksRange stretch;
    TksWide free_from; /* the end of its last child */
    guint32 lane;
    guint32 event;
    guint32 name;
    guint32 node;
    gboolean is_open;
} Span;

typedef struct {
    TksCallBuilder *builder;
    const TksCallScope *scope;
    const TksRecording *recording;
    TksFieldReader *fields;
    guint32 name_field;
    guint32 *names;    /* by event: TKS_NONE until it occurs */
    GPtrArray *stacks; /* by lane: NULL, or the Span that later ones may lie in */
    GArray *ties;      /* the Span that start at the time of the last record */
    guint64 n_open;
    guint64 n_crossing;
} Reading;

guint8 *tks_call_events(const TksCatalog *catalog)
{
    g_autofree guint8 *has_calls = g_new0(guint8, catalog->lanes->len + 1);
    guint8 *events = NULL;

    for (guint i = 0; i < catalog->tracks->len; i++)
        if (g_array_index(catalog->tracks, TksStoredTrack, i).kind == TKS_TRACK_CALLS)
            has_calls[g_array_index(catalog->tracks, TksStoredTrack, i).owner] = TRUE;
    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        if (stream->kind != TKS_KIND_SPAN || !has_calls[stream->lane])
            continue;
        if (!events)
            events = g_new0(guint8, catalog->events->len);
        events[stream->event] = TRUE;
    }
    return events;
}

static gboolean is_interrupt(const TksCatalog *catalog, guint32 event)
{
    return g_str_equal(tks_catalog_event(catalog, event)->topic, "irq");
}

/* The handler's name, else the bare name. A number alone says too little, so it keeps its topic. */
static guint32 name_of(Reading *reading, const TksRecord *record)
{
    const TksCatalog *catalog = reading->recording->catalog;
    const TksEventName *name = &reading->recording->event_names[record->event];
    guint32 *known = &reading->names[record->event];

    if (reading->name_field != TKS_NONE && is_interrupt(catalog, record->event)) {
        TksValue handler =
            tks_field_reader_get(reading->fields, record, (TksField){.name = reading->name_field});

        if (handler.type == TKS_VALUE_TEXT)
            return tks_call_builder_name(reading->builder, handler.text);
    }
    if (*known == TKS_NONE)
        *known = tks_call_builder_name(
            reading->builder,
            tks_text(name->name[strspn(name->name, "0123456789")] ? name->name : name->full));
    return *known;
}

static void add_share(TksCallFigures *figures, TksCallShare share)
{
    figures->count += share.count;
    figures->total += share.ticks;
    figures->self += share.ticks;
}

/* Children may overlap each other, so only what no earlier one covered is taken off. */
static void take_off_child(Reading *reading, Span *caller, TksRange child)
{
    TksCall *node = tks_call_builder_node(reading->builder, caller->node);
    TksCallShare share, usual;

    if (child.to <= caller->free_from)
        return;
    child.from = MAX(child.from, caller->free_from);
    caller->free_from = child.to;
    tks_call_scope_weigh(reading->scope, caller->lane, child, &share, &usual);
    node->figures.self -= share.ticks;
    node->usual.self -= usual.ticks;
}

/* A span that this one outlasts is dropped for good: whatever else it holds, this one holds too. */
static Span *find_caller(Reading *reading, GArray *stack, TksRange stretch)
{
    gboolean crosses = FALSE;

    for (; stack->len > 0; g_array_set_size(stack, stack->len - 1)) {
        TksWide end = g_array_index(stack, Span, stack->len - 1).stretch.to;

        if (end > stretch.from && end >= stretch.to)
            break;
        crosses |= end > stretch.from;
    }
    reading->n_crossing += crosses;
    return stack->len > 0 ? &g_array_index(stack, Span, stack->len - 1) : NULL;
}

static void add_span(Reading *reading, Span span)
{
    GArray **stack = (GArray **)&reading->stacks->pdata[span.lane];
    TksCallShare share, usual;
    Span *caller;
    TksCall *node;

    tks_call_scope_weigh(reading->scope, span.lane, span.stretch, &share, &usual);
    if (share.count == 0 && usual.count == 0)
        return;
    if (!*stack)
        *stack = g_array_new(FALSE, FALSE, sizeof(Span));
    caller = find_caller(reading, *stack, span.stretch);
    span.node = tks_call_builder_child(reading->builder, caller ? caller->node : 0, span.name,
                                       reading->recording->event_colours[span.event]);
    if (span.node == TKS_NONE)
        return;
    node = tks_call_builder_node(reading->builder, span.node);
    add_share(&node->figures, share);
    add_share(&node->usual, usual);
    reading->n_open += span.is_open;
    if (caller)
        take_off_child(reading, caller, span.stretch);
    g_array_append_val(*stack, span);
}

static int compare_longest_first(gconstpointer a, gconstpointer b)
{
    TksWide one = ((const Span *)a)->stretch.to, other = ((const Span *)b)->stretch.to;

    return (one < other) - (one > other);
}

static void add_ties(Reading *reading)
{
    if (reading->ties->len > 1)
        g_array_sort(reading->ties, compare_longest_first);
    for (guint i = 0; i < reading->ties->len; i++)
        add_span(reading, g_array_index(reading->ties, Span, i));
    g_array_set_size(reading->ties, 0);
}

static void take_record(const TksRecord *record, const TksCursor *cursor, gpointer data)
{
    Reading *reading = data;
    Span span = {.free_from = record->time, .lane = record->lane, .event = record->event};

    if (!tks_kind_is_span(record->kind) || record->layer != TKS_SPAN_LAYER_CALLS)
        return;
    if (reading->ties->len > 0 && g_array_index(reading->ties, Span, 0).stretch.from < record->time)
        add_ties(reading);
    span.stretch = tks_span_range(reading->recording->catalog, record);
    span.name = name_of(reading, record);
    span.is_open = record->kind == TKS_KIND_OPEN_SPAN;
    g_array_append_val(reading->ties, span);
}

static void sum_up_root(TksCallBuilder *builder)
{
    TksCall *root = tks_call_builder_node(builder, 0);

    for (const TksCall *node = root + 1; node < root + builder->nodes->len; node++) {
        root->figures.count += node->figures.count;
        root->usual.count += node->usual.count;
        root->figures.total += node->parent == 0 ? node->figures.total : 0;
        root->usual.total += node->parent == 0 ? node->usual.total : 0;
    }
}

static void remark_on_count(TksCallTree *tree, const char *what, guint64 count)
{
    g_autofree char *number = tks_format_count(count);

    if (count > 0)
        tks_call_tree_remark(tree, g_strdup_printf(_("%s: %s."), what, number));
}

static void free_stack(gpointer stack)
{
    if (stack)
        g_array_unref(stack);
}

gboolean tks_read_span_calls(TksCallBuilder *builder, const TksCallScope *scope, const TksJob *job,
                             GError **error)
{
    const TksRecording *recording = builder->tree->recording;
    const TksCatalog *catalog = recording->catalog;
    g_autofree guint8 *events = tks_call_events(catalog);
    g_autofree guint32 *names = g_new(guint32, catalog->events->len + 1);
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func(free_stack);
    g_autoptr(GArray) ties = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autoptr(TksFieldReader) fields = tks_field_reader_new(recording);
    TksScan scan = {scope->range, events, scope->lanes, TRUE, .stage = _("Reading calls")};
    Reading reading = {builder, scope, recording, fields, TKS_NONE, names, stacks, .ties = ties};

    builder->tree->is_time = TRUE;
    if (!events)
        return TRUE;
    for (guint32 event = 0; event < catalog->events->len; event++) {
        names[event] = TKS_NONE;
        if (events[event] && is_interrupt(catalog, event))
            reading.name_field = tks_interner_find(catalog->field_names, tks_text("name"));
    }
    scan.with_fields = reading.name_field != TKS_NONE;
    g_ptr_array_set_size(stacks, (int)catalog->lanes->len);
    if (!tks_range_walk(recording, &scan, take_record, &reading, job, error))
        return FALSE;
    add_ties(&reading);
    sum_up_root(builder);
    remark_on_count(builder->tree, _("Spans that never end, and count until the recording does"),
                    reading.n_open);
    remark_on_count(
        builder->tree,
        _("Spans that lie only partly inside another, and are not counted as its calls"),
        reading.n_crossing);
    return TRUE;
}
