#include "import/trackers/links.h"

struct TksLinks {
    TksSink *sink;
    TksCatalog *catalog;
    guint64 count;
    GString *fields;
};

TksLinks *tks_links_new(TksSink *sink)
{
    TksLinks *links = g_new(TksLinks, 1);

    *links = (TksLinks){sink, sink->import->catalog, 0, g_string_new(NULL)};
    return links;
}

void tks_links_free(TksLinks *links)
{
    g_string_free(links->fields, TRUE);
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
