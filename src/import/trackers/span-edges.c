#include "import/trackers/span-edges.h"

#include "store/write/sorter.h"

#include <math.h>

enum {
    SORTER_RUN = 1 << 18,
    MAX_EQUAL_BEGINS = 64, /* that an end looks past */
};

struct TksSpanEdges {
    TksSink *sink;
    TksSpans *spans;
    guint64 reparse_flag;
    TksSorter *sorter; /* a record's extent is the length of the key that follows its fields */
    GArray *latest;    /* TksTime by lane */
    GString *packed;
    const char *clock; /* nullable */
    const char *difference;
};

TksSpanEdges *tks_span_edges_new(TksSink *sink, guint64 reparse_flag)
{
    TksSpanEdges *edges = g_new(TksSpanEdges, 1);

    *edges = (TksSpanEdges){
        .sink = sink,
        .spans = tks_spans_new(sink, TKS_LOG_SOURCE, 0),
        .reparse_flag = reparse_flag,
        .sorter = tks_sorter_new(SORTER_RUN),
        .latest = g_array_new(FALSE, FALSE, sizeof(TksTime)),
        .packed = g_string_new(NULL),
    };
    return edges;
}

void tks_span_edges_free(TksSpanEdges *edges)
{
    tks_spans_free(edges->spans);
    tks_sorter_free(edges->sorter);
    g_array_unref(edges->latest);
    g_string_free(edges->packed, TRUE);
    g_free(edges);
}

void tks_span_edges_subtract(TksSpanEdges *edges, const char *clock, const char *difference)
{
    edges->clock = clock;
    edges->difference = difference;
}

static void subtract_clocks(TksSpanEdges *edges, const TksRecord *begin, TksRecord *end)
{
    TksCatalog *catalog = edges->sink->import->catalog;
    guint32 clock = tks_interner_find(catalog->field_names, tks_text(edges->clock));
    TksFields early = {NULL, begin->fields, begin->fields_size, 0};
    TksFields late = {NULL, end->fields, end->fields_size, 0};
    TksValue from = tks_fields_get(&early, clock, NULL);
    TksValue value;
    guint32 name;

    if (!tks_value_is_number(&from))
        return;
    edges->packed->len = 0;
    while (tks_fields_next(&late, NULL, &name, &value)) {
        if (name == clock && tks_value_is_number(&value)) {
            /* To three decimals, which takes off what doubles add. */
            double real =
                (double)(roundl((tks_value_number(&value) - tks_value_number(&from)) * 1000) /
                         1000);

            name = tks_catalog_add_field(catalog, tks_text(edges->difference));
            value = real == floor(real) && fabs(real) < 1e18 ? tks_value_int((gint64)real)
                                                             : tks_value_real(real);
        }
        tks_fields_append(edges->packed, name, &value);
    }
    tks_record_set_fields(end, edges->packed);
}

/* Where one span ends at the time that the next begins, sorting may have put that begin first. The
 * end then belongs to whichever of the two stands nearer before it in the file. */
static inline TksOpenSpan *find_begin(TksSpanEdges *edges, const TksRecord *end, TksText key,
                                      guint64 offset)
{
    TksOpenSpan *newest = tks_spans_find(edges->spans, end->layer, end->lane, key);
    TksOpenSpan *older = newest;

    for (guint i = 0; older && older->record.time == end->time && i < MAX_EQUAL_BEGINS; i++)
        older = tks_spans_find_older(older, key);
    return older && older->order > newest->order && older->order < offset ? older : newest;
}

static inline void close_span(TksSpanEdges *edges, TksOpenSpan *span, TksRecord end)
{
    if (edges->clock && end.fields_size > 0)
        subtract_clocks(edges, &span->record, &end);
    tks_spans_end(edges->spans, span, &end);
}

static inline gboolean match(TksSpanEdges *edges, const TksRecord *edge, TksText key,
                             guint64 offset, GError **error)
{
    TksOpenSpan *span;

    edges->sink->place = TKS_OFFSET(offset);
    if (edge->kind == TKS_KIND_OPEN_SPAN)
        tks_spans_begin(edges->spans, edge, key, offset);
    else if ((span = find_begin(edges, edge, key, offset)))
        close_span(edges, span, *edge);
    else
        tks_notes_count(edges->sink->import->notes, "unmatched-end", edges->sink->place,
                        _("An end event that closes no span was skipped."));
    return tks_sink_check(edges->sink, error);
}

static gboolean add_to_sorter(TksSpanEdges *edges, TksRecord edge, TksText key, guint64 offset,
                              GError **error)
{
    edges->packed->len = 0;
    if (edge.fields_size > 0)
        tks_bytes_append(edges->packed, (TksText){(const char *)edge.fields, edge.fields_size});
    tks_bytes_append(edges->packed, key);
    tks_record_set_fields(&edge, edges->packed);
    edge.extent = (gint64)key.length;
    return tks_sorter_add(edges->sorter, &edge, offset, error);
}

gboolean tks_span_edges_add(TksSpanEdges *edges, const TksRecord *record, TksText key,
                            guint64 offset, GError **error)
{
    TksImport *import = edges->sink->import;

    if (record->layer != TKS_SPAN_LAYER_CALLS || import->reparse_flags & edges->reparse_flag)
        return add_to_sorter(edges, *record, key, offset, error);
    while (record->lane >= edges->latest->len)
        g_array_append_vals(edges->latest, &(TksTime){G_MININT64}, 1);
    if (record->time < g_array_index(edges->latest, TksTime, record->lane)) {
        import->reparse_flags |= edges->reparse_flag;
        return tks_import_read_again(error);
    }
    g_array_index(edges->latest, TksTime, record->lane) = record->time;
    return match(edges, record, key, offset, error);
}

gboolean tks_span_edges_flush(TksSpanEdges *edges, GError **error)
{
    g_autoptr(TksSorter) sorter = edges->sorter;
    guint64 count = tks_sorter_count(sorter);

    edges->sorter = tks_sorter_new(SORTER_RUN);
    for (guint64 i = 0; i < count; i++) {
        TksRecord edge;
        guint64 offset;
        TksText key;

        if ((i % SORTER_RUN == 0 && !tks_job_step(edges->sink->import->job, _("Matching"),
                                                  (double)i / (double)count, error)) ||
            !tks_sorter_take(sorter, &edge, &offset, error))
            return FALSE;
        edge.fields_size -= (guint32)edge.extent;
        key = (TksText){(const char *)edge.fields + edge.fields_size, (gsize)edge.extent};
        edge.extent = 0;
        if (!match(edges, &edge, key, offset, error))
            return FALSE;
    }
    tks_spans_abandon(edges->spans);
    return tks_sink_check(edges->sink, error);
}
