/* SEGGER SystemView: .SVDat files, raw RTT streams and dumps of a ring buffer. */
#include "import/formats/systemview/freertos.h"
#include "import/formats/systemview/survey.h"
#include "import/text/lex.h"

#include <math.h>

enum {
    CONVINCING_SWITCHES = 8
};

/* The records of one packet id. Fields enter the catalog when they are first used. */
typedef struct {
    guint32 event;
    const char *names[TKS_SYSVIEW_MAX_NUMBERS];
    guint32 fields[TKS_SYSVIEW_MAX_NUMBERS];
} Class;

typedef struct {
    TksImport *import;
    TksTrackers *trackers;
    TksSysviewSurvey *survey;
    TksFreertos *freertos; /* nullable */
    TksSpans *markers;
    GArray *classes;
    TksIntMap class_indexes;
    GString *fields;
} Reader;

/* A stream that was joined late has no start packet, but reads without a fault and has switches. */
static gboolean looks_like_packets(TksText bytes)
{
    gssize first = tks_sysview_find_packet(bytes);
    TksSysviewOutcome outcome;
    TksSysviewPacket packet;
    guint n_switches = 0;

    if (first < 0)
        return FALSE;
    for (tks_lex_take(&bytes, (gsize)first);
         (outcome = tks_sysview_parse(bytes, &packet)) == TKS_SYSVIEW_WHOLE && packet.id != 0;
         tks_lex_take(&bytes, packet.size))
        n_switches += packet.id == TKS_SYSVIEW_TASK_START_EXEC;
    return outcome == TKS_SYSVIEW_CUT && n_switches >= CONVINCING_SWITCHES;
}

static TksFit probe(const TksProbe *probe)
{
    TksText heading = {probe->head.data, tks_sysview_heading_size(probe->head)};

    if (tks_lex_contains(heading, "SEGGER SystemView") || tks_sysview_find_start(probe->head) >= 0)
        return TKS_FIT_MAGIC;
    return looks_like_packets(probe->head) ? TKS_FIT_GENERAL : TKS_FIT_NONE;
}

static Class describe_call(const Reader *reader, guint32 id)
{
    const TksSysviewSurvey *survey = reader->survey;
    const TksFreertosCall *call =
        survey->is_freertos ? tks_freertos_find_call(id, !survey->is_espressif) : NULL;
    TksCatalog *catalog = reader->import->catalog;
    g_autofree char *number = g_strdup_printf("%u", id);
    Class class = {.event = tks_catalog_add_event(catalog, tks_text("call"), tks_text(number))};

    if (call) {
        tks_catalog_set_text(&tks_catalog_event(catalog, class.event)->label, tks_text(call->name));
        memcpy(class.names, call->arguments, sizeof call->arguments);
    }
    return class;
}

static Class *class_of(Reader *reader, guint32 id)
{
    guint32 index = tks_int_map_get(&reader->class_indexes, id);
    Class class = {0};

    if (index != TKS_NONE)
        return &g_array_index(reader->classes, Class, index);
    if (id >= TKS_SYSVIEW_FIRST_CALL) {
        class = describe_call(reader, id);
    } else {
        class.event = tks_catalog_add_event(reader->import->catalog, tks_text("sysview"),
                                            tks_text(tks_sysview_kinds[id].name));
        memcpy(class.names, tks_sysview_kinds[id].numbers, sizeof tks_sysview_kinds[id].numbers);
    }
    for (guint i = 0; i < TKS_SYSVIEW_MAX_NUMBERS; i++)
        class.fields[i] = TKS_NONE;
    tks_int_map_set(&reader->class_indexes, id, index = reader->classes->len);
    g_array_append_val(reader->classes, class);
    return &g_array_index(reader->classes, Class, index);
}

/* Numbers without a name are arg1, arg2 and so on: by their place in a call, else after the named.
 */
static guint32 field_of(const Reader *reader, Class *class, guint32 id, guint index)
{
    g_autofree char *name = NULL;
    guint n_named = 0;

    if (class->fields[index] != TKS_NONE)
        return class->fields[index];
    while (id < TKS_SYSVIEW_FIRST_CALL && class->names[n_named])
        n_named++;
    name = class->names[index] ? g_strdup(class->names[index])
                               : g_strdup_printf("arg%u", index - n_named + 1);
    return class->fields[index] = tks_catalog_add_field(reader->import->catalog, tks_text(name));
}

static TksValue sample_of(const TksSysviewPacket *packet)
{
    float sample;

    memcpy(&sample, &packet->numbers[1], sizeof sample);
    return isfinite(sample) ? tks_value_real(sample) : (TksValue){.type = TKS_VALUE_MISSING};
}

static TksText name_in(GHashTable *names, guint32 id)
{
    const char *name = g_hash_table_lookup(names, GUINT_TO_POINTER(id));

    return tks_text(name ? name : "");
}

static void append_text(const Reader *reader, const char *name, TksText text)
{
    TksValue value = tks_value_text(text);

    if (text.length > 0)
        tks_fields_append(reader->fields,
                          tks_catalog_add_field(reader->import->catalog, tks_text(name)), &value);
}

static gboolean add_record(Reader *reader, const TksSysviewPacket *packet, const TksMoment *at,
                           GError **error)
{
    Class *class = class_of(reader, packet->id);
    TksRecord record = tks_checkpoint(at->time, class->event, at->lane);

    reader->fields->len = 0;
    for (guint i = 0; i < packet->n_numbers; i++) {
        TksValue value = packet->id == TKS_SYSVIEW_DATA_SAMPLE && i == 1
                             ? sample_of(packet)
                             : tks_value_int(packet->numbers[i]);

        tks_fields_append(reader->fields, field_of(reader, class, packet->id, i), &value);
    }
    if (packet->text.length > 0)
        append_text(reader, tks_sysview_kinds[packet->id].text, packet->text);
    if (packet->id == TKS_SYSVIEW_ISR_ENTER)
        append_text(reader, "name", name_in(reader->survey->interrupts, packet->numbers[0]));
    record.cpu = at->cpu;
    tks_record_set_fields(&record, reader->fields);
    return tks_import_add_ordered(reader->import, &record, tks_import_take_order(reader->import),
                                  reader->trackers->sink.place, error);
}

static guint32 add_named_event(const Reader *reader, const char *topic, TksText name, guint32 id)
{
    char digits[TKS_WIDE_TEXT_SIZE];

    return tks_catalog_add_event(reader->import->catalog, tks_text(topic),
                                 name.length ? name : tks_text(tks_wide_to_text(id, digits)));
}

static guint32 marker_event(const Reader *reader, guint32 id)
{
    return add_named_event(reader, "marker", name_in(reader->survey->markers, id), id);
}

static void add_derived(const Reader *reader, const TksRecord *record)
{
    tks_sink_add(&reader->trackers->sink, TKS_LOG_DERIVED, record,
                 tks_import_next_order(reader->import));
}

static void start_marker(const Reader *reader, const TksMoment *at, guint32 id)
{
    TksRecord span =
        tks_open_span(at->time, marker_event(reader, id), at->lane, TKS_SPAN_LAYER_ASYNC);

    tks_spans_begin(reader->markers, &span, (TksText){(const char *)&id, sizeof id},
                    tks_import_next_order(reader->import));
}

/* Any task may stop a marker. One that stops where it started is among that task's calls. */
static void stop_marker(const Reader *reader, const TksMoment *at, guint32 id)
{
    TksText key = {(const char *)&id, sizeof id};
    TksOpenSpan *span = tks_spans_find(reader->markers, TKS_SPAN_LAYER_ASYNC, at->lane, key);

    if (span && span->record.lane == at->lane) {
        TksRecord call =
            tks_open_span(span->record.time, span->record.event, at->lane, TKS_SPAN_LAYER_CALLS);
        guint64 order = span->order;

        tks_spans_drop(reader->markers, span);
        span = tks_spans_begin(reader->markers, &call, key, order);
    }
    if (span)
        tks_spans_end(reader->markers, span, &(TksRecord){.time = at->time});
    else
        tks_notes_count(reader->import->notes, "unmatched-marker", reader->trackers->sink.place,
                        _("A marker stops whose start is not in the recording."));
}

static void follow_application(const Reader *reader, const TksSysviewPacket *packet,
                               const TksMoment *at)
{
    TksRecord record = tks_checkpoint(at->time, 0, at->lane);

    if (packet->id == TKS_SYSVIEW_MARK_START) {
        start_marker(reader, at, packet->numbers[0]);
    } else if (packet->id == TKS_SYSVIEW_MARK_STOP) {
        stop_marker(reader, at, packet->numbers[0]);
    } else if (packet->id == TKS_SYSVIEW_DATA_SAMPLE) {
        TksValue sample = sample_of(packet);

        record.event = add_named_event(reader, "data", tks_text(""), packet->numbers[0]);
        tks_record_set_counter(&record, &sample);
        add_derived(reader, &record);
    }
}

static gboolean is_idle_name(TksText name)
{
    if (!tks_lex_literal(&name, "IDLE") && !tks_lex_literal(&name, "idle"))
        return FALSE;
    tks_lex_blanks(&name);
    tks_lex_digits(&name);
    return name.length == 0;
}

static TksMoment about_task(const Reader *reader, const TksMoment *at, guint32 task)
{
    return (TksMoment){
        at->time, tks_threads_task(reader->trackers->threads, task, TKS_TASK_ADDRESS), at->cpu};
}

static void end_task(const Reader *reader, guint32 lane, TksTime time)
{
    if (lane != TKS_NONE)
        tks_sched_exit(reader->trackers->sched, lane, time);
}

static void follow_task(const Reader *reader, const TksSysviewPacket *packet, const TksMoment *at)
{
    TksThreads *threads = reader->trackers->threads;
    TksSched *sched = reader->trackers->sched;
    guint32 id = packet->numbers[0];
    TksMoment task;

    if (tks_int_map_get(&reader->survey->real_tasks, id) == TKS_NONE)
        return;
    if (packet->id == TKS_SYSVIEW_TASK_TERMINATE) {
        task = about_task(reader, at, id);
        tks_sched_block(sched, &task, TKS_THREAD_SLEEPING);
        end_task(reader, tks_threads_delete_task(threads, id), at->time);
        return;
    }
    if (packet->id == TKS_SYSVIEW_TASK_INFO)
        end_task(reader,
                 tks_threads_name_task(threads, id, packet->text, is_idle_name(packet->text)),
                 at->time);
    task = about_task(reader, at, id);
    if (packet->id == TKS_SYSVIEW_TASK_INFO)
        tks_sched_set_priority(sched, task.lane,
                               reader->survey->is_zephyr ? -(gint64)(gint32)packet->numbers[1]
                                                         : packet->numbers[1]);
    else if (packet->id == TKS_SYSVIEW_TASK_START_READY)
        tks_sched_ready(sched, &task);
    else
        tks_sched_block(sched, &task, TKS_THREAD_SLEEPING);
}

static void follow(const Reader *reader, const TksSysviewPacket *packet, const TksMoment *at)
{
    TksSched *sched = reader->trackers->sched;

    switch (packet->id) {
    case TKS_SYSVIEW_ISR_ENTER:
        tks_sched_enter_irq(sched, at->time, at->cpu, packet->numbers[0],
                            name_in(reader->survey->interrupts, packet->numbers[0]));
        break;
    case TKS_SYSVIEW_ISR_EXIT:
    case TKS_SYSVIEW_ISR_TO_SCHEDULER:
        tks_sched_exit_irq(sched, at->time, at->cpu);
        break;
    case TKS_SYSVIEW_TASK_START_EXEC:
    case TKS_SYSVIEW_IDLE:
        tks_sched_in(sched, at);
        break;
    case TKS_SYSVIEW_TASK_STOP_EXEC:
        tks_sched_out(sched, &(TksMoment){at->time, TKS_NONE, at->cpu});
        break;
    case TKS_SYSVIEW_TASK_START_READY:
    case TKS_SYSVIEW_TASK_STOP_READY:
    case TKS_SYSVIEW_TASK_INFO:
    case TKS_SYSVIEW_TASK_TERMINATE:
        follow_task(reader, packet, at);
        break;
    default:
        follow_application(reader, packet, at);
    }
}

static inline void adopt_freertos(Reader *reader)
{
    const TksSysviewSurvey *survey = reader->survey;

    if (!reader->freertos && survey->is_freertos && survey->has_freertos_11_calls)
        reader->freertos = tks_freertos_new(reader->trackers, survey->objects);
}

static gboolean read_packet(gpointer data, const TksSysviewEvent *event, GError **error)
{
    Reader *reader = data;
    TksTrackers *trackers = reader->trackers;
    const TksSysviewPacket *packet = &event->packet;
    TksMoment at = {event->time, tks_sched_running(trackers->sched, event->cpu), event->cpu};
    gboolean is_in_task = at.lane != TKS_NONE;

    trackers->sink.place = TKS_OFFSET(event->offset);
    tks_sysview_survey_add(reader->survey, packet);
    adopt_freertos(reader);
    if (packet->id == TKS_SYSVIEW_TASK_START_EXEC)
        at = about_task(reader, &at, packet->numbers[0]);
    else if (packet->id == TKS_SYSVIEW_IDLE)
        at.lane = tks_threads_idle_lane(trackers->threads, at.cpu);
    else if (!is_in_task)
        at.lane = tks_threads_cpu_lane(trackers->threads, at.cpu);
    if (!add_record(reader, packet, &at, error))
        return FALSE;
    if (!reader->freertos || !tks_freertos_follow(reader->freertos, packet, &at))
        follow(reader, packet, &at);
    return tks_sink_check(&trackers->sink, error);
}

static void add_gap(gpointer data, const TksGap *gap)
{
    Reader *reader = data;

    tks_sink_add_gap(&reader->trackers->sink, gap);
    tks_sched_cut(reader->trackers->sched, gap->cpu, gap->to);
    if (reader->freertos)
        tks_freertos_forget_calls(reader->freertos);
}

static gboolean finish(gpointer data, GError **error)
{
    const Reader *reader = data;

    reader->import->catalog->clock = (TksClock){TKS_TICK_CYCLE, reader->survey->rate, 1};
    if (reader->survey->has_other_rate)
        tks_notes_add(reader->import->notes, "rate-changes", 1,
                      _("The timer’s rate changes within the recording. All times use the first."));
    tks_spans_finish(reader->markers);
    return tks_trackers_finish(reader->trackers, error);
}

static gboolean read_file(TksImport *import, GError **error)
{
    g_autoptr(TksTrackers) trackers = tks_trackers_new(import);
    g_autoptr(TksSpans) markers = tks_spans_new(&trackers->sink, TKS_LOG_DERIVED, 0);
    g_autoptr(GArray) classes = g_array_new(FALSE, FALSE, sizeof(Class));
    g_autoptr(GString) fields = g_string_new(NULL);
    g_auto(TksSysviewSurvey) survey = {0};
    Reader reader = {import, trackers, &survey, NULL, markers, classes, {0}, fields};
    gboolean was_read;

    if (!tks_sysview_survey(&survey, import, error))
        return FALSE;
    tks_import_set_finish(import, finish, &reader);
    was_read = tks_sysview_read_streams(import, &(TksSysviewHandlers){read_packet, add_gap},
                                        &reader, error);
    g_clear_pointer(&reader.freertos, tks_freertos_free);
    tks_int_map_clear(&reader.class_indexes);
    return was_read && finish(&reader, error);
}

const TksFormat tks_format_systemview = {"systemview", FALSE, probe, read_file};
