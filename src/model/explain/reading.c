#include "model/explain/reading.h"

#include "model/explain/kernel-time.h"
#include "store/read/cursor.h"

enum {
    MAX_STEPS = 1000,
    MAX_RECORDS = 2000000,
    HANDLER_LOOK_BACK = 2000000, /* nanoseconds */
};

struct TksIntervalReader {
    const TksPairPlan *plan;
    TksLength look_back;
    TksInterner *labels;
    TksKernelTime *kernel; /* NULL unless it is a kernel trace */
    guint8 *is_interrupt;  /* by event */
    gboolean has_parts;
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

TksIntervalReader *tks_interval_reader_new(const TksPairPlan *plan, TksInterner *labels,
                                           TksLength look_back)
{
    TksIntervalReader *reader = g_new0(TksIntervalReader, 1);
    const TksCatalog *catalog = plan->recording->catalog;

    reader->plan = plan;
    reader->labels = labels;
    reader->is_interrupt = g_new0(guint8, catalog->events->len);
    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        if (stream->kind != TKS_KIND_SPAN)
            continue;
        reader->look_back = look_back;
        if (g_str_equal(tks_catalog_event(catalog, stream->event)->topic, "irq"))
            reader->has_parts = reader->is_interrupt[stream->event] = TRUE;
    }
    if (catalog->is_kernel_trace && catalog->has_cpus) {
        reader->kernel = tks_kernel_time_new(plan, reader->labels);
        reader->look_back = HANDLER_LOOK_BACK;
        for (guint i = 0; i < catalog->events->len; i++) {
            const char *name = tks_catalog_event(catalog, i)->name;

            reader->has_parts |=
                g_str_equal(name, "sched_switch") || g_str_equal(name, "irq_handler_entry");
        }
    }
    return reader;
}

void tks_interval_reader_free(TksIntervalReader *reader)
{
    g_clear_pointer(&reader->kernel, tks_kernel_time_free);
    g_free(reader->is_interrupt);
    g_free(reader);
}

gboolean tks_interval_reader_has_parts(const TksIntervalReader *reader)
{
    return reader->has_parts;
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
    if (walk->reader->is_interrupt[record->event] && !encloses)
        add_claim(walk, walk->away, record, (TksFactor){record->event, .kind = TKS_CAUSE_INTERRUPT},
                  stretch);
    else if (walk->reader->plan->event_roles[record->event] || (is_call && encloses))
        return;
    else if (is_call || !walk->reader->kernel)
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

static void see_source(Walk *walk, const TksRecord *record, gboolean may_be_cause)
{
    const TksPairPlan *plan = walk->reader->plan;
    TksKernelTime *kernel = walk->reader->kernel;
    gboolean is_own = is_own_lane(walk, record->lane);
    gboolean is_near = walk->reading->cpu != TKS_NO_CPU ? record->cpu == walk->reading->cpu
                                                        : record->lane == walk->interval.lane;

    if (is_near)
        hear(walk, record->time);
    if ((plan->ends_at_switch_in ? is_near : is_own) && !tks_kind_is_counter(record->kind) &&
        walk->reading->anatomy.steps->len < MAX_STEPS)
        end_step(walk, record->time, record->event,
                 kernel ? tks_kernel_time_label_call(kernel, record) : TKS_NONE);
    if (may_be_cause && !tks_kind_is_span(record->kind) && (is_own || !kernel) &&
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
    TksScan scan = {range, .with_derived = TRUE, .with_fields = reader->kernel != NULL};
    g_autoptr(TksCursor) cursor = tks_cursor_new(reader->plan->recording->profile, &scan, job);
    gboolean has_ended = FALSE;
    guint64 n_inside = 0;

    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        gboolean is_source = tks_cursor_log(cursor) == TKS_LOG_SOURCE;
        gboolean may_be_cause =
            !reader->kernel || !is_source || tks_kernel_time_see(reader->kernel, record);

        reading->n_records++;
        walk->inside |= record->time > walk->interval.start;
        /* The kernel's records at the last tick still tell who had the time before it. */
        if ((has_ended |= walk->inside && is_end(walk, record)))
            continue;
        if (walk->inside && ++n_inside > MAX_RECORDS) {
            reading->read_to = record->time;
            break;
        }
        if (tks_kind_is_span(record->kind))
            see_span(walk, record);
        if (walk->inside && is_source)
            see_source(walk, record, may_be_cause);
        walk->inside |= is_start(walk, record);
    }
    hear(walk, reading->read_to);
    end_step(walk, walk->interval.end, TKS_NONE, TKS_NONE);
    return tks_cursor_check(cursor, error);
}

static gboolean walk_kernel_records(Walk *walk, const TksJob *job, GError **error)
{
    TksIntervalReader *reader = walk->reader;
    g_autoptr(GArray) phases = tks_read_phases(reader->plan, &walk->interval, job, error);

    if (!phases)
        return FALSE;
    /* A span's record has the CPU of its start. */
    if (reader->plan->subject == TKS_SUBJECT_SPAN && phases->len > 0)
        walk->reading->cpu = g_array_index(phases, TksPhase, phases->len - 1).cpu;
    tks_kernel_time_begin(reader->kernel, &walk->interval, phases, walk->away);
    if (!walk_records(walk, job, error))
        return FALSE;
    tks_kernel_time_end(reader->kernel, walk->reading->read_to);
    return TRUE;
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

static void split_into_parts(TksAnatomy *anatomy, GArray *away)
{
    anatomy->parts[TKS_PART_OWN] = tks_anatomy_length(anatomy);
    for (guint i = 0; i < away->len; i++) {
        const TksClaim *claim = &g_array_index(away, TksClaim, i);
        TksCauseKind kind = claim->factor.kind;
        TksPart part = kind == TKS_CAUSE_INTERRUPT ? TKS_PART_INTERRUPTS
                       : kind == TKS_CAUSE_THREAD  ? TKS_PART_PREEMPTION
                       : kind == TKS_CAUSE_IDLE    ? TKS_PART_IDLE
                                                   : TKS_PART_BLOCKING;

        anatomy->parts[part] += tks_stretch_length(claim->stretch);
        anatomy->parts[TKS_PART_OWN] -= tks_stretch_length(claim->stretch);
    }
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
        .cpu = interval->cpu,
        .read_to = interval->end,
        .claims = keep_claims ? tks_claims_new() : NULL,
        .occurrences = g_array_new(FALSE, FALSE, sizeof(TksOccurrence)),
    };
    if (!(reader->kernel ? walk_kernel_records : walk_records)(&walk, job, error))
        return NULL;
    tks_claims_flatten(away);
    tks_claims_flatten(spans);
    tks_claims_subtract(spans, away);
    split_into_parts(&reading->anatomy, away);
    add_occurrences(reading, away, TRUE);
    add_occurrences(reading, spans, TRUE);
    add_occurrences(reading, marks, FALSE);
    return g_steal_pointer(&reading);
}
