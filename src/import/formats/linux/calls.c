#include "import/formats/linux/calls.h"

typedef struct {
    TksBegun begun;
    gint64 depth;
} Frame;

typedef struct {
    GArray *frames; /* NULL before the thread's first call */
    /* Durations are measured apart from the records' times, and more finely. So that a call never
     * overlaps the one before, none starts earlier than this. */
    TksTime earliest;
} Stack;

struct TksCalls {
    TksSpans *spans;
    GArray *stacks; /* by lane */
    TksTime first;  /* of the entries and exits */
};

static void clear_stack(gpointer stack)
{
    g_clear_pointer(&((Stack *)stack)->frames, g_array_unref);
}

TksCalls *tks_calls_new(TksSpans *spans)
{
    TksCalls *calls = g_new(TksCalls, 1);

    *calls = (TksCalls){spans, g_array_new(FALSE, TRUE, sizeof(Stack)), G_MAXINT64};
    g_array_set_clear_func(calls->stacks, clear_stack);
    return calls;
}

void tks_calls_free(TksCalls *calls)
{
    g_array_unref(calls->stacks);
    g_free(calls);
}

guint32 tks_calls_event(TksCalls *calls, TksText function)
{
    return tks_catalog_add_event(calls->spans->import->catalog, tks_text("function"), function);
}

static Stack *stack_at(TksCalls *calls, const TksMoment *at)
{
    guint32 lane = at->lane;
    Stack *stack;

    calls->first = MIN(calls->first, at->time);
    if (lane >= calls->stacks->len)
        g_array_set_size(calls->stacks, lane + 1);
    stack = &g_array_index(calls->stacks, Stack, lane);
    if (!stack->frames)
        *stack = (Stack){g_array_new(FALSE, FALSE, sizeof(Frame)), G_MININT64};
    return stack;
}

static const Frame *top_of(const Stack *stack)
{
    return stack->frames->len ? &g_array_index(stack->frames, Frame, stack->frames->len - 1) : NULL;
}

static void note_half_call(TksCalls *calls)
{
    tks_notes_count(calls->spans->import->notes, "unmatched-call", calls->spans->place,
                    _("A function call has no span, because its entry or its exit is not in the "
                      "trace."));
}

/* The calls at `depth` and below have returned unseen by `time`. */
static void unwind(TksCalls *calls, Stack *stack, gint64 depth, TksTime time)
{
    for (const Frame *top; (top = top_of(stack)) && top->depth >= depth;
         g_array_set_size(stack->frames, stack->frames->len - 1)) {
        TksRecord record = tks_begun_record(&top->begun, TKS_SPAN_LAYER_CALLS);

        tks_record_close(&record, MAX(time, record.time));
        if (tks_spans_cut_at_gap(calls->spans, &record))
            tks_spans_add(calls->spans, &record, top->begun.order);
        else
            note_half_call(calls);
    }
}

void tks_calls_enter(TksCalls *calls, const TksMoment *at, gint64 depth, guint32 event)
{
    Stack *stack = stack_at(calls, at);
    Frame frame = {tks_spans_begin(calls->spans, at, event), depth};

    unwind(calls, stack, depth, at->time);
    frame.begun.time = stack->earliest = MAX(at->time, stack->earliest);
    g_array_append_val(stack->frames, frame);
}

/* With tracing_thresh, the kernel records nothing but exits. A call that began before the trace
 * is left out, so that the recording starts with its first record. */
static void add_from_exit(TksCalls *calls, const TksMoment *at, guint32 event, gint64 duration)
{
    TksBegun begun = tks_spans_begin(calls->spans, at, event);
    TksRecord record;

    if (event == TKS_NONE || duration < 0 || (TksWide)at->time - duration < calls->first) {
        note_half_call(calls);
        return;
    }
    begun.time -= duration;
    record = tks_begun_record(&begun, TKS_SPAN_LAYER_CALLS);
    tks_record_close(&record, at->time);
    tks_spans_cut_at_gap(calls->spans, &record);
    tks_spans_add(calls->spans, &record, begun.order);
}

void tks_calls_exit(TksCalls *calls, const TksMoment *at, gint64 depth, guint32 event,
                    gint64 duration)
{
    Stack *stack = stack_at(calls, at);
    const Frame *top;
    TksRecord record;
    TksTime end;

    unwind(calls, stack, depth + 1, at->time);
    top = top_of(stack);
    if (!top || top->depth != depth || (event != TKS_NONE && event != top->begun.event)) {
        unwind(calls, stack, depth, at->time);
        add_from_exit(calls, at, event, duration);
        return;
    }
    record = tks_begun_record(&top->begun, TKS_SPAN_LAYER_CALLS);
    if (duration < 0 || __builtin_add_overflow(record.time, duration, &end))
        end = MAX(at->time, record.time);
    /* After a gap, this may be the exit of a later call. */
    tks_record_close(&record, MAX(at->time, record.time));
    if (!tks_spans_cut_at_gap(calls->spans, &record))
        tks_record_close(&record, end);
    tks_spans_add(calls->spans, &record, top->begun.order);
    stack->earliest = MAX(stack->earliest, record.time + MAX(record.extent, 0));
    g_array_set_size(stack->frames, stack->frames->len - 1);
}

void tks_calls_finish(TksCalls *calls)
{
    for (guint lane = 0; lane < calls->stacks->len; lane++) {
        const GArray *frames = g_array_index(calls->stacks, Stack, lane).frames;

        for (guint i = 0; frames && i < frames->len; i++) {
            const TksBegun *begun = &g_array_index(frames, Frame, i).begun;
            TksRecord record = tks_begun_record(begun, TKS_SPAN_LAYER_CALLS);

            tks_spans_cut_at_gap(calls->spans, &record);
            tks_spans_add(calls->spans, &record, begun->order);
        }
    }
}
