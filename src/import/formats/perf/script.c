/* `perf script`: a line for each sample, then any call chain. */
#include "import/formats/linux/text/events.h"
#include "import/formats/perf/script-line.h"
#include "import/reader/fields.h"
#include "import/reader/reader.h"
#include "import/text/lex.h"
#include "import/trackers/threads.h"

enum {
    PROBED_LINES = 200,
    MAX_STACK_BYTES = 64 << 10,
};

typedef struct {
    TksImport *import;
    TksThreads *threads;
    TksInterner *commands;
    TksPayloadReader *payloads;
    TksIntMap command_of; /* by lane */
    GArray *latest;       /* TksTime, by CPU plus 1 */
    gboolean has_sample;  /* that waits for its call chain */
    TksRecord sample;
    TksPlace place;
    GString *fields;
    GString *stack;
} Script;

static gboolean is_remark(TksText line)
{
    return tks_text_trim(line).length == 0 || line.data[0] == '#';
}

static TksFit probe(const TksProbe *probe)
{
    guint n_samples = 0, n_others = 0;
    TksText head = probe->head;
    TksText line;
    TksScriptHeader header;

    while (probe->is_text && n_samples + n_others < PROBED_LINES &&
           tks_text_next_line(&head, &line)) {
        if (is_remark(line))
            continue;
        if (tks_script_parse_header(line, &header))
            n_samples++;
        else
            n_others += !g_ascii_isspace(line.data[0]);
    }
    return n_samples > n_others / 4 ? TKS_FIT_SPECIFIC : TKS_FIT_NONE;
}

static void add_field(Script *script, TksText name, TksValue value)
{
    tks_add_field_once(script->import->catalog, script->fields, name, value);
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
    if (script->stack->len < MAX_STACK_BYTES) {
        g_string_append(script->stack, script->stack->len ? " < " : "");
        g_string_append_len(script->stack, symbol.data, (gssize)symbol.length);
    }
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

    /* Each CPU has its own idle thread. */
    if (tks_lex_is(header->thread, "0") && header->cpu != TKS_NO_CPU) {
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

        g_array_append_val(script->import->catalog->gaps, gap);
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
    add_field(script, tks_text("period"), tks_value_parse(header->period, '.'));
    if (system.length > 0 || !add_frame(script, header->rest))
        add_tracepoint_fields(script, name, header->rest);
    g_string_truncate(script->stack, 0);
}

static gboolean finish_sample(Script *script, GError **error)
{
    if (!script->has_sample)
        return TRUE;
    script->has_sample = FALSE;
    add_field(script, tks_text("stack"),
              tks_value_text((TksText){script->stack->str, script->stack->len}));
    tks_record_set_fields(&script->sample, script->fields);
    return tks_import_add(script->import, &script->sample, script->place, error);
}

static gboolean read_script(TksImport *import, GError **error)
{
    g_autoptr(TksThreads) threads = tks_threads_new(import->catalog);
    g_autoptr(TksInterner) commands = tks_interner_new();
    g_autoptr(TksPayloadReader) payloads = tks_payload_reader_new();
    g_autoptr(GArray) latest = g_array_new(FALSE, FALSE, sizeof(TksTime));
    g_autoptr(GString) fields = g_string_new(NULL);
    g_autoptr(GString) stack = g_string_new(NULL);
    Script script = {import,           threads,          commands,      payloads,
                     .latest = latest, .fields = fields, .stack = stack};
    gboolean is_sound = TRUE;
    TksText line;
    TksScriptHeader header;

    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    while (is_sound && tks_input_next_line(import->input, &line)) {
        if (is_remark(line)) {
            is_sound = finish_sample(&script, error);
        } else if (tks_script_parse_header(line, &header) &&
                   (import->input->line_ended || header.event.length > 0)) {
            is_sound = finish_sample(&script, error);
            start_sample(&script, &header);
        } else if (!script.has_sample || !g_ascii_isspace(line.data[0]) ||
                   !add_frame(&script, line)) {
            tks_notes_count(import->notes, "other-line", TKS_LINE(import->input->line),
                            _("A line that is neither a sample nor a frame was skipped."));
        }
    }
    tks_int_map_clear(&script.command_of);
    tks_threads_finish(threads);
    return is_sound && finish_sample(&script, error);
}

const TksFormat tks_format_perf_script = {"perf-script", FALSE, probe, read_script};
