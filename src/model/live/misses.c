#include "model/live/misses.h"

#include "model/budgets/budget.h"

#include <math.h>

gboolean tks_miss_limit(const TksPairPlan *plan, TksLength *limit)
{
    g_autoptr(GArray) budgets = tks_budgets_parse(plan->recording, plan->rule, NULL);

    *limit = plan->extras.has_deadline ? plan->extras.deadline : G_MAXUINT64;
    for (guint i = 0; budgets && i < budgets->len; i++) {
        const TksBudget *budget = &g_array_index(budgets, TksBudget, i);
        long double allowed = floorl(budget->amount);

        if (!g_str_equal(budget->key, "max") || !tks_budget_is_line(budget))
            continue;
        allowed -= tks_budget_allows(budget, allowed, budget->amount) ? 0 : 1;
        if (allowed < *limit)
            *limit = (TksLength)MAX(allowed, 0);
    }
    return *limit < G_MAXUINT64;
}

typedef struct {
    TksIntervals *earlier;
    TksLength limit;
    guint64 wanted;
    GArray *found;
    guint first_unsure; /* of those, the first that the earlier snapshot may have too */
    GError *failure;
} Search;

static gboolean is_miss(const Search *search, const TksInterval *entry)
{
    return entry->outcome == TKS_OUTCOME_MATCHED && entry->length > search->limit;
}

static gboolean strike_out(const TksInterval *entries, gsize n, gpointer data)
{
    Search *search = data;

    for (const TksInterval *old = entries; old < entries + n; old++) {
        for (guint i = search->first_unsure; is_miss(search, old) && i < search->found->len; i++) {
            const TksInterval *miss = &g_array_index(search->found, TksInterval, i);

            if (miss->start == old->start && miss->end == old->end) {
                g_array_remove_index(search->found, i);
                break;
            }
        }
    }
    return TRUE;
}

static gboolean collect(const TksInterval *entries, gsize n, gpointer data)
{
    Search *search = data;
    TksRange range = {entries[0].start, (TksWide)entries[n - 1].start + 1};

    search->first_unsure = search->found->len;
    for (gsize i = 0; i < n; i++)
        if (is_miss(search, &entries[i]))
            g_array_append_val(search->found, entries[i]);
    if (search->earlier && search->found->len > search->first_unsure)
        tks_intervals_foreach(search->earlier, range, strike_out, search, NULL, &search->failure);
    return !search->failure && search->found->len < search->wanted;
}

static gboolean count_misses(TksIntervals *intervals, TksLength limit, guint64 *count,
                             GError **error)
{
    g_autoptr(TksDistribution) lengths = tks_intervals_lengths(intervals, TKS_RANGE_ALL, error);

    if (!lengths || !tks_distribution_count_up_to(lengths, limit, count, error))
        return FALSE;
    *count = tks_distribution_count(lengths) - *count;
    return TRUE;
}

GArray *tks_find_new_misses(TksIntervals *earlier, TksIntervals *later, guint most, guint64 *count,
                            const TksJob *job, GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(TksInterval));
    TksRange range = {tks_intervals_agree_until(earlier, later), TKS_RANGE_ALL.to};
    Search search = {earlier, .found = found};
    guint64 before = 0, after = 0;

    *count = 0;
    if (!tks_miss_limit(tks_intervals_plan(later), &search.limit))
        return g_steal_pointer(&found);
    if ((earlier && !count_misses(earlier, search.limit, &before, error)) ||
        !count_misses(later, search.limit, &after, error))
        return NULL;
    *count = after - MIN(before, after);
    search.wanted = MIN(*count, most);
    if (search.wanted > 0 && !tks_intervals_foreach(later, range, collect, &search, job, error))
        return NULL;
    if (search.failure) {
        g_propagate_error(error, search.failure);
        return NULL;
    }
    g_array_set_size(found, (guint)MIN(found->len, search.wanted));
    return g_steal_pointer(&found);
}

char *tks_format_wall_time(gint64 microseconds)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(microseconds / G_USEC_PER_SEC);
    g_autofree char *seconds = time ? g_date_time_format(time, "%T") : g_strdup("?");

    return g_strdup_printf("%s.%03d", seconds, (int)(ABS(microseconds) / 1000 % 1000));
}
