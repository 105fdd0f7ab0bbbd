#include "base/job.h"

gboolean tks_job_check(const TksJob *job, GError **error)
{
    return !job || !g_cancellable_set_error_if_cancelled(job->cancellable, error);
}

gboolean tks_job_step(const TksJob *job, const char *stage, double fraction, GError **error)
{
    if (job && job->report)
        job->report(stage, CLAMP(fraction, 0, 1), job->data);
    return tks_job_check(job, error);
}
