#include "model/explain/classes.h"

#include "model/explain/root.h"
#include "model/explain/slow.h"
#include "store/read/cursor.h"

enum {
    MAX_ESTIMATES = 4,
    QUICK_INTERVALS = 200000,
    QUICK_CHUNKS = 1000,
};

#define NO_ROOT_KEY G_MAXUINT64

typedef struct {
    TksClasses *result;
    TksInterner *labels;
    TksTracer *tracer;
    TksBaseline *baseline;
    TksPath *path;
    TksLength limit;
    TksIntMap class_of;
    GByteArray *only_ran; /* by class: whether its root says no more than that */
    const TksJob *job;
    GError *failure;
} Classing;

static TksClass *class_at(const Classing *classing, guint32 index)
{
    return &g_array_index(classing->result->classes, TksClass, index);
}

static guint32 add_class(Classing *classing, const TksRoot *root, gboolean only_ran)
{
    TksClass class = {.kind = root ? root->kind : TKS_PATH_UNKNOWN};
    guint8 flag = (guint8)only_ran;

    class.via = tks_path_via(classing->path, root ? root->hop : 0,
                             classing->result->latency->plan->recording);
    if (root)
        class.name = g_strdup(tks_interner_get(classing->labels, root->name).data);
    g_array_append_val(classing->result->classes, class);
    g_byte_array_append(classing->only_ran, &flag, 1);
    return classing->result->classes->len - 1;
}

static void count_in(TksClass *class, const TksInterval *interval)
{
    if (class->count == 0 || interval->length > class->worst.length)
        class->worst = *interval;
    class->min = class->count++ == 0 ? interval->length : MIN(class->min, interval->length);
}

static gboolean add_interval(Classing *classing, const TksInterval *interval)
{
    TksClassed classed = {*interval, 0};
    TksRoot further, root;
    gboolean has_root;
    guint64 key = NO_ROOT_KEY;

    if (!tks_tracer_trace(classing->tracer, interval, classing->path, &classing->failure) ||
        !tks_find_further_start(classing->baseline, interval, &further, classing->job,
                                &classing->failure))
        return FALSE;
    if ((has_root = tks_find_root(classing->baseline, interval, classing->path, &further, &root)))
        key = (guint64)root.kind << 60 | (guint64)root.name << 30 |
              tks_path_hop(classing->path, root.hop)->via;
    if ((classed.class = tks_int_map_get(&classing->class_of, key)) == TKS_NONE) {
        classed.class = add_class(classing, has_root ? &root : NULL,
                                  has_root && tks_root_only_ran(&root, classing->path));
        tks_int_map_set(&classing->class_of, key, classed.class);
    }
    count_in(class_at(classing, classed.class), interval);
    if (classing->result->n_slow++ < TKS_MAX_CLASSED_INTERVALS)
        g_array_append_val(classing->result->slow, classed);
    return TRUE;
}

static gboolean add_slow(const TksInterval *entries, gsize n, gpointer data)
{
    Classing *classing = data;

    for (gsize i = 0; i < n; i++)
        if (entries[i].length > classing->limit &&
            tks_latency_holds(classing->result->latency, &entries[i]) &&
            !add_interval(classing, &entries[i]))
            return FALSE;
    return TRUE;
}

static gboolean add_usual(Classing *classing, GError **error)
{
    g_autoptr(GArray) usual =
        tks_latency_usual(classing->result->latency, TKS_USUAL_SAMPLES, NULL, classing->job, error);

    for (guint i = 0; usual && i < usual->len; i++) {
        const TksInterval *interval = &g_array_index(usual, TksInterval, i);

        if (!tks_tracer_trace(classing->tracer, interval, classing->path, error))
            return FALSE;
        tks_baseline_add(classing->baseline, interval, classing->path);
    }
    return usual != NULL;
}

static TksClassed *slow_at(const Classing *classing, guint index)
{
    return &g_array_index(classing->result->slow, TksClassed, index);
}

static const TksInterval *find_worst_that_only_ran(const Classing *classing)
{
    const TksInterval *worst = NULL;

    for (guint i = 0; i < classing->result->slow->len; i++)
        if (classing->only_ran->data[slow_at(classing, i)->class] &&
            (!worst || slow_at(classing, i)->interval.length > worst->length))
            worst = &slow_at(classing, i)->interval;
    return worst;
}

/* Moves the intervals that only ran, and that hold an explanation's event, to a class of its own.
 */
static gboolean add_estimate(Classing *classing, const TksExplanation *explanation, GError **error)
{
    const TksRecording *recording = classing->result->latency->plan->recording;
    const TksCause *cause = &g_array_index(explanation->causes, TksCause, 0);
    gboolean in_own_lane = cause->lane == explanation->chosen.interval.lane;
    g_autofree guint8 *events = g_new0(guint8, recording->catalog->events->len);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree guint64 *counts = g_new0(guint64, classing->result->slow->len);
    TksScan scan = {
        {slow_at(classing, 0)->interval.start, TKS_RANGE_ALL.to}, events, .with_derived = TRUE};
    g_autoptr(TksCursor) cursor = NULL;
    TksRoot root = {TKS_PATH_EVENT,
                    .name = tks_interner_add(classing->labels, tks_text(cause->name))};
    guint32 class = add_class(classing, &root, FALSE);
    guint next = 0;

    class_at(classing, class)->is_estimate = TRUE;
    events[cause->event] = TRUE;
    cursor = tks_cursor_new(recording->profile, &scan, classing->job);
    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        for (; next < classing->result->slow->len &&
               slow_at(classing, next)->interval.start <= record->time;
             next++)
            if (classing->only_ran->data[slow_at(classing, next)->class])
                g_array_append_val(open, next);
        for (guint i = open->len; i-- > 0;) {
            guint index = g_array_index(open, guint, i);
            TksClassed *slow = slow_at(classing, index);
            gboolean has_ended = record->time > slow->interval.end;

            if (!has_ended && (!in_own_lane || record->lane == slow->interval.lane) &&
                ++counts[index] >= cause->telling_count)
                slow->class = class;
            if (has_ended || slow->class == class)
                g_array_remove_index_fast(open, i);
        }
    }
    return tks_cursor_check(cursor, error);
}

/* The statistics are asked about the worst interval that only ran, until they name no more. */
static gboolean add_estimates(Classing *classing, GError **error)
{
    TksClasses *result = classing->result;
    const TksInterval *worst;

    if (result->n_slow > result->slow->len)
        return TRUE;
    for (guint i = 0; i < MAX_ESTIMATES && (worst = find_worst_that_only_ran(classing)); i++) {
        g_autoptr(TksExplanation) explanation =
            tks_explanation_new(result->latency, worst, NULL, classing->job, error);

        if (!explanation)
            return FALSE;
        if (!explanation->has_root || !explanation->root.is_estimate)
            break;
        if (!add_estimate(classing, explanation, error))
            return FALSE;
    }
    for (guint i = 0; i < result->classes->len; i++)
        class_at(classing, i)->count = 0;
    for (guint i = 0; i < result->slow->len; i++)
        count_in(class_at(classing, slow_at(classing, i)->class), &slow_at(classing, i)->interval);
    return TRUE;
}

/* Four in five distances must lie within 5% of their median, so that a missed beat does no harm. */
static TksLength find_period(GArray *distances)
{
    TksLength median =
        distances->len + 1 < TKS_FEWEST_IN_RHYTHM ? 0 : tks_lengths_median(distances);
    guint64 kept = 0;

    for (guint i = 0; i < distances->len; i++) {
        TksLength distance = g_array_index(distances, TksLength, i);

        kept += MAX(distance, median) - MIN(distance, median) <= median / 20;
    }
    return kept + 1 >= TKS_FEWEST_IN_RHYTHM && 5 * kept >= 4 * (guint64)distances->len ? median : 0;
}

static void find_periods(Classing *classing)
{
    GArray *classes = classing->result->classes;
    g_autoptr(GPtrArray) distances = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree const TksInterval **previous = g_new0(const TksInterval *, classes->len + 1);

    for (guint i = 0; i < classes->len; i++)
        g_ptr_array_add(distances, g_array_new(FALSE, FALSE, sizeof(TksLength)));
    for (guint i = 0; i < classing->result->slow->len; i++) {
        const TksClassed *slow = slow_at(classing, i);

        if (previous[slow->class]) {
            TksLength distance =
                tks_time_distance(previous[slow->class]->start, slow->interval.start);

            g_array_append_val(distances->pdata[slow->class], distance);
        }
        previous[slow->class] = &slow->interval;
    }
    for (guint i = 0; i < classes->len; i++)
        class_at(classing, i)->period = find_period(distances->pdata[i]);
}

static void clear_class(gpointer data)
{
    TksClass *class = data;

    g_free(class->name);
    g_strfreev(class->via);
    g_free(class->label);
    g_free(class->detail);
}

static int compare_worst_first(gconstpointer a, gconstpointer b, gpointer classes)
{
    const TksClass *x = &g_array_index((GArray *)classes, TksClass, *(const guint32 *)a);
    const TksClass *y = &g_array_index((GArray *)classes, TksClass, *(const guint32 *)b);

    return (x->worst.length < y->worst.length) - (x->worst.length > y->worst.length);
}

/* Also drops the classes that an estimate has emptied. */
static void sort_classes(Classing *classing, const TksClock *clock)
{
    TksClasses *result = classing->result;
    g_autoptr(GArray) unsorted = result->classes;
    g_autofree guint32 *order = g_new(guint32, unsorted->len + 1);
    g_autofree guint32 *places = g_new(guint32, unsorted->len + 1);

    for (guint32 i = 0; i < unsorted->len; i++)
        order[i] = i;
    g_qsort_with_data(order, (gint)unsorted->len, sizeof *order, compare_worst_first, unsorted);
    result->classes = g_array_new(FALSE, FALSE, sizeof(TksClass));
    g_array_set_clear_func(result->classes, clear_class);
    for (guint i = 0; i < unsorted->len; i++) {
        TksClass *class = &g_array_index(unsorted, TksClass, order[i]);

        places[order[i]] = result->classes->len;
        if (class->count == 0)
            continue;
        tks_class_put_in_words(class, clock);
        g_array_append_vals(result->classes, class, 1);
        *class = (TksClass){0};
    }
    for (guint i = 0; i < result->slow->len; i++)
        slow_at(classing, i)->class = places[slow_at(classing, i)->class];
}

static gboolean class_all(Classing *classing, GError **error)
{
    const TksLatency *latency = classing->result->latency;

    if (latency->statistics.count == 0 || latency->statistics.max <= classing->limit)
        return TRUE;
    if (!add_usual(classing, error) ||
        !tks_intervals_foreach(latency->intervals, latency->range, add_slow, classing,
                               classing->job, error))
        return FALSE;
    if (classing->failure) {
        g_propagate_error(error, classing->failure);
        return FALSE;
    }
    return add_estimates(classing, error);
}

TksClasses *tks_classes_new(TksLatency *latency, const TksClock *clock, const TksJob *job,
                            GError **error)
{
    g_autoptr(TksClasses) result = g_atomic_rc_box_new0(TksClasses);
    g_autoptr(TksInterner) labels = tks_interner_new();
    g_autoptr(TksTracer) tracer = tks_tracer_new(latency->plan, labels, job);
    g_autoptr(TksBaseline) baseline = tks_baseline_new(latency, tracer);
    g_autoptr(TksPath) path = tks_path_new();
    g_autoptr(GByteArray) only_ran = g_byte_array_new();
    Classing classing = {result,
                         labels,
                         tracer,
                         baseline,
                         path,
                         tks_latency_slow_limit(latency),
                         .only_ran = only_ran,
                         .job = job};
    gboolean is_done;

    result->latency = tks_latency_ref(latency);
    result->are_misses = latency->plan->extras.has_deadline;
    result->classes = g_array_new(FALSE, FALSE, sizeof(TksClass));
    result->slow = g_array_new(FALSE, FALSE, sizeof(TksClassed));
    g_array_set_clear_func(result->classes, clear_class);
    is_done = class_all(&classing, error);
    tks_int_map_clear(&classing.class_of);
    if (!is_done)
        return NULL;
    find_periods(&classing);
    sort_classes(&classing, clock ? clock : &latency->plan->recording->clock);
    return g_steal_pointer(&result);
}

gboolean tks_classes_are_quick(const TksLatency *latency)
{
    const TksProfile *profile = latency->plan->recording->profile;
    guint64 n_slow = tks_latency_count_slow(latency);
    guint n_chunks = tks_profile_find_chunk(profile, TKS_LOG_SOURCE, latency->range.to) -
                     tks_profile_find_chunk(profile, TKS_LOG_SOURCE, latency->range.from);

    return n_slow <= QUICK_INTERVALS && MIN(n_slow, n_chunks) <= QUICK_CHUNKS;
}

TksClasses *tks_classes_ref(TksClasses *classes)
{
    return g_atomic_rc_box_acquire(classes);
}

static void clear_classes(gpointer data)
{
    TksClasses *classes = data;

    tks_latency_unref(classes->latency);
    g_array_unref(classes->classes);
    g_array_unref(classes->slow);
}

void tks_classes_unref(TksClasses *classes)
{
    g_atomic_rc_box_release_full(classes, clear_classes);
}
