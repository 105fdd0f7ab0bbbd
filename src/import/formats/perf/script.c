/* `perf script`: a line for each sample, then any call chain. */
#include "import/formats/linux/deriver.h"
#include "import/formats/linux/text/events.h"
#include "import/formats/perf/script-line.h"
#include "import/linux/print-formats.h"
#include "import/reader/reader.h"
#include "import/text/known-heads.h"
#include "import/text/lex.h"
#include "store/write/sorter.h"

enum {
    REPARSE_HAS_SWITCHES = 1,
    PROBED_LINES = 200,
    MAX_STACK_BYTES = 1 << 20,
};

typedef struct {
    TksImport *import;
    TksThreads *threads;
    TksDeriver *deriver;
    TksSorter *tracepoints; /* NULL while the samples come in order */
    TksInterner *commands;
    TksPayloadReader *payloads;
    TksIntMap command_of; /* by lane */
    GArray *latest;       /* TksTime, by CPU plus 1 */
    gboolean has_sample;  /* that waits for its call chain */
    gboolean is_tracepoint;
    gboolean has_untimed_frames;
    TksRecord sample;
    TksPlace place;
    GString *fields;
    GString *own_frame; /* what followed the event on the sample's line */
    GString *stack;
    TksKnownHeads heads;
} Script;

/* A thread's name may start with "#" too. */
static gboolean is_remark(TksText line)
{
    TksScriptHeader header;

    return tks_text_trim(line).length == 0 ||
           (line.data[0] == '#' && !tks_script_parse_header(line, &header));
}

/* "ADDRESS SYMBOL (OBJECT)", alone or after an event's name. */
static gboolean ends_in_frame(TksText line)
{
    TksText address, symbol, object;

    tks_lex_past(&line, ":  ");
    return tks_script_parse_frame(line, &address, &symbol, &object) && address.length >= 3 &&
           (tks_text_has_prefix(object, "/") || tks_text_has_prefix(object, "["));
}

static TksFit probe(const TksProbe *probe)
{
    guint n_samples = 0, n_others = 0, n_frames = 0;
    TksText head = probe->head;
    TksText line;
    TksScriptHeader header;

    while (probe->is_text && n_samples + n_others < PROBED_LINES &&
           tks_text_next_line(&head, &line)) {
        if (is_remark(line))
            continue;
        if (tks_script_parse_header(line, &header))
            n_samples++;
        else if (ends_in_frame(line))
            n_frames++;
        else
            n_others += !g_ascii_isspace(line.data[0]);
    }
    if (n_samples == 0)
        return n_frames > 0 && n_frames >= n_others ? TKS_FIT_GENERAL : TKS_FIT_NONE;
    return n_samples > n_others / 4 ? TKS_FIT_SPECIFIC : TKS_FIT_NONE;
}

static void add_field(Script *script, TksText name, TksValue value)
{
    tks_add_field_once(script->import->catalog, script->fields, name, value);
}

/* In the middle, since both the root and the leaf say where the time went. */
static void shorten_stack(Script *script)
{
    GString *stack = script->stack;
    const char *from = strstr(stack->str + stack->len / 4, " < ");
    const char *to = strstr(stack->str + stack->len / 4 * 3, " < ");
    gssize at = from ? from - stack->str : 0;

    if (!from || !to)
        return;
    g_string_insert(g_string_erase(stack, at, to - from), at, " < […]");
    tks_notes_count(script->import->notes, "long-stack", script->place,
                    _("A call chain of more than 1 MiB lost frames from its middle."));
}

static gboolean add_frame(Script *script, TksText text)
{
    TksText address, symbol, object;

    if (!tks_script_parse_frame(text, &address, &symbol, &object))
        return FALSE;
    if (script->stack->len == 0) {
        add_field(script, tks_text("ip"), tks_value_text(address));
        add_field(script, tks_text("symbol"), tks_value_text(symbol));
        add_field(script, tks_text("object"), tks_value_text(object));
    }
    if (symbol.length == 0)
        symbol = address;
    if (script->stack->len > MAX_STACK_BYTES)
        shorten_stack(script);
    g_string_append(script->stack, script->stack->len ? " < " : "");
    g_string_append_len(script->stack, symbol.data,
                        (gssize)MIN(symbol.length, MAX_STACK_BYTES / 8));
    return TRUE;
}

static void add_tracepoint_fields(Script *script, TksText event, TksText text)
{
    TksTextFields fields;

    fields.count = 0;
    tks_payload_reader_read(script->payloads, event, text, &fields);
    add_field(script, tks_text("text"), tks_value_text(text));
    for (guint i = 0; i < fields.count; i++)
        add_field(script, fields.items[i].name, fields.items[i].value);
    if (tks_lex_is(event, "print") && tks_lex_past(&text, ": "))
        add_field(script, tks_text("buf"), tks_value_text(text));
}

/* "sched:sched_switch" is a tracepoint, but "cycles:u" has a modifier. */
static TksText take_system(TksText *event)
{
    TksText name = *event;
    TksText system = tks_lex_field(&name, ':');

    for (gsize i = 0; i < name.length && !tks_lex_contains(*event, "/"); i++) {
        if (!strchr("ukhIGHpPSDWebR", name.data[i])) {
            *event = name;
            return system;
        }
    }
    return tks_text("");
}

static guint32 add_lane(Script *script, const TksScriptHeader *header)
{
    guint32 command = tks_interner_add(script->commands, header->command);
    TksText process = header->process;
    char cpu[16];
    guint32 lane;

    /* Each CPU has its own idle thread, which must be the one that its switches name. */
    if (tks_lex_is(header->thread, "0") && header->cpu != TKS_NO_CPU) {
        if (script->import->reparse_flags & REPARSE_HAS_SWITCHES)
            return tks_threads_lane(script->threads, 0, (guint16)header->cpu);
        g_snprintf(cpu, sizeof cpu, "CPU %u", (guint)header->cpu);
        process = tks_text(cpu);
    }
    lane = tks_threads_lane_in(script->threads, process, header->thread);
    if (tks_int_map_get(&script->command_of, lane) != command) {
        tks_int_map_set(&script->command_of, lane, command);
        tks_threads_name_in(script->threads, process, header->thread, header->command);
        if (tks_text_equal(process, header->thread))
            tks_threads_name_process(script->threads, process, header->command);
    }
    return lane;
}

static TksTime *latest_on(Script *script, guint16 cpu)
{
    guint index = (guint16)(cpu + 1);

    while (index >= script->latest->len)
        g_array_append_vals(script->latest, &(TksTime){G_MININT64}, 1);
    return &g_array_index(script->latest, TksTime, index);
}

static void read_side_band(Script *script, const TksScriptHeader *header)
{
    TksText rest = header->rest;
    gint64 lost = 0;

    if (tks_lex_literal(&rest, "PERF_RECORD_LOST lost") && tks_lex_count(&rest, &lost)) {
        guint16 cpu = (guint16)header->cpu;
        TksGap gap = {MIN(*latest_on(script, cpu), header->time), header->time, cpu, TKS_NONE,
                      (guint64)lost};

        tks_sink_add_gap(&script->deriver->trackers->sink, &gap);
        tks_notes_count(script->import->notes, "lost-events", script->place,
                        _("perf lost samples, which is shown as a gap."));
    } else {
        tks_notes_count(script->import->notes, "other-record", script->place,
                        _("A record that is no sample was skipped."));
    }
}

static void start_sample(Script *script, const TksScriptHeader *header)
{
    TksText name = header->event.length ? header->event : tks_text("sample");
    TksText system = take_system(&name);
    TksText address, symbol, object;

    script->place = TKS_LINE(script->import->input->line);
    if (tks_text_has_prefix(header->event.length ? header->event : header->rest, "PERF_RECORD_")) {
        read_side_band(script, header);
        return;
    }
    if (header->is_unpadded)
        tks_notes_count(script->import->notes, "unpadded-time", script->place,
                        _("A time with fewer than six decimals was read as simpleperf writes it, "
                          "with the leading zeros of its microseconds left out."));
    script->has_sample = TRUE;
    script->sample =
        tks_checkpoint(header->time, tks_catalog_add_event(script->import->catalog, system, name),
                       add_lane(script, header));
    script->sample.cpu = (guint16)header->cpu;
    *latest_on(script, script->sample.cpu) = header->time;
    g_string_truncate(script->fields, 0);
    g_string_truncate(script->stack, 0);
    g_string_truncate(script->own_frame, 0);
    script->is_tracepoint = system.length > 0;
    add_field(script, tks_text("period"), tks_value_parse(header->period, '.'));
    if (script->is_tracepoint || !tks_script_parse_frame(header->rest, &address, &symbol, &object))
        add_tracepoint_fields(script, name, header->rest);
    else
        g_string_append_len(script->own_frame, header->rest.data, (gssize)header->rest.length);
}

/* A call chain takes the place of the sample's own frame, so any address before one is of data. */
static void add_own_frame(Script *script)
{
    TksText text = {script->own_frame->str, script->own_frame->len};
    gboolean has_chain = script->stack->len > 0;

    add_field(script, tks_text("addr"),
              tks_value_text(has_chain ? tks_lex_word(&text) : tks_script_take_address(&text)));
    if (has_chain)
        add_field(script, tks_text("stack"),
                  tks_value_text((TksText){script->stack->str, script->stack->len}));
    else
        add_frame(script, text);
}

static gboolean follow_tracepoint(Script *script, GError **error)
{
    TksImport *import = script->import;
    TksSink *sink = &script->deriver->trackers->sink;

    if (!(import->reparse_flags & REPARSE_HAS_SWITCHES) &&
        g_str_equal(tks_catalog_event(import->catalog, script->sample.event)->name,
                    "sched_switch")) {
        import->reparse_flags |= REPARSE_HAS_SWITCHES;
        return tks_import_read_again(error);
    }
    if (script->tracepoints)
        return tks_sorter_add(script->tracepoints, &script->sample, script->place.number, error);
    sink->place = script->place;
    tks_deriver_add(script->deriver, &script->sample);
    return tks_sink_check(sink, error);
}

static gboolean finish_sample(Script *script, GError **error)
{
    if (!script->has_sample)
        return TRUE;
    script->has_sample = FALSE;
    add_own_frame(script);
    tks_record_set_fields(&script->sample, script->fields);
    return tks_import_add(script->import, &script->sample, script->place, error) &&
           (!script->is_tracepoint || follow_tracepoint(script, error));
}

static void read_remark(TksImport *import, TksText line)
{
    if (tks_lex_literal(&line, "# arch : ") && !import->attachment)
        import->attachment =
            tks_print_formats_pack(&(TksKernelFacts){.machine = tks_text_trim(line)});
}

static gboolean read_line(Script *script, TksText line, GError **error)
{
    TksImport *import = script->import;
    TksScriptHeader header;

    if (is_remark(line)) {
        read_remark(import, line);
        return finish_sample(script, error);
    }
    if (tks_script_parse_header(line, &header) &&
        (import->input->line_ended || header.event.length > 0)) {
        if (!finish_sample(script, error))
            return FALSE;
        tks_known_heads_add(&script->heads, line, header.rest.data);
        start_sample(script, &header);
    } else if (!script->has_sample || !g_ascii_isspace(line.data[0]) || !add_frame(script, line)) {
        if (tks_known_heads_resemble(&script->heads, line)) {
            /* The frames that follow are not the waiting sample's. */
            gboolean is_sound = finish_sample(script, error);

            tks_note_garbled_line(import->notes, TKS_LINE(import->input->line));
            return is_sound;
        }
        script->has_untimed_frames |= ends_in_frame(line);
        tks_notes_count(import->notes, "other-line", TKS_LINE(import->input->line),
                        _("A line that is neither a sample nor a frame was skipped."));
    }
    return TRUE;
}

static gboolean finish(Script *script, GError **error)
{
    TksTrackers *trackers = script->deriver->trackers;
    guint64 count = script->tracepoints ? tks_sorter_count(script->tracepoints) : 0;

    if (script->has_untimed_frames && tks_import_next_order(script->import) == 0)
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("These samples of perf have no times. Record them with “perf record -T”, "
                          "and print them with “perf script -F +time”."));
    for (guint64 i = 0; i < count; i++) {
        TksRecord record;
        guint64 line;

        if (!tks_sorter_take(script->tracepoints, &record, &line, error))
            return FALSE;
        trackers->sink.place = TKS_LINE(line);
        tks_deriver_add(script->deriver, &record);
    }
    tks_deriver_finish(script->deriver);
    return tks_trackers_finish(trackers, error);
}

static gboolean read_script(TksImport *import, GError **error)
{
    g_autoptr(TksTrackers) trackers = tks_trackers_new(import);
    g_autoptr(TksDeriver) deriver = tks_deriver_new(trackers);
    g_autoptr(TksSorter) tracepoints = import->is_sorting ? tks_sorter_new(0) : NULL;
    g_autoptr(TksInterner) commands = tks_interner_new();
    g_autoptr(TksPayloadReader) payloads = tks_payload_reader_new();
    g_autoptr(GArray) latest = g_array_new(FALSE, FALSE, sizeof(TksTime));
    g_autoptr(GString) fields = g_string_new(NULL);
    g_autoptr(GString) own_frame = g_string_new(NULL);
    g_autoptr(GString) stack = g_string_new(NULL);
    Script script = {import,           trackers->threads, deriver,
                     tracepoints,      commands,          payloads,
                     .latest = latest, .fields = fields,  .own_frame = own_frame,
                     .stack = stack};
    gboolean is_sound = TRUE;

    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    for (TksText line; is_sound && tks_input_next_line(import->input, &line);)
        is_sound = read_line(&script, line, error);
    tks_int_map_clear(&script.command_of);
    return is_sound && finish_sample(&script, error) && finish(&script, error);
}

const TksFormat tks_format_perf_script = {"perf-script", FALSE, probe, read_script};
