#include "model/pairing/matcher.h"

#include "import/linux/task-state.h"
#include "model/pairing/keys.h"
#include "model/pairing/open-starts.h"
#include "model/recording/gaps.h"
#include "store/read/cursor.h"
#include "store/thread-state.h"

#include <glib/gi18n.h>

typedef struct {
    TksOpenStart start;
    TksTime end;
} OpenSpan;

typedef struct {
    const TksPairPlan *plan;
    const TksCatalog *catalog;
    TksFieldReader *reader;
    TksIntervalFilter *filter;
    TksGapIndex *gaps; /* NULL if there are none */
    TksLedger *ledger;
    TksOpenStarts open;
    TksKeys *keys;
    GSequence *open_spans; /* OpenSpan by end, where the records inside them matter */
    TksTime *woken;        /* nullable; by lane, how far a start moves back, or NOT_WOKEN */
} Matcher;

#define NOT_WOKEN G_MAXINT64

static void see_thread_state(Matcher *matcher, const TksRecord *record)
{
    TksThreadState state = matcher->plan->thread_states[record->event];

    if (state == TKS_THREAD_READY)
        matcher->woken[record->lane] = record->time;
    else if (state == TKS_THREAD_BLOCKED || state == TKS_THREAD_SLEEPING)
        matcher->woken[record->lane] = NOT_WOKEN;
}

/* The thread's next start does not move back beyond this end. */
static inline void see_end(Matcher *matcher, guint32 lane, TksTime time)
{
    if (matcher->woken)
        matcher->woken[lane] = MAX(matcher->woken[lane], time);
}

static inline gboolean overlaps_gap(const Matcher *matcher, TksTime start, TksTime end,
                                    const TksMark *where)
{
    return matcher->gaps &&
           tks_gap_index_overlaps(matcher->gaps, start, end, where->lane, where->cpu);
}

/* FALSE if the record lacks the field. */
static inline gboolean find_key(Matcher *matcher, const TksRecord *record, TksField field,
                                guint64 *key)
{
    TksValue value;

    *key = matcher->plan->within_lanes ? record->lane : 0;
    if (!matcher->plan->has_key)
        return TRUE;
    value = tks_field_reader_get(matcher->reader, record, field);
    if (value.type == TKS_VALUE_MISSING)
        return FALSE;
    *key = tks_keys_number(matcher->keys, record, &value);
    return TRUE;
}

static void settle(Matcher *matcher, const TksOpenStart *start, TksOutcome outcome)
{
    TksInterval entry = tks_interval_filter_unmatched(matcher->filter, &start->mark, outcome);

    tks_ledger_amend(matcher->ledger, start->entry, &entry);
}

/* The start that an end at `time` would close. Any that met a gap on the way are dropped first. */
static inline TksOpenStart *find_open(Matcher *matcher, guint64 key, TksTime time)
{
    TksOpenStart *start;

    while ((start = tks_open_starts_peek(&matcher->open, key)) &&
           overlaps_gap(matcher, start->mark.time, time, &start->mark)) {
        settle(matcher, start, TKS_OUTCOME_ACROSS_GAP);
        tks_open_starts_pop(&matcher->open, key);
    }
    return start;
}

static void drop_open(Matcher *matcher, guint64 key, TksTime time)
{
    for (const TksOpenStart *start; (start = find_open(matcher, key, time));) {
        settle(matcher, start, TKS_OUTCOME_UNMATCHED_START);
        tks_open_starts_pop(&matcher->open, key);
    }
}

/* A start is entered as it would stand if the recording ended now. */
static inline TksOpenStart enter_start(Matcher *matcher, const TksRecord *record, gboolean is_open)
{
    TksOpenStart start = {.mark = tks_interval_filter_mark(matcher->filter, record, TRUE)};
    TksInterval entry;

    if (matcher->woken)
        start.mark.time = MIN(start.mark.time, matcher->woken[record->lane]);
    entry =
        tks_interval_filter_unmatched(matcher->filter, &start.mark, TKS_OUTCOME_UNMATCHED_START);
    entry.flags = is_open && entry.outcome != TKS_OUTCOME_EXCLUDED ? TKS_INTERVAL_STILL_OPEN : 0;
    if (is_open && matcher->plan->subject == TKS_SUBJECT_PERIOD)
        entry.outcome = TKS_OUTCOME_EXCLUDED; /* the last of a series is no loss */
    start.entry = tks_ledger_append(matcher->ledger, &entry);
    return start;
}

static void open_interval(Matcher *matcher, const TksRecord *record)
{
    TksMatch match = matcher->plan->match;
    TksOpenStart *earlier;
    TksOpenStart start;
    guint64 key;

    if (!find_key(matcher, record, matcher->plan->start_key, &key)) {
        enter_start(matcher, record, FALSE);
        return;
    }
    earlier = find_open(matcher, key, record->time);
    if (earlier && match == TKS_MATCH_FIRST) {
        earlier->is_restarted = TRUE;
        enter_start(matcher, record, FALSE);
        return;
    }
    if (earlier && match == TKS_MATCH_LAST)
        drop_open(matcher, key, record->time);
    start = enter_start(matcher, record, TRUE);
    tks_open_starts_push(&matcher->open, key, &start, match == TKS_MATCH_NESTED);
}

static inline void complete(Matcher *matcher, const TksOpenStart *start, const TksMark *end)
{
    gboolean is_across = overlaps_gap(matcher, start->mark.time, end->time, end);
    TksInterval entry =
        tks_interval_filter_matched(matcher->filter, &start->mark, end,
                                    is_across ? TKS_OUTCOME_ACROSS_GAP : TKS_OUTCOME_MATCHED);

    entry.flags |= start->is_restarted ? TKS_INTERVAL_RESTARTED : 0;
    see_end(matcher, start->mark.lane, end->time);
    tks_ledger_amend(matcher->ledger, start->entry, &entry);
}

static gboolean close_interval(Matcher *matcher, const TksRecord *record)
{
    const TksOpenStart *start;
    TksMark end;
    guint64 key;

    if (!find_key(matcher, record, matcher->plan->end_key, &key) ||
        !(start = find_open(matcher, key, record->time)))
        return FALSE;
    end = tks_interval_filter_mark(matcher->filter, record, FALSE);
    complete(matcher, start, &end);
    tks_open_starts_pop(&matcher->open, key);
    return TRUE;
}

static void enter_unmatched_end(Matcher *matcher, const TksRecord *record)
{
    TksMark end = tks_interval_filter_mark(matcher->filter, record, FALSE);
    TksInterval entry =
        tks_interval_filter_unmatched(matcher->filter, &end, TKS_OUTCOME_UNMATCHED_END);

    see_end(matcher, record->lane, record->time);
    tks_ledger_append(matcher->ledger, &entry);
}

static void drop_if_still_running(Matcher *matcher, const TksRecord *record)
{
    TksValue state = tks_field_reader_get(matcher->reader, record, matcher->plan->previous_state);
    guint64 key;

    if (tks_task_state_is_runnable(matcher->catalog, &state) &&
        find_key(matcher, record, matcher->plan->previous_thread, &key))
        drop_open(matcher, key, record->time);
}

static inline void match_record(Matcher *matcher, const TksRecord *record, guint roles)
{
    const TksPairPlan *plan = matcher->plan;
    gboolean has_closed = FALSE;
    guint64 key;

    if (plan->has_key)
        tks_keys_forget_unused(matcher->keys, &matcher->open.first_by_key);
    if (roles & TKS_ROLE_CLOSES) {
        if (plan->rule->skip_running)
            drop_if_still_running(matcher, record);
        has_closed = close_interval(matcher, record);
        if (!has_closed && !(roles & TKS_ROLE_OPENS) && !plan->ends_at_switch_in)
            enter_unmatched_end(matcher, record);
    }
    if (roles & TKS_ROLE_ABORTS && (find_key(matcher, record, plan->start_key, &key) ||
                                    find_key(matcher, record, plan->end_key, &key)))
        drop_open(matcher, key, record->time);
    if (roles & TKS_ROLE_OPENS &&
        (!has_closed || plan->keys_differ || plan->subject == TKS_SUBJECT_PERIOD))
        open_interval(matcher, record);
}

static int compare_open_spans(gconstpointer a, gconstpointer b, gpointer data)
{
    TksTime x = ((const OpenSpan *)a)->end;
    TksTime y = ((const OpenSpan *)b)->end;

    return (x > y) - (x < y);
}

static void complete_span(Matcher *matcher, const OpenSpan *span)
{
    TksMark end = tks_interval_filter_mark_span_end(matcher->filter, &span->start.mark, span->end);

    complete(matcher, &span->start, &end);
}

static void complete_spans_until(Matcher *matcher, TksTime time)
{
    for (GSequenceIter *first; !g_sequence_is_empty(matcher->open_spans);
         g_sequence_remove(first)) {
        first = g_sequence_get_begin_iter(matcher->open_spans);
        if (((const OpenSpan *)g_sequence_get(first))->end > time)
            return;
        complete_span(matcher, g_sequence_get(first));
    }
}

static void drop_if_across_gap(const TksOpenStart *start, gpointer data)
{
    Matcher *matcher = data;

    if (overlaps_gap(matcher, start->mark.time, G_MAXINT64, &start->mark))
        settle(matcher, start, TKS_OUTCOME_ACROSS_GAP);
}

static void match_span(Matcher *matcher, const TksRecord *record)
{
    OpenSpan span = {enter_start(matcher, record, TRUE), record->time + record->extent};

    if (record->kind == TKS_KIND_OPEN_SPAN)
        drop_if_across_gap(&span.start, matcher);
    else if (matcher->open_spans)
        g_sequence_insert_sorted(matcher->open_spans, g_memdup2(&span, sizeof span),
                                 compare_open_spans, NULL);
    else
        complete_span(matcher, &span);
}

static guint8 *choose_events(const TksPairPlan *plan)
{
    guint count = plan->recording->catalog->events->len;
    guint8 *events = g_memdup2(plan->event_roles, count + 1);

    for (guint i = 0; plan->thread_states && i < count; i++)
        events[i] |= plan->thread_states[i] > TKS_THREAD_RUNNING;
    return events;
}

static TksScan choose_scan(const TksPairPlan *plan, const guint8 *events)
{
    TksScan scan = {TKS_RANGE_ALL, .with_derived = TRUE, .stage = _("Pairing")};

    if (!tks_interval_filter_watches_all(plan)) {
        scan.events = events;
        scan.lanes = plan->lane_roles;
    }
    scan.with_fields = tks_conditions_need_fields(plan->conditions) ||
                       (plan->by == TKS_BY_FIELD && tks_field_is_stored(plan->by_field)) ||
                       (plan->has_key && (tks_field_is_stored(plan->start_key) ||
                                          tks_field_is_stored(plan->end_key)));
    return scan;
}

static gboolean walk(Matcher *matcher, const TksJob *job, GError **error)
{
    const TksPairPlan *plan = matcher->plan;
    g_autofree guint8 *events = choose_events(plan);
    TksScan scan = choose_scan(plan, events);
    g_autoptr(TksCursor) cursor = tks_cursor_new(plan->recording->profile, &scan, job);

    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        guint roles = plan->event_roles[record->event] & plan->lane_roles[record->lane];

        if (matcher->open_spans)
            complete_spans_until(matcher, record->time);
        tks_interval_filter_see(matcher->filter, record, tks_cursor_log(cursor) == TKS_LOG_SOURCE);
        if (matcher->woken)
            see_thread_state(matcher, record);
        if (plan->subject != TKS_SUBJECT_SPAN)
            match_record(matcher, record, roles);
        else if (roles && tks_kind_is_span(record->kind))
            match_span(matcher, record);
    }
    if (matcher->open.failure) {
        g_propagate_error(error, g_steal_pointer(&matcher->open.failure));
        return FALSE;
    }
    if (matcher->open_spans)
        complete_spans_until(matcher, G_MAXINT64);
    if (matcher->gaps)
        tks_open_starts_foreach(&matcher->open, drop_if_across_gap, matcher);
    return tks_cursor_check(cursor, error) && tks_ledger_close(matcher->ledger, error);
}

static TksTime *list_unwoken(const TksCatalog *catalog)
{
    TksTime *woken = g_new(TksTime, catalog->lanes->len);

    for (guint lane = 0; lane < catalog->lanes->len; lane++)
        woken[lane] = NOT_WOKEN;
    return woken;
}

TksLedger *tks_match(const TksPairPlan *plan, TksInterner *groups, const TksJob *job,
                     GError **error)
{
    const TksCatalog *catalog = plan->recording->catalog;
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(plan->recording);
    g_autoptr(TksIntervalFilter) filter = tks_interval_filter_new(plan, reader, groups);
    g_autoptr(TksGapIndex) gaps =
        catalog->gaps->len
            ? tks_gap_index_new(catalog, plan->recording->threads_migrate && !plan->key_is_cpu)
            : NULL;
    g_autoptr(TksLedger) ledger = tks_ledger_new();
    g_autoptr(TksKeys) keys = tks_keys_new(plan);
    g_autofree TksTime *woken = plan->thread_states ? list_unwoken(catalog) : NULL;
    g_autoptr(GSequence) open_spans =
        plan->subject == TKS_SUBJECT_SPAN && (woken || tks_interval_filter_watches_all(plan))
            ? g_sequence_new(g_free)
            : NULL;
    Matcher matcher = {
        .plan = plan,
        .catalog = catalog,
        .reader = reader,
        .filter = filter,
        .gaps = gaps,
        .ledger = ledger,
        .keys = keys,
        .open_spans = open_spans,
        .woken = woken,
    };
    gboolean done = walk(&matcher, job, error);

    tks_open_starts_clear(&matcher.open);
    if (done && woken)
        return tks_ledger_sort(ledger, job, error);
    return done ? g_steal_pointer(&ledger) : NULL;
}
