#include "import/formats/recorder/context.h"

#include <errno.h>

#define NO_VALUE ((TksValue){.type = TKS_VALUE_MISSING})

enum {
    MAX_OPEN_SPANS = 256 /* in a lane */
};

void tks_recorder_context_init(TksRecorderContext *context, TksImport *import)
{
    *context = (TksRecorderContext){
        .import = import,
        .trackers = tks_trackers_new(import),
        .fields = g_string_new(NULL),
        .labels = tks_labels_new(import->catalog),
        .thread = TKS_NONE,
        .unknown_lane = TKS_NONE,
        .main_lane = TKS_NONE,
        .interrupts = TKS_NONE,
        .has_tasks = (import->reparse_flags & TKS_RECORDER_HAS_TASKS) != 0,
    };
    context->spans = tks_spans_new(&context->trackers->sink, TKS_LOG_SOURCE, MAX_OPEN_SPANS);
    tks_open_lanes_init(&context->lanes, context->trackers, context->spans);
    context->tasks = tks_recorder_tasks_new(context->trackers, context->labels);
}

void tks_recorder_context_clear(TksRecorderContext *context)
{
    tks_open_lanes_clear(&context->lanes);
    tks_recorder_tasks_free(context->tasks);
    tks_labels_free(context->labels);
    tks_spans_free(context->spans);
    tks_trackers_free(context->trackers);
    g_string_free(context->fields, TRUE);
}

void tks_recorder_context_forget(TksRecorderContext *context, gboolean is_restart)
{
    tks_recorder_tasks_forget(context->tasks);
    context->depth = 0;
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
    guint32 task = tks_recorder_tasks_running(context->tasks);

    if (context->thread != TKS_NONE)
        return context->thread;
    if (context->depth > 0 || kind == TICKSCOPE_KIND_IRQ_ENTER || kind == TICKSCOPE_KIND_IRQ_EXIT ||
        kind == TICKSCOPE_KIND_TASK_READY_BY)
        return named_lane(context, &context->interrupts, "interrupts");
    if (task != TKS_NONE)
        return task;
    if (context->has_tasks && context->is_after_loss)
        return named_lane(context, &context->unknown_lane, "unknown task");
    return named_lane(context, &context->main_lane, "main");
}

/* With a field, unless `value` is missing. A span's begin is kept until its end. */
static void add_record(TksRecorderContext *context, TksRecord record, const char *field,
                       TksValue value)
{
    guint64 order = tks_import_take_order(context->import);

    g_string_truncate(context->fields, 0);
    if (value.type != TKS_VALUE_MISSING)
        tks_fields_append(context->fields,
                          tks_catalog_add_field(context->import->catalog, tks_text(field)), &value);
    tks_record_set_fields(&record, context->fields);
    if (record.kind == TKS_KIND_OPEN_SPAN)
        tks_spans_begin(context->spans, &record,
                        (TksText){(const char *)&record.event, sizeof record.event}, order);
    else
        tks_sink_add(&context->trackers->sink, TKS_LOG_SOURCE, &record, order);
}

/* Closes the newest open span of the record's event and lane. */
static void end_span(TksRecorderContext *context, TksRecord record)
{
    TksOpenSpan *span = tks_spans_find(context->spans, TKS_SPAN_LAYER_CALLS, record.lane,
                                       (TksText){(const char *)&record.event, sizeof record.event});

    if (span)
        tks_spans_end(context->spans, span, &record);
    else
        tks_notes_count(context->import->notes, "unmatched-end", context->trackers->sink.place,
                        _("The end of a span or an interrupt was skipped, since its begin was lost "
                          "or lies in another lane."));
}

/* Whether the innermost interrupt that was recorded is the one with that number. */
static gboolean is_handling(TksRecorderContext *context, guint32 number)
{
    const TksOpenSpan *span =
        context->depth > 0 ? tks_spans_innermost(context->spans, context->interrupts) : NULL;

    while (span && span->depth == 0)
        span = span->below;
    return span && span->depth == (gint64)number + 1;
}

static void enter_interrupt(TksRecorderContext *context, guint32 number, TksRecord record)
{
    if (is_handling(context, number))
        tks_notes_count(context->import->notes, "no-irq-exit", context->trackers->sink.place,
                        _("An interrupt is entered again before its exit. If its handler lacks the "
                          "hook for the exit, later records are in the wrong lane."));
    record.event = tks_labels_interrupt(context->labels, number);
    record.kind = TKS_KIND_OPEN_SPAN;
    record.cpu = 0;
    context->depth++;
    add_record(context, record, NULL, NO_VALUE);
    tks_spans_innermost(context->spans, record.lane)->depth = (gint64)number + 1;
}

/* An interval may have lost either end while its topic was off, so turning it on leaves a gap. */
static void switch_topic(TksRecorderContext *context, const TickscopeRecord *source,
                         TksRecord record)
{
    guint topic = source->tag >> 8 & 0xff;

    if (!source->value) {
        tks_notes_count(context->import->notes, "topic-off", context->trackers->sink.place,
                        _("A topic was switched off, and has no records until it is on again."));
    } else if (context->has_topic[topic]) {
        tks_open_lanes_lose(&context->lanes, TKS_NONE, 0);
        tks_open_lanes_reach(&context->lanes, record.lane, record.time);
        tks_recorder_tasks_resume(context->tasks, record.time);
    }
}

static void add_timed(TksRecorderContext *context, const TickscopeRecord *source, TksRecord record)
{
    guint kind = source->tag & 0xff;
    TksValue value = kind >= TICKSCOPE_KIND_VALUE ? tks_value_int(source->value) : NO_VALUE;

    context->has_topic[source->tag >> 8 & 0xff] |= tickscope_has_topic(source->tag);
    switch (kind) {
    case TICKSCOPE_KIND_CHECKPOINT:
    case TICKSCOPE_KIND_VALUE:
        record.event = tks_labels_event(context->labels, source->tag);
        add_record(context, record, "value", value);
        break;
    case TICKSCOPE_KIND_COUNTER:
        record.event = tks_labels_event(context->labels, source->tag);
        value = tks_value_int((gint32)source->value);
        tks_record_set_counter(&record, &value);
        add_record(context, record, NULL, NO_VALUE);
        break;
    case TICKSCOPE_KIND_BEGIN:
    case TICKSCOPE_KIND_BEGIN_VALUE:
        record.event = tks_labels_event(context->labels, source->tag);
        record.kind = TKS_KIND_OPEN_SPAN;
        add_record(context, record, "value", value);
        break;
    case TICKSCOPE_KIND_END:
        record.event = tks_labels_event(context->labels, source->tag);
        end_span(context, record);
        break;
    case TICKSCOPE_KIND_IRQ_ENTER:
        enter_interrupt(context, source->tag >> 16, record);
        break;
    case TICKSCOPE_KIND_IRQ_EXIT:
        record.event = tks_labels_interrupt(context->labels, source->tag >> 16);
        context->depth -= context->depth > 0;
        end_span(context, record);
        break;
    case TICKSCOPE_KIND_TOPIC_SWITCH:
        switch_topic(context, source, record);
        break;
    default:
        tks_recorder_tasks_add(context->tasks, source, record,
                               kind == TICKSCOPE_KIND_TASK_READY_BY &&
                                   is_handling(context, source->tag >> 16));
    }
}

gboolean tks_recorder_context_add(TksRecorderContext *context, const TickscopeRecord *source,
                                  TksTime time, TksPlace place, GError **error)
{
    guint kind = source->tag & 0xff;
    gboolean is_switch = kind == TICKSCOPE_KIND_TASK_RUN || kind == TICKSCOPE_KIND_TASK_RUN_AT;
    TksRecord record = tks_checkpoint(time, TKS_NONE, current_lane(context, kind));

    /* Records since the loss were put in the lane of a firmware without tasks. */
    if (is_switch && !context->has_tasks && context->is_after_loss) {
        context->import->reparse_flags |= TKS_RECORDER_HAS_TASKS;
        return tks_import_read_again(error);
    }
    context->has_tasks |= is_switch;
    context->trackers->sink.place = place;
    tks_open_lanes_reach(&context->lanes, record.lane, time);
    add_timed(context, source, record);
    return tks_sink_check(&context->trackers->sink, error);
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
    context->trackers->sink.place = place;
    add_record(context, record, NULL, NO_VALUE);
    return tks_sink_check(&context->trackers->sink, error);
}

gboolean tks_recorder_context_finish(const TksRecorderContext *context, GError **error)
{
    /* A task called "main" has the better right to that name. */
    if (context->main_lane != TKS_NONE && tks_recorder_tasks_have_main(context->tasks))
        tks_catalog_set_text(&tks_catalog_lane(context->import->catalog, context->main_lane)->name,
                             tks_text("before tasks"));
    tks_labels_apply(context->labels);
    tks_open_lanes_finish(&context->lanes);
    tks_spans_finish(context->spans);
    return tks_trackers_finish(context->trackers, error);
}
