#include "model/sched/linux-names.h"

#include "model/linux/syscalls.h"

#include <glib/gi18n.h>

enum {
    MAX_MARKER_BYTES = 40
};

struct TksLinuxNames {
    TksSchedule *schedule;
    TksIntMap functions;                   /* labels, by address */
    TksIntMap details;                     /* the same, by a handler's kind and name */
    TksIntMap syscalls;                    /* by event and number */
    TksIntMap stacks;                      /* by a hash of the stack */
    TksSyscalls *numbers[TKS_MAX_SOURCES]; /* NULL until it is needed */
    TksField vec, function, func, id, buf;
};

TksLinuxNames *tks_linux_names_new(TksSchedule *schedule)
{
    TksLinuxNames *names = g_new0(TksLinuxNames, 1);

    names->schedule = schedule;
    names->vec = tks_schedule_find_field(schedule, "vec");
    names->function = tks_schedule_find_field(schedule, "function");
    names->func = tks_schedule_find_field(schedule, "func");
    names->id = tks_schedule_find_field(schedule, "id");
    names->buf = tks_schedule_find_field(schedule, "buf");
    return names;
}

void tks_linux_names_free(TksLinuxNames *names)
{
    tks_int_map_clear(&names->functions);
    tks_int_map_clear(&names->details);
    tks_int_map_clear(&names->syscalls);
    tks_int_map_clear(&names->stacks);
    for (guint source = 0; source < TKS_MAX_SOURCES; source++)
        g_clear_pointer(&names->numbers[source], tks_syscalls_free);
    g_free(names);
}

static guint32 add_label(TksLinuxNames *names, const char *text)
{
    return tks_interner_add(names->schedule->labels, tks_text(text));
}

static const char *text_of(const TksLinuxNames *names, guint32 label)
{
    return label == TKS_NONE ? "" : tks_interner_get(names->schedule->labels, label).data;
}

static const char *event_name(const TksLinuxNames *names, const TksRecord *record)
{
    return tks_catalog_event(names->schedule->catalog, record->event)->name;
}

/* A trace.dat holds the function's address, and only the record's text has its name, where the
 * pattern finds it. TKS_NONE if it is not known. */
static guint32 name_function(TksLinuxNames *names, const TksRecord *record, TksField field,
                             const char *pattern)
{
    TksValue function = tks_schedule_get(names->schedule, record, field);
    const char *offset;
    guint32 label;

    /* trace-cmd adds an offset, as in "tick_sched_timer/0x0". */
    if (function.type == TKS_VALUE_TEXT &&
        (offset = memchr(function.text.data, '/', function.text.length)))
        function.text.length = (gsize)(offset - function.text.data);
    if (!tks_value_is_number(&function))
        return tks_schedule_label(names->schedule, function);
    if ((label = tks_int_map_get(&names->functions, function.large)) == TKS_NONE) {
        g_autofree char *text = tks_field_reader_describe(names->schedule->reader, record);
        g_auto(GStrv) parts = g_regex_split_simple(pattern, text, 0, 0);

        label = add_label(names, parts[0] && parts[1] ? parts[1] : "");
        tks_int_map_set(&names->functions, function.large, label);
    }
    return *text_of(names, label) ? label : TKS_NONE;
}

static guint32 name_handler(TksLinuxNames *names, const TksRecord *entry, TksHandlerKind kind)
{
    static const char *const vectors[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                          "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
    TksSchedule *schedule = names->schedule;
    const char *event = event_name(names, entry);
    TksValue value;

    switch (kind) {
    case TKS_HANDLER_IRQ:
        value = tks_schedule_get(schedule, entry, schedule->fields.name);
        return tks_schedule_label(schedule,
                                  value.type == TKS_VALUE_MISSING
                                      ? tks_schedule_get(schedule, entry, schedule->fields.irq)
                                      : value);
    case TKS_HANDLER_TIMER:
        return name_function(names, entry, names->function, "function=([[:alpha:]_][\\w.]*)");
    case TKS_HANDLER_SOFTIRQ:
        value = tks_schedule_get(schedule, entry, names->vec);
        return value.type == TKS_VALUE_INT && value.large < G_N_ELEMENTS(vectors)
                   ? add_label(names, vectors[value.large])
                   : tks_schedule_label(schedule, value);
    default:
        return tks_interner_add(schedule->labels,
                                (TksText){event, strlen(event) - strlen("_entry")});
    }
}

void tks_linux_name_handler(TksLinuxNames *names, const TksRecord *entry, TksFact *handler)
{
    static const char *const kinds[] = {"irq", "timer", "softirq", ""};
    guint32 name = name_handler(names, entry, handler->kind);
    guint64 key = (guint64)handler->kind << 32 | name;
    const char *text = text_of(names, name);

    if ((handler->detail = tks_int_map_get(&names->details, key)) == TKS_NONE) {
        const char *kind = kinds[handler->kind];
        g_autofree char *detail = g_strconcat(kind, *kind && *text ? " " : "", text, NULL);

        handler->detail = add_label(names, detail);
        tks_int_map_set(&names->details, key, handler->detail);
    }
    handler->name = text[strspn(text, "0123456789")] ? name : handler->detail;
    if (handler->kind == TKS_HANDLER_TIMER || tks_handler_name_is_tick(text))
        handler->flags = TKS_FACT_IS_TICK;
}

/* "sys_enter_read" has its name after the second underscore, and "sys_enter" has a number. */
static guint32 name_syscall(TksLinuxNames *names, const TksRecord *record)
{
    const char *suffix = strchr(strchr(event_name(names, record), '_') + 1, '_');
    TksValue id = suffix ? tks_value_int(0) : tks_schedule_get(names->schedule, record, names->id);
    guint64 key = (guint64)record->event << 32 | (guint32)id.large;
    guint32 label = tks_int_map_get(&names->syscalls, key);
    guint source = tks_source_of_event(names->schedule->catalog, record->event);
    g_autofree char *numbered = NULL;
    const char *name = suffix ? suffix + 1 : NULL;

    if (!suffix && id.type != TKS_VALUE_INT)
        return add_label(names, "system call");
    if (label != TKS_NONE)
        return label;
    if (!name && !names->numbers[source])
        names->numbers[source] = tks_syscalls_new(names->schedule->recording->profile, source);
    if (!name && !(name = tks_syscalls_name(names->numbers[source], id.integer)))
        numbered = g_strdup_printf("system call %" G_GINT64_FORMAT, id.integer);
    label = add_label(names, name ? name : numbered);
    tks_int_map_set(&names->syscalls, key, label);
    return label;
}

void tks_linux_name_syscall(TksLinuxNames *names, const TksRecord *record, TksFact *call)
{
    call->name = name_syscall(names, record);
    if (strstr(text_of(names, call->name), "nanosleep"))
        call->flags = TKS_FACT_ONLY_SLEEPS;
}

/* These only carry out a wait, whatever it is for. */
static gboolean is_telling(const char *function)
{
    return !g_regex_match_simple("^_*(trace|ftrace|perf_trace|event_trigger|stacktrace|switch_to|"
                                 "context_switch|(io_|preempt_)?schedule|(do_)?wait_for_com|"
                                 "bit_wait|out_of_line_wait|wait_on_bit)",
                                 function, 0, 0);
}

static char *find_telling_frame(const char *stack)
{
    g_auto(GStrv) parts = g_regex_split_simple("=> ?([[:alpha:]_][\\w.]*)", stack, 0, 0);

    for (guint i = 0; parts[i] && parts[i + 1]; i += 2)
        if (is_telling(parts[i + 1]))
            return g_strdup(parts[i + 1]);
    return g_strdup("");
}

guint32 tks_linux_name_stack(TksLinuxNames *names, const TksRecord *record)
{
    guint64 hash = record->fields_size;
    guint32 label;

    for (guint32 i = 0; i < record->fields_size; i++)
        hash = (hash ^ record->fields[i]) * G_GUINT64_CONSTANT(0x100000001b3);
    if ((label = tks_int_map_get(&names->stacks, hash)) == TKS_NONE) {
        g_autofree char *stack = tks_field_reader_describe(names->schedule->reader, record);
        g_autofree char *frame = find_telling_frame(stack);

        label = add_label(names, frame);
        tks_int_map_set(&names->stacks, hash, label);
    }
    return *text_of(names, label) ? label : TKS_NONE;
}

static guint32 name_end(TksLinuxNames *names, guint32 name, gboolean is_end)
{
    g_autofree char *label = NULL;

    if (name == TKS_NONE || !is_end)
        return name;
    label = g_strdup_printf(_("end of %s"), text_of(names, name));
    return add_label(names, label);
}

guint32 tks_linux_name_syscall_end(TksLinuxNames *names, const TksRecord *record, gboolean is_exit)
{
    return name_end(names, name_syscall(names, record), is_exit);
}

/* "B|pid|name" and its kin by the name; free text up to where its numbers begin. */
static guint32 name_marker(TksLinuxNames *names, const TksRecord *record, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "|", 4);
    gboolean is_coded = g_ascii_isupper(*text) && (text[1] == '|' || text[1] == '\0');
    TksText words = {text, MIN(strcspn(text, "0123456789"), MAX_MARKER_BYTES)};
    TksTime until = G_MAXINT64;
    const TksFact *call;

    if (is_coded && *text == 'E') {
        call = tks_facts_at(tks_schedule_of_lane(names->schedule, record->lane, TKS_LANE_CALLS),
                            MAX(record->time, G_MININT64 + 1) - 1, &until);
        return name_end(names, call && call->stretch.to == record->time ? call->name : TKS_NONE,
                        TRUE);
    }
    if (is_coded && parts[1] && parts[2])
        return name_end(names,
                        tks_schedule_label(names->schedule, tks_value_text(tks_text(parts[2]))),
                        *text == 'F');
    while (words.length > 0 && strchr(" =:#", text[words.length - 1]))
        words.length--;
    return tks_schedule_label(names->schedule, tks_value_text(words));
}

guint32 tks_linux_name_span_end(TksLinuxNames *names, const TksRecord *record)
{
    const char *event = event_name(names, record);
    TksValue text = tks_schedule_get(names->schedule, record, names->buf);
    g_autofree char *marker = NULL;

    if (strstr(event, "graph"))
        return name_end(names, name_function(names, record, names->func, "^(?:-->|<--) (\\S+)"),
                        g_str_has_suffix(event, "_exit"));
    if (text.type != TKS_VALUE_TEXT)
        return TKS_NONE;
    marker = tks_text_dup(tks_text_trim(text.text));
    return name_marker(names, record, marker);
}
