/* Calls from a profiler's samples. A sample has the field `ip`, and either `stack`, which names its
 * frames from the leaf to the root, or only `symbol`. */
#include "base/error.h"
#include "model/calls/calls-private.h"
#include "model/recording/event-colours.h"
#include "model/recording/field.h"
#include "model/recording/selector.h"
#include "store/read/cursor.h"

#define FRAME_SEPARATOR " < "
#define SPANS_NAME "spans"

/* Stacks repeat, so their leaves are remembered, up to this much of their text. */
#define MAX_KNOWN_BYTES (64 << 20)

static guint32 field_of(const TksRecording *recording, const char *name)
{
    return tks_interner_find(recording->catalog->field_names, tks_text(name));
}

gboolean tks_recording_has_stacks(const TksRecording *recording)
{
    return field_of(recording, "ip") != TKS_NONE && field_of(recording, "stack") != TKS_NONE &&
           field_of(recording, "symbol") != TKS_NONE;
}

static gboolean find_sampled_events(const TksRecording *recording, GArray *events,
                                    const TksJob *job, GError **error)
{
    const TksCatalog *catalog = recording->catalog;
    g_autofree guint8 *marks = g_new0(guint8, catalog->events->len + 1);

    if (field_of(recording, "ip") == TKS_NONE ||
        (field_of(recording, "symbol") == TKS_NONE && field_of(recording, "stack") == TKS_NONE))
        return TRUE;
    for (guint32 event = 0; event < catalog->events->len; event++) {
        g_auto(GStrv) fields = NULL;

        if (tks_catalog_event(catalog, event)->counts[TKS_LOG_SOURCE] == 0)
            continue;
        marks[event] = TRUE;
        if (!(fields = tks_list_fields(recording, marks, job, error)))
            return FALSE;
        marks[event] = FALSE;
        if (g_strv_contains((const char **)fields, "ip") &&
            (g_strv_contains((const char **)fields, "symbol") ||
             g_strv_contains((const char **)fields, "stack")))
            g_array_append_val(events, event);
    }
    return TRUE;
}

/* A trace event has a topic, and a profiler's event has none. */
static guint64 merit_of(const TksCatalog *catalog, guint32 source)
{
    const guint64 of_spans = G_MAXINT64;
    const TksEvent *event =
        source == TKS_CALLS_OF_SPANS ? NULL : tks_catalog_event(catalog, source);

    return !event ? of_spans : event->counts[TKS_LOG_SOURCE] + (*event->topic ? 0 : of_spans);
}

static int compare_sources(gconstpointer a, gconstpointer b, gpointer catalog)
{
    guint64 one = merit_of(catalog, *(const guint32 *)a);
    guint64 other = merit_of(catalog, *(const guint32 *)b);

    return (one < other) - (one > other);
}

GArray *tks_call_sources(const TksRecording *recording, const TksJob *job, GError **error)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree guint8 *span_events = tks_call_events(recording->catalog);

    if (span_events)
        g_array_append_vals(sources, &(guint32){TKS_CALLS_OF_SPANS}, 1);
    if (!find_sampled_events(recording, sources, job, error))
        return NULL;
    g_array_sort_with_data(sources, compare_sources, (gpointer)recording->catalog);
    return g_steal_pointer(&sources);
}

const char *tks_call_source_name(const TksRecording *recording, guint32 source)
{
    return source == TKS_CALLS_OF_SPANS ? SPANS_NAME : recording->event_names[source].full;
}

gboolean tks_call_source_find(const TksRecording *recording, const char *name, guint32 *source,
                              const TksJob *job, GError **error)
{
    g_autoptr(GArray) sources = tks_call_sources(recording, job, error);
    g_autofree guint8 *events = name ? tks_select_events(recording, name, NULL) : NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree char *nearest = NULL;

    if (!sources)
        return FALSE;
    for (guint i = 0; i < sources->len; i++) {
        *source = g_array_index(sources, guint32, i);
        if (!name || (*source == TKS_CALLS_OF_SPANS ? g_ascii_strcasecmp(name, SPANS_NAME) == 0
                                                    : events && events[*source]))
            return TRUE;
        g_ptr_array_add(names, (gpointer)tks_call_source_name(recording, *source));
    }
    if (sources->len == 0)
        return tks_fail(error, TKS_ERROR_NO_MATCH,
                        _("This recording has no calls: neither spans nor a profiler’s samples."));
    nearest = tks_text_nearest(name, names);
    return tks_fail(error, TKS_ERROR_NO_MATCH, _("“%s” is no source of calls. There are: %s."),
                    name, nearest);
}

typedef struct {
    TksCallBuilder *builder;
    TksFieldReader *fields;
    guint32 stack_field;
    guint32 symbol_field;
    guint32 ip_field;
    guint32 period_field;
    TksInterner *frames;
    GArray *names; /* by frame */
    TksInterner *stacks;
    GArray *leaves; /* by stack */
    gsize known_bytes;
    guint64 n_without_period;
} Reading;

static guint32 add_frame(Reading *reading, guint32 caller, TksText frame)
{
    guint32 number = tks_interner_add(reading->frames, frame);

    if (number == reading->names->len)
        g_array_append_vals(reading->names,
                            &(guint32){tks_call_builder_name(reading->builder, frame)}, 1);
    return tks_call_builder_child(
        reading->builder, caller, g_array_index(reading->names, guint32, number),
        g_str_hash(tks_interner_get(reading->frames, number).data) % TKS_N_SERIES_COLOURS);
}

/* Takes the outermost frame off the stack. */
static TksText take_root(TksText *stack)
{
    const gsize n = strlen(FRAME_SEPARATOR);
    TksText whole = *stack;

    for (gsize end = whole.length; end >= n; end--) {
        if (memcmp(whole.data + end - n, FRAME_SEPARATOR, n) == 0) {
            stack->length = end - n;
            return (TksText){whole.data + end, whole.length - end};
        }
    }
    stack->length = 0;
    return whole;
}

static guint32 find_leaf(Reading *reading, TksText stack)
{
    guint32 known = tks_interner_find(reading->stacks, stack);
    guint32 leaf = 0;

    if (known != TKS_NONE)
        return g_array_index(reading->leaves, guint32, known);
    for (TksText rest = stack; rest.length > 0;) {
        guint32 child = add_frame(reading, leaf, take_root(&rest));

        if (child == TKS_NONE)
            break;
        leaf = child;
    }
    if ((reading->known_bytes += stack.length) <= MAX_KNOWN_BYTES) {
        tks_interner_add(reading->stacks, stack);
        g_array_append_val(reading->leaves, leaf);
    }
    return leaf;
}

static TksValue value_of(const Reading *reading, const TksRecord *record, guint32 field)
{
    return tks_field_reader_get(reading->fields, record, (TksField){.name = field});
}

static TksText stack_of(const Reading *reading, const TksRecord *record)
{
    const guint32 fields[] = {reading->stack_field, reading->symbol_field, reading->ip_field};

    for (guint i = 0; i < G_N_ELEMENTS(fields); i++) {
        TksValue value = value_of(reading, record, fields[i]);

        if (value.type == TKS_VALUE_TEXT && value.text.length > 0)
            return value.text;
    }
    return tks_text("[unknown]");
}

static void add_share(TksCallFigures *figures, TksCallShare share, guint64 period)
{
    figures->count += share.count;
    figures->self += (TksUnsignedWide)period * share.count;
    figures->total = figures->self;
}

static void add_sample(Reading *reading, const TksCallScope *scope, const TksRecord *record)
{
    TksCallShare share, usual;
    TksValue period;
    TksCall *leaf;

    tks_call_scope_weigh(scope, record->lane, (TksRange){record->time, record->time}, &share,
                         &usual);
    if (share.count == 0 && usual.count == 0)
        return;
    period = value_of(reading, record, reading->period_field);
    if (period.type == TKS_VALUE_UINT || (period.type == TKS_VALUE_INT && period.integer >= 0)) {
        reading->builder->tree->has_periods = TRUE;
    } else {
        period.large = 1;
        reading->n_without_period++;
    }
    leaf = tks_call_builder_node(reading->builder, find_leaf(reading, stack_of(reading, record)));
    add_share(&leaf->figures, share, period.large);
    add_share(&leaf->usual, usual, period.large);
}

static void add_to_callers(TksCallBuilder *builder)
{
    for (guint32 i = builder->nodes->len - 1; i > 0; i--) {
        const TksCall *node = tks_call_builder_node(builder, i);
        TksCall *caller = tks_call_builder_node(builder, node->parent);

        caller->figures.count += node->figures.count;
        caller->figures.total += node->figures.total;
        caller->usual.count += node->usual.count;
        caller->usual.total += node->usual.total;
    }
}

/* The periods of perf's two software clocks are nanoseconds, as are its times. */
static gboolean counts_time(const TksCallTree *tree)
{
    const char *name = tks_catalog_event(tree->recording->catalog, tree->source)->name;

    return tree->has_periods && tree->recording->clock.ticks == 1000000000 &&
           (g_str_has_prefix(name, "cpu-clock") || g_str_has_prefix(name, "task-clock"));
}

gboolean tks_read_sample_calls(TksCallBuilder *builder, const TksCallScope *scope,
                               const TksJob *job, GError **error)
{
    TksCallTree *tree = builder->tree;
    const TksRecording *recording = tree->recording;
    g_autofree guint8 *events = g_new0(guint8, recording->catalog->events->len);
    g_autoptr(TksInterner) frames = tks_interner_new();
    g_autoptr(TksInterner) stacks = tks_interner_new();
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(TksFieldReader) fields = tks_field_reader_new(recording);
    TksScan scan = {scope->range, events, scope->lanes, .with_fields = TRUE,
                    .stage = _("Reading calls")};
    g_autoptr(TksCursor) cursor = NULL;
    Reading reading = {
        .builder = builder,
        .fields = fields,
        .stack_field = field_of(recording, "stack"),
        .symbol_field = field_of(recording, "symbol"),
        .ip_field = field_of(recording, "ip"),
        .period_field = field_of(recording, "period"),
        .frames = frames,
        .names = names,
        .stacks = stacks,
        .leaves = leaves,
    };

    events[tree->source] = TRUE;
    cursor = tks_cursor_new(recording->profile, &scan, job);
    for (const TksRecord *record; (record = tks_cursor_next(cursor));)
        add_sample(&reading, scope, record);
    add_to_callers(builder);
    tree->is_time = counts_time(tree);
    if (tree->has_periods && reading.n_without_period > 0)
        tks_call_tree_remark(tree, g_strdup(_("Some samples have no period, and weigh 1.")));
    return tks_cursor_check(cursor, error);
}
