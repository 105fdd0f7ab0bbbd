#include "import/formats/linux/markers.h"

#include "import/text/lex.h"

struct TksMarkers {
    TksSpans *spans;
    TksThreads *threads;
    TksCatalog *catalog;
    GHashTable *slices; /* a stack of TksBegun by lane */
    GHashTable *asyncs; /* the same by process, name or track, and cookie */
};

TksMarkers *tks_markers_new(TksSpans *spans, TksThreads *threads)
{
    TksMarkers *markers = g_new(TksMarkers, 1);

    *markers = (TksMarkers){
        spans,
        threads,
        spans->import->catalog,
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
    };
    return markers;
}

void tks_markers_free(TksMarkers *markers)
{
    g_hash_table_unref(markers->slices);
    g_hash_table_unref(markers->asyncs);
    g_free(markers);
}

static guint32 event_named(TksMarkers *markers, TksText name)
{
    return tks_catalog_add_event(markers->catalog, tks_text("marker"),
                                 name.length > 0 ? name : tks_text("(unnamed)"));
}

/* Takes the key. */
static void push(TksMarkers *markers, GHashTable *stacks, gpointer key, const TksMoment *at,
                 TksText name)
{
    TksBegun begun = tks_spans_begin(markers->spans, at, event_named(markers, name));
    GArray *stack = g_hash_table_lookup(stacks, key);

    stack = stack ? g_array_ref(stack) : g_array_new(FALSE, FALSE, sizeof(TksBegun));
    g_array_append_val(stack, begun);
    g_hash_table_insert(stacks, key, stack);
}

static void pop(TksMarkers *markers, GHashTable *stacks, gconstpointer key, TksTime time,
                TksSpanLayer layer)
{
    GArray *stack = g_hash_table_lookup(stacks, key);
    const TksBegun *begun;
    TksRecord record;

    if (!stack || stack->len == 0) {
        tks_notes_count(markers->spans->import->notes, "unmatched-marker", markers->spans->place,
                        _("A marker ends a span whose start is not in the trace."));
        return;
    }
    begun = &g_array_index(stack, TksBegun, stack->len - 1);
    record = tks_begun_record(begun, layer);
    tks_record_close(&record, time);
    tks_spans_cut_at_gap(markers->spans, &record);
    tks_spans_add(markers->spans, &record, begun->order);
    if (g_array_set_size(stack, stack->len - 1)->len == 0 && layer == TKS_SPAN_LAYER_ASYNC)
        g_hash_table_remove(stacks, key);
}

/* Splits "name|number", or "name|number|more". The name may have bars of its own. */
static gboolean split_at_number(TksText text, TksText *name, TksText *number)
{
    TksText rest = text;

    for (tks_lex_until(&rest, '|'); tks_lex_char(&rest, '|');) {
        TksValue value;

        *name = (TksText){text.data, (gsize)(rest.data - text.data) - 1};
        *number = tks_text_trim(tks_lex_until(&rest, '|'));
        value = tks_value_parse(*number, '.');
        if (tks_value_is_number(&value) || rest.length == 0)
            return TRUE;
    }
    return FALSE;
}

/* A counter is its process's, whichever thread writes it. */
static void add_counter(TksMarkers *markers, const TksMoment *at, gint32 process, TksText name,
                        TksText number)
{
    guint32 lane = process > 0 ? tks_threads_lane(markers->threads, process, at->cpu) : at->lane;
    TksRecord record = tks_checkpoint(at->time, event_named(markers, name), lane);
    TksValue value = tks_value_parse(number, '.');

    if (process > 0 && tks_catalog_lane(markers->catalog, lane)->process_id == TKS_NO_ID)
        tks_catalog_lane(markers->catalog, lane)->process_id = process;
    tks_record_set_counter(&record, &value);
    tks_spans_add(markers->spans, &record, tks_import_next_order(markers->spans->import));
}

/* `scope` is what both ends have besides the cookie: the name for S and F, the track for G and H.
 */
static void read_async(TksMarkers *markers, const TksMoment *at, char kind, gint32 process,
                       TksText scope, TksText name, TksText cookie)
{
    g_autofree char *key =
        g_strdup_printf("%d|%d|%.*s|%.*s", kind == 'G' || kind == 'H', process, (int)scope.length,
                        scope.data, (int)cookie.length, cookie.data);

    if (kind == 'S' || kind == 'G')
        push(markers, markers->asyncs, g_steal_pointer(&key), at, name);
    else
        pop(markers, markers->asyncs, key, at->time, TKS_SPAN_LAYER_ASYNC);
}

/* "track|name|cookie", where an end may leave out the name. */
static void read_on_track(TksMarkers *markers, const TksMoment *at, char kind, gint32 process,
                          TksText text)
{
    TksText track = tks_lex_field(&text, '|');
    TksText name = tks_text(""), cookie = text;

    if (split_at_number(text, &name, &cookie) || kind == 'H')
        read_async(markers, at, kind, process, track, name, cookie);
}

void tks_markers_read(TksMarkers *markers, const TksMoment *at, TksText text)
{
    TksLane *lane = tks_catalog_lane(markers->catalog, at->lane);
    TksText rest = tks_text_trim(text);
    TksText letter = tks_lex_until(&rest, '|');
    char kind = letter.length == 1 ? letter.data[0] : '\0';
    TksText name, number;
    gint32 process;

    if (kind == 'E')
        pop(markers, markers->slices, GUINT_TO_POINTER(at->lane), at->time, TKS_SPAN_LAYER_CALLS);
    if (!tks_lex_char(&rest, '|') || !tks_lex_id(&rest, &process) || !tks_lex_char(&rest, '|'))
        return;
    if (kind == 'B' && process > 0 && lane->process_id == TKS_NO_ID && !lane->is_idle)
        lane->process_id = process;
    if (kind == 'B')
        push(markers, markers->slices, GUINT_TO_POINTER(at->lane), at, rest);
    else if (kind == 'C' && split_at_number(rest, &name, &number))
        add_counter(markers, at, process, name, number);
    else if ((kind == 'S' || kind == 'F') && split_at_number(rest, &name, &number))
        read_async(markers, at, kind, process, name, name, number);
    else if (kind == 'G' || kind == 'H')
        read_on_track(markers, at, kind, process, rest);
}

static void leave_open(TksMarkers *markers, GHashTable *stacks, TksSpanLayer layer)
{
    GHashTableIter iter;
    GArray *stack;

    for (g_hash_table_iter_init(&iter, stacks);
         g_hash_table_iter_next(&iter, NULL, (gpointer *)&stack);) {
        for (guint i = 0; i < stack->len; i++) {
            const TksBegun *begun = &g_array_index(stack, TksBegun, i);
            TksRecord record = tks_begun_record(begun, layer);

            tks_spans_cut_at_gap(markers->spans, &record);
            tks_spans_add(markers->spans, &record, begun->order);
        }
    }
}

void tks_markers_finish(TksMarkers *markers)
{
    leave_open(markers, markers->slices, TKS_SPAN_LAYER_CALLS);
    leave_open(markers, markers->asyncs, TKS_SPAN_LAYER_ASYNC);
}
