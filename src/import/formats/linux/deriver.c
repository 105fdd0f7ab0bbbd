#include "import/formats/linux/deriver.h"

#include "import/text/lex.h"

typedef struct {
    gboolean is_known;
    const TksKernelRule *rule; /* nullable */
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

const TksKernelRule *tks_kernel_rule_find(TksText event)
{
    static const TksKernelRule rules[] = {
        {"sched_switch",
         {"prev_pid", "prev_comm", "next_pid", "next_comm", "prev_state"},
         follow_switch},
        {"sched_waking", {"pid", "comm"}, follow_wake_up},
        {"sched_wakeup", {"pid", "comm"}, follow_wake_up},
        {"sched_wakeup_new", {"pid", "comm"}, follow_wake_up},
        {"print", {"buf"}, follow_marker},
    };

    for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
        if (tks_lex_is(event, rules[i].event))
            return &rules[i];
    return NULL;
}

static const TksKernelRule *rule_of(TksDeriver *deriver, TksCatalog *catalog, guint32 index)
{
    Event *event;

    if (index >= deriver->events->len)
        g_array_set_size(deriver->events, index + 1);
    event = &g_array_index(deriver->events, Event, index);
    if (!event->is_known) {
        *event =
            (Event){TRUE, tks_kernel_rule_find(tks_text(tks_catalog_event(catalog, index)->name))};
        if (catalog->task_state_mask == 0)
            catalog->task_state_mask = TKS_USUAL_STATE_MASK;
    }
    return event->rule;
}

void tks_deriver_add(TksDeriver *deriver, const TksRecord *record)
{
    TksCatalog *catalog = deriver->trackers->sink.import->catalog;
    const TksKernelRule *rule = rule_of(deriver, catalog, record->event);
    TksValue values[TKS_MAX_RULE_FIELDS] = {0};
    TksFields fields = tks_catalog_fields(catalog, record);

    if (!rule)
        return;
    for (guint i = 0; i < TKS_MAX_RULE_FIELDS && rule->fields[i]; i++)
        values[i] = tks_fields_get(
            &fields, tks_interner_find(catalog->field_names, tks_text(rule->fields[i])),
            deriver->buffer);
    rule->follow(deriver, &(TksMoment){record->time, record->lane, record->cpu}, values);
}
