#include "import/formats/linux/calls.h"

#include "import/trackers/spans.h"

enum {
    MAX_HELD_CALLS = 1 << 18 /* of all threads */
};

typedef struct {
    TksRecord record;
    guint64 order;
    TksPlace place;
} EarlyCall;

/* It has returned, but its caller has not. */
typedef struct {
    TksTime start;
    TksTime end;
    guint64 order;
    gint64 depth;
    guint32 event;
} HeldCall;

/* Durations are measured apart from the records' times, by a finer clock that does not stall. So
 * that calls still nest, none starts before the one before it has ended, and each is held until the
 * outermost returns, when it may be moved back into its caller. */
typedef struct {
    TksTime earliest;
    GArray *held; /* nullable: HeldCall, in the order of their returns */
} Thread;

struct TksCalls {
    TksSink *sink;
    TksSpans *spans;
    GArray *threads; /* by lane */
    guint n_held;
    GArray *callers; /* HeldCall, while they are written */
    TksTime first;   /* of the entries and exits */
    GArray *early;   /* the calls that began before that; NULL once there was an entry */
};

static void clear_thread(gpointer thread)
{
    g_clear_pointer(&((Thread *)thread)->held, g_array_unref);
}

TksCalls *tks_calls_new(TksSink *sink)
{
    TksCalls *calls = g_new(TksCalls, 1);

    *calls = (TksCalls){
        .sink = sink,
        .spans = tks_spans_new(sink, TKS_LOG_DERIVED, 0),
        .threads = g_array_new(FALSE, FALSE, sizeof(Thread)),
        .callers = g_array_new(FALSE, FALSE, sizeof(HeldCall)),
        .first = G_MAXINT64,
        .early = g_array_new(FALSE, FALSE, sizeof(EarlyCall)),
    };
    g_array_set_clear_func(calls->threads, clear_thread);
    return calls;
}

void tks_calls_free(TksCalls *calls)
{
    tks_spans_free(calls->spans);
    g_array_unref(calls->threads);
    g_array_unref(calls->callers);
    g_clear_pointer(&calls->early, g_array_unref);
    g_free(calls);
}

guint32 tks_calls_event(TksCalls *calls, TksText function)
{
    return tks_catalog_add_event(calls->sink->import->catalog, tks_text("function"), function);
}

static Thread *thread_at(TksCalls *calls, const TksMoment *at)
{
    calls->first = MIN(calls->first, at->time);
    while (at->lane >= calls->threads->len)
        g_array_append_vals(calls->threads, &(Thread){G_MININT64, NULL}, 1);
    return &g_array_index(calls->threads, Thread, at->lane);
}

/* Backwards, a caller comes before its calls. Its `end` is moved to the start of each in turn. */
static void write_held(const TksCalls *calls, guint32 lane)
{
    const GArray *held = g_array_index(calls->threads, Thread, lane).held;
    GArray *callers = g_array_set_size(calls->callers, 0);

    for (guint i = held ? held->len : 0; i-- > 0;) {
        HeldCall call = g_array_index(held, HeldCall, i);
        TksRecord record;

        while (callers->len > 0 &&
               g_array_index(callers, HeldCall, callers->len - 1).depth >= call.depth)
            g_array_set_size(callers, callers->len - 1);
        if (callers->len > 0) {
            HeldCall *caller = &g_array_index(callers, HeldCall, callers->len - 1);
            TksWide shift =
                MIN((TksWide)call.end - caller->end, (TksWide)call.start - caller->start);

            call.start = (TksTime)(call.start - MAX(shift, 0));
            call.end = (TksTime)(call.end - MAX(shift, 0));
            caller->end = call.start;
        }
        g_array_append_val(callers, call);
        record = tks_open_span(call.start, call.event, lane, TKS_SPAN_LAYER_CALLS);
        tks_record_close(&record, call.end);
        tks_sink_add(calls->sink, TKS_LOG_DERIVED, &record, call.order);
    }
}

static void release_held(TksCalls *calls, guint32 lane)
{
    GArray *held = g_array_index(calls->threads, Thread, lane).held;

    if (!held)
        return;
    write_held(calls, lane);
    calls->n_held -= held->len;
    g_array_set_size(held, 0);
}

static void note_half_call(TksCalls *calls, TksPlace place)
{
    tks_notes_count(calls->sink->import->notes, "unmatched-call", place,
                    _("A function call has no span, because its entry or its exit is not in the "
                      "trace."));
}

/* The calls at `depth` and below have returned unseen. Gives the innermost one that is left. */
static TksOpenSpan *unwind(TksCalls *calls, const TksMoment *at, gint64 depth)
{
    TksOpenSpan *top;

    while ((top = tks_spans_innermost(calls->spans, at->lane)) && top->depth >= depth) {
        TksRecord record = top->record;

        tks_record_close(&record, MAX(at->time, record.time));
        if (tks_sink_cut_at_gap(calls->sink, &record))
            tks_sink_add(calls->sink, TKS_LOG_DERIVED, &record, top->order);
        else
            note_half_call(calls, calls->sink->place);
        tks_spans_drop(calls->spans, top);
        release_held(calls, at->lane);
    }
    return top;
}

void tks_calls_enter(TksCalls *calls, const TksMoment *at, gint64 depth, guint32 event)
{
    TksTime *earliest = &thread_at(calls, at)->earliest;
    TksRecord record;

    for (guint i = 0; calls->early && i < calls->early->len; i++)
        note_half_call(calls, g_array_index(calls->early, EarlyCall, i).place);
    g_clear_pointer(&calls->early, g_array_unref);
    unwind(calls, at, depth);
    *earliest = MAX(at->time, *earliest);
    record = tks_open_span(*earliest, event, at->lane, TKS_SPAN_LAYER_CALLS);
    tks_spans_begin(calls->spans, &record, tks_text(""), tks_import_next_order(calls->sink->import))
        ->depth = depth;
}

/* With tracing_thresh, the kernel records nothing but exits, and each one counts. In a trace that
 * has entries too, a call that began before the first record is left out. */
static void add_from_exit(TksCalls *calls, const TksMoment *at, guint32 event, gint64 duration)
{
    EarlyCall call = {.order = tks_import_next_order(calls->sink->import),
                      .place = calls->sink->place};
    TksTime start;

    if (event == TKS_NONE || duration < 0 || __builtin_sub_overflow(at->time, duration, &start) ||
        (start < calls->first && !calls->early)) {
        note_half_call(calls, call.place);
        return;
    }
    call.record = tks_open_span(start, event, at->lane, TKS_SPAN_LAYER_CALLS);
    tks_record_close(&call.record, at->time);
    tks_sink_cut_at_gap(calls->sink, &call.record);
    if (start < calls->first)
        g_array_append_val(calls->early, call);
    else
        tks_sink_add(calls->sink, TKS_LOG_DERIVED, &call.record, call.order);
}

void tks_calls_exit(TksCalls *calls, const TksMoment *at, gint64 depth, guint32 event,
                    gint64 duration)
{
    Thread *thread = thread_at(calls, at);
    TksOpenSpan *top = unwind(calls, at, depth + 1);
    TksRecord record;
    TksTime end;

    if (!top || top->depth != depth || (event != TKS_NONE && event != top->record.event)) {
        unwind(calls, at, depth);
        add_from_exit(calls, at, event, duration);
        return;
    }
    record = top->record;
    if (duration < 0 || __builtin_add_overflow(record.time, duration, &end))
        end = MAX(at->time, record.time);
    /* After a gap, this may be the exit of a later call. */
    tks_record_close(&record, MAX(at->time, record.time));
    if (tks_sink_cut_at_gap(calls->sink, &record)) {
        tks_sink_add(calls->sink, TKS_LOG_DERIVED, &record, top->order);
        thread->earliest = MAX(thread->earliest, record.time + MAX(record.extent, 0));
        release_held(calls, at->lane);
    } else {
        if (!thread->held)
            thread->held = g_array_new(FALSE, FALSE, sizeof(HeldCall));
        g_array_append_vals(thread->held,
                            &(HeldCall){record.time, end, top->order, depth, record.event}, 1);
        calls->n_held++;
        thread->earliest = end;
    }
    tks_spans_drop(calls->spans, top);
    if (calls->n_held > MAX_HELD_CALLS || !tks_spans_innermost(calls->spans, at->lane))
        release_held(calls, at->lane);
}

void tks_calls_finish(const TksCalls *calls)
{
    for (guint i = 0; calls->early && i < calls->early->len; i++) {
        const EarlyCall *call = &g_array_index(calls->early, EarlyCall, i);

        tks_sink_add(calls->sink, TKS_LOG_DERIVED, &call->record, call->order);
    }
    for (guint32 lane = 0; lane < calls->threads->len; lane++)
        write_held(calls, lane);
    tks_spans_finish(calls->spans);
}
