#include "model/measurement/notation.h"

#include <glib/gi18n.h>
#include <math.h>

/* In the shared unit. */
#define LARGEST_FIGURE 100000

TksNotation tks_notation_choose(const TksMeasurement *measurement, const TksClock *clock)
{
    TksNotation notation = {.clock = *clock};
    TksLength smallest = G_MAXUINT64; /* of the medians */
    TksLength largest = 0;

    for (guint i = 0; i < measurement->measured->len; i++) {
        const TksLatency *latency = tks_measurement_pair(measurement, i)->latency;
        const TksStatistics *statistics = latency ? &latency->statistics : NULL;

        if (!statistics || statistics->max == 0)
            continue;
        largest = MAX(largest, statistics->max);
        smallest = MIN(smallest, statistics->p50 ? statistics->p50 : statistics->max);
    }
    notation.unit = tks_unit_choose(clock, MIN(smallest, largest));
    notation.decimals = smallest < 100 * notation.unit.ticks ? 2 : 1;
    notation.has_one_unit =
        !tks_clock_is_known(clock) || largest < LARGEST_FIGURE * notation.unit.ticks;
    return notation;
}

char *tks_notation_format(const TksNotation *notation, long double ticks)
{
    long double value = ticks / notation->unit.ticks;
    long double size = fabsl(value);

    if (!notation->has_one_unit)
        return tks_format_length(&notation->clock, ticks);
    if (notation->unit.counts_ticks)
        return tks_unit_format(&notation->unit, ticks);
    /* A small length keeps two digits. */
    return tks_format_decimal(value, size > 0 && size < 1
                                         ? MAX(notation->decimals, (int)ceill(-log10l(size)) + 1)
                                         : notation->decimals);
}

char *tks_notation_title(const TksNotation *notation)
{
    return notation->has_one_unit ? g_strdup_printf(_("Pair (%s)"), notation->unit.symbol)
                                  : g_strdup(_("Pair"));
}
