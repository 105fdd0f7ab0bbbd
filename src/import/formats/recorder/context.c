#include "import/formats/recorder/context.h"

#include <errno.h>

#define NO_VALUE ((TksValue){.type = TKS_VALUE_MISSING})

enum {
    REPARSE_HAS_TASKS = 1
};

void tks_recorder_context_init(TksRecorderContext *context, TksImport *import)
{
    *context = (TksRecorderContext){
        .import = import,
        .labels = tks_labels_new(import->catalog),
        .thread = TKS_NONE,
        .task = TKS_NONE,
        .base_lane = TKS_NONE,
        .interrupts = TKS_NONE,
        .has_tasks = import->reparse_flags == REPARSE_HAS_TASKS,
    };
    tks_open_lanes_init(&context->lanes, import);
}

void tks_recorder_context_clear(TksRecorderContext *context)
{
    tks_open_lanes_clear(&context->lanes);
    tks_labels_free(context->labels);
}

void tks_recorder_context_forget(TksRecorderContext *context, gboolean is_restart)
{
    context->task = context->base_lane = TKS_NONE;
    context->depth = 0;
    context->wait = NULL;
    context->is_after_loss = !is_restart;
}

static guint32 named_lane(TksRecorderContext *context, guint32 *lane, const char *name)
{
    if (*lane == TKS_NONE)
        *lane = tks_catalog_add_lane(context->import->catalog, tks_text(name));
    return *lane;
}

static guint32 current_lane(TksRecorderContext *context, guint kind)
{
    if (context->thread != TKS_NONE)
        return context->thread;
    if (context->depth > 0 || kind == TICKSCOPE_KIND_IRQ_ENTER || kind == TICKSCOPE_KIND_IRQ_EXIT)
        return named_lane(context, &context->interrupts, "interrupts");
    if (context->task != TKS_NONE)
        return context->task;
    return named_lane(context, &context->base_lane,
                      context->has_tasks && context->is_after_loss ? "unknown task" : "main");
}

static guint32 sched_event(const TksRecorderContext *context, const char *name)
{
    return tks_catalog_add_event(context->import->catalog, tks_text("sched"), tks_text(name));
}

static gboolean set_state(TksRecorderContext *context, guint32 lane, const char *state,
                          TksTime time, TksPlace place, GError **error)
{
    TksRecord record = tks_checkpoint(time, sched_event(context, state), lane);

    if (g_str_equal(state, "running"))
        record.cpu = 0;
    return tks_open_lanes_set_state(&context->lanes, record, place, error);
}

static gboolean switch_to(TksRecorderContext *context, guint32 task, TksTime time, TksPlace place,
                          GError **error)
{
    guint32 previous = context->task;
    const char *state = context->wait ? context->wait : "preempted";

    /* Records since the loss were put in the lane of a firmware without tasks. */
    if (!context->has_tasks && context->is_after_loss) {
        context->import->reparse_flags = REPARSE_HAS_TASKS;
        return tks_import_read_again(error);
    }
    context->has_tasks = TRUE;
    context->task = task;
    context->wait = NULL;
    return previous == task ||
           ((previous == TKS_NONE || set_state(context, previous, state, time, place, error)) &&
            set_state(context, task, "running", time, place, error));
}

static gboolean wake(TksRecorderContext *context, guint32 task, TksTime time, TksPlace place,
                     GError **error)
{
    guint32 state = tks_open_lanes_get(&context->lanes, task)->state.record.event;

    if (task == context->task) {
        context->wait = NULL;
        return TRUE;
    }
    return (state != TKS_NONE && (state == sched_event(context, "ready") ||
                                  state == sched_event(context, "preempted"))) ||
           set_state(context, task, "ready", time, place, error);
}

static gboolean add_task_hook(TksRecorderContext *context, const TickscopeRecord *source,
                              TksRecord record, TksPlace place, GError **error)
{
    guint kind = source->tag & 0xff;
    guint32 task;

    if (kind == TICKSCOPE_KIND_TASK_BLOCK || kind == TICKSCOPE_KIND_TASK_SLEEP) {
        context->wait = kind == TICKSCOPE_KIND_TASK_BLOCK ? "blocked" : "sleeping";
        record.event = sched_event(context, kind == TICKSCOPE_KIND_TASK_BLOCK ? "block" : "sleep");
        return tks_open_lanes_add(&context->lanes, record, NULL, NO_VALUE, place, error);
    }
    task = tks_labels_task(context->labels, source->value, FALSE);
    record.event = sched_event(context, kind == TICKSCOPE_KIND_TASK_RUN ? "switch" : "wake");
    if (!tks_open_lanes_add(&context->lanes, record, "task", tks_value_int(source->value), place,
                            error))
        return FALSE;
    return kind == TICKSCOPE_KIND_TASK_RUN ? switch_to(context, task, record.time, place, error)
                                           : wake(context, task, record.time, place, error);
}

gboolean tks_recorder_context_add(TksRecorderContext *context, const TickscopeRecord *source,
                                  TksTime time, TksPlace place, GError **error)
{
    guint kind = source->tag & 0xff;
    TksRecord record = tks_checkpoint(time, TKS_NONE, current_lane(context, kind));
    TksValue value = kind >= TICKSCOPE_KIND_VALUE ? tks_value_int(source->value) : NO_VALUE;
    TksOpenLanes *lanes = &context->lanes;

    if (!tks_open_lanes_reach(lanes, record.lane, time, error))
        return FALSE;
    switch (kind) {
    case TICKSCOPE_KIND_CHECKPOINT:
    case TICKSCOPE_KIND_VALUE:
        record.event = tks_labels_event(context->labels, source->tag);
        return tks_open_lanes_add(lanes, record, "value", value, place, error);
    case TICKSCOPE_KIND_COUNTER:
        record.event = tks_labels_event(context->labels, source->tag);
        value = tks_value_int((gint32)source->value);
        tks_record_set_counter(&record, &value);
        return tks_open_lanes_add(lanes, record, NULL, NO_VALUE, place, error);
    case TICKSCOPE_KIND_BEGIN:
    case TICKSCOPE_KIND_BEGIN_VALUE:
        record.event = tks_labels_event(context->labels, source->tag);
        return tks_open_lanes_begin(lanes, record, value, place, error);
    case TICKSCOPE_KIND_END:
        record.event = tks_labels_event(context->labels, source->tag);
        return tks_open_lanes_end(lanes, record, place, error);
    case TICKSCOPE_KIND_IRQ_ENTER:
        record.event = tks_labels_interrupt(context->labels, source->tag >> 16);
        context->depth++;
        return tks_open_lanes_begin(lanes, record, NO_VALUE, place, error);
    case TICKSCOPE_KIND_IRQ_EXIT:
        record.event = tks_labels_interrupt(context->labels, source->tag >> 16);
        context->depth -= context->depth > 0;
        return tks_open_lanes_end(lanes, record, place, error);
    default:
        return add_task_hook(context, source, record, place, error);
    }
}

static const char *explain_failed_read(guint32 code)
{
    if (code == ENOENT || code == ENODEV || code == EOPNOTSUPP)
        return _("the machine has no such counter, as is usual in a virtual one");
    if (code == EACCES || code == EPERM)
        return _("it was not permitted; kernel.perf_event_paranoid must be 2 or less");
    if (code == EBUSY)
        return _("it was not counting all the time, because others used the counters or the "
                 "thread moved to a core of another kind");
    return g_strerror((int)MIN(code, G_MAXUINT8));
}

gboolean tks_recorder_context_add_reading(TksRecorderContext *context,
                                          const TickscopeRecord *reading, TksPlace place,
                                          GError **error)
{
    static const struct {
        const char *name;
        const char *note;
    } counters[] = {
        {"cycles", "no-cycles"},
        {"instructions", "no-instructions"},
        {"task-clock", "no-task-clock"},
        {"page-faults", "no-page-faults"},
    };
    guint index = reading->tag >> 16;
    TksValue total = tks_value_uint((guint64)reading->high << 32 | reading->low);
    TksRecord record;

    if (index >= G_N_ELEMENTS(counters) || context->thread == TKS_NONE ||
        tks_open_lanes_get(&context->lanes, context->thread)->latest == G_MININT64) {
        tks_notes_count(
            context->import->notes, "stray-reading", place,
            _("A reading of an unknown counter, or without its checkpoint, was skipped."));
        return TRUE;
    }
    record = tks_checkpoint(tks_open_lanes_get(&context->lanes, context->thread)->latest,
                            tks_catalog_add_event(context->import->catalog, tks_text(""),
                                                  tks_text(counters[index].name)),
                            context->thread);
    tks_record_set_counter(&record, reading->value ? &NO_VALUE : &total);
    if (reading->value)
        tks_notes_count(context->import->notes, counters[index].note, place,
                        _("The counter “%s” is missing: %s."), counters[index].name,
                        explain_failed_read(reading->value));
    return tks_open_lanes_add(&context->lanes, record, NULL, NO_VALUE, place, error);
}
