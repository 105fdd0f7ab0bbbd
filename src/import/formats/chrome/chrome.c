/* Chrome's Trace Event JSON. A record's order is its event's offset in the file. */
#include "import/formats/chrome/event.h"
#include "import/text/lex.h"
#include "import/trackers/span-edges.h"
#include "import/trackers/trackers.h"

enum {
    REPARSE_SORT_CALLS = 1,
    MICRO_TO_NANO = 3,
    MAX_KEY_BYTES = 64 << 10,
};

typedef struct {
    TksImport *import;
    TksJsonStream *stream;
    TksChromeEvent *event;
    TksThreads *threads;
    TksSpanEdges *spans;
    GString *key;
    guint64 n_lists;
    gboolean is_container_broken; /* so its closing brace will come as damage */
} Trace;

/* As in JSON Lines, which leaves no room for "traceEvents" further on. */
static gboolean is_object_on_a_line(TksText head)
{
    const char *end = memchr(head.data, '\n', head.length);
    TksText line = tks_text_trim((TksText){head.data, end ? (gsize)(end - head.data) : 0});

    return line.length > 0 && line.data[line.length - 1] == '}';
}

static TksFit probe(const TksProbe *probe)
{
    TksText head = tks_text_trim(probe->head);
    TksText inside;

    if (head.length < 2)
        return TKS_FIT_NONE;
    inside = tks_text_trim((TksText){head.data + 1, head.length - 1});
    if (head.data[0] == '{' && inside.data[0] == '"') {
        if (tks_lex_contains(head, "\"traceEvents\""))
            return TKS_FIT_MAGIC;
        return is_object_on_a_line(probe->head) ? TKS_FIT_REMOTE : TKS_FIT_GENERAL;
    }
    if (head.data[0] == '[' && (inside.data[0] == '{' || inside.data[0] == ']'))
        return tks_lex_contains(head, "\"ph\"") ? TKS_FIT_MAGIC : TKS_FIT_GENERAL;
    return TKS_FIT_NONE;
}

static inline TksText member(const Trace *trace, TksMember which)
{
    return tks_chrome_event_get(trace->event, which);
}

static inline TksPlace place_of(const Trace *trace)
{
    return TKS_OFFSET(trace->event->offset);
}

static inline gboolean parse_time(TksText text, gint64 *nanoseconds)
{
    TksNumber number;

    return tks_number_parse(text.data, text.length, '.', &number) &&
           tks_number_to_int(&number, MICRO_TO_NANO, nanoseconds);
}

static inline guint32 add_event(const Trace *trace, TksText name)
{
    return tks_catalog_add_event(trace->import->catalog, member(trace, TKS_MEMBER_CATEGORY),
                                 name.length ? name : tks_text("(unnamed)"));
}

static inline gboolean add_record(const Trace *trace, const TksRecord *record, GError **error)
{
    return tks_import_add_ordered(trace->import, record, trace->event->offset, place_of(trace),
                                  error);
}

static TksValue find_argument(const Trace *trace, const char *name)
{
    TksFields fields = tks_chrome_event_fields(trace->event);

    return tks_fields_get(
        &fields, tks_interner_find(trace->import->catalog->field_names, tks_text(name)), NULL);
}

static void read_metadata(const Trace *trace)
{
    TksValue name = find_argument(trace, "name");
    TksText process = member(trace, TKS_MEMBER_PROCESS);

    if (name.type != TKS_VALUE_TEXT)
        return;
    if (tks_text_equal(member(trace, TKS_MEMBER_NAME), tks_text("thread_name")))
        tks_threads_name_in(trace->threads, process, member(trace, TKS_MEMBER_THREAD), name.text);
    else if (tks_text_equal(member(trace, TKS_MEMBER_NAME), tks_text("process_name")))
        tks_threads_name_process(trace->threads, process, name.text);
}

/* NAME[ID].SERIES, without the parts that say nothing. */
static TksText name_counter(const Trace *trace, TksText series)
{
    TksText name = member(trace, TKS_MEMBER_NAME);
    GString *key = trace->key;

    key->len = 0;
    tks_bytes_append(key, name);
    if (member(trace, TKS_MEMBER_ID).length > 0) {
        tks_bytes_append(key, tks_text("["));
        tks_bytes_append(key, member(trace, TKS_MEMBER_ID));
        tks_bytes_append(key, tks_text("]"));
    }
    if (!tks_text_equal(series, tks_text("value")) && !tks_text_equal(series, name)) {
        tks_bytes_append(key, tks_text(key->len ? "." : ""));
        tks_bytes_append(key, series);
    }
    return (TksText){key->str, key->len};
}

static gboolean add_counters(const Trace *trace, TksRecord *record, GError **error)
{
    TksFields series = tks_chrome_event_fields(trace->event);
    TksValue value;
    guint32 name;

    if (series.size == 0)
        tks_notes_count(trace->import->notes, "empty-counter", place_of(trace),
                        _("A counter event without a value was skipped."));
    record->fields_size = 0;
    while (tks_fields_next(&series, NULL, &name, &value)) {
        if (value.type == TKS_VALUE_TEXT)
            value = tks_value_parse(value.text, '.');
        tks_record_set_counter(record, &value);
        record->event = add_event(
            trace,
            name_counter(trace, tks_interner_get(trace->import->catalog->field_names, name)));
        if (!add_record(trace, record, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_complete(const Trace *trace, TksRecord *record, GError **error)
{
    TksText duration = member(trace, TKS_MEMBER_DURATION);

    record->kind = duration.length ? TKS_KIND_SPAN : TKS_KIND_OPEN_SPAN;
    if (duration.length && !parse_time(duration, &record->extent))
        record->extent = -1; /* which is skipped with a note */
    record->event = add_event(trace, member(trace, TKS_MEMBER_NAME));
    return add_record(trace, record, error);
}

static inline gboolean add_edge(const Trace *trace, TksRecord *record, gboolean is_begin,
                                TksText key, GError **error)
{
    if (is_begin) {
        record->kind = TKS_KIND_OPEN_SPAN;
        record->event = add_event(trace, member(trace, TKS_MEMBER_NAME));
    }
    key.length = MIN(key.length, MAX_KEY_BYTES);
    return tks_span_edges_add(trace->spans, record, key, trace->event->offset, error);
}

static void add_id_field(const Trace *trace, TksRecord *record)
{
    TksValue id = tks_value_parse(member(trace, TKS_MEMBER_ID), '.');

    if (find_argument(trace, "id").type != TKS_VALUE_MISSING)
        return;
    tks_fields_append(trace->event->fields,
                      tks_catalog_add_field(trace->import->catalog, tks_text("id")), &id);
    tks_record_set_fields(record, trace->event->fields);
}

static void append_to_key(const Trace *trace, TksMember which, gboolean counts)
{
    if (counts)
        tks_bytes_append(trace->key, member(trace, which));
    tks_bytes_append(trace->key, (TksText){"", 1});
}

static gboolean add_async(const Trace *trace, TksRecord *record, char phase, GError **error)
{
    gboolean is_nestable = phase == 'b' || phase == 'e';
    gboolean is_begin = phase == 'b' || phase == 'S';

    trace->key->len = 0;
    tks_bytes_append(trace->key, tks_text(is_nestable ? "b" : "S"));
    append_to_key(trace, TKS_MEMBER_ID, TRUE);
    append_to_key(trace, TKS_MEMBER_PROCESS, trace->event->has_local_id);
    append_to_key(trace, TKS_MEMBER_SCOPE, TRUE);
    append_to_key(trace, TKS_MEMBER_CATEGORY, is_nestable);
    append_to_key(trace, TKS_MEMBER_NAME, TRUE);
    if (is_begin)
        add_id_field(trace, record);
    record->layer = TKS_SPAN_LAYER_ASYNC;
    return add_edge(trace, record, is_begin, (TksText){trace->key->str, trace->key->len}, error);
}

static gboolean add_timed(const Trace *trace, char phase, TksTime time, GError **error)
{
    TksRecord record =
        tks_checkpoint(time, 0,
                       tks_threads_lane_in(trace->threads, member(trace, TKS_MEMBER_PROCESS),
                                           member(trace, TKS_MEMBER_THREAD)));

    tks_record_set_fields(&record, trace->event->fields);
    switch (phase) {
    case 'X':
        return add_complete(trace, &record, error);
    case 'B':
    case 'E':
        return add_edge(trace, &record, phase == 'B', member(trace, TKS_MEMBER_NAME), error);
    case 'b':
    case 'e':
    case 'S':
    case 'F':
        return add_async(trace, &record, phase, error);
    case 'C':
        return add_counters(trace, &record, error);
    default:
        add_id_field(trace, &record);
        record.event = add_event(trace, member(trace, TKS_MEMBER_NAME));
        return add_record(trace, &record, error);
    }
}

static gboolean add_trace_event(const Trace *trace, GError **error)
{
    TksText letters = member(trace, TKS_MEMBER_PHASE);
    char phase = letters.length == 1 && letters.data[0] ? letters.data[0] : '?';
    TksNotes *notes = trace->import->notes;
    TksTime time;

    if (phase == 'M')
        read_metadata(trace);
    else if (letters.length == 0)
        tks_notes_count(notes, "no-phase", place_of(trace),
                        _("An object without “ph” is no trace event, and was skipped."));
    else if (!strchr("XBEbeSFCiIRnTp", phase))
        tks_notes_count(notes, "other-phase", place_of(trace),
                        _("An event that is no span, instant or counter, such as a flow or an "
                          "object, was skipped."));
    else if (!parse_time(member(trace, TKS_MEMBER_TIME), &time))
        tks_notes_count(notes, "bad-time", place_of(trace),
                        _("An event whose “ts” is absent or no time was skipped."));
    else
        return add_timed(trace, phase, time, error);
    return TRUE;
}

static void note_other_value(const Trace *trace)
{
    tks_notes_count(trace->import->notes, "other-value", place_of(trace),
                    _("A value that is no trace event was skipped. The offset is that of the event "
                      "before it."));
}

/* An end that was lost here must not let a later one close the wrong span. */
static gboolean pass_damage(const Trace *trace, GError **error)
{
    tks_notes_count(trace->import->notes, "damaged-json",
                    TKS_OFFSET(tks_json_stream_offset(trace->stream)),
                    _("The JSON is damaged. It was skipped up to the next event, and the spans "
                      "that were open there have no end."));
    return tks_span_edges_flush(trace->spans, error);
}

static gboolean pass_broken_event(const Trace *trace, GError **error)
{
    if (tks_json_stream_current(trace->stream)->type != TKS_TOKEN_END)
        return pass_damage(trace, error);
    tks_notes_count(trace->import->notes, "cut-off", place_of(trace),
                    _("The file stops inside an event, which was skipped."));
    return TRUE;
}

/* Reads the array that the current token starts, up to its end or a break. An array within it is a
 * further run, appended to one that never closed its own. */
static gboolean read_events(Trace *trace, GError **error)
{
    trace->n_lists++;
    for (guint depth = 1; depth > 0;) {
        const TksToken *token = tks_json_stream_next(trace->stream);

        if (token->type == TKS_TOKEN_OBJECT) {
            if (!tks_chrome_event_read(trace->event, trace->stream))
                return pass_broken_event(trace, error);
            if (!add_trace_event(trace, error))
                return FALSE;
        } else if (tks_token_is_break(token)) {
            /* After a final comma, the bracket comes as damage. */
            return token->type == TKS_TOKEN_END || tks_token_is(token, "]") ||
                   pass_damage(trace, error);
        } else if (token->type == TKS_TOKEN_ARRAY) {
            depth++;
        } else if (token->type == TKS_TOKEN_ARRAY_END) {
            depth--;
        } else {
            note_other_value(trace);
        }
    }
    return TRUE;
}

static gboolean read_container(Trace *trace, GError **error)
{
    TksJsonStream *stream = trace->stream;
    guint64 n_lists = trace->n_lists;
    const TksToken *token;

    while ((token = tks_json_stream_next(stream))->type == TKS_TOKEN_KEY) {
        gboolean is_list = tks_token_is(token, "traceEvents");
        gboolean is_kernel_text = tks_token_is(token, "systemTraceEvents");

        token = tks_json_stream_next(stream);
        if (is_kernel_text && token->type == TKS_TOKEN_STRING && token->length > 0)
            tks_notes_add(trace->import->notes, "system-trace", 1,
                          _("The kernel trace in “systemTraceEvents” was skipped."));
        if (is_list && token->type == TKS_TOKEN_ARRAY) {
            if (!read_events(trace, error))
                return FALSE;
            if ((trace->is_container_broken = tks_token_is_break(tks_json_stream_current(stream))))
                return TRUE;
        } else if (!tks_json_stream_skip(stream)) {
            break;
        }
    }
    if (tks_json_stream_current(stream)->type != TKS_TOKEN_DAMAGE) {
        if (trace->n_lists == n_lists)
            note_other_value(trace);
        return TRUE;
    }
    trace->is_container_broken = TRUE;
    if (trace->n_lists > 0)
        return pass_damage(trace, error);
    tks_notes_count(trace->import->notes, "damaged-start",
                    TKS_OFFSET(tks_json_stream_offset(stream)),
                    _("The JSON is damaged before its events, so the first may be missing."));
    return TRUE;
}

static gboolean read_top_value(Trace *trace, const TksToken *token, GError **error)
{
    if (token->type == TKS_TOKEN_ARRAY)
        return read_events(trace, error);
    if (token->type == TKS_TOKEN_OBJECT)
        return read_container(trace, error);
    if (token->type != TKS_TOKEN_DAMAGE)
        note_other_value(trace);
    else if (!trace->is_container_broken || !tks_token_is(token, "}"))
        return pass_damage(trace, error);
    return TRUE;
}

static gboolean read_trace(TksImport *import, GError **error)
{
    g_autoptr(TksJsonStream) stream = tks_json_stream_new(import->input);
    g_autoptr(TksChromeEvent) event = tks_chrome_event_new(import->catalog);
    g_autoptr(TksTrackers) trackers = tks_trackers_new(import);
    g_autoptr(TksSpanEdges) spans = tks_span_edges_new(&trackers->sink, REPARSE_SORT_CALLS);
    g_autoptr(GString) key = g_string_new(NULL);
    Trace trace = {import, stream, event, trackers->threads, spans, key, 0, FALSE};
    const TksToken *token;

    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    while ((token = tks_json_stream_next(stream))->type != TKS_TOKEN_END)
        if (!read_top_value(&trace, token, error))
            return FALSE;
    if (trace.n_lists == 0)
        return tks_fail(error, TKS_ERROR_UNKNOWN,
                        _("This JSON is neither an array of trace events nor an object with "
                          "“traceEvents”. Give its format with --format or, if each line is a "
                          "record, a --pattern."));
    tks_json_stream_note_limits(stream, import->notes);
    return tks_span_edges_flush(spans, error) && tks_trackers_finish(trackers, error);
}

const TksFormat tks_format_chrome_json = {"chrome-json", TRUE, probe, read_trace};
