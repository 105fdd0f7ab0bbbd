#include "model/explain/reading.h"

#include "store/read/cursor.h"

#include <glib/gi18n.h>

enum {
    MAX_STEPS = 1000,
    MAX_RECORDS = 1500000,
};

struct TksIntervalReader {
    const TksPairPlan *plan;
    TksLength look_back;
    TksInterner *labels;
    TksTracer *tracer;
    TksSchedule *schedule;
};

typedef struct {
    TksIntervalReader *reader;
    TksReading *reading;
    TksInterval interval;
    GArray *away;    /* claims on time that the interval's own code did not have */
    GArray *spans;   /* the spans of its lane */
    GArray *marks;   /* what only occurred during it */
    gboolean inside; /* the start record has been passed */
    TksTime last_heard;
    TksStep step; /* the one under way */
} Walk;

TksIntervalReader *tks_interval_reader_new(const TksPairPlan *plan, TksTracer *tracer,
                                           TksInterner *labels, TksLength look_back)
{
    TksIntervalReader *reader = g_new0(TksIntervalReader, 1);
    GArray *streams = plan->recording->catalog->streams;

    reader->plan = plan;
    reader->labels = labels;
    reader->tracer = tracer;
    reader->schedule = tks_tracer_schedule(tracer);
    for (guint i = 0; i < streams->len; i++)
        if (g_array_index(streams, TksStream, i).kind == TKS_KIND_SPAN)
            reader->look_back = look_back;
    return reader;
}

void tks_interval_reader_free(TksIntervalReader *reader)
{
    g_free(reader);
}

gboolean tks_interval_reader_has_parts(const TksIntervalReader *reader)
{
    TksTraced traced = tks_schedule_traced(reader->schedule);

    return reader->plan->recording->has_thread_states || traced.handlers || traced.timers;
}

const char *tks_event_short_name(const TksRecording *recording, guint32 event)
{
    const TksEventName *names = &recording->event_names[event];

    for (guint i = 0; i < recording->catalog->events->len; i++)
        if (i != event && g_str_equal(recording->event_names[i].name, names->name))
            return names->full;
    return g_ascii_isdigit(*names->name) ? names->full : names->name;
}

const char *tks_interval_reader_name(const TksIntervalReader *reader, TksFactor factor)
{
    return factor.is_label ? tks_interner_get(reader->labels, factor.id).data
                           : tks_event_short_name(reader->plan->recording, factor.id);
}

void tks_reading_free(TksReading *reading)
{
    g_array_unref(reading->anatomy.steps);
    g_clear_pointer(&reading->path, tks_path_free);
    g_clear_pointer(&reading->claims, g_array_unref);
    g_array_unref(reading->occurrences);
    tks_int_map_clear(&reading->occurrence_of);
    g_free(reading);
}

const TksOccurrence *tks_reading_find(const TksReading *reading, TksFactor factor)
{
    guint32 index = tks_int_map_get(&reading->occurrence_of, tks_factor_key(factor));

    return index == TKS_NONE ? NULL : &g_array_index(reading->occurrences, TksOccurrence, index);
}

/* A wake-up starts in the lane of the waker, who is not the one delayed. */
static gboolean is_own_lane(const Walk *walk, guint32 lane)
{
    return lane == walk->interval.lane ||
           (lane == walk->interval.start_lane && !walk->reader->plan->ends_at_switch_in);
}

static void add_claim(Walk *walk, GArray *claims, const TksRecord *record, TksFactor factor,
                      TksStretch stretch)
{
    TksClaim claim = {stretch, factor, record->event, record->lane, walk->reading->n_records};

    g_array_append_val(claims, claim);
}

static void see_span(Walk *walk, const TksRecord *record)
{
    TksStretch whole = {walk->interval.start, walk->interval.end};
    TksStretch stretch =
        tks_stretch_overlap(whole, (TksStretch){record->time, tks_span_end(record)});
    gboolean encloses = stretch.from == whole.from && stretch.to == whole.to;
    gboolean is_call = record->lane == walk->interval.lane && record->layer == TKS_SPAN_LAYER_CALLS;
    TksFactor factor = {record->event, TKS_CAUSE_SPAN, .is_elsewhere = !is_call};

    if (record->layer == TKS_SPAN_LAYER_STATE || stretch.from > stretch.to ||
        (stretch.from == stretch.to && (!walk->inside || record->time == whole.to)))
        return;
    if (!tks_schedule_is_own_doing(walk->reader->schedule, record) ||
        walk->reader->plan->event_roles[record->event] || (is_call && encloses))
        return;
    if (is_call || !tks_lane_is_linux(walk->reader->plan->recording->catalog, record->lane))
        add_claim(walk, is_call && stretch.from < stretch.to ? walk->spans : walk->marks, record,
                  factor, stretch);
}

static void end_step(Walk *walk, TksTime time, guint32 event, guint32 label)
{
    walk->step.stretch.to = time;
    walk->step.to = event;
    walk->step.to_label = label;
    g_array_append_val(walk->reading->anatomy.steps, walk->step);
    walk->step = (TksStep){.stretch.from = time, .from = event, .from_label = label};
}

static void hear(Walk *walk, TksTime time)
{
    if (tks_time_distance(walk->last_heard, time) > tks_stretch_length(walk->reading->silence))
        walk->reading->silence = (TksStretch){walk->last_heard, time};
    walk->last_heard = time;
}

static void see_source(Walk *walk, const TksRecord *record)
{
    const TksPairPlan *plan = walk->reader->plan;
    TksSchedule *schedule = walk->reader->schedule;
    gboolean is_own = is_own_lane(walk, record->lane);
    gboolean is_near = walk->reading->cpu != TKS_NO_CPU ? record->cpu == walk->reading->cpu
                                                        : record->lane == walk->interval.lane;

    if (is_near)
        hear(walk, record->time);
    if ((plan->ends_at_switch_in ? is_near : is_own) && !tks_kind_is_counter(record->kind) &&
        walk->reading->anatomy.steps->len < MAX_STEPS)
        end_step(walk, record->time, record->event, tks_schedule_name_record(schedule, record));
    if (!tks_kind_is_span(record->kind) &&
        (is_own || !tks_lane_is_linux(plan->recording->catalog, record->lane)) &&
        tks_schedule_is_own_doing(schedule, record) &&
        !(plan->event_roles[record->event] & (TKS_ROLE_OPENS | TKS_ROLE_CLOSES)))
        add_claim(walk, walk->marks, record,
                  (TksFactor){record->event, TKS_CAUSE_EVENT, .is_elsewhere = !is_own},
                  (TksStretch){record->time, record->time});
}

/* Records at the same tick as the start or the end are inside only if they lie between the two. */
static gboolean is_start(const Walk *walk, const TksRecord *record)
{
    return record->time == walk->interval.start && record->lane == walk->interval.start_lane &&
           walk->reader->plan->event_roles[record->event] & TKS_ROLE_OPENS;
}

static gboolean is_end(const Walk *walk, const TksRecord *record)
{
    const TksPairPlan *plan = walk->reader->plan;

    return record->time == walk->interval.end &&
           (plan->subject == TKS_SUBJECT_SPAN ||
            (plan->event_roles[record->event] & TKS_ROLE_CLOSES &&
             record->cpu == walk->interval.cpu &&
             (plan->ends_at_switch_in || record->lane == walk->interval.lane)));
}

static gboolean walk_records(Walk *walk, const TksJob *job, GError **error)
{
    TksIntervalReader *reader = walk->reader;
    TksReading *reading = walk->reading;
    TksRange range = {MAX((TksWide)walk->interval.start - reader->look_back, G_MININT64),
                      (TksWide)walk->interval.end + 1};
    TksScan scan = {range, .with_derived = TRUE, .with_fields = reader->plan->recording->is_linux};
    g_autoptr(TksCursor) cursor = tks_cursor_new(reader->plan->recording->profile, &scan, job);
    guint64 n_inside = 0;

    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        gboolean is_source = tks_cursor_log(cursor) == TKS_LOG_SOURCE;

        reading->n_records++;
        walk->inside |= record->time > walk->interval.start;
        if (walk->inside && is_end(walk, record))
            break;
        if (walk->inside && ++n_inside > MAX_RECORDS) {
            reading->read_to = record->time;
            break;
        }
        if (tks_kind_is_span(record->kind))
            see_span(walk, record);
        if (walk->inside && is_source)
            see_source(walk, record);
        walk->inside |= is_start(walk, record);
    }
    hear(walk, reading->read_to);
    end_step(walk, walk->interval.end, TKS_NONE, TKS_NONE);
    return tks_cursor_check(cursor, error);
}

TksFactor tks_interval_reader_factor(const TksIntervalReader *reader, const TksAbsence *absence)
{
    TksFactor factor = {absence->by.detail, TKS_CAUSE_INTERRUPT, .is_label = TRUE};
    const char *name = NULL;

    if (absence->part == TKS_PART_BLOCKING) {
        factor.kind = TKS_CAUSE_BLOCKING;
        name = tks_thread_state_name(absence->by.kind);
    } else if (absence->part == TKS_PART_IDLE) {
        factor.kind = TKS_CAUSE_IDLE;
        name = _("idle CPU");
    } else if (absence->part == TKS_PART_PREEMPTION) {
        factor.kind = TKS_CAUSE_THREAD;
        if (absence->by.lane == TKS_NONE)
            name = _("another thread");
        else
            factor.id = tks_schedule_thread_name(reader->schedule, absence->by.lane);
    }
    if (name)
        factor.id = tks_interner_add(reader->labels, tks_text(name));
    return factor;
}

static void add_absences(Walk *walk)
{
    TksAnatomy *anatomy = &walk->reading->anatomy;
    GArray *absences = walk->reading->path->absences;

    anatomy->parts[TKS_PART_OWN] = tks_anatomy_length(anatomy);
    for (guint i = 0; i < absences->len; i++) {
        const TksAbsence *absence = &g_array_index(absences, TksAbsence, i);
        gboolean has_lane = absence->part != TKS_PART_BLOCKING && absence->by.lane != TKS_NONE;
        TksClaim claim = {absence->stretch, tks_interval_reader_factor(walk->reader, absence),
                          absence->part == TKS_PART_INTERRUPTS ? absence->by.event : TKS_NONE,
                          has_lane ? absence->by.lane : walk->interval.lane,
                          MAX(tks_time_distance(G_MININT64, absence->by.stretch.from), 1)};

        g_array_append_val(walk->away, claim);
        anatomy->parts[absence->part] += tks_stretch_length(absence->stretch);
        anatomy->parts[TKS_PART_OWN] -= tks_stretch_length(absence->stretch);
    }
}

/* A span's record has the CPU of its start, and the silence is looked for on that of its end. */
static guint16 find_last_cpu(const TksIntervalReader *reader, const TksInterval *interval,
                             const TksPath *path)
{
    if (reader->plan->subject != TKS_SUBJECT_SPAN ||
        !tks_lane_is_linux(reader->plan->recording->catalog, interval->lane) ||
        path->stretches->len == 0)
        return interval->cpu;
    return tks_path_stretch(path, path->stretches->len - 1)->cpu;
}

static void add_occurrences(TksReading *reading, GArray *claims, gboolean take_time)
{
    for (guint i = 0; i < claims->len; i++) {
        const TksClaim *claim = &g_array_index(claims, TksClaim, i);
        TksOccurrence *occurrence = (TksOccurrence *)tks_reading_find(reading, claim->factor);

        if (!occurrence) {
            TksOccurrence first = {claim->factor, claim->event, claim->lane,
                                   .first = claim->stretch.from};

            tks_int_map_set(&reading->occurrence_of, tks_factor_key(claim->factor),
                            reading->occurrences->len);
            g_array_append_val(reading->occurrences, first);
            occurrence =
                &g_array_index(reading->occurrences, TksOccurrence, reading->occurrences->len - 1);
        }
        occurrence->count += claim->occurrence > occurrence->last_occurrence;
        occurrence->last_occurrence = MAX(occurrence->last_occurrence, claim->occurrence);
        occurrence->has_other_lanes |= claim->lane != occurrence->lane;
        occurrence->time += take_time ? tks_stretch_length(claim->stretch) : 0;
    }
    if (reading->claims)
        g_array_append_vals(reading->claims, claims->data, claims->len);
}

TksReading *tks_interval_reader_read(TksIntervalReader *reader, const TksInterval *interval,
                                     gboolean keep_claims, const TksJob *job, GError **error)
{
    g_autoptr(TksReading) reading = g_new(TksReading, 1);
    g_autoptr(GArray) away = tks_claims_new();
    g_autoptr(GArray) spans = tks_claims_new();
    g_autoptr(GArray) marks = tks_claims_new();
    Walk walk = {
        reader,
        reading,
        *interval,
        away,
        spans,
        marks,
        .last_heard = interval->start,
        .step = {.stretch.from = interval->start, .from = TKS_NONE, .from_label = TKS_NONE}};

    *reading = (TksReading){
        .anatomy = {*interval, .steps = g_array_new(FALSE, FALSE, sizeof(TksStep))},
        .silence = {interval->start, interval->start},
        .path = tks_path_new(),
        .read_to = interval->end,
        .claims = keep_claims ? tks_claims_new() : NULL,
        .occurrences = g_array_new(FALSE, FALSE, sizeof(TksOccurrence)),
    };
    if (!tks_tracer_trace(reader->tracer, interval, reading->path, error))
        return NULL;
    reading->cpu = find_last_cpu(reader, interval, reading->path);
    if (!walk_records(&walk, job, error))
        return NULL;
    add_absences(&walk);
    tks_claims_flatten(spans);
    tks_claims_subtract(spans, away);
    add_occurrences(reading, away, TRUE);
    add_occurrences(reading, spans, TRUE);
    add_occurrences(reading, marks, FALSE);
    return g_steal_pointer(&reading);
}
