#include "import/formats/linux/deriver.h"

#include "import/text/lex.h"

typedef struct {
    gboolean is_known;
    const TksKernelRule *rule; /* nullable */
    guint n_fields;
    guint32 fields[TKS_MAX_RULE_FIELDS]; /* the rule's, or TKS_NONE */
    guint32 n_names;                     /* in the catalog when they were looked up */
} Event;

TksDeriver *tks_deriver_new(TksTrackers *trackers)
{
    TksDeriver *deriver = g_new(TksDeriver, 1);

    *deriver = (TksDeriver){
        .trackers = trackers,
        .markers = tks_markers_new(trackers),
        .calls = tks_calls_new(&trackers->sink),
        .state_letters = TKS_USUAL_STATE_LETTERS,
        .events = g_array_new(FALSE, TRUE, sizeof(Event)),
        .buffer = g_string_new(NULL),
    };
    return deriver;
}

void tks_deriver_free(TksDeriver *deriver)
{
    tks_calls_free(deriver->calls);
    tks_markers_free(deriver->markers);
    g_clear_pointer(&deriver->symbols, tks_kernel_symbols_free);
    g_array_unref(deriver->events);
    g_string_free(deriver->buffer, TRUE);
    g_free(deriver);
}

void tks_deriver_finish(const TksDeriver *deriver)
{
    tks_markers_finish(deriver->markers);
    tks_calls_finish(deriver->calls);
}

void tks_mark_as_ftrace(TksCatalog *catalog)
{
    catalog->is_kernel_trace = TRUE;
    catalog->task_state_mask = TKS_USUAL_STATE_MASK;
    catalog->clock = TKS_CLOCK_NANOSECONDS;
}

TksText tks_deriver_function_at(TksDeriver *deriver, guint64 address)
{
    guint64 start;
    TksText name;

    if (!deriver->symbols)
        deriver->symbols = tks_kernel_symbols_new(deriver->symbol_table);
    if (tks_kernel_symbols_find(deriver->symbols, address, &name, &start))
        return name;
    g_string_printf(deriver->buffer, "0x%" G_GINT64_MODIFIER "x", address);
    return tks_text(deriver->buffer->str);
}

/* `values` are a thread's id and its name. TKS_NONE if the id is missing. */
static inline guint32 lane_of(TksDeriver *deriver, const TksMoment *at, const TksValue *values)
{
    if (values[0].type != TKS_VALUE_INT || values[0].integer < 0 || values[0].integer > G_MAXINT32)
        return TKS_NONE;
    return tks_threads_named_lane(deriver->trackers->threads, (gint32)values[0].integer, at->cpu,
                                  values[1].type == TKS_VALUE_TEXT ? values[1].text : tks_text(""));
}

static void follow_switch(TksDeriver *deriver, const TksMoment *at, const TksValue *values)
{
    const TksSink *sink = &deriver->trackers->sink;
    TksSched *sched = deriver->trackers->sched;
    guint32 previous = values[0].type == TKS_VALUE_MISSING ? tks_sched_running(sched, at->cpu)
                                                           : lane_of(deriver, at, values);
    guint32 next = lane_of(deriver, at, values + 2);

    if (next == TKS_NONE || values[4].type == TKS_VALUE_MISSING || at->cpu == TKS_NO_CPU) {
        tks_notes_count(sink->import->notes, "bad-switch", sink->place,
                        _("A sched_switch does not name its CPU, both threads and the state, so "
                          "thread states around it are missing."));
        return;
    }
    tks_sched_switch(
        sched, at, previous,
        tks_task_state_decode(sink->import->catalog, &values[4], deriver->state_letters), next);
}

static void follow_wake_up(TksDeriver *deriver, const TksMoment *at, const TksValue *values)
{
    const TksSink *sink = &deriver->trackers->sink;
    guint32 woken = lane_of(deriver, at, values);

    if (woken != TKS_NONE)
        tks_sched_wake(deriver->trackers->sched, at, woken);
    else
        tks_notes_count(sink->import->notes, "bad-wake-up", sink->place,
                        _("A wake-up does not name its thread, so its latency is missing."));
}

static void follow_marker(TksDeriver *deriver, const TksMoment *at, const TksValue *values)
{
    if (values[0].type == TKS_VALUE_TEXT)
        tks_markers_read(deriver->markers, at, values[0].text);
}

/* Android's kernels log this when they wake a thread or, later ones, just before it leaves. */
static void follow_blocked_reason(TksDeriver *deriver, const TksMoment *at, const TksValue *values)
{
    TksSched *sched = deriver->trackers->sched;
    guint32 lane = lane_of(deriver, at, values);
    TksValue caller = values[4];

    if (lane == TKS_NONE ||
        (lane != at->lane && tks_sched_state(sched, lane) != TKS_THREAD_BLOCKED))
        return;
    if (caller.type == TKS_VALUE_TEXT)
        caller = tks_value_text(tks_lex_until(&caller.text, '+'));
    else if (caller.type != TKS_VALUE_MISSING)
        caller = tks_value_text(tks_deriver_function_at(deriver, caller.large));
    tks_sched_describe_wait(sched, lane, "iowait", values[2]);
    tks_sched_describe_wait(sched, lane, "iowait", values[3]);
    tks_sched_describe_wait(sched, lane, "caller", caller);
}

/* The record comes when the handler or the thread starts, and says how long ago the timer expired.
 */
static void follow_timerlat(TksDeriver *deriver, const TksMoment *at, const TksValue *values)
{
    static const char *const contexts[] = {"irq", "thread", "user"};
    TksSink *sink = &deriver->trackers->sink;
    TksCatalog *catalog = sink->import->catalog;
    TksRecord record;
    TksTime expiry;

    if (values[0].type != TKS_VALUE_INT || values[0].large >= G_N_ELEMENTS(contexts) ||
        values[1].type != TKS_VALUE_INT || catalog->clock.kind != TKS_TICK_TIME ||
        __builtin_sub_overflow(at->time, values[1].integer, &expiry))
        return;
    record = tks_open_span(
        expiry,
        tks_catalog_add_event(catalog, tks_text("timerlat"), tks_text(contexts[values[0].large])),
        at->lane, TKS_SPAN_LAYER_ASYNC);
    record.cpu = at->cpu;
    tks_record_close(&record, at->time);
    tks_sink_add(sink, TKS_LOG_DERIVED, &record, tks_import_next_order(sink->import));
}

const TksKernelRule *tks_kernel_rule_find(TksText event)
{
    static const TksKernelRule rules[] = {
        {"sched_switch",
         {"prev_pid", "prev_comm", "next_pid", "next_comm", "prev_state"},
         follow_switch},
        {"sched_waking", {"pid", "comm"}, follow_wake_up},
        {"sched_wakeup", {"pid", "comm"}, follow_wake_up},
        {"sched_wakeup_new", {"pid", "comm"}, follow_wake_up},
        {"sched_blocked_reason",
         {"pid", "comm", "iowait", "io_wait", "caller"},
         follow_blocked_reason},
        {"timerlat", {"context", "timer_latency"}, follow_timerlat},
        {"print", {"buf"}, follow_marker},
    };

    for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
        if (tks_lex_is(event, rules[i].event))
            return &rules[i];
    return NULL;
}

static const Event *event_at(TksDeriver *deriver, TksCatalog *catalog, guint32 index)
{
    Event *event;

    if (index >= deriver->events->len)
        g_array_set_size(deriver->events, index + 1);
    event = &g_array_index(deriver->events, Event, index);
    if (!event->is_known) {
        *event =
            (Event){TRUE, tks_kernel_rule_find(tks_text(tks_catalog_event(catalog, index)->name)),
                    .n_names = TKS_NONE};
        if (catalog->task_state_mask == 0)
            catalog->task_state_mask = TKS_USUAL_STATE_MASK;
    }
    if (event->rule && event->n_names != tks_interner_count(catalog->field_names)) {
        const char *const *names = event->rule->fields;
        guint n = 0;

        for (; n < TKS_MAX_RULE_FIELDS && names[n]; n++)
            event->fields[n] = tks_interner_find(catalog->field_names, tks_text(names[n]));
        event->n_fields = n;
        event->n_names = tks_interner_count(catalog->field_names);
    }
    return event;
}

void tks_deriver_add(TksDeriver *deriver, const TksRecord *record)
{
    TksCatalog *catalog = deriver->trackers->sink.import->catalog;
    const Event *event = event_at(deriver, catalog, record->event);
    TksValue values[TKS_MAX_RULE_FIELDS];
    TksFields fields = tks_catalog_fields(catalog, record);

    if (!event->rule)
        return;
    tks_fields_get_several(&fields, event->fields, event->n_fields, deriver->buffer, values);
    for (guint i = event->n_fields; i < TKS_MAX_RULE_FIELDS; i++)
        values[i] = (TksValue){.type = TKS_VALUE_MISSING};
    event->rule->follow(deriver, &(TksMoment){record->time, record->lane, record->cpu}, values);
}
