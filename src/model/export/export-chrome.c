#include "base/error.h"
#include "model/export/export-form.h"
#include "model/recording/fields-json.h"

#define NANO 1000000000

typedef struct {
    TksExporter *exporter;
    FILE *file;
    TksJson *json;
    guint8 *named_lanes;
    GHashTable *counters; /* how many have each process and name */
    GString *key;
    TksTime origin; /* that is written as 0 */
    guint64 n_events;
    guint64 n_async;
    gboolean has_rounded;
    gboolean has_overflowed;
    gboolean has_counter_fields;
} Trace;

/* What the events of one record or interval share. */
typedef struct {
    const char *topic;
    const char *name;
    guint32 lane;
    guint64 id; /* of an async span; otherwise 0 */
} Subject;

static void write_out(void *file, const char *text, size_t length)
{
    fwrite_unlocked(text, 1, length, file);
}

/* Rounded half up, as it would be on import. */
static TksWide to_nanoseconds(Trace *trace, TksWide ticks)
{
    const TksClock *clock = &trace->exporter->recording->clock;
    TksWide scaled = 0;
    TksWide result;

    trace->has_overflowed |=
        __builtin_mul_overflow(ticks, (TksWide)clock->seconds * NANO * 2, &scaled);
    result = tks_wide_floor_divide(scaled + clock->ticks, (TksWide)clock->ticks * 2);
    trace->has_rounded |= result * clock->ticks * 2 != scaled;
    trace->has_overflowed |= result > G_MAXINT64 || result < G_MININT64;
    return result;
}

static void add_time(Trace *trace, const char *key, TksWide nanoseconds)
{
    char digits[TKS_WIDE_TEXT_SIZE];
    char text[TKS_WIDE_TEXT_SIZE + 8];
    TksWide size = ABS(nanoseconds);

    g_snprintf(text, sizeof text, "%s%s.%03d", nanoseconds < 0 ? "-" : "",
               tks_wide_to_text(size / 1000, digits), (int)(size % 1000));
    tks_json_number(trace->json, key, text);
}

/* The length of a thread's name without its "-ID", which the reader puts back; else 0. */
static gsize thread_name_length(const TksLane *lane)
{
    char ending[32];

    g_snprintf(ending, sizeof ending, "-%" G_GINT64_FORMAT, lane->thread_id);
    if (lane->thread_id == TKS_NO_ID || lane->is_idle || !g_str_has_suffix(lane->name, ending))
        return 0;
    return strlen(lane->name) - strlen(ending);
}

static gint64 process_of(const TksLane *lane)
{
    return lane->process_id == TKS_NO_ID ? 1 : lane->process_id;
}

static void open_event(Trace *trace, const char *phase, const char *name, guint32 number)
{
    const TksLane *lane = tks_catalog_lane(trace->exporter->recording->catalog, number);
    char label[32];

    fputs(trace->n_events++ ? ",\n" : "\n", trace->file);
    tks_json_restart(trace->json);
    tks_json_open_object(trace->json, NULL);
    tks_json_string(trace->json, "ph", phase);
    tks_json_string(trace->json, "name", name);
    tks_json_integer(trace->json, "pid", process_of(lane));
    if (thread_name_length(lane) > 0) {
        tks_json_integer(trace->json, "tid", lane->thread_id);
    } else {
        g_snprintf(label, sizeof label, "lane %u", number);
        tks_json_string(trace->json, "tid", label);
    }
}

static gboolean close_event(Trace *trace)
{
    tks_json_close_object(trace->json);
    return !ferror(trace->file) && !trace->has_overflowed;
}

static void add_argument(Trace *trace, const char *key, TksValue value)
{
    tks_json_open_object(trace->json, "args");
    tks_json_value(trace->json, key, &value);
    tks_json_close_object(trace->json);
}

static void name_lane(Trace *trace, guint32 number)
{
    const TksLane *lane = tks_catalog_lane(trace->exporter->recording->catalog, number);
    gsize length = thread_name_length(lane);

    trace->named_lanes[number] = TRUE;
    open_event(trace, "M", "thread_name", number);
    add_argument(trace, "name",
                 tks_value_text((TksText){lane->name, length ? length : strlen(lane->name)}));
    close_event(trace);
    if (lane->process && lane->process_id != TKS_NO_ID) {
        open_event(trace, "M", "process_name", number);
        add_argument(trace, "name", tks_value_text(tks_text(lane->process)));
        close_event(trace);
    }
}

static void open_timed(Trace *trace, const char *phase, const Subject *subject, TksWide time)
{
    if (!trace->named_lanes[subject->lane])
        name_lane(trace, subject->lane);
    open_event(trace, phase, subject->name, subject->lane);
    tks_json_string(trace->json, "cat", subject->topic);
    add_time(trace, "ts", to_nanoseconds(trace, time) - to_nanoseconds(trace, trace->origin));
    if (subject->id)
        tks_json_integer(trace->json, "id", (gint64)subject->id);
}

static const char *counter_key(Trace *trace, guint32 lane, const char *name)
{
    g_string_printf(trace->key, "%" G_GINT64_FORMAT " %s",
                    process_of(tks_catalog_lane(trace->exporter->recording->catalog, lane)), name);
    return trace->key->str;
}

static void count_counters(Trace *trace)
{
    const TksRecording *recording = trace->exporter->recording;

    for (guint i = 0; i < recording->catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(recording->catalog->streams, TksStream, i);
        const char *key;

        if (stream->kind != TKS_KIND_COUNTER)
            continue;
        key = counter_key(trace, stream->lane, recording->event_names[stream->event].name);
        g_hash_table_insert(
            trace->counters, g_strdup(key),
            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(trace->counters, key)) + 1));
    }
}

/* Perfetto knows a counter by its process, name and id, and not by its category or thread. */
static void tell_counter_apart(Trace *trace, const Subject *subject)
{
    const char *key = counter_key(trace, subject->lane, subject->name);

    if (GPOINTER_TO_UINT(g_hash_table_lookup(trace->counters, key)) < 2)
        return;
    g_string_printf(trace->key, "%s%s%s", subject->topic, *subject->topic ? " in " : "",
                    tks_recording_lane_name(trace->exporter->recording, subject->lane));
    tks_json_string(trace->json, "id", trace->key->str);
    tks_json_string(trace->json, "scope", "tickscope");
}

static gboolean write_counter(Trace *trace, const Subject *subject, const TksRecord *record)
{
    TksValue value = tks_record_get_counter(record);

    trace->has_counter_fields |= record->fields_size > 0;
    open_timed(trace, "C", subject, record->time);
    tell_counter_apart(trace, subject);
    add_argument(trace, "value",
                 value.type == TKS_VALUE_MISSING ? tks_value_text(tks_text("NaN")) : value);
    return close_event(trace);
}

static gboolean write_record(const TksRecord *record, gpointer data)
{
    Trace *trace = data;
    const TksEventName *names = &trace->exporter->recording->event_names[record->event];
    gboolean is_async = tks_kind_is_span(record->kind) && record->layer != TKS_SPAN_LAYER_CALLS;
    Subject subject = {names->topic, names->name, record->lane, is_async ? ++trace->n_async : 0};
    TksWide end = (TksWide)record->time + record->extent;

    if (tks_kind_is_counter(record->kind))
        return write_counter(trace, &subject, record);
    open_timed(trace,
               is_async                             ? "b"
               : record->kind == TKS_KIND_SPAN      ? "X"
               : record->kind == TKS_KIND_OPEN_SPAN ? "B"
                                                    : "i",
               &subject, record->time);
    /* From the rounded ends, so that spans still nest. */
    if (record->kind == TKS_KIND_SPAN && !is_async)
        add_time(trace, "dur", to_nanoseconds(trace, end) - to_nanoseconds(trace, record->time));
    if (record->kind == TKS_KIND_CHECKPOINT)
        tks_json_string(trace->json, "s", "t");
    tks_json_fields(trace->json, "args", trace->exporter->reader, record);
    if (record->kind == TKS_KIND_SPAN && is_async) {
        close_event(trace);
        open_timed(trace, "e", &subject, end);
    }
    return close_event(trace);
}

/* Intervals may overlap without nesting, which only async spans can. */
static gboolean write_interval(const TksIntervals *pair, const TksInterval *interval, gpointer data)
{
    Trace *trace = data;
    Subject subject = {"pair", tks_intervals_plan(pair)->rule->name, interval->lane,
                       ++trace->n_async};
    const char *group = tks_interval_group_name(pair, interval);

    open_timed(trace, "b", &subject, interval->start);
    if (group)
        add_argument(trace, "group", tks_value_text(tks_text(group)));
    close_event(trace);
    open_timed(trace, "e", &subject, (TksWide)interval->start + interval->length);
    return close_event(trace);
}

/* Negative times are moved up to 0, if the later ones then still fit. It works on a copy, since the
 * recording's ends need not be among what is exported. */
static TksTime choose_origin(Trace trace)
{
    const TksCatalog *catalog = trace.exporter->recording->catalog;
    TksWide length = to_nanoseconds(&trace, catalog->end) - to_nanoseconds(&trace, catalog->first);

    return length <= G_MAXINT64 && !trace.has_overflowed ? MIN(catalog->first, 0) : 0;
}

gboolean tks_write_chrome_json(TksExporter *exporter, FILE *file, GError **error)
{
    g_autofree guint8 *named_lanes = g_new0(guint8, exporter->recording->catalog->lanes->len + 1);
    g_autoptr(GHashTable) counters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    Trace trace = {exporter, file, .named_lanes = named_lanes, .counters = counters, .key = key};
    char digits[TKS_WIDE_TEXT_SIZE];
    gboolean done;

    if (!tks_clock_is_known(&exporter->recording->clock))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("Chrome JSON counts microseconds, and this recording’s clock rate is "
                          "unknown. Give it with --clock."));
    trace.json = tks_json_new(write_out, file, FALSE);
    count_counters(&trace);
    trace.origin = choose_origin(trace);
    fputs("{\"displayTimeUnit\":\"ns\",", file);
    if (trace.origin < 0)
        fprintf(file, "\"tickscopeOriginNs\":%s,",
                tks_wide_to_text(to_nanoseconds(&trace, trace.origin), digits));
    fputs("\"traceEvents\":[", file);
    done = tks_exporter_foreach(exporter, write_record, write_interval, &trace, error);
    fputs("\n]}\n", file);
    tks_json_free(trace.json);
    if (done && trace.has_overflowed)
        return tks_fail(error, TKS_ERROR_LIMIT,
                        _("A time does not fit 64 bits of nanoseconds. CSV can carry it."));
    if (trace.has_rounded)
        tks_exporter_note(exporter, _("Times were rounded to whole nanoseconds, so a length may be "
                                      "off by one. CSV keeps the ticks."));
    if (trace.origin < 0)
        tks_exporter_note(exporter,
                          _("Times were shifted so that the recording starts at 0, since "
                            "Perfetto drops what lies before. Tickscope shifts them back."));
    if (trace.has_counter_fields)
        tks_exporter_note(exporter, _("Counter values lost their other fields."));
    return done;
}
