/* Classes in words. */
#include "model/explain/classes.h"
#include "model/explain/root-wording.h"
#include "model/explain/slow.h"

#include <glib/gi18n.h>

void tks_class_put_in_words(TksClass *class, const TksClock *clock)
{
    g_autofree char *min = tks_format_length(clock, class->min);
    g_autofree char *max = tks_format_length(clock, class->worst.length);
    g_autofree char *period = tks_format_length(clock, class->period);
    g_autofree char *lengths =
        g_str_equal(min, max) ? g_strdup(max) : g_strdup_printf(_("%s to %s"), min, max);

    class->label = class->name
                       ? tks_root_label(class->kind, class->name, (const char *const *)class->via)
                       : g_strdup(_("no cause stands out"));
    if (class->period > 0)
        class->detail = g_strdup_printf(_("%s, every %s"), lengths, period);
    else if (class->count >= TKS_FEWEST_IN_RHYTHM)
        class->detail = g_strdup_printf(_("%s, no steady rhythm"), lengths);
    else
        class->detail = g_steal_pointer(&lengths);
}

char *tks_classes_summarise(const TksClasses *classes, const TksClock *clock)
{
    const TksLatency *latency = classes->latency;
    g_autofree char *slow = tks_format_count(classes->n_slow);
    g_autofree char *all = tks_format_count(latency->statistics.count);
    g_autofree char *limit = tks_format_length(clock ? clock : &latency->plan->recording->clock,
                                               tks_latency_slow_limit(latency));

    if (classes->are_misses)
        return g_strdup_printf(ngettext("%s of %s intervals misses the deadline of %s.",
                                        "%s of %s intervals miss the deadline of %s.",
                                        classes->n_slow),
                               slow, all, limit);
    return g_strdup_printf(ngettext("%s of %s intervals is an outlier, longer than %s.",
                                    "%s of %s intervals are outliers, longer than %s.",
                                    classes->n_slow),
                           slow, all, limit);
}

GStrv tks_class_headings(void)
{
    const char *headings[] = {_("Cause"), _("Count"),    _("Min"), _("Max"),
                              _("Every"), _("Worst at"), NULL};

    return g_strdupv((char **)headings);
}

GStrv tks_class_cells(const TksClass *class, const TksClock *clock)
{
    char *cells[] = {
        class->is_estimate ? g_strdup_printf(_("%s (estimated)"), class->label)
                           : g_strdup(class->label),
        tks_format_count(class->count),
        tks_format_length(clock, class->min),
        tks_format_length(clock, class->worst.length),
        class->period > 0 ? tks_format_length(clock, class->period) : g_strdup("–"),
        tks_format_time(clock, class->worst.start),
        NULL,
    };

    return g_memdup2(cells, sizeof cells);
}
