#include "import/formats/linux/markers.h"

#include "import/reader/reader.h"
#include "import/text/lex.h"

struct TksMarkers {
    TksSink *sink;
    TksThreads *threads;
    TksCatalog *catalog;
    TksSpans *spans;
};

TksMarkers *tks_markers_new(TksTrackers *trackers)
{
    TksMarkers *markers = g_new(TksMarkers, 1);

    *markers = (TksMarkers){&trackers->sink, trackers->threads, trackers->sink.import->catalog,
                            tks_spans_new(&trackers->sink, TKS_LOG_DERIVED, 0)};
    return markers;
}

void tks_markers_free(TksMarkers *markers)
{
    tks_spans_free(markers->spans);
    g_free(markers);
}

static guint32 event_named(TksMarkers *markers, TksText name)
{
    return tks_catalog_add_event(markers->catalog, tks_text("marker"),
                                 name.length > 0 ? name : tks_text("(unnamed)"));
}

static void begin(TksMarkers *markers, const TksMoment *at, TksSpanLayer layer, TksText key,
                  TksText name)
{
    TksRecord record = tks_open_span(at->time, event_named(markers, name), at->lane, layer);

    tks_spans_begin(markers->spans, &record, key, tks_import_next_order(markers->sink->import));
}

static void end(TksMarkers *markers, const TksMoment *at, TksSpanLayer layer, TksText key)
{
    TksOpenSpan *span = tks_spans_find(markers->spans, layer, at->lane, key);

    if (span)
        tks_spans_end(markers->spans, span, &(TksRecord){.time = at->time});
    else
        tks_notes_count(markers->sink->import->notes, "unmatched-marker", markers->sink->place,
                        _("A marker ends a span whose start is not in the trace."));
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
    tks_sink_add(markers->sink, TKS_LOG_DERIVED, &record,
                 tks_import_next_order(markers->sink->import));
}

static void add_instant(TksMarkers *markers, const TksMoment *at, TksText track, TksText name)
{
    TksRecord record = tks_checkpoint(at->time, event_named(markers, name), at->lane);
    g_autoptr(GString) fields = g_string_new(NULL);

    tks_add_field_once(markers->catalog, fields, tks_text("track"), tks_value_text(track));
    tks_record_set_fields(&record, fields);
    tks_sink_add(markers->sink, TKS_LOG_DERIVED, &record,
                 tks_import_next_order(markers->sink->import));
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
        begin(markers, at, TKS_SPAN_LAYER_ASYNC, tks_text(key), name);
    else
        end(markers, at, TKS_SPAN_LAYER_ASYNC, tks_text(key));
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
        end(markers, at, TKS_SPAN_LAYER_CALLS, tks_text(""));
    if (!tks_lex_char(&rest, '|') || !tks_lex_id(&rest, &process) || !tks_lex_char(&rest, '|'))
        return;
    if (kind == 'B' && process > 0 && lane->process_id == TKS_NO_ID && !lane->is_idle)
        lane->process_id = process;
    if (kind == 'B')
        begin(markers, at, TKS_SPAN_LAYER_CALLS, tks_text(""), rest);
    else if (kind == 'I')
        add_instant(markers, at, tks_text(""), rest);
    else if (kind == 'N' && tks_lex_split_at(&rest, "|", &name))
        add_instant(markers, at, name, rest);
    else if (kind == 'C' && split_at_number(rest, &name, &number))
        add_counter(markers, at, process, name, number);
    else if ((kind == 'S' || kind == 'F') && split_at_number(rest, &name, &number))
        read_async(markers, at, kind, process, name, name, number);
    else if (kind == 'G' || kind == 'H')
        read_on_track(markers, at, kind, process, rest);
}

void tks_markers_finish(const TksMarkers *markers)
{
    tks_spans_finish(markers->spans);
}
