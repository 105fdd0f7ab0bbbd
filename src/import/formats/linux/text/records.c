#include "import/formats/linux/text/records.h"

#include "base/text-hash.h"
#include "import/formats/linux/event-format.h"
#include "import/formats/linux/text/events.h"
#include "import/text/lex.h"

#define MARKER_FUNCTION "tracing_mark_write"

enum {
    GRAPH_INDENT = 2,
    KEPT_FLAGS_BITS = 7,
};

/* A column of flags, and its fields. */
typedef struct {
    char text[8];
    gsize length;
    GString *packed; /* NULL in a free place */
} KeptFlags;

typedef struct {
    TksText name; /* the catalog's */
    guint32 number;
} FieldName;

typedef struct {
    guint32 number;
    GArray *fields; /* FieldName: those of its last record, which the next is likely to have */
} Event;

struct TksTextRecords {
    TksDeriver *deriver;
    TksImport *import;
    TksPayloadReader *payloads;
    TksInterner *names;
    GArray *events; /* Event by name */
    GString *packed;
    KeptFlags flags[1 << KEPT_FLAGS_BITS]; /* by a hash of the text */

    /* Of the line at hand. */
    TksMoment at;
    TksText event;
    TksText text;
    GString *spelled; /* holds the event's name where the line does not */
    TksTextFields fields;
};

static void clear_event(gpointer event)
{
    g_array_unref(((Event *)event)->fields);
}

TksTextRecords *tks_text_records_new(TksDeriver *deriver)
{
    TksTextRecords *records = g_new0(TksTextRecords, 1);

    records->deriver = deriver;
    records->import = deriver->trackers->sink.import;
    records->payloads = tks_payload_reader_new();
    records->names = tks_interner_new();
    records->events = g_array_new(FALSE, FALSE, sizeof(Event));
    g_array_set_clear_func(records->events, clear_event);
    records->packed = g_string_new(NULL);
    records->spelled = g_string_new(NULL);
    return records;
}

void tks_text_records_free(TksTextRecords *records)
{
    for (guint i = 0; i < G_N_ELEMENTS(records->flags); i++)
        if (records->flags[i].packed)
            g_string_free(records->flags[i].packed, TRUE);
    tks_payload_reader_free(records->payloads);
    tks_interner_free(records->names);
    g_array_unref(records->events);
    g_string_free(records->packed, TRUE);
    g_string_free(records->spelled, TRUE);
    g_free(records);
}

static void read_marker(TksTextRecords *records, TksText payload)
{
    /* trace-cmd puts the writing function first, or its address, or with -R both as fields. */
    if (!tks_lex_is(records->event, "print") ||
        !(tks_text_has_prefix(payload, "ip=") ? tks_lex_split_at(&payload, " buf=", NULL)
                                              : tks_lex_split_at(&payload, ": ", NULL)))
        payload = records->text;
    records->event = tks_text("print");
    tks_text_fields_add(&records->fields, tks_text("buf"), tks_value_text(payload));
}

/* "name() {", "name();" or "}", perhaps with the function's name and result in a comment. */
static void read_call(TksTextRecords *records, const TksTraceLine *line)
{
    TksCalls *calls = records->deriver->calls;
    TksText call = tks_text_trim(line->body);
    gint64 indent = call.data - line->body.data;
    TksText rest = call;
    TksText name;

    records->text = call;
    records->event = tks_text(tks_lex_char(&rest, '}') ? "funcgraph_exit" : "funcgraph_entry");
    if (rest.length < call.length) {
        tks_lex_literal(&rest, " /* ");
        name = tks_lex_until(&rest, ' ');
        if (memchr(name.data, '=', name.length))
            name.length = 0;
        tks_calls_exit(calls, &records->at, indent,
                       name.length > 0 ? tks_calls_event(calls, name) : TKS_NONE, line->duration);
    } else {
        name = tks_lex_until(&rest, '(');
        name = tks_lex_until(&name, ' '); /* without its module */
        tks_calls_enter(calls, &records->at, indent, tks_calls_event(calls, name));
        if (tks_lex_split_at(&rest, ");", NULL))
            tks_calls_exit(calls, &records->at, indent, TKS_NONE, line->duration);
    }
    if (name.length > 0)
        tks_text_fields_add(&records->fields, tks_text("func"), tks_value_text(name));
    tks_text_fields_add(&records->fields, tks_text("depth"),
                        tks_value_int(MAX(indent / GRAPH_INDENT - 1, 0)));
}

/* "name (depth) <- caller", from a trace-cmd that does not draw this event as part of the graph. */
static void read_raw_entry(TksTextRecords *records, TksText payload)
{
    TksCalls *calls = records->deriver->calls;
    TksText name = tks_lex_word(&payload);
    gint32 depth;

    if (!tks_lex_past(&payload, "(") || !tks_lex_id(&payload, &depth))
        return;
    tks_calls_enter(calls, &records->at, ((gint64)depth + 1) * GRAPH_INDENT,
                    tks_calls_event(calls, name));
    tks_text_fields_add(&records->fields, tks_text("func"), tks_value_text(name));
    tks_text_fields_add(&records->fields, tks_text("depth"), tks_value_int(depth));
}

/* trace-cmd's --ts-diff puts "(+123)" first. */
static TksText skip_time_difference(TksText body)
{
    TksText rest = body;

    if (tks_lex_literal(&rest, "(+") && tks_lex_digits(&rest).length > 0 &&
        tks_lex_char(&rest, ')'))
        return tks_text_trim(rest);
    return body;
}

/* The marker's function may have a compiler's suffix, or an offset or address from the options
 * sym-offset and sym-addr. */
static void skip_symbol_suffix(TksText *text)
{
    if (tks_text_has_prefix(*text, ".") || tks_text_has_prefix(*text, "+0x") ||
        tks_text_has_prefix(*text, " <"))
        tks_lex_until(text, ':');
}

/* The tracers' own records: "#1 context irq timer_latency ...", and "0:120:R   + [003] ..." or
 * "0:120:R ==> [003] ..." for a wake-up or a switch. NULL for any other. */
static const char *find_tracer_event(TksText body)
{
    gint64 number;

    if (tks_lex_char(&body, '#'))
        return tks_lex_contains(body, " timer_latency ") ? "timerlat" : NULL;
    if (tks_lex_digits(&body).length == 0 || !tks_lex_char(&body, ':'))
        return NULL;
    tks_lex_blanks(&body);
    tks_lex_char(&body, '-');
    if (!tks_lex_count(&body, &number) || !tks_lex_char(&body, ':') ||
        tks_lex_word(&body).length != 1)
        return NULL;
    tks_lex_blanks(&body);
    return tks_text_has_prefix(body, "+ [")     ? "sched_wakeup"
           : tks_text_has_prefix(body, "==> [") ? "sched_switch"
                                                : NULL;
}

/* The kernel prints some events without their names. Returns the payload. */
static TksText find_event(TksTextRecords *records, TksText body, const char *otherwise)
{
    TksText rest = body;
    TksText word = tks_lex_identifier(&rest);
    gboolean is_exit = tks_lex_literal(&rest, " -> ");
    const char *own = find_tracer_event(body);

    records->text = body;
    if (own) {
        records->event = tks_text(own);
        return body;
    }
    if (tks_lex_is(word, MARKER_FUNCTION))
        skip_symbol_suffix(&rest);
    if (!is_exit && word.length > 0 && tks_lex_char(&rest, ':')) {
        records->event = word;
        return records->text = tks_text_trim(rest);
    }
    if ((is_exit || tks_text_has_prefix(rest, "(")) && tks_lex_literal(&word, "sys_")) {
        g_string_printf(records->spelled, "sys_%s_%.*s", is_exit ? "exit" : "enter",
                        (int)word.length, word.data);
        records->event = (TksText){records->spelled->str, records->spelled->len};
        return rest;
    }
    rest = body;
    if (tks_text_has_prefix(body, "<stack trace>"))
        otherwise = "kernel_stack";
    else if (tks_text_has_prefix(body, "<user stack trace>"))
        otherwise = "user_stack";
    else if (!memchr(body.data, ' ', body.length) || tks_lex_split_at(&rest, " <-", NULL))
        otherwise = g_str_equal(otherwise, MARKER_FUNCTION) ? otherwise : "function";
    records->event = tks_text(otherwise);
    return body;
}

static void read_event(TksTextRecords *records, TksTraceLine *line, const char *otherwise)
{
    TksText payload = find_event(records, skip_time_difference(line->body), otherwise);
    TksText event = records->event;

    if (tks_lex_is(event, MARKER_FUNCTION) || tks_lex_is(event, "print") ||
        tks_lex_is(event, "0")) {
        read_marker(records, payload);
        return;
    }
    if (tks_lex_is(event, "fgraph_retaddr_entry") && tks_lex_literal(&payload, "--> ")) {
        read_raw_entry(records, payload);
        return;
    }
    if ((tks_text_has_prefix(event, "funcgraph_") || tks_lex_is(event, "fgraph_retaddr_entry")) &&
        memchr(payload.data, '|', payload.length)) {
        line->body = payload;
        tks_trace_line_take_graph_columns(line);
        read_call(records, line);
        return;
    }
    tks_payload_reader_read(records->payloads, event, payload, &records->fields);
}

/* A function graph shows other events as comments. */
static void read_graph(TksTextRecords *records, TksTraceLine *line)
{
    TksText comment = tks_text_trim(line->body);

    if (!tks_lex_literal(&comment, "/* ")) {
        read_call(records, line);
        return;
    }
    if (comment.length >= 2 && memcmp(comment.data + comment.length - 2, "*/", 2) == 0)
        comment.length -= 2;
    line->body = tks_text_trim(comment);
    read_event(records, line, MARKER_FUNCTION);
}

static const Event *event_named(TksTextRecords *records, TksText name)
{
    guint32 index = tks_interner_add(records->names, name);

    if (index == records->events->len) {
        Event event = {tks_catalog_add_event(records->import->catalog,
                                             tks_text(tks_text_event_system(name)), name),
                       g_array_new(FALSE, TRUE, sizeof(FieldName))};

        g_array_append_val(records->events, event);
    }
    return &g_array_index(records->events, Event, index);
}

static inline void pack(const TksTextRecords *records, FieldName *last, TksText name,
                        const TksValue *value)
{
    TksCatalog *catalog = records->import->catalog;

    if (!last->name.data || !tks_text_is_same(last->name, name)) {
        last->number = tks_catalog_add_field(catalog, name);
        last->name = tks_interner_get(catalog->field_names, last->number);
    }
    tks_fields_append(records->packed, last->number, value);
}

/* A trace has few different ones. */
static const GString *pack_flags(TksTextRecords *records, TksText flags)
{
    guint32 hash = 0;
    TksTextFields fields;
    KeptFlags *kept;

    flags.length = MIN(flags.length, sizeof kept->text);
    for (gsize i = 0; i < flags.length; i++)
        hash = hash * 31 + (guchar)flags.data[i];
    kept = &records->flags[hash * 0x9e3779b9U >> (32 - KEPT_FLAGS_BITS)];
    if (kept->packed && tks_text_is_same(flags, (TksText){kept->text, kept->length}))
        return kept->packed;
    kept->packed = kept->packed ? g_string_truncate(kept->packed, 0) : g_string_new(NULL);
    kept->length = flags.length;
    memcpy(kept->text, flags.data, flags.length);
    fields.count = 0;
    tks_text_fields_add_flags(&fields, flags);
    for (guint i = 0; i < fields.count; i++)
        tks_fields_append(kept->packed,
                          tks_catalog_add_field(records->import->catalog, fields.items[i].name),
                          &fields.items[i].value);
    return kept->packed;
}

static void pack_fields(TksTextRecords *records, GArray *last_names, const TksTraceLine *line)
{
    const TksTextFields *fields = &records->fields;
    GString *packed = g_string_truncate(records->packed, 0);
    TksValue thread = tks_value_int(line->thread);
    TksValue text = tks_value_text(records->text);
    FieldName *last;

    if (last_names->len < fields->count + 2)
        g_array_set_size(last_names, fields->count + 2);
    last = &g_array_index(last_names, FieldName, 0);
    for (guint i = 0; i < fields->count; i++) {
        pack(records, last++, fields->items[i].name, &fields->items[i].value);
        if (tks_lex_is(fields->items[i].name, TKS_FIELD_TEXT))
            text.type = TKS_VALUE_MISSING;
    }
    if (line->thread != TKS_UNKNOWN_THREAD)
        pack(records, last++, tks_text("common_pid"), &thread);
    if (line->flags.length > 0) {
        const GString *flags = pack_flags(records, line->flags);

        tks_bytes_append(packed, (TksText){flags->str, flags->len});
    }
    pack(records, last, tks_text(TKS_FIELD_TEXT), &text);
}

gboolean tks_text_records_add(TksTextRecords *records, TksTraceLine *line, TksPlace place,
                              GError **error)
{
    TksTrackers *trackers = records->deriver->trackers;
    guint64 order = tks_import_take_order(records->import);
    const Event *event;
    TksRecord record;

    trackers->sink.place = place;
    trackers->sink.step = MAX(line->step, 1);
    records->at = (TksMoment){
        line->time, tks_threads_lane(trackers->threads, line->thread, line->cpu), line->cpu};
    records->fields.count = 0;
    tks_threads_offer_name(trackers->threads, line->thread, line->name);
    if (line->process > 0 && line->thread > 0)
        tks_catalog_lane(records->import->catalog, records->at.lane)->process_id = line->process;
    if (line->kind == TKS_LINE_GRAPH)
        read_graph(records, line);
    else
        read_event(records, line, "message");
    event = event_named(records, records->event);
    pack_fields(records, event->fields, line);
    record = (TksRecord){
        .time = line->time, .event = event->number, .lane = records->at.lane, .cpu = line->cpu};
    tks_record_set_fields(&record, records->packed);
    tks_deriver_add(records->deriver, &record);
    return tks_import_add_ordered(records->import, &record, order, place, error);
}
