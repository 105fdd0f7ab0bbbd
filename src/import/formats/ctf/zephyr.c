#include "import/formats/ctf/zephyr.h"

#include "import/text/lex.h"

typedef enum {
    ACT_NONE,
    ACT_ENTER_IRQ,
    ACT_EXIT_IRQ,
    ACT_WAIT,
    ACT_LOCK,
    /* These name a thread. */
    ACT_NAME,
    ACT_RENAME,
    ACT_CREATE,
    ACT_PRIORITY,
    ACT_IN,
    ACT_OUT,
    ACT_READY,
    ACT_BLOCK,
    ACT_ABORT,
    ACT_CALL,
} Act;

static const struct {
    const char *event;
    Act act;
    const char *object_kind;
} rules[] = {
    {"", ACT_NONE, NULL},
    {"isr_enter", ACT_ENTER_IRQ, NULL},
    {"isr_exit", ACT_EXIT_IRQ, NULL},
    {"isr_exit_to_scheduler", ACT_EXIT_IRQ, NULL},
    {"k_sleep_enter", ACT_WAIT, "delay"},
    {"mutex_lock_blocking", ACT_WAIT, "mutex"},
    {"semaphore_take_blocking", ACT_WAIT, "semaphore"},
    {"msgq_get_blocking", ACT_WAIT, "queue"},
    {"msgq_put_blocking", ACT_WAIT, "queue"},
    {"mutex_lock_exit", ACT_LOCK, NULL},
    {"thread_name_set", ACT_RENAME, NULL},
    {"thread_info", ACT_NAME, NULL},
    {"thread_create", ACT_CREATE, NULL},
    {"thread_priority_set", ACT_PRIORITY, NULL},
    {"thread_switched_in", ACT_IN, NULL},
    {"sched_switched_in", ACT_IN, NULL},
    {"thread_switched_out", ACT_OUT, NULL},
    {"sched_switched_out", ACT_OUT, NULL},
    {"thread_ready", ACT_READY, NULL},
    {"thread_sched_ready", ACT_READY, NULL},
    {"thread_pending", ACT_BLOCK, NULL},
    {"thread_suspend", ACT_BLOCK, NULL},
    {"thread_sched_pend", ACT_BLOCK, NULL},
    {"thread_sched_suspend", ACT_BLOCK, NULL},
    {"thread_abort", ACT_ABORT, NULL},
    {"thread_sched_abort", ACT_ABORT, NULL},
    {"func_entry_with_context", ACT_CALL, NULL},
    {"func_exit_with_context", ACT_CALL, NULL},
};

struct TksZephyr {
    TksTrackers *trackers;
    TksCatalog *catalog;
    TksIntMap rules;   /* by event */
    TksIntMap aborted; /* threads whose ids are free for the next that is created */
    TksIntMap owners;  /* from a mutex to the lane that locked it last */
    struct {
        guint32 thread, name, thread_name, priority, object, result;
    } fields;
};

TksZephyr *tks_zephyr_new(TksTrackers *trackers)
{
    TksZephyr *zephyr = g_new0(TksZephyr, 1);
    TksCatalog *catalog = trackers->sink.import->catalog;

    zephyr->trackers = trackers;
    zephyr->catalog = catalog;
    zephyr->fields.thread = tks_ctf_find_field(catalog, "thread_id");
    zephyr->fields.name = tks_ctf_find_field(catalog, "name");
    zephyr->fields.thread_name = tks_ctf_find_field(catalog, "thread_name");
    zephyr->fields.priority = tks_ctf_find_field(catalog, "prio");
    zephyr->fields.object = tks_ctf_find_field(catalog, "id");
    zephyr->fields.result = tks_ctf_find_field(catalog, "ret");
    return zephyr;
}

void tks_zephyr_free(TksZephyr *zephyr)
{
    tks_int_map_clear(&zephyr->rules);
    tks_int_map_clear(&zephyr->aborted);
    tks_int_map_clear(&zephyr->owners);
    g_free(zephyr);
}

static guint rule_of(TksZephyr *zephyr, guint32 event)
{
    guint32 rule = tks_int_map_get(&zephyr->rules, event);

    if (rule != TKS_NONE)
        return rule;
    for (rule = G_N_ELEMENTS(rules) - 1; rule > 0; rule--)
        if (g_str_equal(tks_catalog_event(zephyr->catalog, event)->name, rules[rule].event))
            break;
    tks_int_map_set(&zephyr->rules, event, rule);
    return rule;
}

/* Zephyr 2.5 writes the name and then the priority, but its metadata has them the other way round.
 */
static gboolean has_priority_last(const TksZephyr *zephyr, const TksCtfEvent *event)
{
    TksFields fields = tks_catalog_fields(zephyr->catalog, &event->record);
    guint32 last = TKS_NONE;
    TksValue value;

    for (guint32 name; tks_fields_next(&fields, NULL, &name, &value);)
        last = name;
    return last == zephyr->fields.priority;
}

static guint32 lane_of_thread(TksZephyr *zephyr, Act act, const TksCtfEvent *event, guint64 id)
{
    TksThreads *threads = zephyr->trackers->threads;
    TksText name = tks_ctf_event_get_text(event, zephyr->fields.name);
    guint32 replaced = TKS_NONE;

    if (act == ACT_CREATE && tks_int_map_get(&zephyr->aborted, id) != TKS_NONE) {
        tks_int_map_remove(&zephyr->aborted, id);
        tks_threads_delete_task(threads, id);
    }
    if (name.length == 0)
        name = tks_ctf_event_get_text(event, zephyr->fields.thread_name);
    if (act == ACT_RENAME)
        tks_threads_rename_task(threads, id, name);
    if (name.length > 0 && !tks_lex_is(name, "unknown") && act != ACT_PRIORITY)
        replaced = tks_threads_name_task(threads, id, name, tks_text_has_prefix(name, "idle"));
    if (replaced != TKS_NONE)
        tks_sched_exit(zephyr->trackers->sched, replaced, event->record.time);
    return tks_threads_task(threads, id, TKS_TASK_ADDRESS);
}

static guint32 follow_thread(TksZephyr *zephyr, Act act, const TksCtfEvent *event, guint64 id)
{
    TksMoment at = {event->record.time, lane_of_thread(zephyr, act, event, id), event->record.cpu};
    TksSched *sched = zephyr->trackers->sched;
    gint64 priority;

    if (act == ACT_IN)
        tks_sched_in(sched, &at);
    else if (act == ACT_OUT)
        tks_sched_out(sched, &at);
    else if (act == ACT_READY)
        tks_sched_ready(sched, &at);
    else if (act == ACT_BLOCK || act == ACT_ABORT)
        tks_sched_block(sched, &at, TKS_THREAD_SLEEPING);
    else if (act == ACT_PRIORITY && has_priority_last(zephyr, event) &&
             tks_ctf_event_get_integer(event, zephyr->fields.priority, &priority))
        tks_sched_set_priority(sched, at.lane, -(gint8)priority);
    if (act == ACT_ABORT) {
        tks_sched_exit(sched, at.lane, at.time);
        tks_int_map_set(&zephyr->aborted, id, 0);
    }
    return at.lane;
}

static void describe_wait(const TksZephyr *zephyr, const char *kind, const TksCtfEvent *event,
                          guint32 lane)
{
    TksSched *sched = zephyr->trackers->sched;
    guint32 owner;
    char name[24];
    gint64 object;

    tks_sched_describe_wait(sched, lane, "object_kind", tks_value_text(tks_text(kind)));
    if (!tks_ctf_event_get_integer(event, zephyr->fields.object, &object))
        return;
    g_snprintf(name, sizeof name, "0x%08" G_GINT64_MODIFIER "x", object);
    tks_sched_describe_wait(sched, lane, "object", tks_value_text(tks_text(name)));
    if ((owner = tks_int_map_get(&zephyr->owners, (guint64)object)) != TKS_NONE && owner != lane)
        tks_sched_describe_wait(sched, lane, "holder",
                                tks_value_int(tks_catalog_lane(zephyr->catalog, owner)->thread_id));
}

guint32 tks_zephyr_follow(TksZephyr *zephyr, const TksCtfEvent *event)
{
    const TksRecord *record = &event->record;
    TksSched *sched = zephyr->trackers->sched;
    guint16 cpu = record->cpu == TKS_NO_CPU ? 0 : record->cpu;
    guint32 lane = tks_sched_running(sched, cpu);
    guint rule = rule_of(zephyr, record->event);
    Act act = rules[rule].act;
    gint64 id, result;

    if (act >= ACT_NAME && record->cpu == cpu &&
        tks_ctf_event_get_integer(event, zephyr->fields.thread, &id)) {
        guint32 named = follow_thread(zephyr, act, event, (guint64)id);

        lane = act == ACT_IN || act == ACT_CALL ? named : lane;
    } else if (act == ACT_ENTER_IRQ) {
        tks_sched_enter_irq(sched, record->time, cpu, TKS_NO_ID, tks_text(""));
    } else if (act == ACT_EXIT_IRQ) {
        tks_sched_exit_irq(sched, record->time, cpu);
    } else if (act == ACT_WAIT && lane != TKS_NONE) {
        describe_wait(zephyr, rules[rule].object_kind, event, lane);
    } else if (act == ACT_LOCK && lane != TKS_NONE &&
               tks_ctf_event_get_integer(event, zephyr->fields.object, &id) &&
               tks_ctf_event_get_integer(event, zephyr->fields.result, &result) && result == 0) {
        tks_int_map_set(&zephyr->owners, (guint64)id, lane);
    }
    return lane != TKS_NONE ? lane : tks_threads_cpu_lane(zephyr->trackers->threads, cpu);
}
