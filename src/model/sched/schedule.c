/* Reads a schedule's facts from the records, and keeps only those that can still be asked about. */
#include "model/sched/schedule-private.h"

enum {
    MAX_HELD = 1500000,
    FIRST_DROP = 100000,
    /* Linux's handlers and wake-ups are no spans, so they are seen only from where a scan begins.
     */
    LINUX_LOOK_BACK_MS = 20,
};

TksField tks_schedule_find_field(const TksSchedule *schedule, const char *name)
{
    return (TksField){.name = tks_interner_find(schedule->catalog->field_names, tks_text(name))};
}

static void find_fields(TksSchedule *schedule)
{
    schedule->fields.waker = tks_schedule_find_field(schedule, "waker");
    schedule->fields.waker_cpu = tks_schedule_find_field(schedule, "waker_cpu");
    schedule->fields.tick = tks_schedule_find_field(schedule, "tick");
    schedule->fields.interrupt = tks_schedule_find_field(schedule, "interrupt");
    schedule->fields.priority = tks_schedule_find_field(schedule, "priority");
    schedule->fields.object_kind = tks_schedule_find_field(schedule, "object_kind");
    schedule->fields.object = tks_schedule_find_field(schedule, "object");
    schedule->fields.holder = tks_schedule_find_field(schedule, "holder");
    schedule->fields.caller = tks_schedule_find_field(schedule, "caller");
    schedule->fields.name = tks_schedule_find_field(schedule, "name");
    schedule->fields.irq = tks_schedule_find_field(schedule, "irq");
    schedule->fields.link = tks_schedule_find_field(schedule, "link");
    schedule->fields.period = tks_schedule_find_field(schedule, "period");
    schedule->traced.contexts = tks_schedule_find_field(schedule, "irq_context").name != TKS_NONE ||
                                schedule->fields.tick.name != TKS_NONE;
    schedule->has_state_fields =
        !schedule->recording->is_ftrace || schedule->fields.caller.name != TKS_NONE;
}

/* Records that the states, the handlers or a span already stand for. */
static gboolean is_bookkeeping(const TksEvent *event)
{
    static const char *const prefixes[][2] = {
        {TKS_TOPIC_SCHED, ""}, {"sysview", "task_"},  {"sysview", "isr_"}, {"sysview", "idle"},
        {"sysview", "mark_"},  {"zephyr", "thread_"}, {"zephyr", "isr_"},  {"zephyr", "idle"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_equal(event->topic, prefixes[i][0]) &&
            g_str_has_prefix(event->name, prefixes[i][1]))
            return TRUE;
    return FALSE;
}

static guint8 find_use(const TksEvent *event, const TksStream *stream)
{
    TksThreadState state = tks_thread_state_of_event(event->topic, event->name);
    gboolean is_derived = stream->log == TKS_LOG_DERIVED;

    if (stream->kind == TKS_KIND_SPAN && is_derived && state != TKS_THREAD_UNKNOWN)
        return (guint8)state;
    if (stream->kind == TKS_KIND_SPAN)
        return g_str_equal(event->topic, "irq") ? TKS_USE_HANDLER : TKS_USE_OWN;
    if (is_derived && g_str_equal(event->topic, "link"))
        return g_str_equal(event->name, "to") ? TKS_USE_LINK_TO : TKS_USE_LINK_FROM;
    return is_bookkeeping(event) ? TKS_USE_NONE : TKS_USE_OWN;
}

static void find_uses(TksSchedule *schedule)
{
    const TksCatalog *catalog = schedule->catalog;

    schedule->uses = g_malloc(catalog->events->len + 1);
    memset(schedule->uses, TKS_USE_NONE, catalog->events->len);
    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);
        const TksEvent *event = tks_catalog_event(catalog, stream->event);
        guint8 use = find_use(event, stream);

        if (stream->kind == TKS_KIND_SPAN || schedule->uses[stream->event] == TKS_USE_NONE)
            schedule->uses[stream->event] = use;
        if (use < TKS_N_THREAD_STATES)
            schedule->lane_flags[stream->lane] |= TKS_LANE_HAS_STATES;
        if (use == TKS_USE_OWN && stream->kind == TKS_KIND_SPAN)
            schedule->lane_flags[stream->lane] |= TKS_LANE_HAS_CALLS;
        if (use == TKS_USE_HANDLER) {
            schedule->lane_flags[stream->lane] |= TKS_LANE_HAS_HANDLERS;
            schedule->traced.handlers = TRUE;
        }
        schedule->sleeping_is_delay |= (guint64)(g_str_equal(event->topic, TKS_TOPIC_SCHED) &&
                                                 g_str_equal(event->name, "sleep"))
                                       << tks_source_of_event(catalog, stream->event);
    }
}

static guint32 *new_labels(guint count)
{
    return memset(g_new(guint32, count + 1), 0xff, count * sizeof(guint32));
}

TksSchedule *tks_schedule_new(TksRecording *recording, TksInterner *labels, const TksJob *job)
{
    TksSchedule *schedule = g_new0(TksSchedule, 1);
    const TksCatalog *catalog = recording->catalog;

    schedule->recording = tks_recording_ref(recording);
    schedule->catalog = catalog;
    schedule->labels = labels;
    schedule->job = job;
    schedule->reader = tks_field_reader_new(recording);
    schedule->event_names = new_labels(catalog->events->len);
    schedule->thread_names = new_labels(catalog->lanes->len);
    schedule->lane_flags = g_new0(guint8, catalog->lanes->len + 1);
    schedule->lanes = g_new0(TksLaneFacts *, catalog->lanes->len + 1);
    schedule->used_lanes = g_array_new(FALSE, FALSE, sizeof(guint32));
    schedule->cpus = g_ptr_array_new_with_free_func(g_free);
    for (guint32 i = 0; i < catalog->lanes->len; i++) {
        const TksLane *lane = tks_catalog_lane(catalog, i);

        if (lane->thread_id != TKS_NO_ID)
            tks_int_map_set(&schedule->lane_of_thread, (guint64)lane->thread_id, i);
        /* A profile of the recorder's may not mark its idle task. */
        if (lane->is_idle ||
            g_ascii_strcasecmp(
                tks_recording_own_name(recording, tks_source_of_lane(catalog, i), lane->name),
                "idle") == 0)
            schedule->lane_flags[i] |= TKS_LANE_IS_IDLE;
    }
    find_fields(schedule);
    find_uses(schedule);
    if (recording->is_linux)
        schedule->linux_events = tks_linux_events_new(schedule);
    return schedule;
}

static void forget_all(TksSchedule *schedule)
{
    for (guint i = 0; i < schedule->used_lanes->len; i++) {
        TksLaneFacts **lane = &schedule->lanes[g_array_index(schedule->used_lanes, guint32, i)];

        for (guint list = 0; list < TKS_N_LANE_LISTS; list++)
            tks_facts_clear(&(*lane)->lists[list]);
        g_clear_pointer(lane, g_free);
    }
    for (guint i = 0; i < schedule->cpus->len; i++)
        for (guint list = 0; list < TKS_N_CPU_LISTS; list++)
            tks_facts_clear(&tks_schedule_cpu(schedule, (guint16)i)->lists[list]);
    g_array_set_size(schedule->used_lanes, 0);
    g_ptr_array_set_size(schedule->cpus, 0);
    tks_facts_clear(&schedule->departures);
    tks_facts_clear(&schedule->arrivals);
    tks_int_map_clear(&schedule->departure_of);
    g_clear_pointer(&schedule->cursor, tks_cursor_free);
}

void tks_schedule_free(TksSchedule *schedule)
{
    forget_all(schedule);
    g_clear_pointer(&schedule->linux_events, tks_linux_events_free);
    g_clear_error(&schedule->failure);
    tks_int_map_clear(&schedule->lane_of_thread);
    tks_field_reader_free(schedule->reader);
    tks_recording_unref(schedule->recording);
    g_ptr_array_unref(schedule->cpus);
    g_array_unref(schedule->used_lanes);
    g_free(schedule->lanes);
    g_free(schedule->lane_flags);
    g_free(schedule->thread_names);
    g_free(schedule->event_names);
    g_free(schedule->uses);
    g_free(schedule);
}

TksLaneFacts *tks_schedule_add_lane(TksSchedule *schedule, guint32 lane)
{
    g_array_append_val(schedule->used_lanes, lane);
    return schedule->lanes[lane] = g_new0(TksLaneFacts, 1);
}

TksCpuFacts *tks_schedule_cpu(TksSchedule *schedule, guint16 cpu)
{
    while (schedule->cpus->len <= cpu) {
        TksCpuFacts *facts = g_new0(TksCpuFacts, 1);

        facts->first_lane = TKS_NONE;
        g_ptr_array_add(schedule->cpus, facts);
    }
    return schedule->cpus->pdata[cpu];
}

guint32 tks_schedule_label(TksSchedule *schedule, TksValue value)
{
    g_autofree char *text = NULL;

    if (value.type == TKS_VALUE_MISSING || (value.type == TKS_VALUE_TEXT && value.text.length == 0))
        return TKS_NONE;
    if (value.type == TKS_VALUE_TEXT && g_utf8_validate(value.text.data, value.text.length, NULL))
        return tks_interner_add(schedule->labels, value.text);
    text = value.type == TKS_VALUE_TEXT ? g_utf8_make_valid(value.text.data, value.text.length)
                                        : tks_value_to_string(&value);
    return tks_interner_add(schedule->labels, tks_text(text));
}

guint32 tks_schedule_lane_in(TksSchedule *schedule, const TksRecord *record, TksField field)
{
    TksValue thread_id = tks_schedule_get(schedule, record, field);
    guint source = tks_source_of_lane(schedule->catalog, record->lane);

    return thread_id.type == TKS_VALUE_INT
               ? tks_int_map_get(&schedule->lane_of_thread,
                                 (guint64)tks_merged_id(source, thread_id.integer))
               : TKS_NONE;
}

guint16 tks_schedule_cpu_in(const TksSchedule *schedule, const TksRecord *record, TksValue cpu)
{
    guint16 first = tks_lane_first_cpu(schedule->catalog, record->lane);

    return cpu.type == TKS_VALUE_INT && cpu.large < (guint64)(TKS_NO_CPU - first)
               ? (guint16)(first + cpu.large)
               : TKS_NO_CPU;
}

guint32 tks_schedule_event_name(TksSchedule *schedule, guint32 event)
{
    const TksEventName *names = &schedule->recording->event_names[event];

    if (schedule->event_names[event] == TKS_NONE)
        schedule->event_names[event] = tks_interner_add(
            schedule->labels, tks_text(g_ascii_isdigit(*names->name) ? names->full : names->name));
    return schedule->event_names[event];
}

guint32 tks_schedule_thread_name(TksSchedule *schedule, guint32 lane)
{
    if (schedule->thread_names[lane] == TKS_NONE)
        schedule->thread_names[lane] = tks_interner_add(
            schedule->labels, tks_lane_bare_name(tks_catalog_lane(schedule->catalog, lane)));
    return schedule->thread_names[lane];
}

void tks_schedule_set_priority(TksSchedule *schedule, guint32 lane, TksTime time,
                               TksPriority priority)
{
    TksFacts *priorities;
    TksFact fact;

    if (lane == TKS_NONE || priority == TKS_NO_PRIORITY)
        return;
    priorities = tks_schedule_list(schedule, lane, TKS_LANE_PRIORITIES);
    if (priorities->count > 0 && tks_facts_last(priorities)->value == priority)
        return;
    fact = tks_fact(time, time);
    fact.value = priority;
    tks_facts_append(priorities, &fact);
}

/* A ready state keeps its waker in `lane` and the waker's CPU in `value`; where the source says
 * that an interrupt woke it, that is in `name` or `flags`. */
TksFact tks_schedule_read_state(TksSchedule *schedule, const TksRecord *record)
{
    TksFact state = tks_fact(record->time, tks_span_end(record));

    state.kind = schedule->uses[record->event];
    state.event = record->event;
    state.cpu = record->cpu;
    if (!schedule->has_state_fields)
        return state;
    if (state.kind == TKS_THREAD_RUNNING) {
        TksValue priority = tks_schedule_get(schedule, record, schedule->fields.priority);

        state.value = tks_priority_of_task(&priority);
    } else if (state.kind == TKS_THREAD_READY) {
        TksValue cpu = tks_schedule_get(schedule, record, schedule->fields.waker_cpu);

        state.lane = tks_schedule_lane_in(schedule, record, schedule->fields.waker);
        state.value = tks_schedule_cpu_in(schedule, record, cpu);
        if (state.value == TKS_NO_CPU)
            state.value = tks_lane_first_cpu(schedule->catalog, record->lane);
        state.name = tks_schedule_label(
            schedule, tks_schedule_get(schedule, record, schedule->fields.interrupt));
        if (tks_schedule_get(schedule, record, schedule->fields.tick).type != TKS_VALUE_MISSING)
            state.flags = TKS_FACT_IS_TICK;
    } else if (state.kind != TKS_THREAD_PREEMPTED) {
        TksValue kind = tks_schedule_get(schedule, record, schedule->fields.object_kind);
        TksField what =
            kind.type == TKS_VALUE_TEXT ? schedule->fields.object : schedule->fields.caller;

        state.name = tks_schedule_label(schedule, kind);
        state.detail = tks_schedule_label(schedule, tks_schedule_get(schedule, record, what));
        state.lane = tks_schedule_lane_in(schedule, record, schedule->fields.holder);
        if (kind.type == TKS_VALUE_TEXT
                ? tks_text_equal(kind.text, tks_text("delay"))
                : schedule->sleeping_is_delay >>
                              tks_source_of_event(schedule->catalog, record->event) &
                          1 &&
                      state.kind == TKS_THREAD_SLEEPING)
            state.flags = TKS_FACT_ONLY_SLEEPS;
    }
    return state;
}

static void add_state(TksSchedule *schedule, const TksRecord *record)
{
    TksFact state = tks_schedule_read_state(schedule, record);

    tks_facts_append(tks_schedule_list(schedule, record->lane, TKS_LANE_STATES), &state);
    if (state.kind != TKS_THREAD_RUNNING || record->cpu == TKS_NO_CPU)
        return;
    if (schedule->has_state_fields)
        tks_schedule_set_priority(schedule, record->lane, record->time, (TksPriority)state.value);
    state.lane = record->lane;
    tks_facts_append(&tks_schedule_cpu(schedule, record->cpu)->lists[TKS_CPU_THREADS], &state);
}

gboolean tks_handler_name_is_tick(const char *name)
{
    /* 15 is SysTick's exception number. */
    return strcasestr(name, "tick") || strcasestr(name, "timer") || g_str_equal(name, "irq:15");
}

TksFact tks_schedule_read_handler(TksSchedule *schedule, const TksRecord *record)
{
    TksFact handler = tks_fact(record->time, tks_span_end(record));

    handler.event = record->event;
    handler.lane = record->lane;
    handler.cpu = record->cpu == TKS_NO_CPU ? tks_lane_first_cpu(schedule->catalog, record->lane)
                                            : record->cpu;
    handler.name = tks_schedule_event_name(schedule, record->event);
    if (g_str_equal(schedule->recording->event_names[record->event].name, "handler")) {
        handler.kind = TKS_HANDLER_UNNAMED;
        handler.name = tks_interner_add(schedule->labels, tks_text(TKS_UNNAMED_HANDLER));
    }
    handler.detail = handler.name;
    if (tks_handler_name_is_tick(tks_interner_get(schedule->labels, handler.name).data))
        handler.flags = TKS_FACT_IS_TICK;
    return handler;
}

static void add_span(TksSchedule *schedule, const TksRecord *record, guint use)
{
    TksFact span;

    if (use < TKS_N_THREAD_STATES) {
        add_state(schedule, record);
    } else if (use == TKS_USE_HANDLER) {
        span = tks_schedule_read_handler(schedule, record);
        tks_facts_nest(&tks_schedule_cpu(schedule, span.cpu)->lists[TKS_CPU_HANDLERS], &span);
    } else if (record->layer == TKS_SPAN_LAYER_CALLS) {
        span = tks_fact(record->time, tks_span_end(record));
        span.event = record->event;
        span.name = tks_schedule_event_name(schedule, record->event);
        tks_facts_nest(tks_schedule_list(schedule, record->lane, TKS_LANE_CALLS), &span);
    }
}

/* An arrival whose departure came before the scan has no `lane`. */
static void add_link(TksSchedule *schedule, const TksRecord *record, gboolean arrives)
{
    TksValue link = tks_schedule_get(schedule, record, schedule->fields.link);
    guint32 place = tks_int_map_get(&schedule->departure_of, link.large);
    TksFact end = tks_fact(record->time, record->time);

    if (link.type != TKS_VALUE_INT)
        return;
    end.event = record->event;
    end.flags = arrives ? TKS_FACT_ARRIVES : 0;
    if (arrives && place != TKS_NONE) {
        end.lane = schedule->departures.items[place].lane;
        end.value = schedule->departures.items[place].stretch.from;
    }
    tks_facts_append(tks_schedule_list(schedule, record->lane, TKS_LANE_LINKS), &end);
    if (arrives) {
        end.detail = record->lane;
        tks_facts_append(&schedule->arrivals, &end);
        return;
    }
    end.lane = record->lane;
    end.value = link.integer;
    tks_int_map_set(&schedule->departure_of, link.large, schedule->departures.count);
    tks_facts_append(&schedule->departures, &end);
}

static void add_cpu(TksSchedule *schedule, const TksRecord *record)
{
    TksFacts *cpus = tks_schedule_list(schedule, record->lane, TKS_LANE_CPUS);
    TksFact moment;

    if (cpus->count > 0 && tks_facts_last(cpus)->cpu == record->cpu)
        return;
    moment = tks_fact(record->time, record->time);
    moment.cpu = record->cpu;
    tks_facts_append(cpus, &moment);
}

static gboolean is_linux(const TksSchedule *schedule, const TksRecord *record)
{
    return schedule->linux_events && (schedule->catalog->sources->len == 0 ||
                                      tks_lane_is_linux(schedule->catalog, record->lane));
}

static void add_record(TksSchedule *schedule, const TksRecord *record)
{
    gboolean is_source = tks_cursor_log(schedule->cursor) == TKS_LOG_SOURCE;
    guint use = schedule->uses[record->event];
    TksFact mark;

    if (is_source && record->cpu != TKS_NO_CPU)
        add_cpu(schedule, record);
    if (tks_kind_is_span(record->kind)) {
        add_span(schedule, record, use);
        return;
    }
    if (use == TKS_USE_LINK_FROM || use == TKS_USE_LINK_TO)
        add_link(schedule, record, use == TKS_USE_LINK_TO);
    if (is_source && is_linux(schedule, record) &&
        !tks_linux_events_add(schedule->linux_events, record))
        return;
    /* A profiler's sample has a period, and says nothing of what the thread did. */
    if (use != TKS_USE_OWN || record->kind != TKS_KIND_CHECKPOINT ||
        (g_str_has_prefix(tks_source_format(schedule->catalog,
                                            tks_source_of_lane(schedule->catalog, record->lane)),
                          "perf") &&
         tks_schedule_get(schedule, record, schedule->fields.period).type != TKS_VALUE_MISSING))
        return;
    mark = tks_fact(record->time, record->time);
    mark.event = record->event;
    tks_facts_append(tks_schedule_list(schedule, record->lane, TKS_LANE_MARKS), &mark);
}

gboolean tks_schedule_is_own_doing(TksSchedule *schedule, const TksRecord *record)
{
    return schedule->uses[record->event] == TKS_USE_OWN &&
           (!is_linux(schedule, record) || tks_kind_is_span(record->kind) ||
            tks_linux_events_is_mark(schedule->linux_events, record));
}

guint32 tks_schedule_name_record(TksSchedule *schedule, const TksRecord *record)
{
    return is_linux(schedule, record) ? tks_linux_events_name(schedule->linux_events, record)
                                      : TKS_NONE;
}

static void drop_from(TksSchedule *schedule, TksFacts *facts, gboolean is_nested)
{
    tks_facts_drop_before(facts, schedule->floor, is_nested);
    schedule->held += facts->count;
}

static void drop_the_past(TksSchedule *schedule)
{
    schedule->held = 0;
    for (guint i = 0; i < schedule->used_lanes->len; i++) {
        TksLaneFacts *lane = schedule->lanes[g_array_index(schedule->used_lanes, guint32, i)];

        for (guint list = 0; list < TKS_N_LANE_LISTS; list++)
            drop_from(schedule, &lane->lists[list], list == TKS_LANE_CALLS);
    }
    for (guint i = 0; i < schedule->cpus->len; i++)
        for (guint list = 0; list < TKS_N_CPU_LISTS; list++)
            drop_from(schedule, &tks_schedule_cpu(schedule, (guint16)i)->lists[list],
                      list == TKS_CPU_HANDLERS);
    drop_from(schedule, &schedule->departures, FALSE);
    drop_from(schedule, &schedule->arrivals, FALSE);
    tks_int_map_clear(&schedule->departure_of);
    for (guint32 i = 0; i < schedule->departures.count; i++)
        tks_int_map_set(&schedule->departure_of, (guint64)schedule->departures.items[i].value, i);
    schedule->drop_at = schedule->held + MAX(schedule->held / 2, FIRST_DROP);
}

static void begin_scan(TksSchedule *schedule, TksTime start)
{
    gboolean with_fields = schedule->linux_events || schedule->recording->has_thread_states ||
                           schedule->fields.link.name != TKS_NONE ||
                           schedule->fields.period.name != TKS_NONE;
    TksScan scan = {{start, TKS_RANGE_ALL.to}, .with_derived = TRUE, .with_fields = with_fields};

    forget_all(schedule);
    schedule->scan_start = schedule->floor = start;
    schedule->held = 0;
    schedule->drop_at = FIRST_DROP;
    schedule->cursor = tks_cursor_new(schedule->recording->profile, &scan, schedule->job);
    schedule->next = tks_cursor_next(schedule->cursor);
    if (schedule->linux_events)
        tks_linux_events_restart(schedule->linux_events);
    tks_schedule_add_earlier_handlers(schedule);
}

/* Going on is quicker than a new scan only up to the next chunk. */
static gboolean can_go_on_to(const TksSchedule *schedule, TksTime time)
{
    TksProfile *profile = schedule->recording->profile;

    return schedule->cursor && time >= schedule->floor &&
           (!schedule->next || time <= schedule->next->time ||
            tks_profile_find_chunk(profile, TKS_LOG_SOURCE, time) <=
                tks_profile_find_chunk(profile, TKS_LOG_SOURCE, schedule->next->time) + 1);
}

gboolean tks_schedule_load(TksSchedule *schedule, TksStretch *stretch, GError **error)
{
    TksWide look_back = schedule->linux_events ? LINUX_LOOK_BACK_MS * (TksWide)1000000 : 0;
    TksTime start = (TksTime)MAX(stretch->from - look_back, G_MININT64);

    if (!can_go_on_to(schedule, start))
        begin_scan(schedule, start);
    schedule->asked_from = stretch->from;
    for (; schedule->next && schedule->next->time <= stretch->to;
         schedule->next = tks_cursor_next(schedule->cursor)) {
        if (schedule->held >= schedule->drop_at ||
            (schedule->held >= MAX_HELD && schedule->floor < start)) {
            schedule->floor = start;
            drop_the_past(schedule);
        }
        if (schedule->held++ >= MAX_HELD && schedule->next->time > stretch->from) {
            stretch->to = schedule->next->time - 1;
            break;
        }
        add_record(schedule, schedule->next);
    }
    return tks_cursor_check(schedule->cursor, error) && tks_schedule_check(schedule, error);
}

gboolean tks_schedule_check(const TksSchedule *schedule, GError **error)
{
    if (schedule->failure)
        g_propagate_error(error, g_error_copy(schedule->failure));
    return !schedule->failure;
}

TksTraced tks_schedule_traced(const TksSchedule *schedule)
{
    return schedule->traced;
}

gboolean tks_schedule_is_idle(const TksSchedule *schedule, guint32 lane)
{
    return (schedule->lane_flags[lane] & TKS_LANE_IS_IDLE) != 0;
}

gboolean tks_schedule_has_states(const TksSchedule *schedule, guint32 lane)
{
    return (schedule->lane_flags[lane] & TKS_LANE_HAS_STATES) != 0;
}
