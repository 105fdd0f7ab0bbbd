#include "model/latency/stages.h"

#include <glib/gi18n.h>
#include <math.h>

static const TksLatency *latency_at(GPtrArray *latencies, guint index)
{
    return latencies->pdata[index];
}

/* How many of the following pairs lead, end to start, from this one's start to its end. */
static guint count_stages(GPtrArray *latencies, guint index)
{
    const TksLatency *first = latency_at(latencies, index);
    const TksPairRule *whole = first ? first->plan->rule : NULL;
    const char *reached = whole ? whole->start : NULL;

    for (guint n = 1; reached && index + n < latencies->len && latency_at(latencies, index + n);
         n++) {
        const TksPairRule *stage = latency_at(latencies, index + n)->plan->rule;

        if (g_strcmp0(stage->start, reached) != 0 || g_strcmp0(stage->key, whole->key) != 0)
            break;
        reached = stage->end;
        if (g_strcmp0(reached, whole->end) == 0)
            return n > 1 ? n : 0;
    }
    return 0;
}

static TksStage describe_stage(const TksLatency *stage, const TksLatency *whole, long double sum)
{
    double share = sum > 0 ? (double)(stage->statistics.all.mean / sum) : NAN;
    guint64 drops = stage->statistics.tally.outcomes[TKS_OUTCOME_UNMATCHED_START];
    g_autofree char *name = tks_text_printable(whole->plan->rule->name);
    g_autofree char *count = tks_format_count(drops);

    if (isnan(share))
        return (TksStage){share, g_strdup_printf(_("A stage of %s · %s dropped"), name, count)};
    return (TksStage){share,
                      g_strdup_printf(_("%.1f%% of %s · %s dropped"), 100 * share, name, count)};
}

static void clear_stage(gpointer stage)
{
    g_free(((TksStage *)stage)->sentence);
}

GArray *tks_find_stages(GPtrArray *latencies)
{
    GArray *stages = g_array_new(FALSE, FALSE, sizeof(TksStage));

    g_array_set_clear_func(stages, clear_stage);
    while (stages->len < latencies->len) {
        guint whole = stages->len;
        guint last = whole + count_stages(latencies, whole);
        TksStage stage = {.share = NAN};
        long double sum = 0;

        g_array_append_val(stages, stage);
        for (guint i = whole + 1; i <= last; i++)
            sum += latency_at(latencies, i)->statistics.count > 0
                       ? latency_at(latencies, i)->statistics.all.mean
                       : NAN;
        for (guint i = whole + 1; i <= last; i++) {
            stage = describe_stage(latency_at(latencies, i), latency_at(latencies, whole), sum);
            g_array_append_val(stages, stage);
        }
    }
    return stages;
}
