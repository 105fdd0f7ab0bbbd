#include "model/latency/two-clocks.h"

#include "base/error.h"

gboolean tks_clocks_ratio(const TksClock *from, const TksClock *to, long double *ratio,
                          GError **error)
{
    *ratio = 1;
    if (tks_clock_is_known(from) && tks_clock_is_known(to))
        *ratio = (long double)to->ticks * from->seconds / ((long double)to->seconds * from->ticks);
    else if (from->kind == TKS_TICK_TIME || to->kind == TKS_TICK_TIME)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("One recording is in seconds and the other in cycles of an unknown "
                          "rate, so they cannot be compared. Give the rate with --clock."));
    return TRUE;
}
