/* Chrome's Trace Event JSON. A record's order is its event's offset in the file. */
#include "import/formats/chrome/event.h"
#include "import/formats/linux/readers.h"
#include "import/reader/reader.h"
#include "import/text/heading.h"
#include "import/text/lex.h"
#include "import/trackers/span-edges.h"
#include "import/trackers/trackers.h"

enum {
    REPARSE_SORT_CALLS = 1,
    REPARSE_REPAIR = 2,
    MICRO_TO_NANO = 3,
    NANO = 9,
    MAX_KEY_BYTES = 64 << 10,
};

typedef struct {
    TksImport *import;
    TksJsonStream *stream;
    TksChromeEvent *event;
    TksTrackers *trackers;
    TksSpanEdges *spans;
    GString *key;
    GByteArray *kernel_text;
    int time_shift; /* the decimal places from the file's unit to ticks */
    TksTime origin; /* the time that our own export wrote as 0 */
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
        if (tks_lex_contains(head, "\"traceEvents\"") ||
            tks_lex_contains(head, "\"" TKS_JSON_TRACE_KEY "\""))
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

static inline gboolean parse_time(const Trace *trace, TksText text, gint64 *ticks)
{
    TksNumber number;

    return tks_number_parse(text.data, text.length, '.', &number) &&
           tks_number_to_int(&number, trace->time_shift, ticks);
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
        tks_threads_name_in(trace->trackers->threads, process, member(trace, TKS_MEMBER_THREAD),
                            name.text);
    else if (tks_text_equal(member(trace, TKS_MEMBER_NAME), tks_text("process_name")))
        tks_threads_name_process(trace->trackers->threads, process, name.text);
}

/* NAME[ID].SERIES, without the parts that say nothing, such as the id that our own export
 * adds for other viewers. */
static TksText name_counter(const Trace *trace, TksText series)
{
    TksText name = member(trace, TKS_MEMBER_NAME);
    GString *key = trace->key;

    key->len = 0;
    tks_bytes_append(key, name);
    if (member(trace, TKS_MEMBER_ID).length > 0 &&
        !tks_lex_is(member(trace, TKS_MEMBER_SCOPE), "tickscope")) {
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
    if (duration.length && !parse_time(trace, duration, &record->extent))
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

/* Unless an argument has that name. */
static inline void add_member_field(const Trace *trace, TksRecord *record, TksMember which,
                                    const char *name)
{
    if (member(trace, which).length == 0)
        return;
    tks_add_field_once(trace->import->catalog, trace->event->fields, tks_text(name),
                       tks_value_parse(member(trace, which), '.'));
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
        add_member_field(trace, record, TKS_MEMBER_ID, "id");
    record->layer = TKS_SPAN_LAYER_ASYNC;
    return add_edge(trace, record, is_begin, (TksText){trace->key->str, trace->key->len}, error);
}

static gboolean add_flow_point(const Trace *trace, const TksMoment *at, TksFlowPoint point,
                               GError **error)
{
    TksText name = member(trace, TKS_MEMBER_NAME);

    return tks_links_add_point(trace->trackers->links, point, at,
                               (TksText){trace->key->str, MIN(trace->key->len, MAX_KEY_BYTES)},
                               name.length ? name : tks_text("(unnamed)"), trace->event->offset,
                               error);
}

static gboolean add_flow(const Trace *trace, const TksMoment *at, char phase, GError **error)
{
    trace->key->len = 0;
    append_to_key(trace, TKS_MEMBER_ID, TRUE);
    append_to_key(trace, TKS_MEMBER_PROCESS, trace->event->has_local_id);
    append_to_key(trace, TKS_MEMBER_SCOPE, TRUE);
    append_to_key(trace, TKS_MEMBER_CATEGORY, TRUE);
    return add_flow_point(trace, at,
                          phase == 's'   ? TKS_FLOW_START
                          : phase == 't' ? TKS_FLOW_STEP
                                         : TKS_FLOW_END,
                          error);
}

static gboolean is_set(const Trace *trace, TksMember flag)
{
    return tks_lex_is(member(trace, flag), "true") || tks_lex_is(member(trace, flag), "1");
}

/* A span or an instant that is a point of a flow itself, at its start. */
static gboolean add_bound_flow(const Trace *trace, const TksMoment *at, GError **error)
{
    gboolean arrives = is_set(trace, TKS_MEMBER_FLOW_IN);
    gboolean leaves = is_set(trace, TKS_MEMBER_FLOW_OUT);

    if (!arrives && !leaves)
        return TRUE;
    trace->key->len = 0;
    append_to_key(trace, TKS_MEMBER_BIND_ID, TRUE);
    return add_flow_point(trace, at,
                          !arrives ? TKS_FLOW_START
                          : leaves ? TKS_FLOW_STEP
                                   : TKS_FLOW_BRANCH,
                          error);
}

static gboolean add_timed(const Trace *trace, char phase, TksTime time, GError **error)
{
    TksRecord record = tks_checkpoint(time, 0,
                                      tks_threads_lane_in(trace->trackers->threads,
                                                          member(trace, TKS_MEMBER_PROCESS),
                                                          member(trace, TKS_MEMBER_THREAD)));
    TksMoment at = {time, record.lane, TKS_NO_CPU};

    if (member(trace, TKS_MEMBER_BIND_ID).length > 0 && !add_bound_flow(trace, &at, error))
        return FALSE;
    tks_record_set_fields(&record, trace->event->fields);
    switch (phase) {
    case 's':
    case 't':
    case 'f':
        return add_flow(trace, &at, phase, error);
    case 'X':
        add_member_field(trace, &record, TKS_MEMBER_THREAD_DURATION, "tdur");
        return add_complete(trace, &record, error);
    case 'B':
    case 'E':
        add_member_field(trace, &record, TKS_MEMBER_THREAD_TIME, "tts");
        return add_edge(trace, &record, phase == 'B', member(trace, TKS_MEMBER_NAME), error);
    case 'b':
    case 'e':
    case 'S':
    case 'F':
        return add_async(trace, &record, phase, error);
    case 'C':
        return add_counters(trace, &record, error);
    default:
        add_member_field(trace, &record, TKS_MEMBER_ID, "id");
        record.event = add_event(trace, member(trace, TKS_MEMBER_NAME));
        return add_record(trace, &record, error);
    }
}

/* Without this begin or end, a later end might close the wrong span. */
static gboolean pass_untimed(const Trace *trace, char phase, GError **error)
{
    tks_notes_count(trace->import->notes, "bad-time", place_of(trace),
                    _("An event whose “ts” is absent or no time was skipped."));
    return (phase != 'B' && phase != 'E') || tks_span_edges_flush(trace->spans, error);
}

static gboolean add_trace_event(const Trace *trace, GError **error)
{
    TksText letters = member(trace, TKS_MEMBER_PHASE);
    char phase = letters.length == 1 && letters.data[0] ? letters.data[0] : '?';
    TksNotes *notes = trace->import->notes;
    TksTime time;

    if (trace->event->is_empty)
        return TRUE;
    if (phase == 'M')
        read_metadata(trace);
    else if (letters.length == 0)
        tks_notes_count(notes, "no-phase", place_of(trace),
                        _("An object without “ph” is no trace event, and was skipped."));
    else if (!strchr("XBEbeSFCiIRnTpstf", phase))
        tks_notes_count(notes, "other-phase", place_of(trace),
                        _("An event that is no span, instant, counter or flow, such as an "
                          "object, was skipped."));
    else if (!parse_time(trace, member(trace, TKS_MEMBER_TIME), &time) ||
             __builtin_add_overflow(time, trace->origin, &time))
        return pass_untimed(trace, phase, error);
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

/* Damage within an event may be no more than a writer's bad habit. */
static gboolean try_repairs(const Trace *trace, GError **error)
{
    if (trace->import->reparse_flags & REPARSE_REPAIR)
        return TRUE;
    trace->import->reparse_flags |= REPARSE_REPAIR;
    return tks_import_read_again(error);
}

static gboolean pass_broken_event(const Trace *trace, GError **error)
{
    if (tks_json_stream_current(trace->stream)->type != TKS_TOKEN_END)
        return try_repairs(trace, error) && pass_damage(trace, error);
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

static void keep_kernel_text(const Trace *trace, TksText text)
{
    gsize room = TKS_JSON_MAX_TRACE_BYTES - MIN(trace->kernel_text->len, TKS_JSON_MAX_TRACE_BYTES);

    if (text.length > room) {
        for (text.length = room; text.length > 0 && text.data[text.length - 1] != '\n';)
            text.length--;
        tks_notes_add(trace->import->notes, "cut-short", 1,
                      _("Only the first 256 MiB of “systemTraceEvents” were read."));
    }
    g_byte_array_append(trace->kernel_text, (const guint8 *)text.data, (guint)text.length);
    g_byte_array_append(trace->kernel_text, (const guint8 *)"\n", text.length > 0);
}

static gboolean read_container(Trace *trace, GError **error)
{
    TksJsonStream *stream = trace->stream;
    guint64 n_lists = trace->n_lists;
    const TksToken *token;

    while ((token = tks_json_stream_next(stream))->type == TKS_TOKEN_KEY) {
        gboolean is_list = tks_token_is(token, "traceEvents");
        gboolean is_kernel_text = tks_token_is(token, TKS_JSON_TRACE_KEY);
        gboolean is_origin = tks_token_is(token, "tickscopeOriginNs");

        token = tks_json_stream_next(stream);
        if (is_origin && !tks_parse_int(token->data, token->length, &trace->origin))
            trace->origin = 0;
        if (is_kernel_text && token->type == TKS_TOKEN_STRING)
            keep_kernel_text(trace, tks_token_text(token));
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
    if (!try_repairs(trace, error))
        return FALSE;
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

/* The format has microseconds, but firmware often writes its own ticks. */
static gboolean choose_clock(Trace *trace, GError **error)
{
    const char *unit = tks_import_use(trace->import, time_unit);
    TksClock *clock = &trace->import->catalog->clock;
    TksScale scale = {TKS_SCALE_SECONDS, MICRO_TO_NANO - NANO};

    if (unit && !tks_scale_parse(unit, &scale))
        return tks_fail_for_option(error, TKS_ERROR_USAGE, "time-unit",
                                   _("--time-unit must be s, ms, us, ns, ticks or cycles."));
    *clock = TKS_CLOCK_NANOSECONDS;
    if (scale.kind == TKS_SCALE_SECONDS)
        trace->time_shift = scale.exponent + NANO;
    else
        *clock = (TksClock){scale.kind == TKS_SCALE_CYCLES ? TKS_TICK_CYCLE : TKS_TICK_PLAIN, 0, 1};
    return TRUE;
}

/* The kernel's text comes last, so that its losses cut none of the program's spans. */
static gboolean finish(const Trace *trace, GError **error)
{
    g_autoptr(GBytes) text = g_bytes_new_static(trace->kernel_text->data, trace->kernel_text->len);

    if (!tks_span_edges_flush(trace->spans, error) ||
        !tks_links_join_points(trace->trackers->links, error))
        return FALSE;
    if (trace->kernel_text->len > 0 && trace->import->catalog->clock.kind == TKS_TICK_TIME)
        return tks_ftrace_add_text(trace->trackers, text, error);
    if (trace->kernel_text->len > 0)
        tks_notes_add(trace->import->notes, "system-trace", 1,
                      _("The kernel trace in “systemTraceEvents” was skipped, since it does not "
                        "count the same ticks."));
    return tks_trackers_finish(trace->trackers, error);
}

static gboolean read_trace(TksImport *import, GError **error)
{
    g_autoptr(TksJsonStream) stream =
        tks_json_stream_new(import->input, (import->reparse_flags & REPARSE_REPAIR) != 0);
    g_autoptr(TksChromeEvent) event = tks_chrome_event_new(import->catalog);
    g_autoptr(TksTrackers) trackers = tks_trackers_new(import);
    g_autoptr(TksSpanEdges) spans = tks_span_edges_new(&trackers->sink, REPARSE_SORT_CALLS);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GByteArray) kernel_text = g_byte_array_new();
    Trace trace = {import, stream, event, trackers, spans, key, .kernel_text = kernel_text};
    const TksToken *token;

    if (!choose_clock(&trace, error))
        return FALSE;
    tks_span_edges_subtract(spans, "tts", "tdur");
    while ((token = tks_json_stream_next(stream))->type != TKS_TOKEN_END)
        if (!read_top_value(&trace, token, error))
            return FALSE;
    if (trace.n_lists == 0 && kernel_text->len == 0)
        return tks_fail_for_option(
            error, TKS_ERROR_UNKNOWN, "format",
            _("This JSON is neither an array of trace events nor an object with "
              "“traceEvents”. Give its format with --format or, if each line is a "
              "record, a --pattern."));
    tks_json_stream_note_limits(stream, import->notes);
    return finish(&trace, error);
}

const TksFormat tks_format_chrome_json = {"chrome-json", TRUE, probe, read_trace};
