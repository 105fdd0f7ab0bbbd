#include "import/formats/linux/text/events.h"

#include "import/formats/linux/event-format.h"
#include "import/text/lex.h"

enum {
    MAX_PATTERN_PAYLOAD = 512, /* bounds the patterns' backtracking */
    MAX_PATTERN_FIELDS = 7,
    POINTER_DIGITS = 16,
    FLAGS_WITH_LAZY_RESCHED = 6, /* real-time kernels have a column for it before the context */
};

/* By the start of the event's name. The first that fits counts. */
static const char *const systems[][2] = {
    {"sched_", "sched"},
    {"irq_handler_", "irq"},
    {"softirq_", "irq"},
    {"tasklet_", "irq"},
    {"irq_disable", "preemptirq"},
    {"irq_enable", "preemptirq"},
    {"preempt_", "preemptirq"},
    {"local_timer_", "irq_vectors"},
    {"reschedule_", "irq_vectors"},
    {"call_function_", "irq_vectors"},
    {"irq_work_", "irq_vectors"},
    {"ipi_", "ipi"},
    {"hrtimer_", "timer"},
    {"timer_", "timer"},
    {"itimer_", "timer"},
    {"tick_stop", "timer"},
    {"sys_enter_", "syscalls"},
    {"sys_exit_", "syscalls"},
    {"sys_enter", "raw_syscalls"},
    {"sys_exit", "raw_syscalls"},
    {"cpu_idle", "power"},
    {"cpu_frequency", "power"},
    {"clock_", "power"},
    {"suspend_resume", "power"},
    {"device_pm_callback_", "power"},
    {"wakeup_source_", "power"},
    {"thermal_power_allocator", "thermal_power_allocator"},
    {"thermal_", "thermal"},
    {"cdev_update", "thermal"},
    {"workqueue_", "workqueue"},
    {"block_", "block"},
    {"task_newtask", "task"},
    {"task_rename", "task"},
    {"signal_", "signal"},
    {"rcu_", "rcu"},
    {"contention_", "lock"},
    {"page_fault_", "exceptions"},
    {"mm_vmscan_", "vmscan"},
    {"mm_page_", "kmem"},
    {"kmalloc", "kmem"},
    {"kmem_cache_", "kmem"},
    {"binder_", "binder"},
    {"ext4_", "ext4"},
    {"f2fs_", "f2fs"},
};

/* Payloads that are not "name=value", by the start of the event's name. */
static const struct {
    const char *event;
    const char *pattern;
    const char *fields[MAX_PATTERN_FIELDS];
} forms[] = {
    {"sched_switch",
     "^(.*):(\\d+) \\[(-?\\d+)\\] (\\S+) ==> (.*):(\\d+) \\[(-?\\d+)\\]$",
     {"prev_comm", "prev_pid", "prev_prio", "prev_state", "next_comm", "next_pid", "next_prio"}},
    {"sched_wak",
     "^(.*):(\\d+) \\[(-?\\d+)\\](?: success=(\\d+))?(?: ?<CANT FIND FIELD success>)? CPU:(\\d+)$",
     {"comm", "pid", "prio", "success", "target_cpu"}},
    {"sys_enter", "^NR (-?\\d+) \\((.*)\\)$", {"id", "args"}},
    {"sys_exit", "^NR (-?\\d+) = (-?\\d+)$", {"id", "ret"}},
    {"sys_exit_", "^(0x[[:xdigit:]]+)$", {"ret"}},
    {"function", "^(\\S+)(?: <-+ ?(\\S+))?$", {"ip", "parent_ip"}},
    {"suspend_resume", "^(.*)\\[(-?\\d+)\\] (begin|end)$", {"action", "val", "start"}},
    {"clock_", "^(\\S+) state=(\\d+) cpu_id=(\\d+)$", {"name", "state", "cpu_id"}},
    {"workqueue_", "^work struct ([^\\s:]+)(?::? function[ =](\\S+))?", {"work", "function"}},
    {"block_rq_complete",
     "^(\\d+,\\d+) (\\S+) \\((.*)\\) (\\d+) \\+ (\\d+) (?:\\S+ )?\\[(-?\\d+)\\]$",
     {"dev", "rwbs", "cmd", "sector", "nr_sector", "error"}},
    {"block_rq_i",
     "^(\\d+,\\d+) (\\S+) (\\d+) \\((.*)\\) (\\d+) \\+ (\\d+) (?:\\S+ )?\\[(.*)\\]$",
     {"dev", "rwbs", "bytes", "cmd", "sector", "nr_sector", "comm"}},
    {"contention_begin", "^(\\S+) \\(flags=(.*)\\)$", {"lock_addr", "flags"}},
    {"contention_end", "^(\\S+) \\(ret=(-?\\d+)\\)$", {"lock_addr", "ret"}},
    {"ipi_e", "^\\((.*)\\)$", {"reason"}},
    {"timerlat",
     "^(?:#|seq:)(\\d+)\\s+context[: ]\\s*(\\S+)\\s+timer_latency[: ]\\s*(\\d+)(?: ns)?$",
     {"seqnum", "context", "timer_latency"}},
    /* As the latency tracers print them. */
    {"sched_switch",
     "^(\\d+): *(-?\\d+):(\\S) ==> \\[\\d+\\] +(\\d+): *(-?\\d+):\\S ?(.*)$",
     {"prev_pid", "prev_prio", "prev_state", "next_pid", "next_prio", "next_comm"}},
    {"sched_wakeup",
     "^\\d+: *-?\\d+:\\S +\\+ \\[(\\d+)\\] +(\\d+): *(-?\\d+):\\S ?(.*)$",
     {"target_cpu", "pid", "prio", "comm"}},
};

/* Words that stand for a field's number. */
static const struct {
    const char *field;
    const char *word;
    gint64 number;
} words[] = {{"ret", "handled", 1},     {"ret", "unhandled", 0}, {"start", "begin", 1},
             {"start", "end", 0},       {"context", "irq", 0},   {"context", "thread", 1},
             {"context", "user-ret", 2}};

/* Fields that are printed under another name than their own. They get both. */
static const struct {
    const char *event;
    const char *printed;
    const char *own;
} aliases[] = {
    {"workqueue_queue_work", "struct", "work"},
    {"sched_blocked_reason", "iowait", "io_wait"},
};

struct TksPayloadReader {
    GRegex *patterns[G_N_ELEMENTS(forms)];
};

TksValue tks_text_fields_get(const TksTextFields *fields, const char *name)
{
    for (guint i = 0; i < fields->count; i++)
        if (tks_lex_is(fields->items[i].name, name))
            return fields->items[i].value;
    return (TksValue){.type = TKS_VALUE_MISSING};
}

void tks_text_fields_add_flags(TksTextFields *fields, TksText flags)
{
    gsize context_at = flags.length >= FLAGS_WITH_LAZY_RESCHED ? 3 : 2;
    const char *context = "task";

    if (flags.length < context_at + 2)
        return;
    if (g_ascii_tolower(flags.data[context_at]) == 'z')
        context = "nmi";
    else if (g_ascii_tolower(flags.data[context_at]) == 'h')
        context = "hardirq";
    else if (flags.data[context_at] == 's')
        context = "softirq";
    if (flags.data[0] != 'X')
        tks_text_fields_add(fields, tks_text(TKS_FIELD_IRQS_OFF),
                            tks_value_int(g_ascii_tolower(flags.data[0]) == 'd'));
    tks_text_fields_add(fields, tks_text(TKS_FIELD_NEED_RESCHED),
                        tks_value_int(flags.data[1] && strchr("NnBb", flags.data[1])));
    tks_text_fields_add(fields, tks_text(TKS_FIELD_IRQ_CONTEXT), tks_value_text(tks_text(context)));
    tks_text_fields_add(fields, tks_text(TKS_FIELD_PREEMPT_DEPTH),
                        tks_value_int(MAX(g_ascii_xdigit_value(flags.data[context_at + 1]), 0)));
}

const char *tks_text_event_system(TksText name)
{
    for (guint i = 0; i < G_N_ELEMENTS(systems); i++)
        if (tks_text_has_prefix(name, systems[i][0]))
            return systems[i][1];
    return "ftrace";
}

TksPayloadReader *tks_payload_reader_new(void)
{
    TksPayloadReader *reader = g_new(TksPayloadReader, 1);

    for (guint i = 0; i < G_N_ELEMENTS(forms); i++)
        reader->patterns[i] = g_regex_new(forms[i].pattern, G_REGEX_RAW, 0, NULL);
    return reader;
}

void tks_payload_reader_free(TksPayloadReader *reader)
{
    for (guint i = 0; i < G_N_ELEMENTS(forms); i++)
        g_regex_unref(reader->patterns[i]);
    g_free(reader);
}

static inline gboolean has_suffix(TksText text, const char *suffix)
{
    gsize length = strlen(suffix);

    return text.length >= length && memcmp(text.data + text.length - length, suffix, length) == 0;
}

/* The kernel prints a pointer as 16 hex digits with no "0x". */
static gboolean parse_pointer(TksText text, guint64 *pointer)
{
    return text.length == POINTER_DIGITS &&
           (tks_text_has_prefix(text, "0000") || text.data[0] == 'f') &&
           tks_lex_hex(&text, POINTER_DIGITS, pointer) == POINTER_DIGITS;
}

static TksValue parse_value(TksText name, TksText text)
{
    guint64 pointer = 0;
    TksNumber number;

    for (guint i = 0; i < G_N_ELEMENTS(words); i++)
        if (tks_lex_is(name, words[i].field) && tks_lex_is(text, words[i].word))
            return tks_value_int(words[i].number);
    if (parse_pointer(text, &pointer))
        return tks_value_uint(pointer);
    /* What looks like an exponent is a hex digit. */
    if (tks_number_parse(text.data, text.length, '.', &number) &&
        (number.is_integer || memchr(text.data, '.', text.length))) {
        TksValue value = tks_value_from_number(number);

        /* A system call's result is signed, but printed as hex. */
        return value.type == TKS_VALUE_UINT && tks_lex_is(name, "ret")
                   ? tks_value_int(value.integer)
                   : value;
    }
    return tks_value_text(text);
}

/* Most values are a thread's name or a small integer. They are written in place, since copying a
 * value waits for the stores of its parts. */
static inline void add_printed(TksTextFields *fields, TksText name, TksText text)
{
    TksText rest = text;
    TksValue *value;
    gint32 small;

    if (fields->count == TKS_MAX_TEXT_FIELDS)
        return;
    fields->items[fields->count].name = name;
    value = &fields->items[fields->count++].value;
    value->spelling_length = 0;
    if (has_suffix(name, "comm") || has_suffix(name, "name")) {
        value->type = TKS_VALUE_TEXT;
        value->text = text;
    } else if (text.length < POINTER_DIGITS && tks_lex_id(&rest, &small) && rest.length == 0) {
        value->type = TKS_VALUE_INT;
        value->integer = small;
    } else {
        *value = parse_value(name, text);
    }
}

static gboolean read_form(const GRegex *pattern, const char *const *names, TksText payload,
                          TksTextFields *fields)
{
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match_full(pattern, payload.data, (gssize)payload.length, 0, 0, &match, NULL))
        return FALSE;
    for (int i = 0, from, to; i < MAX_PATTERN_FIELDS && names[i]; i++)
        if (g_match_info_fetch_pos(match, i + 1, &from, &to) && from >= 0)
            add_printed(fields, tks_text(names[i]),
                        (TksText){payload.data + from, (gsize)(to - from)});
    return TRUE;
}

/* Takes all up to the next "name=" that starts a word, and that too. */
static inline gboolean take_name(TksText *text, TksText *before, TksText *name)
{
    for (TksText rest = *text; tks_lex_until(&rest, '='), tks_lex_char(&rest, '=');) {
        const char *end = rest.data - 1;
        const char *start = end;

        while (start > text->data && (g_ascii_isalnum(start[-1]) || start[-1] == '_'))
            start--;
        if (start == end || g_ascii_isdigit(*start) || tks_text_has_prefix(rest, "=>") ||
            (start > text->data && start[-1] != ' ' && start[-1] != '['))
            continue;
        *before = (TksText){text->data, (gsize)(start - text->data)};
        *name = (TksText){start, (gsize)(end - start)};
        *text = rest;
        return TRUE;
    }
    *before = tks_lex_take(text, text->length);
    return FALSE;
}

/* Without the punctuation between fields, and units such as "[ns]". */
static TksText tidy(TksText value, gboolean is_bracketed)
{
    static const char *const endings[] = {"[", "==>", "[ns]", ","};

    value = tks_text_trim(value);
    if (value.length > 0 && g_ascii_isalnum(value.data[value.length - 1]))
        return value;
    for (guint i = 0; i < G_N_ELEMENTS(endings); i++) {
        value = tks_text_trim(value);
        value.length -= has_suffix(value, endings[i]) ? strlen(endings[i]) : 0;
    }
    value.length -= is_bracketed && has_suffix(value, "]");
    return value;
}

static void read_assignments(TksText payload, TksTextFields *fields)
{
    TksText before, name, next;

    for (gboolean has_name = take_name(&payload, &before, &name); has_name; name = next) {
        gboolean is_bracketed = has_suffix(before, "[");

        next = name;
        has_name = take_name(&payload, &before, &next);
        add_printed(fields, name, tidy(before, is_bracketed));
    }
}

void tks_payload_reader_read(TksPayloadReader *reader, TksText event, TksText payload,
                             TksTextFields *fields)
{
    gboolean is_plain = tks_text_has_prefix(payload, "prev_comm=") ||
                        tks_text_has_prefix(payload, "comm=") ||
                        payload.length > MAX_PATTERN_PAYLOAD;

    for (guint i = 0; i < G_N_ELEMENTS(forms) && !is_plain; i++)
        if (tks_text_has_prefix(event, forms[i].event) &&
            read_form(reader->patterns[i], forms[i].fields, payload, fields))
            return;
    read_assignments(payload, fields);
    for (guint i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (tks_lex_is(event, aliases[i].event))
            tks_text_fields_add(fields, tks_text(aliases[i].own),
                                tks_text_fields_get(fields, aliases[i].printed));
}
