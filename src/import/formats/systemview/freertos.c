#include "import/formats/systemview/freertos.h"

enum {
    CREATE_STATIC = 151,
    CREATE = 152,
    SEND = 161,
    RECEIVE = 164,
    TAKE = 165,
    PEEK = 166,
    DELETE_TASK = 195,
    DELAY_UNTIL = 196,
    DELAY = 197,
    SUSPEND = 202,
    SUSPEND_ALL = 207,
    RESUME_ALL = 208,
    WAIT_ON_LIST = 225,
    WAIT_ON_UNORDERED_LIST = 226,
    WAIT_FOR_TIMER_COMMAND = 227,
    INHERIT = 246,
    NOTIFY_TAKE = 255,
    NOTIFY_WAIT = 256,
    LIST_REMOVE = 285,
    EVENT_GROUP_SYNC = 292,
    EVENT_GROUP_WAIT = 293,
};

static const TksFreertosCall calls[] = {
    {35, "vTaskDelay", {"ticks"}},
    {36, "vTaskDelayUntil", {NULL}},
    {90, "xQueueGenericSend", {"queue", "item", "timeout", "position"}},
    {92, "xQueueGenericReceive", {"queue", "buffer", "timeout"}},
    {96, "xQueueGenericSendFromISR", {"queue"}},
    {CREATE_STATIC, "xQueueGenericCreateStatic", {"length", "item_size"}},
    {CREATE, "xQueueGenericCreate", {"length", "item_size", "type"}},
    {153, "xQueueCreateMutex", {"type"}},
    {157, "xQueueGiveMutexRecursive", {"queue"}},
    {158, "xQueueTakeMutexRecursive", {"queue", "timeout"}},
    {SEND, "xQueueGenericSend", {"queue", "item", "timeout", "position"}},
    {162, "xQueueGenericSendFromISR", {"queue", "item"}},
    {163, "xQueueGiveFromISR", {"queue"}},
    {RECEIVE, "xQueueReceive", {"queue", "buffer", "timeout"}},
    {TAKE, "xQueueSemaphoreTake", {"queue", "timeout"}},
    {PEEK, "xQueuePeek", {"queue", "buffer", "timeout"}},
    {167, "xQueueReceiveFromISR", {"queue", "buffer"}},
    {182, "vQueueAddToRegistry", {"queue"}},
    {185, "vQueueWaitForMessageRestricted", {"queue", "timeout"}},
    {DELETE_TASK, "vTaskDelete", {"task"}},
    {DELAY_UNTIL, "xTaskDelayUntil", {"previous", "increment"}},
    {DELAY, "vTaskDelay", {"ticks"}},
    {SUSPEND, "vTaskSuspend", {"task"}},
    {SUSPEND_ALL, "vTaskSuspendAll", {NULL}},
    {RESUME_ALL, "xTaskResumeAll", {NULL}},
    {219, "xTaskIncrementTick", {NULL}},
    {WAIT_ON_LIST, "vTaskPlaceOnEventList", {"list", "timeout"}},
    {WAIT_ON_UNORDERED_LIST, "vTaskPlaceOnUnorderedEventList", {"list"}},
    {WAIT_FOR_TIMER_COMMAND, "vTaskPlaceOnEventListRestricted", {"list"}},
    {228, "xTaskRemoveFromEventList", {"list"}},
    {INHERIT, "xTaskPriorityInherit", {"holder"}},
    {247, "xTaskPriorityDisinherit", {"holder"}},
    {254, "pvTaskIncrementMutexHeldCount", {NULL}},
    {NOTIFY_TAKE, "ulTaskGenericNotifyTake", {"index", "clear", "timeout"}},
    {NOTIFY_WAIT, "xTaskGenericNotifyWait", {"index"}},
    {257, "xTaskGenericNotify", {"task", "index"}},
    {258, "xTaskGenericNotifyFromISR", {"task", "index"}},
    {259, "vTaskGenericNotifyGiveFromISR", {"task", "index"}},
    {LIST_REMOVE, "uxListRemove", {NULL}},
    {EVENT_GROUP_SYNC, "xEventGroupSync", {"group"}},
    {EVENT_GROUP_WAIT, "xEventGroupWaitBits", {"group"}},
};

const TksFreertosCall *tks_freertos_find_call(guint32 id, gboolean with_older_glue)
{
    for (guint i = 0; i < G_N_ELEMENTS(calls); i++)
        if (calls[i].id == id && (with_older_glue || tks_freertos_is_version_11(id)))
            return &calls[i];
    return NULL;
}

/* The last call of a task that may make it wait. */
typedef struct {
    guint32 id; /* 0 for none */
    guint32 object;
    guint32 holder;
    gboolean has_holder;
    gboolean is_waiting;  /* the wait has been announced */
    gboolean is_resuming; /* within xTaskResumeAll() */
} Call;

struct TksFreertos {
    TksTrackers *trackers;
    GHashTable *object_names;
    GArray *calls;   /* by lane */
    TksIntMap types; /* of queues, as they were created */
    guint32 null;    /* the id of a null pointer */
    gboolean has_returns;
};

TksFreertos *tks_freertos_new(TksTrackers *trackers, GHashTable *object_names)
{
    TksFreertos *freertos = g_new0(TksFreertos, 1);

    freertos->trackers = trackers;
    freertos->object_names = object_names;
    freertos->calls = g_array_new(FALSE, TRUE, sizeof(Call));
    tks_sched_trust_blocks(trackers->sched);
    return freertos;
}

void tks_freertos_free(TksFreertos *freertos)
{
    g_array_unref(freertos->calls);
    tks_int_map_clear(&freertos->types);
    g_free(freertos);
}

void tks_freertos_forget_calls(TksFreertos *freertos)
{
    g_array_set_size(freertos->calls, 0);
}

static const char *kind_of_object(const TksFreertos *freertos, const Call *call)
{
    guint32 type = tks_int_map_get(&freertos->types, call->object);

    if (call->id == EVENT_GROUP_SYNC || call->id == EVENT_GROUP_WAIT)
        return "event group";
    if (call->has_holder || type == 1 || type == 4)
        return "mutex";
    return call->id == TAKE || type == 2 || type == 3 ? "semaphore" : "queue";
}

static void describe(const TksFreertos *freertos, guint32 lane, const char *name, const char *text)
{
    tks_sched_describe_wait(freertos->trackers->sched, lane, name, tks_value_text(tks_text(text)));
}

static void wait_for(const TksFreertos *freertos, const TksMoment *at, TksThreadState state,
                     const char *kind)
{
    tks_sched_block(freertos->trackers->sched, at, state);
    if (kind)
        describe(freertos, at->lane, "object_kind", kind);
}

static void wait_for_object(const TksFreertos *freertos, const TksMoment *at, const Call *call)
{
    const char *name = g_hash_table_lookup(freertos->object_names, GUINT_TO_POINTER(call->object));
    TksTrackers *trackers = freertos->trackers;
    char number[16];

    wait_for(freertos, at, TKS_THREAD_BLOCKED, call->id ? kind_of_object(freertos, call) : NULL);
    if (!call->id)
        return;
    if (!name)
        g_snprintf(number, sizeof number, "0x%08x", call->object);
    describe(freertos, at->lane, "object", name ? name : number);
    if (call->has_holder) {
        guint32 holder = tks_threads_task(trackers->threads, call->holder, TKS_TASK_ADDRESS);

        tks_sched_describe_wait(
            trackers->sched, at->lane, "holder",
            tks_value_int(tks_catalog_lane(trackers->sink.import->catalog, holder)->thread_id));
    }
}

/* A null handle stands for the caller. */
static TksMoment moment_of_task(const TksFreertos *freertos, const TksMoment *at, guint32 task)
{
    TksMoment moment = *at;

    if (task != freertos->null)
        moment.lane = tks_threads_task(freertos->trackers->threads, task, TKS_TASK_ADDRESS);
    return moment;
}

static void follow_return(TksFreertos *freertos, const TksSysviewPacket *packet, Call *call)
{
    guint32 id = packet->numbers[0];

    freertos->has_returns = TRUE;
    if (id == call->id && (id == CREATE || id == CREATE_STATIC) && call->object != TKS_NONE)
        tks_int_map_set(&freertos->types, packet->numbers[1], call->object);
    if (id == call->id)
        call->id = 0;
    if (id == RESUME_ALL)
        call->is_resuming = FALSE;
}

static void follow_call(TksFreertos *freertos, const TksSysviewPacket *packet, const TksMoment *at,
                        Call *call)
{
    gboolean wants_notification = call->id == NOTIFY_TAKE || call->id == NOTIFY_WAIT;
    TksMoment task;

    if (wants_notification && packet->id != SUSPEND_ALL)
        call->id = 0;
    switch (packet->id) {
    case CREATE:
    case CREATE_STATIC: /* the type stands in for the object, until that is returned */
        *call = (Call){.id = packet->id, .object = packet->numbers[packet->id == CREATE ? 2 : 4]};
        break;
    case SEND:
    case RECEIVE:
    case TAKE:
    case PEEK:
    case DELAY:
    case DELAY_UNTIL:
    case NOTIFY_TAKE:
    case NOTIFY_WAIT:
    case EVENT_GROUP_SYNC:
    case EVENT_GROUP_WAIT:
        *call = (Call){.id = packet->id, .object = packet->numbers[0]};
        break;
    case INHERIT:
        call->holder = packet->numbers[0];
        call->has_holder = call->holder != freertos->null;
        break;
    case WAIT_ON_LIST:
    case WAIT_ON_UNORDERED_LIST:
        wait_for_object(freertos, at, call);
        call->is_waiting = TRUE;
        break;
    case WAIT_FOR_TIMER_COMMAND:
        wait_for(freertos, at, TKS_THREAD_SLEEPING, NULL);
        break;
    case LIST_REMOVE: /* from the list of ready tasks */
        if (wants_notification)
            wait_for(freertos, at, TKS_THREAD_BLOCKED, "notification");
        call->is_waiting |= wants_notification;
        break;
    case RESUME_ALL:
        call->is_resuming = freertos->has_returns;
        break;
    case SUSPEND:
        task = moment_of_task(freertos, at, packet->numbers[0]);
        wait_for(freertos, &task, TKS_THREAD_SLEEPING, NULL);
        break;
    case DELETE_TASK:
        task = moment_of_task(freertos, at, packet->numbers[0]);
        tks_sched_exit(freertos->trackers->sched, task.lane, at->time);
        break;
    default:
        break;
    }
}

gboolean tks_freertos_follow(TksFreertos *freertos, const TksSysviewPacket *packet,
                             const TksMoment *at)
{
    TksSched *sched = freertos->trackers->sched;
    TksMoment task;
    Call *call;

    if (packet->id == TKS_SYSVIEW_INIT)
        freertos->null = (0 - packet->numbers[2]) >> (packet->numbers[3] & 31);
    if (tks_sched_is_in_irq(sched, at->cpu))
        return FALSE;
    if (at->lane >= freertos->calls->len)
        g_array_set_size(freertos->calls, at->lane + 1);
    call = &g_array_index(freertos->calls, Call, at->lane);
    if (packet->id == TKS_SYSVIEW_END_CALL) {
        follow_return(freertos, packet, call);
    } else if (packet->id >= TKS_SYSVIEW_FIRST_CALL) {
        follow_call(freertos, packet, at, call);
    } else if (packet->id == TKS_SYSVIEW_TASK_STOP_READY) {
        task = moment_of_task(freertos, at, packet->numbers[0]);
        if (task.lane == at->lane && (call->id == DELAY || call->id == DELAY_UNTIL))
            describe(freertos, at->lane, "object_kind", "delay");
        return task.lane == at->lane && call->is_waiting; /* then it only sets the timeout */
    } else if (packet->id == TKS_SYSVIEW_TASK_START_EXEC) {
        call->is_waiting = FALSE;
    } else if (packet->id == TKS_SYSVIEW_TASK_START_READY && call->is_resuming) {
        /* An interrupt woke it while the scheduler was suspended. This task only passes that on. */
        task = moment_of_task(freertos, at, packet->numbers[0]);
        task.cpu = TKS_NO_CPU;
        tks_sched_ready(sched, &task);
        return TRUE;
    }
    return FALSE;
}
