#include "model/latency/tail.h"

#include <math.h>

GArray *tks_tail_of(const TksSample *sample, guint n_steps, const TksJob *job, GError **error)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(TksTailPoint));
    double fall = 1 - pow((double)MAX(sample->count, 1), -1.0 / n_steps);

    for (guint64 rank = 1; rank <= sample->count;) {
        TksLength length;
        guint64 shorter = 0;
        guint64 up_to;
        guint64 longer;

        if (!tks_job_check(job, error) || !tks_sample_select(sample, rank, &length, error) ||
            !tks_sample_count_up_to(sample, length, &up_to, error) ||
            (length > 0 && !tks_sample_count_up_to(sample, length - 1, &shorter, error)))
            return NULL;
        longer = sample->count - up_to;
        g_array_append_vals(points, &(TksTailPoint){length, sample->count - shorter, longer}, 1);
        rank = up_to + 1 + (guint64)((double)longer * fall);
    }
    return g_steal_pointer(&points);
}
