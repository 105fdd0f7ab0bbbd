#include "import/formats/linux/calls.h"

#include "import/trackers/spans.h"

typedef struct {
    TksRecord record;
    guint64 order;
    TksPlace place;
} EarlyCall;

struct TksCalls {
    TksSink *sink;
    TksSpans *spans;
    /* TksTime by lane. Durations are measured apart from the records' times, and more finely. So
     * that a call never overlaps the one before, none starts earlier than this. */
    GArray *earliest;
    TksTime first; /* of the entries and exits */
    GArray *early; /* the calls that began before that; NULL once there was an entry */
};

TksCalls *tks_calls_new(TksSink *sink)
{
    TksCalls *calls = g_new(TksCalls, 1);

    *calls = (TksCalls){sink, tks_spans_new(sink, TKS_LOG_DERIVED, 0),
                        g_array_new(FALSE, FALSE, sizeof(TksTime)), G_MAXINT64,
                        g_array_new(FALSE, FALSE, sizeof(EarlyCall))};
    return calls;
}

void tks_calls_free(TksCalls *calls)
{
    tks_spans_free(calls->spans);
    g_array_unref(calls->earliest);
    g_clear_pointer(&calls->early, g_array_unref);
    g_free(calls);
}

guint32 tks_calls_event(TksCalls *calls, TksText function)
{
    return tks_catalog_add_event(calls->sink->import->catalog, tks_text("function"), function);
}

static TksTime *earliest_in(TksCalls *calls, const TksMoment *at)
{
    calls->first = MIN(calls->first, at->time);
    while (at->lane >= calls->earliest->len)
        g_array_append_vals(calls->earliest, &(TksTime){G_MININT64}, 1);
    return &g_array_index(calls->earliest, TksTime, at->lane);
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
    }
    return top;
}

void tks_calls_enter(TksCalls *calls, const TksMoment *at, gint64 depth, guint32 event)
{
    TksTime *earliest = earliest_in(calls, at);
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
    TksTime *earliest = earliest_in(calls, at);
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
    if (!tks_sink_cut_at_gap(calls->sink, &record))
        tks_record_close(&record, end);
    tks_sink_add(calls->sink, TKS_LOG_DERIVED, &record, top->order);
    *earliest = MAX(*earliest, record.time + MAX(record.extent, 0));
    tks_spans_drop(calls->spans, top);
}

void tks_calls_finish(const TksCalls *calls)
{
    for (guint i = 0; calls->early && i < calls->early->len; i++) {
        const EarlyCall *call = &g_array_index(calls->early, EarlyCall, i);

        tks_sink_add(calls->sink, TKS_LOG_DERIVED, &call->record, call->order);
    }
    tks_spans_finish(calls->spans);
}
