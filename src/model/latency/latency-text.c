#include "model/latency/latency-text.h"

#include <glib/gi18n.h>
#include <math.h>

G_GNUC_PRINTF(2, 3) static void add_line(GStrvBuilder *lines, const char *format, ...)
{
    g_autofree char *line = NULL;
    g_autofree char *printable = NULL;
    va_list arguments;

    va_start(arguments, format);
    line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    printable = tks_text_printable(line);
    g_strv_builder_add(lines, printable);
}

static void describe_worst(GStrvBuilder *lines, const TksLatency *latency, const TksClock *clock)
{
    const TksInterval *worst = &latency->statistics.tally.worst;
    g_autofree char *length = tks_format_length(clock, worst->length);
    g_autofree char *start = tks_format_time(clock, worst->start);

    add_line(lines, _("Worst %s, at %s in %s"), length, start,
             tks_recording_lane_name(latency->plan->recording, worst->lane));
}

static void describe_mean(GStrvBuilder *lines, const TksLatency *latency, const TksClock *clock)
{
    const TksClock *true_clock = &latency->plan->recording->clock;
    const TksMoments *all = &latency->statistics.all;
    guint64 outliers = all->count - latency->statistics.steady.count;
    TksUnit unit = tks_unit_choose(clock, all->mean);
    g_autofree char *mean = tks_unit_format(&unit, all->mean);
    g_autofree char *deviation = tks_unit_format(&unit, sqrtl(all->variance));
    g_autofree char *steady = tks_unit_format(&unit, latency->statistics.steady.mean);
    g_autofree char *outliers_text = tks_format_count(outliers);
    g_autoptr(GString) line = g_string_new(NULL);

    if (all->count > 1)
        g_string_printf(line, _("Mean %s ± %s %s"), mean, deviation, unit.symbol);
    else
        g_string_printf(line, _("Mean %s %s"), mean, unit.symbol);
    if (outliers > 0)
        g_string_append_printf(
            line, ngettext(" (%s without %s outlier)", " (%s without %s outliers)", outliers),
            steady, outliers_text);
    /* Waiting for a CPU is no work that could be done back to back. */
    if (tks_clock_is_known(true_clock) && all->total > 0 && !latency->plan->is_waiting) {
        g_autofree char *rate =
            tks_unit_format(&(TksUnit){.ticks = 1}, tks_clock_hz(true_clock) / all->mean);

        g_string_append_printf(line, _(" · allows %s per second"), rate);
    }
    add_line(lines, "%s", line->str);
}

static void describe_deadline(GStrvBuilder *lines, const TksLatency *latency, const TksClock *clock)
{
    const TksTally *tally = &latency->statistics.tally;
    g_autofree char *deadline = tks_format_length(clock, latency->plan->extras.deadline);
    g_autofree char *misses = tks_format_count(tally->misses);
    g_autofree char *run = tks_format_count(tally->longest_miss_run);

    if (tally->misses == 0)
        add_line(lines, _("None missed the deadline of %s"), deadline);
    else
        add_line(lines, _("%s missed the deadline of %s, at most %s in a row"), misses, deadline,
                 run);
}

static void describe_jitter(GStrvBuilder *lines, const TksLatency *latency, const TksClock *clock)
{
    const TksStatistics *statistics = &latency->statistics;
    TksWide nominal = latency->plan->extras.nominal;
    g_autofree char *against = tks_format_length(clock, (long double)nominal);
    g_autofree char *least =
        tks_format_length(clock, (long double)(statistics->tally.min - nominal));
    g_autofree char *most = tks_format_length(clock, (long double)(statistics->max - nominal));
    g_autofree char *drift = tks_format_length(
        clock, (long double)((TksWide)statistics->all.total - statistics->count * nominal));

    add_line(lines, _("Jitter %s to %s against %s · drift %s"), least, most, against, drift);
}

static void describe_unmatched(GStrvBuilder *lines, const TksTally *tally)
{
    guint64 starts = tally->outcomes[TKS_OUTCOME_UNMATCHED_START];
    guint64 ends = tally->outcomes[TKS_OUTCOME_UNMATCHED_END];
    g_autofree char *starts_text = tks_format_count(starts);
    g_autofree char *ends_text = tks_format_count(ends);

    if (starts > 0)
        add_line(lines, ngettext("%s start had no end", "%s starts had no end", starts),
                 starts_text);
    if (ends > 0)
        add_line(lines, ngettext("%s end had no start", "%s ends had no start", ends), ends_text);
}

GStrv tks_latency_describe_spread(const TksLatency *latency, const TksClock *clock)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

    if (latency->statistics.count > 0) {
        describe_mean(lines, latency, clock);
        if (latency->plan->extras.has_deadline)
            describe_deadline(lines, latency, clock);
        if (latency->plan->extras.has_nominal)
            describe_jitter(lines, latency, clock);
    }
    describe_unmatched(lines, &latency->statistics.tally);
    return g_strv_builder_end(lines);
}

GStrv tks_latency_describe(const TksLatency *latency, const TksClock *clock)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_auto(GStrv) spread = tks_latency_describe_spread(latency, clock);

    if (latency->statistics.count > 0)
        describe_worst(lines, latency, clock);
    g_strv_builder_addv(lines, (const char **)spread);
    return g_strv_builder_end(lines);
}
