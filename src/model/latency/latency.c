#include "model/latency/latency.h"

#include "model/recording/source-text.h"

#include <glib/gi18n.h>

const char *tks_remark_key(TksRemark remark)
{
    static const char *const keys[TKS_N_REMARKS] = {"lost-end", "overrun", "unmatched",   "gaps",
                                                    "clamped",  "clocks",  "across-lanes"};

    return keys[remark];
}

gboolean tks_latency_overran(const TksLatency *latency, const TksInterval *interval,
                             gboolean *overran, GError **error)
{
    TksTally tally;
    guint64 starts, ends;

    if (!tks_intervals_tally(latency->intervals, (TksRange){interval->start, TKS_RANGE_ALL.to},
                             &tally, error))
        return FALSE;
    starts = tally.outcomes[TKS_OUTCOME_UNMATCHED_START];
    ends = tally.outcomes[TKS_OUTCOME_UNMATCHED_END];
    *overran = ends > 0 && ends <= starts && ends + tally.still_open >= starts;
    return TRUE;
}

static gboolean remark_on_lost_end(TksLatency *latency, const TksJob *job, GError **error)
{
    const TksStatistics *statistics = &latency->statistics;
    g_autofree char *other_max = NULL;
    TksIntervals *other;
    TksTally tally;
    gboolean overran;

    if (statistics->count == 0 || !(statistics->tally.worst.flags & TKS_INTERVAL_RESTARTED))
        return TRUE;
    if (!tks_latency_overran(latency, &statistics->tally.worst, &overran, error))
        return FALSE;
    if (overran) {
        latency->remarks[TKS_REMARK_OVERRUN] =
            g_strdup(_("The worst interval overran: the next start came before its end. To measure "
                       "intervals that overlap, use --match fifo or --key."));
        return TRUE;
    }
    if (!(other = tks_intervals_with_match_last(latency->intervals, job, error)) ||
        !tks_intervals_tally(other, latency->range, &tally, error))
        return FALSE;
    if (tally.outcomes[TKS_OUTCOME_MATCHED] == 0) {
        latency->remarks[TKS_REMARK_LOST_END] =
            g_strdup(_("The worst interval ignored a further start, so a lost end may have "
                       "invented it. With --match last no interval starts in this range."));
        return TRUE;
    }
    other_max = tks_format_length(&latency->plan->recording->clock, tally.worst.length);
    latency->remarks[TKS_REMARK_LOST_END] =
        g_strdup_printf(_("The worst interval ignored a further start, so a lost end may have "
                          "invented it. With --match last the maximum is %s."),
                        other_max);
    return TRUE;
}

static char *remark_on_unmatched(const TksTally *tally)
{
    guint64 matched = tally->outcomes[TKS_OUTCOME_MATCHED];
    guint64 starts = tally->outcomes[TKS_OUTCOME_UNMATCHED_START];
    guint64 ends = tally->outcomes[TKS_OUTCOME_UNMATCHED_END];
    guint64 all_starts = matched + starts + tally->outcomes[TKS_OUTCOME_ACROSS_GAP];
    g_autofree char *starts_text = tks_format_count(starts);
    g_autofree char *all_starts_text = tks_format_count(all_starts);
    g_autofree char *ends_text = tks_format_count(ends);
    g_autofree char *all_ends_text = tks_format_count(matched + ends);

    if (10 * starts <= all_starts && 10 * ends <= matched + ends)
        return NULL;
    return g_strdup_printf(
        _("More than a tenth went unmatched: %s of %s starts and %s of %s ends."), starts_text,
        all_starts_text, ends_text, all_ends_text);
}

static void add_remarks(TksLatency *latency)
{
    const TksTally *tally = &latency->statistics.tally;
    guint64 across = tally->outcomes[TKS_OUTCOME_ACROSS_GAP];
    g_autofree char *across_text = tks_format_count(across);
    g_autofree char *clamped_text = tks_format_count(tally->clamped);

    latency->remarks[TKS_REMARK_UNMATCHED] = remark_on_unmatched(tally);
    if (across > 0)
        latency->remarks[TKS_REMARK_GAPS] =
            g_strdup_printf(ngettext("%s interval overlaps lost data and was left out.",
                                     "%s intervals overlap lost data and were left out.", across),
                            across_text);
    if (tally->clamped > 0)
        latency->remarks[TKS_REMARK_CLAMPED] = g_strdup_printf(
            ngettext("%s interval was shorter than the overhead and counts as 0.",
                     "%s intervals were shorter than the overhead and count as 0.", tally->clamped),
            clamped_text);
    if (latency->plan->crosses_sources)
        latency->remarks[TKS_REMARK_CLOCKS] =
            tks_crossing_describe(latency->plan->recording->catalog, &latency->plan->crossing);
    else if (latency->plan->never_share_a_lane)
        latency->remarks[TKS_REMARK_ACROSS_LANES] =
            g_strdup(_("The start and the end never share a lane, so they were matched across "
                       "lanes."));
}

static void clear_latency(gpointer data)
{
    TksLatency *latency = data;

    for (guint i = 0; i < TKS_N_REMARKS; i++)
        g_free(latency->remarks[i]);
    g_clear_pointer(&latency->lengths, tks_distribution_unref);
    tks_intervals_unref(latency->intervals);
}

TksLatency *tks_latency_measure(TksIntervals *intervals, TksRange range, const TksJob *job,
                                GError **error)
{
    g_autoptr(TksLatency) latency = g_atomic_rc_box_new0(TksLatency);
    TksTally tally;

    latency->intervals = tks_intervals_ref(intervals);
    latency->plan = tks_intervals_plan(intervals);
    latency->range = range;
    latency->group = TKS_NONE;
    if (!tks_job_check(job, error) || !tks_intervals_tally(intervals, range, &tally, error) ||
        !(latency->lengths = tks_intervals_lengths(intervals, range, error)) ||
        !tks_statistics_compute(&latency->statistics, &tally, latency->lengths, latency->plan,
                                error) ||
        !remark_on_lost_end(latency, job, error))
        return NULL;
    latency->statistics.lost = tks_losses_count(latency->plan->losses, range);
    add_remarks(latency);
    return g_steal_pointer(&latency);
}

TksLatency *tks_latency_ref(TksLatency *latency)
{
    return g_atomic_rc_box_acquire(latency);
}

void tks_latency_unref(TksLatency *latency)
{
    g_atomic_rc_box_release_full(latency, clear_latency);
}
