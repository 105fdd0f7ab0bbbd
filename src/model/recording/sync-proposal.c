#include "model/recording/sync-proposal.h"

#include "model/recording/field.h"
#include "model/recording/selector.h"
#include "model/recording/sync-marks.h"

enum {
    TRIED_EVENTS = 6,
    FEWEST_RECORDS = 3,
    MOST_RECORDS = 200000,
};

typedef struct {
    char *name; /* with its source */
    GStrv fields;
} Event;

/* Two events that match. */
typedef struct {
    const Event *ends[2];
    const char *key;
    guint count;
    TksWide lag; /* of a match in the middle, on the two clocks as they are */
} Trial;

static void clear_event(gpointer data)
{
    g_free(((Event *)data)->name);
    g_strfreev(((Event *)data)->fields);
}

static guint64 count_of(const TksCatalog *catalog, guint32 event)
{
    const guint64 *counts = tks_catalog_event(catalog, event)->counts;

    return counts[TKS_LOG_SOURCE] + counts[TKS_LOG_DERIVED];
}

static int compare_counts(gconstpointer a, gconstpointer b, gpointer catalog)
{
    guint64 x = count_of(catalog, *(const guint32 *)a);
    guint64 y = count_of(catalog, *(const guint32 *)b);

    return (x < y) - (x > y);
}

/* A scheduler's own events and counters' values are no messages. */
static GArray *list_candidates(const TksAlignedSource *source, const TksJob *job)
{
    static const char *const skipped[] = {"sched", "link", "timer", "raw_syscalls", NULL};
    const TksCatalog *catalog = source->recording->catalog;
    g_autoptr(GArray) all = tks_list_events(source->recording);
    g_autofree guint8 *is_counter = g_new0(guint8, catalog->events->len + 1);
    GArray *events = g_array_new(FALSE, FALSE, sizeof(Event));

    g_array_set_clear_func(events, clear_event);
    g_array_sort_with_data(all, compare_counts, (gpointer)catalog);
    for (guint i = 0; i < catalog->streams->len; i++)
        is_counter[g_array_index(catalog->streams, TksStream, i).event] |=
            g_array_index(catalog->streams, TksStream, i).kind == TKS_KIND_COUNTER;
    for (guint i = 0; i < all->len && events->len < TRIED_EVENTS; i++) {
        guint32 number = g_array_index(all, guint32, i);
        g_autofree guint8 *marks = NULL;
        Event event;

        if (is_counter[number] || count_of(catalog, number) < FEWEST_RECORDS ||
            count_of(catalog, number) > MOST_RECORDS ||
            g_strv_contains(skipped, tks_catalog_event(catalog, number)->topic))
            continue;
        marks = g_new0(guint8, catalog->events->len);
        marks[number] = TRUE;
        event.name =
            g_strconcat(source->facts.name, "/", source->recording->event_names[number].full, NULL);
        event.fields = tks_list_fields(source->recording, marks, job, NULL);
        g_array_append_val(events, event);
    }
    return events;
}

static void try_sync(const TksAlignment *alignment, Trial trial, const TksJob *job, GArray *trials)
{
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(TksSyncMatch));
    TksSyncRule rule = {NULL, trial.ends[0]->name, trial.ends[1]->name, (char *)trial.key, TRUE};
    TksAlignedSync sync = {&rule, .matches = matches};
    const TksSyncMatch *middle;

    if (tks_sync_find_matches(alignment, &sync, job, NULL) && matches->len >= FEWEST_RECORDS) {
        middle = &g_array_index(matches, TksSyncMatch, matches->len / 2);
        trial.count = matches->len;
        trial.lag = (TksWide)middle->to - middle->from;
        g_array_append_val(trials, trial);
    }
    g_free(sync.to_events);
}

static void try_all(const TksAlignment *alignment, GArray *earlier, GArray *own, gboolean with_keys,
                    const TksJob *job, GArray *trials)
{
    for (guint i = 0; i < earlier->len * own->len; i++) {
        const Event *a = &g_array_index(earlier, Event, i / own->len);
        const Event *b = &g_array_index(own, Event, i % own->len);

        if (!with_keys)
            try_sync(alignment, (Trial){.ends = {a, b}}, job, trials);
        for (char **key = a->fields; with_keys && key && b->fields && *key; key++)
            if (g_strv_contains((const char *const *)b->fields, *key))
                try_sync(alignment, (Trial){.ends = {a, b}, .key = *key}, job, trials);
    }
}

static const Trial *find_trial(const GArray *trials, const Event *a, const Event *b)
{
    const Trial *best = NULL;

    for (const Trial *trial = (Trial *)trials->data; trial < (Trial *)trials->data + trials->len;
         trial++)
        if ((!a || (trial->ends[0] == a && trial->ends[1] == b)) &&
            (!best || trial->count > best->count))
            best = trial;
    return best;
}

static gboolean is_edge(const char *name)
{
    return g_str_has_suffix(name, ":rise") || g_str_has_suffix(name, ":fall");
}

static void add_sync(TksSetup *setup, const Trial *trial, gboolean is_reversed)
{
    const char *from = trial->ends[is_reversed]->name;
    TksSyncRule *rule = tks_sync_rules_add(setup->syncs, strchr(from, '/') + 1);

    rule->from = g_strdup(from);
    rule->to = g_strdup(trial->ends[!is_reversed]->name);
    rule->key = g_strdup(trial->key);
    rule->same_instant = is_edge(rule->from) || is_edge(rule->to);
}

/* A question and its answer are four events that all match. The greatest lag is from one side's
 * first to the other's last, and the side whose two lie further apart is the one that asks. */
static void add_best(TksSetup *setup, const GArray *trials)
{
    const Trial *best = find_trial(trials, NULL, NULL);
    const Trial *longest = best;
    const Trial *shortest = best;
    const Trial *firsts, *lasts;

    for (const Trial *trial = (Trial *)trials->data; trial < (Trial *)trials->data + trials->len;
         trial++) {
        if (trial->count < best->count - best->count / 5)
            continue;
        longest = trial->lag > longest->lag ? trial : longest;
        shortest = trial->lag < shortest->lag ? trial : shortest;
    }
    firsts = find_trial(trials, longest->ends[0], shortest->ends[1]);
    lasts = find_trial(trials, shortest->ends[0], longest->ends[1]);
    if (!best->key || !firsts || !lasts || firsts == longest || firsts == shortest) {
        /* Of an edge and what follows it, the edge is nearer to its cause. */
        add_sync(setup,
                 is_edge(best->ends[1]->name) && longest->ends[0] == shortest->ends[0] ? shortest
                                                                                       : best,
                 FALSE);
        return;
    }
    add_sync(setup, firsts, firsts->lag < lasts->lag);
    add_sync(setup, lasts, firsts->lag >= lasts->lag);
}

static gboolean is_tied(const TksSetup *setup, const TksSourceRule *source)
{
    for (guint i = 0; i < setup->syncs->len; i++) {
        const TksSyncRule *sync = setup->syncs->pdata[i];

        if ((sync->from && tks_name_in_source(sync->from, source->name)) ||
            (sync->to && tks_name_in_source(sync->to, source->name)))
            return TRUE;
    }
    return source->offset != NULL;
}

gboolean tks_propose_syncs(TksSetup *setup, GPtrArray *recordings, const TksJob *job,
                           GError **error)
{
    g_autoptr(TksAlignment) alignment = tks_alignment_new_unplaced(setup, recordings, error);

    for (guint i = 1; alignment && i < alignment->n_sources; i++) {
        g_autoptr(GArray) own = list_candidates(&alignment->sources[i], job);

        for (guint j = 0; j < i && !is_tied(setup, setup->sources->pdata[i]); j++) {
            g_autoptr(GArray) earlier = list_candidates(&alignment->sources[j], job);
            g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(Trial));

            try_all(alignment, earlier, own, TRUE, job, trials);
            if (trials->len == 0)
                try_all(alignment, earlier, own, FALSE, job, trials);
            if (trials->len > 0)
                add_best(setup, trials);
        }
    }
    return alignment && tks_job_check(job, error);
}
