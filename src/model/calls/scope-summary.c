#include "model/calls/scope-summary.h"

#include "model/calls/range-walk.h"
#include "model/records/condition.h"

#include <glib/gi18n.h>

/* A counted call that later spans of its lane may lie inside. */
typedef struct {
    guint32 event;
    guint depth;
    TksWide end;
    TksWide free_from; /* the end of its last child */
} Caller;

/* Lost time. They are in order, and do not overlap. */
typedef struct {
    TksRange range;
    TksLength before; /* the length of the earlier ones */
} Loss;

typedef struct {
    const TksFilter *filter;
    TksScopeSummary *summary;
    GPtrArray *callers; /* by lane: NULL, or a stack of Caller */
    GArray *losses;
    guint8 *states; /* by event */
    TksFieldReader *reader;
} Summing;

static GArray *join_gaps(const TksCatalog *catalog, TksScopeSummary *summary)
{
    GArray *losses = g_array_new(FALSE, FALSE, sizeof(Loss));
    TksWide covered_to = summary->range.from;

    for (guint i = 0; i < catalog->gaps->len; i++) {
        const TksGap *gap = &g_array_index(catalog->gaps, TksGap, i);
        Loss loss = {{MAX(gap->from, covered_to), MIN(gap->to, summary->range.to)}, summary->lost};

        if (loss.range.from >= loss.range.to)
            continue;
        g_array_append_val(losses, loss);
        summary->lost += loss.range.to - loss.range.from;
        covered_to = loss.range.to;
    }
    return losses;
}

static TksLength lost_before(const GArray *losses, TksWide time)
{
    const Loss *last = NULL;

    for (guint low = 0, high = losses->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(losses, Loss, middle).range.from < time) {
            last = &g_array_index(losses, Loss, middle);
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return last ? last->before + (MIN(time, last->range.to) - last->range.from) : 0;
}

static void add_state(Summing *summing, const TksRecord *record, TksRange inside)
{
    TksThreadSummary *thread = &summing->summary->threads[record->lane];
    TksThreadState state = summing->states[record->event];
    TksLength length = inside.to - inside.from;

    thread->has_states = TRUE;
    thread->times[state] += length;
    if (state == TKS_THREAD_RUNNING)
        thread->running_outside_gaps += length - (lost_before(summing->losses, inside.to) -
                                                  lost_before(summing->losses, inside.from));
    else if (state == TKS_THREAD_BLOCKED || state == TKS_THREAD_SLEEPING)
        thread->longest_wait = MAX(thread->longest_wait, length);
}

static void nest_call(Summing *summing, const TksRecord *record, TksRange inside, guint depth,
                      gboolean is_counted)
{
    GArray **stack = (GArray **)&summing->callers->pdata[record->lane];
    Caller call = {record->event, depth, inside.to, inside.from};

    if (!*stack)
        *stack = g_array_new(FALSE, FALSE, sizeof(Caller));
    while ((*stack)->len > 0) {
        Caller *caller = &g_array_index(*stack, Caller, (*stack)->len - 1);

        if (caller->depth < depth && caller->end > inside.from) {
            TksWide covered_to = MAX(MIN(inside.to, caller->end), caller->free_from);

            summing->summary->events[caller->event].self -=
                MAX(covered_to - MAX(caller->free_from, inside.from), 0);
            caller->free_from = covered_to;
            break;
        }
        g_array_set_size(*stack, (*stack)->len - 1);
    }
    if (is_counted)
        g_array_append_val(*stack, call);
}

static gboolean is_chosen(Summing *summing, const TksRecord *record)
{
    const TksFilter *filter = summing->filter;

    return (!filter->events || filter->events[record->event]) &&
           (filter->conditions->len == 0 ||
            tks_conditions_hold(filter->conditions, summing->reader, record));
}

static void add_span(Summing *summing, const TksRecord *record, guint depth)
{
    const TksCatalog *catalog = summing->filter->recording->catalog;
    TksScopeSummary *summary = summing->summary;
    TksEventSummary *event = &summary->events[record->event];
    TksRange inside = {MAX(record->time, summary->range.from),
                       MIN(tks_span_range(catalog, record).to, summary->range.to)};
    gboolean is_state = record->layer == TKS_SPAN_LAYER_STATE;
    /* An idle CPU runs nothing. */
    gboolean is_counted = !(is_state && tks_catalog_lane(catalog, record->lane)->is_idle) &&
                          is_chosen(summing, record);

    if (is_counted) {
        event->spans++;
        event->total += inside.to - inside.from;
        event->self += inside.to - inside.from;
    }
    if (record->layer == TKS_SPAN_LAYER_CALLS)
        nest_call(summing, record, inside, depth, is_counted);
    else if (is_state)
        add_state(summing, record, inside);
}

static void add_record(const TksRecord *record, const TksCursor *cursor, gpointer data)
{
    Summing *summing = data;

    if (record->time >= summing->summary->range.from && tks_cursor_log(cursor) == TKS_LOG_SOURCE)
        summing->summary->events[record->event].records += is_chosen(summing, record);
    if (tks_kind_is_span(record->kind))
        add_span(summing, record, tks_cursor_depth(cursor));
}

static void free_stack(gpointer stack)
{
    if (stack)
        g_array_unref(stack);
}

TksScopeSummary *tks_scope_summary_new(const TksFilter *filter, TksRange range, const TksJob *job,
                                       GError **error)
{
    const TksCatalog *catalog = filter->recording->catalog;
    g_autoptr(TksScopeSummary) summary = g_new0(TksScopeSummary, 1);
    g_autoptr(GPtrArray) callers = g_ptr_array_new_with_free_func(free_stack);
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(filter->recording);
    g_autofree guint8 *states = g_new(guint8, catalog->events->len + 1);
    g_autoptr(GArray) losses = NULL;
    TksScan scan;

    summary->range.from = MAX(range.from, catalog->first);
    summary->range.to = MAX(MIN(range.to, (TksWide)catalog->end + 1), summary->range.from);
    summary->events = g_new0(TksEventSummary, catalog->events->len + 1);
    summary->threads = g_new0(TksThreadSummary, catalog->lanes->len + 1);
    losses = join_gaps(catalog, summary);
    g_ptr_array_set_size(callers, (int)catalog->lanes->len);
    for (guint32 i = 0; i < catalog->events->len; i++)
        states[i] = tks_thread_state_of_event(tks_catalog_event(catalog, i)->topic,
                                              tks_catalog_event(catalog, i)->name);

    /* A call's children count against it even if they are filtered out. */
    scan = tks_filter_scan(filter, summary->range);
    scan.events = NULL;
    scan.with_derived = TRUE;
    scan.stage = _("Counting");
    if (!tks_range_walk(filter->recording, &scan, add_record,
                        &(Summing){filter, summary, callers, losses, states, reader}, job, error))
        return NULL;
    return g_steal_pointer(&summary);
}

void tks_scope_summary_free(TksScopeSummary *summary)
{
    g_free(summary->events);
    g_free(summary->threads);
    g_free(summary);
}

gboolean tks_scope_summary_cpu_share(const TksScopeSummary *summary, guint32 lane,
                                     long double *share)
{
    TksWide recorded = summary->range.to - summary->range.from - summary->lost;

    /* The range's last tick only holds the last record. */
    if (recorded <= (summary->lost > 0))
        return FALSE;
    *share = summary->threads[lane].running_outside_gaps / (long double)recorded;
    return TRUE;
}
