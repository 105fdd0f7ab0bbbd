#include "base/job.h"

#include <gio/gio.h>

static double overall(const TksJob *job, double fraction)
{
    return job->share_before + CLAMP(fraction, 0, 1) * (1 - job->share_before - job->share_after);
}

TksJob tks_job_part(const TksJob *job, double from, double to)
{
    TksJob part = job ? *job : (TksJob){0};
    double before = overall(&part, from);

    part.share_after = 1 - overall(&part, to);
    part.share_before = before;
    return part;
}

gboolean tks_job_check(const TksJob *job, GError **error)
{
    return !job || !g_cancellable_set_error_if_cancelled(job->cancellable, error);
}

gboolean tks_job_step(const TksJob *job, const char *stage, double fraction, GError **error)
{
    if (job && job->report)
        job->report(stage, overall(job, fraction), job->data);
    return tks_job_check(job, error);
}
