#include "import/trackers/links.h"

#include "store/write/sorter.h"

enum {
    SORTER_RUN = 1 << 18,
    MAX_OPEN_PER_KEY = 16,
};

/* The latest point of a flow. */
typedef struct {
    TksMoment at;
    guint32 name;
    gboolean is_linked;
    gboolean is_arrival; /* that came before any start, which may follow at the same time */
} Point;

struct TksLinks {
    TksSink *sink;
    TksCatalog *catalog;
    guint64 count;
    GString *fields;
    TksSorter *points; /* nullable; `event` is the name, `extent` the kind and `fields` the key */
    TksInterner *names;
};

TksLinks *tks_links_new(TksSink *sink)
{
    TksLinks *links = g_new(TksLinks, 1);

    *links =
        (TksLinks){sink, sink->import->catalog, 0, g_string_new(NULL), NULL, tks_interner_new()};
    return links;
}

void tks_links_free(TksLinks *links)
{
    g_string_free(links->fields, TRUE);
    g_clear_pointer(&links->points, tks_sorter_free);
    tks_interner_free(links->names);
    g_free(links);
}

static void add_record(TksLinks *links, TksRecord record)
{
    tks_record_set_fields(&record, links->fields);
    tks_sink_add(links->sink, TKS_LOG_DERIVED, &record, links->count);
}

static void add_end(TksLinks *links, const TksMoment *at, const char *name)
{
    guint32 event = tks_catalog_add_event(links->catalog, tks_text("link"), tks_text(name));

    add_record(links, tks_checkpoint(at->time, event, at->lane));
}

void tks_links_add(TksLinks *links, const TksMoment *from, const TksMoment *to, TksText name)
{
    TksValue number = tks_value_uint(++links->count);
    TksRecord flow;

    tks_fields_append(g_string_truncate(links->fields, 0),
                      tks_catalog_add_field(links->catalog, tks_text("link")), &number);
    add_end(links, from, "from");
    add_end(links, to, "to");
    if (name.length == 0)
        return;
    flow = tks_open_span(from->time, tks_catalog_add_event(links->catalog, tks_text("flow"), name),
                         from->lane, TKS_SPAN_LAYER_ASYNC);
    tks_record_close(&flow, to->time);
    add_record(links, flow);
}

gboolean tks_links_add_point(TksLinks *links, TksFlowPoint point, const TksMoment *at, TksText key,
                             TksText name, guint64 offset, GError **error)
{
    TksRecord record = tks_checkpoint(at->time, tks_interner_add(links->names, name), at->lane);

    record.extent = point;
    record.fields = (const guint8 *)key.data;
    record.fields_size = (guint32)key.length;
    if (!links->points)
        links->points = tks_sorter_new(SORTER_RUN);
    return tks_sorter_add(links->points, &record, offset, error);
}

/* Returns its index. There must be one. */
static guint find_open(const GArray *open, guint32 name)
{
    for (guint i = open->len; i-- > 0;)
        if (g_array_index(open, Point, i).name == name)
            return i;
    return open->len - 1;
}

static void forget(GArray *open, guint index, guint64 *n_unlinked)
{
    *n_unlinked += !g_array_index(open, Point, index).is_linked;
    g_array_remove_index(open, index);
}

static void follow_point(TksLinks *links, GArray *open, TksFlowPoint kind, Point point,
                         guint64 *n_unlinked)
{
    gboolean has_open = open->len > 0;
    guint index = has_open ? find_open(open, point.name) : 0;
    Point *before = has_open ? &g_array_index(open, Point, index) : NULL;
    gboolean leaves = kind == TKS_FLOW_START || kind == TKS_FLOW_STEP;

    if (has_open && before->is_arrival) {
        before->is_linked = point.is_linked = leaves && before->at.time == point.at.time;
        if (point.is_linked)
            tks_links_add(links, &point.at, &before->at,
                          tks_interner_get(links->names, point.name));
        forget(open, index, n_unlinked);
    } else if (has_open && kind != TKS_FLOW_START) {
        tks_links_add(links, &before->at, &point.at, tks_interner_get(links->names, before->name));
        before->is_linked = point.is_linked = TRUE;
        if (kind != TKS_FLOW_BRANCH)
            forget(open, index, n_unlinked);
    } else if (has_open && before->name == point.name) {
        forget(open, index, n_unlinked);
    }
    if (!leaves && point.is_linked)
        return;
    if (open->len == MAX_OPEN_PER_KEY)
        forget(open, 0, n_unlinked);
    point.is_arrival = !leaves;
    g_array_append_val(open, point);
}

static void note_unlinked(TksLinks *links, GHashTable *flows, guint64 count)
{
    g_autofree char *shown = NULL;
    GHashTableIter iter;
    GArray *open;

    for (g_hash_table_iter_init(&iter, flows);
         g_hash_table_iter_next(&iter, NULL, (gpointer *)&open);)
        while (open->len > 0)
            forget(open, 0, &count);
    shown = tks_format_count(count);
    if (count > 0)
        tks_notes_add(links->sink->import->notes, "unmatched-flow", count,
                      ngettext("%s flow event was skipped, since its other end is missing or on "
                               "the wrong side of it in time.",
                               "%s flow events were skipped, since their other ends are missing or "
                               "on the wrong side of them in time.",
                               count),
                      shown);
}

gboolean tks_links_join_points(TksLinks *links, GError **error)
{
    g_autoptr(TksSorter) points = g_steal_pointer(&links->points);
    g_autoptr(GHashTable) flows = g_hash_table_new_full(
        g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, (GDestroyNotify)g_array_unref);
    guint64 count = points ? tks_sorter_count(points) : 0;
    guint64 n_unlinked = 0;

    for (guint64 i = 0; i < count; i++) {
        g_autoptr(GBytes) key = NULL;
        TksRecord record;
        guint64 offset;
        GArray *open;

        if ((i % SORTER_RUN == 0 && !tks_job_step(links->sink->import->job, _("Matching"),
                                                  (double)i / (double)count, error)) ||
            !tks_sorter_take(points, &record, &offset, error))
            return FALSE;
        key = g_bytes_new(record.fields, record.fields_size);
        if (!(open = g_hash_table_lookup(flows, key))) {
            open = g_array_new(FALSE, FALSE, sizeof(Point));
            g_hash_table_insert(flows, g_bytes_ref(key), open);
        }
        links->sink->place = TKS_OFFSET(offset);
        follow_point(links, open, (TksFlowPoint)record.extent,
                     (Point){{record.time, record.lane, TKS_NO_CPU}, .name = record.event},
                     &n_unlinked);
        if (open->len == 0)
            g_hash_table_remove(flows, key);
    }
    note_unlinked(links, flows, n_unlinked);
    return tks_sink_check(links->sink, error);
}
