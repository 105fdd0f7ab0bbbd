#include "import/formats/recorder/tasks.h"

#include "import/reader/reader.h"
#include "recorder/tickscope-rtos.h"

enum {
    LEAST_POINTER = 0x10000 /* a task or an object with a higher number is shown in hex */
};

/* A semaphore has no owner. It serves as a lock if the task that took it gives it back. */
typedef struct {
    guint32 taker; /* its lane, or TKS_NONE */
    gboolean is_lock;
} Semaphore;

struct TksRecorderTasks {
    TksTrackers *trackers;
    TksCatalog *catalog;
    const TksLabels *labels;
    guint32 running;        /* its lane, or TKS_NONE */
    GHashTable *semaphores; /* Semaphore, by object */
    GHashTable *awaited;    /* the semaphore that each lane waits for */
    GHashTable *past_names; /* "NUMBER NAME" */
    GHashTable *named;      /* the numbers that have had a name */
    gboolean have_main;
    GString *fields;
};

TksRecorderTasks *tks_recorder_tasks_new(TksTrackers *trackers, const TksLabels *labels)
{
    TksRecorderTasks *tasks = g_new(TksRecorderTasks, 1);

    *tasks = (TksRecorderTasks){
        .trackers = trackers,
        .catalog = trackers->sink.import->catalog,
        .labels = labels,
        .running = TKS_NONE,
        .semaphores = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .awaited = g_hash_table_new(NULL, NULL),
        .past_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .named = g_hash_table_new(NULL, NULL),
        .fields = g_string_new(NULL),
    };
    tks_sched_trust_blocks(trackers->sched);
    return tasks;
}

void tks_recorder_tasks_free(TksRecorderTasks *tasks)
{
    g_hash_table_unref(tasks->semaphores);
    g_hash_table_unref(tasks->awaited);
    g_hash_table_unref(tasks->past_names);
    g_hash_table_unref(tasks->named);
    g_string_free(tasks->fields, TRUE);
    g_free(tasks);
}

guint32 tks_recorder_tasks_running(const TksRecorderTasks *tasks)
{
    return tasks->running;
}

gboolean tks_recorder_tasks_have_main(const TksRecorderTasks *tasks)
{
    return tasks->have_main;
}

void tks_recorder_tasks_forget(TksRecorderTasks *tasks)
{
    tasks->running = TKS_NONE;
    g_hash_table_remove_all(tasks->semaphores);
    g_hash_table_remove_all(tasks->awaited);
}

void tks_recorder_tasks_resume(TksRecorderTasks *tasks, TksTime time)
{
    if (tasks->running != TKS_NONE)
        tks_sched_in(tasks->trackers->sched, &(TksMoment){time, tasks->running, 0});
}

static guint32 lane_of(const TksRecorderTasks *tasks, guint32 task)
{
    return tks_threads_task(tasks->trackers->threads, task,
                            task < LEAST_POINTER ? TKS_TASK_NUMBER : TKS_TASK_ADDRESS);
}

static void add_field(TksRecorderTasks *tasks, const char *name, TksValue value)
{
    tks_add_field_once(tasks->catalog, tasks->fields, tks_text(name), value);
}

/* The model shows the task's name. Where several had the address, it is at least in hex. */
static void add_task_field(TksRecorderTasks *tasks, guint32 task)
{
    TksValue value = tks_value_int(task);
    char hex[TKS_WIDE_TEXT_SIZE];

    if (task >= LEAST_POINTER) {
        g_snprintf(hex, sizeof hex, "0x%08x", task);
        value = tks_value_spell(value, tks_text(hex));
    }
    add_field(tasks, "task", value);
}

/* Its name, else its number. */
static TksValue show_subject(const TksRecorderTasks *tasks, guint32 kind, guint32 number,
                             char buffer[TKS_WIDE_TEXT_SIZE])
{
    TksText name = tks_labels_name(tasks->labels, kind, number);

    if (name.length > 0)
        return tks_value_text(name);
    if (kind == TICKSCOPE_KIND_IRQ_NAME)
        g_snprintf(buffer, TKS_WIDE_TEXT_SIZE, "%u", number);
    else
        g_snprintf(buffer, TKS_WIDE_TEXT_SIZE, number < LEAST_POINTER ? "#%u" : "0x%08x", number);
    return tks_value_text(tks_text(buffer));
}

/* With the fields that have been added since the last one. */
static void add_checkpoint(TksRecorderTasks *tasks, TksRecord record, const char *name)
{
    TksSink *sink = &tasks->trackers->sink;

    record.event = tks_catalog_add_event(tasks->catalog, tks_text(TKS_TOPIC_SCHED), tks_text(name));
    tks_record_set_fields(&record, tasks->fields);
    tks_sink_add(sink, TKS_LOG_SOURCE, &record, tks_import_take_order(sink->import));
    g_string_truncate(tasks->fields, 0);
}

static void run(TksRecorderTasks *tasks, const TickscopeRecord *hook, TksRecord record)
{
    TksMoment at = {record.time, lane_of(tasks, hook->value), 0};

    add_task_field(tasks, hook->value);
    add_checkpoint(tasks, record, "switch");
    tks_sched_in(tasks->trackers->sched, &at);
    if ((hook->tag & 0xff) == TICKSCOPE_KIND_TASK_RUN_AT)
        tks_sched_set_priority(tasks->trackers->sched, at.lane, (gint16)(hook->tag >> 16));
    tasks->running = at.lane;
}

static void wake(TksRecorderTasks *tasks, const TickscopeRecord *hook, TksRecord record,
                 gboolean is_in_waker)
{
    TksMoment at = {record.time, lane_of(tasks, hook->value), 0};
    gboolean has_cause = (hook->tag & 0xff) == TICKSCOPE_KIND_TASK_READY_BY;
    gboolean is_tick = has_cause && (hook->tag >> 8 & 0xff) == TICKSCOPE_BY_TICK;
    char buffer[TKS_WIDE_TEXT_SIZE];

    add_task_field(tasks, hook->value);
    add_checkpoint(tasks, record, "wake");
    g_hash_table_remove(tasks->awaited, GUINT_TO_POINTER(at.lane));
    if (is_tick)
        tks_sched_ready_by(tasks->trackers->sched, &at, "tick", tks_value_int(1));
    else if (has_cause && !is_in_waker)
        tks_sched_ready_by(tasks->trackers->sched, &at, "interrupt",
                           show_subject(tasks, TICKSCOPE_KIND_IRQ_NAME, hook->tag >> 16, buffer));
    else
        tks_sched_ready(tasks->trackers->sched, &at);
}

static void block(TksRecorderTasks *tasks, guint32 lane, TksTime time, TksThreadState state)
{
    if (lane != TKS_NONE)
        tks_sched_block(tasks->trackers->sched, &(TksMoment){time, lane, 0}, state);
}

static void describe_wait(TksRecorderTasks *tasks, guint32 lane, const char *name, TksValue value)
{
    if (lane != TKS_NONE)
        tks_sched_describe_wait(tasks->trackers->sched, lane, name, value);
}

static void name_holder(TksRecorderTasks *tasks, guint32 waiter, guint32 holder)
{
    if (holder != TKS_NONE && holder != waiter)
        describe_wait(tasks, waiter, "holder",
                      tks_value_int(tks_catalog_lane(tasks->catalog, holder)->thread_id));
}

static void wait_for(TksRecorderTasks *tasks, const TickscopeRecord *hook, TksRecord record)
{
    static const char *const kinds[] = {
        [TICKSCOPE_WAIT_DELAY] = "delay",
        [TICKSCOPE_WAIT_QUEUE] = "queue",
        [TICKSCOPE_WAIT_SEMAPHORE] = "semaphore",
        [TICKSCOPE_WAIT_MUTEX] = "mutex",
        [TICKSCOPE_WAIT_NOTIFICATION] = "notification",
        [TICKSCOPE_WAIT_EVENT_GROUP] = "event group",
    };
    guint what = hook->tag >> 8 & 0xff;
    const Semaphore *semaphore =
        g_hash_table_lookup(tasks->semaphores, GUINT_TO_POINTER(hook->value));
    TksValue kind = tks_value_text(tks_text(what < G_N_ELEMENTS(kinds) ? kinds[what] : "object"));
    char buffer[TKS_WIDE_TEXT_SIZE];

    block(tasks, tasks->running, record.time,
          what == TICKSCOPE_WAIT_DELAY ? TKS_THREAD_SLEEPING : TKS_THREAD_BLOCKED);
    add_field(tasks, "object_kind", kind);
    describe_wait(tasks, tasks->running, "object_kind", kind);
    if (hook->value) {
        TksValue object = show_subject(tasks, TICKSCOPE_KIND_OBJECT_NAME, hook->value, buffer);

        add_field(tasks, "object", object);
        describe_wait(tasks, tasks->running, "object", object);
    }
    add_checkpoint(tasks, record, what == TICKSCOPE_WAIT_DELAY ? "sleep" : "block");
    if (semaphore && semaphore->is_lock)
        name_holder(tasks, tasks->running, semaphore->taker);
    if (semaphore)
        g_hash_table_insert(tasks->awaited, GUINT_TO_POINTER(tasks->running), (gpointer)semaphore);
}

static void take_or_give(TksRecorderTasks *tasks, const TickscopeRecord *hook, TksRecord record)
{
    gboolean is_take = (hook->tag & 0xff) == TICKSCOPE_KIND_OBJECT_TAKE;
    Semaphore *semaphore = g_hash_table_lookup(tasks->semaphores, GUINT_TO_POINTER(hook->value));
    char buffer[TKS_WIDE_TEXT_SIZE];
    gpointer waiter, awaited;
    GHashTableIter iter;

    add_field(tasks, "object",
              show_subject(tasks, TICKSCOPE_KIND_OBJECT_NAME, hook->value, buffer));
    add_checkpoint(tasks, record, is_take ? "take" : "give");
    if (!semaphore) {
        semaphore = g_memdup2(&(Semaphore){.taker = TKS_NONE}, sizeof *semaphore);
        g_hash_table_insert(tasks->semaphores, GUINT_TO_POINTER(hook->value), semaphore);
    }
    /* Of two takes in a row, an interrupt gave it in between. */
    if (semaphore->taker != TKS_NONE)
        semaphore->is_lock = !is_take && semaphore->taker == tasks->running;
    g_hash_table_iter_init(&iter, tasks->awaited);
    while (!is_take && semaphore->is_lock && g_hash_table_iter_next(&iter, &waiter, &awaited))
        if (awaited == semaphore)
            name_holder(tasks, GPOINTER_TO_UINT(waiter), semaphore->taker);
    semaphore->taker = is_take ? tasks->running : TKS_NONE;
}

static void change_priority(TksRecorderTasks *tasks, const TickscopeRecord *hook, TksRecord record)
{
    guint how = hook->tag >> 8 & 0xff;

    add_task_field(tasks, hook->value);
    add_field(tasks, "priority", tks_value_int((gint16)(hook->tag >> 16)));
    add_checkpoint(tasks, record,
                   how == TICKSCOPE_PRIORITY_INHERITED  ? "inherit"
                   : how == TICKSCOPE_PRIORITY_RESTORED ? "disinherit"
                                                        : "priority");
}

static void suspend(TksRecorderTasks *tasks, guint32 task, TksRecord record)
{
    guint32 lane = lane_of(tasks, task);

    add_task_field(tasks, task);
    add_checkpoint(tasks, record, "suspend");
    block(tasks, lane, record.time, TKS_THREAD_BLOCKED);
    describe_wait(tasks, lane, "object_kind", tks_value_text(tks_text("suspension")));
}

static void set_name(TksRecorderTasks *tasks, guint32 task, TksText name, TksTime time)
{
    gboolean is_idle = name.length == 4 && !g_ascii_strncasecmp(name.data, "idle", 4);
    guint32 deleted = tks_threads_name_task(tasks->trackers->threads, task, name, is_idle);

    tasks->have_main |= tks_text_equal(name, tks_text("main"));
    if (deleted != TKS_NONE)
        tks_sched_exit(tasks->trackers->sched, deleted, time);
}

static void delete_task(TksRecorderTasks *tasks, guint32 task, TksRecord record)
{
    TksText next_name = tks_labels_name(tasks->labels, TICKSCOPE_KIND_TASK_NAME, task);
    guint32 lane = tks_threads_delete_task(tasks->trackers->threads, task);

    add_task_field(tasks, task);
    add_checkpoint(tasks, record, "delete");
    if (lane != TKS_NONE)
        tks_sched_exit(tasks->trackers->sched, lane, record.time);
    /* Names overtake records, so this may be the next task's. */
    if (next_name.length > 0)
        set_name(tasks, task, next_name, record.time);
}

void tks_recorder_tasks_add(TksRecorderTasks *tasks, const TickscopeRecord *hook, TksRecord record,
                            gboolean is_in_waker)
{
    switch (hook->tag & 0xff) {
    case TICKSCOPE_KIND_TASK_RUN:
    case TICKSCOPE_KIND_TASK_RUN_AT:
        run(tasks, hook, record);
        break;
    case TICKSCOPE_KIND_TASK_READY:
    case TICKSCOPE_KIND_TASK_READY_BY:
        wake(tasks, hook, record, is_in_waker);
        break;
    case TICKSCOPE_KIND_TASK_BLOCK:
        add_checkpoint(tasks, record, "block");
        block(tasks, tasks->running, record.time, TKS_THREAD_BLOCKED);
        break;
    case TICKSCOPE_KIND_TASK_SLEEP:
        add_checkpoint(tasks, record, "sleep");
        block(tasks, tasks->running, record.time, TKS_THREAD_SLEEPING);
        break;
    case TICKSCOPE_KIND_TASK_WAIT:
        wait_for(tasks, hook, record);
        break;
    case TICKSCOPE_KIND_TASK_HOLDER:
        if (hook->value)
            name_holder(tasks, tasks->running, lane_of(tasks, hook->value));
        break;
    case TICKSCOPE_KIND_TASK_PRIORITY:
        change_priority(tasks, hook, record);
        break;
    case TICKSCOPE_KIND_TASK_SUSPEND:
        suspend(tasks, hook->value, record);
        break;
    case TICKSCOPE_KIND_TASK_DELETE:
        delete_task(tasks, hook->value, record);
        break;
    default:
        take_or_give(tasks, hook, record);
    }
}

void tks_recorder_tasks_name(TksRecorderTasks *tasks, guint32 task, TksText name,
                             gboolean is_repeated, TksTime time)
{
    gboolean had_name = !g_hash_table_add(tasks->named, GUINT_TO_POINTER(task));
    gboolean is_new = g_hash_table_add(
        tasks->past_names, g_strdup_printf("%u %.*s", task, (int)name.length, name.data));

    /* Linux, whose clock counts time, renames threads as a matter of course. */
    if (had_name && is_new && time == G_MININT64 && tasks->catalog->clock.kind != TKS_TICK_TIME)
        tks_notes_count(tasks->trackers->sink.import->notes, "task-names", TKS_NOWHERE,
                        _("A task has several names, and the dump does not show when each held. If "
                          "they are tasks that had one address in turn, they share a lane."));
    if (is_new || !is_repeated)
        set_name(tasks, task, name, time);
}
