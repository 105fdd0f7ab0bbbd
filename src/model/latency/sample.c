#include "model/latency/sample.h"

#include <math.h>

TksSample tks_sample_of(const TksLatency *latency, const TksClock *shown_in)
{
    const TksClock *own = latency ? &latency->plan->recording->clock : shown_in;
    TksSample sample = {.scale = 1};

    if (latency) {
        sample.lengths = latency->lengths;
        sample.count = latency->statistics.count;
    }
    if (tks_clock_is_known(own) && tks_clock_is_known(shown_in))
        sample.scale = (long double)shown_in->ticks * own->seconds /
                       ((long double)own->ticks * shown_in->seconds);
    return sample;
}

TksLength tks_sample_convert(const TksSample *sample, TksLength length)
{
    return sample->scale == 1 ? length
                              : (TksLength)MIN(roundl(length * sample->scale), G_MAXUINT64);
}

/* The longest of the run's own lengths that is shown as `limit` or less. */
static TksLength own_limit(const TksSample *sample, TksLength limit)
{
    TksLength own = 0;

    if (sample->scale == 1)
        return limit;
    for (TksLength bit = (TksLength)1 << 63; bit; bit >>= 1)
        if (tks_sample_convert(sample, own | bit) <= limit)
            own |= bit;
    return own;
}

gboolean tks_sample_count_up_to(const TksSample *sample, TksLength limit, guint64 *count,
                                GError **error)
{
    *count = 0;
    return sample->count == 0 ||
           tks_distribution_count_up_to(sample->lengths, own_limit(sample, limit), count, error);
}

gboolean tks_sample_select(const TksSample *sample, guint64 rank, TksLength *length, GError **error)
{
    if (!tks_distribution_select(sample->lengths, rank, length, error))
        return FALSE;
    *length = tks_sample_convert(sample, *length);
    return TRUE;
}
