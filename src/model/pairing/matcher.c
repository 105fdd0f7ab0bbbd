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
    TksTime reach;         /* the latest end of a span that was entered */
} Matcher;

typedef struct {
    guint64 key;
    TksOpenStart start;
} SavedStart;

struct TksBookmark {
    TksTime time;
    TksTime reach;
    guint64 n_entries;
    GArray *starts;     /* SavedStart, each key's in the order of its queue */
    GArray *open_spans; /* OpenSpan */
    TksKeys *keys;
    TksIntervalFilter *filter;
};

enum {
    MAX_SAVED_STARTS = 1 << 16
};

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

static inline gboolean read_key(Matcher *matcher, const TksRecord *record, TksField field,
                                guint64 *key)
{
    TksValue value = tks_field_reader_get(matcher->reader, record, field);

    if (value.type == TKS_VALUE_MISSING)
        return FALSE;
    *key = tks_keys_number(matcher->keys, record, &value);
    return TRUE;
}

/* FALSE if the record lacks the field. */
static inline gboolean find_key(Matcher *matcher, const TksRecord *record, TksField field,
                                guint64 *key)
{
    *key = matcher->plan->within_lanes ? record->lane : 0;
    return !matcher->plan->has_key || read_key(matcher, record, field, key);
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
static inline TksInterval first_entry(Matcher *matcher, const TksMark *mark, gboolean is_open)
{
    TksInterval entry =
        tks_interval_filter_unmatched(matcher->filter, mark, TKS_OUTCOME_UNMATCHED_START);

    entry.flags = is_open && entry.outcome != TKS_OUTCOME_EXCLUDED ? TKS_INTERVAL_STILL_OPEN : 0;
    if (is_open && matcher->plan->subject == TKS_SUBJECT_PERIOD)
        entry.outcome = TKS_OUTCOME_EXCLUDED; /* the last of a series is no loss */
    return entry;
}

static inline TksOpenStart enter_start(Matcher *matcher, const TksRecord *record, gboolean is_open)
{
    TksOpenStart start = {.mark = tks_interval_filter_mark(matcher->filter, record, TRUE)};
    TksInterval entry;

    if (matcher->woken)
        start.mark.time = MIN(start.mark.time, matcher->woken[record->lane]);
    entry = first_entry(matcher, &start.mark, is_open);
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

static void drop_if_across_gap(guint64 key, const TksOpenStart *start, gpointer data)
{
    Matcher *matcher = data;

    if (overlaps_gap(matcher, start->mark.time, G_MAXINT64, &start->mark))
        settle(matcher, start, TKS_OUTCOME_ACROSS_GAP);
}

static void match_span(Matcher *matcher, const TksRecord *record)
{
    OpenSpan span = {enter_start(matcher, record, TRUE), record->time + record->extent};

    matcher->reach =
        MAX(matcher->reach, record->kind == TKS_KIND_OPEN_SPAN ? G_MAXINT64 : span.end);
    if (record->kind == TKS_KIND_OPEN_SPAN)
        drop_if_across_gap(0, &span.start, matcher);
    else if (matcher->open_spans)
        g_sequence_insert_sorted(matcher->open_spans, g_memdup2(&span, sizeof span),
                                 compare_open_spans, NULL);
    else
        complete_span(matcher, &span);
}

guint8 *tks_match_list_events(const TksPairPlan *plan)
{
    guint count = plan->recording->catalog->events->len;
    guint8 *events;

    if (tks_interval_filter_watches_all(plan))
        return NULL;
    events = g_memdup2(plan->event_roles, count + 1);
    for (guint i = 0; plan->thread_states && i < count; i++)
        events[i] |= plan->thread_states[i] > TKS_THREAD_RUNNING;
    return events;
}

static gboolean needs_fields(const TksPairPlan *plan)
{
    return tks_conditions_need_fields(plan->conditions) ||
           (plan->by == TKS_BY_FIELD && tks_field_is_stored(plan->by_field)) ||
           (plan->has_key &&
            (tks_field_is_stored(plan->start_key) || tks_field_is_stored(plan->end_key)));
}

/* FALSE if the field may be made from any others. */
static gboolean mark_field(guint8 *names, TksField field)
{
    if (field.name != TKS_NONE)
        names[field.name] = TRUE;
    return !tks_field_is_stored((TksField){TKS_NONE, field.implied});
}

/* The names that the walk reads, or NULL for all. */
static guint8 *list_fields(const TksPairPlan *plan)
{
    g_autofree guint8 *names =
        g_new0(guint8, tks_interner_count(plan->recording->catalog->field_names) + 1);
    gboolean is_complete = plan->by != TKS_BY_FIELD || mark_field(names, plan->by_field);

    for (guint i = 0; i < plan->conditions->len; i++)
        is_complete &= mark_field(names, g_array_index(plan->conditions, TksCondition, i).field);
    if (plan->has_key)
        is_complete &= mark_field(names, plan->start_key) & mark_field(names, plan->end_key);
    if (plan->has_key && plan->rule->skip_running)
        is_complete &=
            mark_field(names, plan->previous_thread) & mark_field(names, plan->previous_state);
    return is_complete ? g_steal_pointer(&names) : NULL;
}

static gboolean walk(Matcher *matcher, TksRange range, const TksJob *job, GError **error)
{
    const TksPairPlan *plan = matcher->plan;
    g_autofree guint8 *events = tks_match_list_events(plan);
    g_autofree guint8 *names = list_fields(plan);
    TksScan scan = {range,
                    events,
                    events ? plan->lane_roles : NULL,
                    .with_derived = TRUE,
                    .with_fields = needs_fields(plan),
                    .names = names,
                    .stage = _("Pairing")};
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
    return tks_cursor_check(cursor, error);
}

static gboolean finish(Matcher *matcher, GError **error)
{
    if (matcher->open_spans)
        complete_spans_until(matcher, G_MAXINT64);
    if (matcher->gaps)
        tks_open_starts_foreach(&matcher->open, drop_if_across_gap, matcher);
    return tks_ledger_close(matcher->ledger, error);
}

TksBookmark *tks_bookmark_ref(TksBookmark *bookmark)
{
    return g_atomic_rc_box_acquire(bookmark);
}

static void clear_bookmark(gpointer data)
{
    TksBookmark *bookmark = data;

    g_array_unref(bookmark->starts);
    g_array_unref(bookmark->open_spans);
    tks_keys_free(bookmark->keys);
    tks_interval_filter_free(bookmark->filter);
}

void tks_bookmark_unref(TksBookmark *bookmark)
{
    g_atomic_rc_box_release_full(bookmark, clear_bookmark);
}

TksTime tks_bookmark_time(const TksBookmark *bookmark)
{
    return bookmark->time;
}

TksTime tks_bookmark_reach(const TksBookmark *bookmark)
{
    return bookmark->reach;
}

static void save_start(guint64 key, const TksOpenStart *start, gpointer starts)
{
    g_array_append_vals(starts, &(SavedStart){key, *start}, 1);
}

static void save_span(gpointer span, gpointer spans)
{
    g_array_append_vals(spans, span, 1);
}

static TksBookmark *save(Matcher *matcher, TksTime time)
{
    TksBookmark *bookmark = g_atomic_rc_box_new(TksBookmark);

    *bookmark = (TksBookmark){
        .time = time,
        .reach = MAX(time, matcher->reach),
        .n_entries = tks_ledger_first(matcher->ledger) + tks_ledger_count(matcher->ledger),
        .starts = g_array_new(FALSE, FALSE, sizeof(SavedStart)),
        .open_spans = g_array_new(FALSE, FALSE, sizeof(OpenSpan)),
        .keys = tks_keys_new(NULL),
        .filter = tks_interval_filter_save(matcher->filter),
    };
    tks_open_starts_foreach(&matcher->open, save_start, bookmark->starts);
    for (guint i = 0; i < bookmark->starts->len; i++) {
        guint64 *key = &g_array_index(bookmark->starts, SavedStart, i).key;

        *key = tks_keys_carry_over(bookmark->keys, matcher->keys, *key);
    }
    if (matcher->open_spans)
        g_sequence_foreach(matcher->open_spans, save_span, bookmark->open_spans);
    return bookmark;
}

/* The earlier ledger has what became of the start after the bookmark, which may no longer hold. */
static void enter_again(Matcher *matcher, const TksOpenStart *start)
{
    TksInterval entry = first_entry(matcher, &start->mark, TRUE);

    tks_ledger_amend(matcher->ledger, start->entry, &entry);
}

static void restore(Matcher *matcher, const TksBookmark *bookmark)
{
    matcher->reach = bookmark->reach;
    tks_interval_filter_restore(matcher->filter, bookmark->filter);
    for (guint i = 0; i < bookmark->starts->len; i++) {
        const SavedStart *saved = &g_array_index(bookmark->starts, SavedStart, i);

        enter_again(matcher, &saved->start);
        tks_open_starts_push(&matcher->open,
                             tks_keys_carry_over(matcher->keys, bookmark->keys, saved->key),
                             &saved->start, FALSE);
    }
    for (guint i = 0; i < bookmark->open_spans->len; i++)
        g_sequence_append(
            matcher->open_spans,
            g_memdup2(&g_array_index(bookmark->open_spans, OpenSpan, i), sizeof(OpenSpan)));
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
    return tks_match_from(plan, groups, NULL, NULL, 0, NULL, job, error);
}

TksLedger *tks_match_from(const TksPairPlan *plan, TksInterner *groups, const TksBookmark *from,
                          const TksTime *stops, guint n_stops, GPtrArray *bookmarks,
                          const TksJob *job, GError **error)
{
    const TksCatalog *catalog = plan->recording->catalog;
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(plan->recording);
    g_autoptr(TksIntervalFilter) filter = tks_interval_filter_new(plan, reader, groups);
    g_autoptr(TksGapIndex) gaps =
        catalog->gaps->len
            ? tks_gap_index_new(catalog, plan->recording->threads_migrate && !plan->key_is_cpu)
            : NULL;
    g_autoptr(TksLedger) ledger = tks_ledger_new(from ? from->n_entries : 0);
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
        .reach = G_MININT64,
    };
    TksRange rest = {from ? from->time : G_MININT64, TKS_RANGE_ALL.to};
    gboolean done = TRUE;

    if (from)
        restore(&matcher, from);
    for (guint i = 0; done && !woken && i < n_stops; rest.from = stops[i++]) {
        done = walk(&matcher, (TksRange){rest.from, stops[i]}, job, error);
        if (done && matcher.open.count <= MAX_SAVED_STARTS)
            g_ptr_array_add(bookmarks, save(&matcher, stops[i]));
    }
    done = done && walk(&matcher, rest, job, error) && finish(&matcher, error);
    tks_open_starts_clear(&matcher.open);
    if (done && woken)
        return tks_ledger_sort(ledger, job, error);
    return done ? g_steal_pointer(&ledger) : NULL;
}
