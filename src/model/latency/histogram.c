#include "model/latency/histogram.h"

#include <math.h>

typedef struct {
    const TksSample *runs;
    GArray *bars;
    guint64 seen[TKS_N_RUNS];
} Counter;

/* Everything shorter than `lengths` has been seen. */
static gboolean add_bar(Counter *counter, TksLengthRange lengths, const TksJob *job, GError **error)
{
    TksBar bar = {.lengths = lengths};

    for (guint run = 0; run < TKS_N_RUNS; run++) {
        guint64 up_to;

        if (!tks_sample_count_up_to(&counter->runs[run], lengths.max, &up_to, error))
            return FALSE;
        bar.counts[run] = up_to - counter->seen[run];
        counter->seen[run] = up_to;
    }
    if (bar.counts[0] > 0 || bar.counts[1] > 0)
        g_array_append_val(counter->bars, bar);
    return tks_job_check(job, error);
}

/* The smallest of 1, 2, 5, 10, 20... quanta with which the bars suffice. */
static TksWide linear_width(const TksHistogramRequest *request)
{
    static const int steps[] = {1, 2, 5};

    for (TksWide decade = request->quantum;; decade *= 10)
        for (guint i = 0; i < G_N_ELEMENTS(steps); i++)
            if (request->lengths.max / (decade * steps[i]) -
                    request->lengths.min / (decade * steps[i]) <
                request->max_bars)
                return decade * steps[i];
}

/* Where bar number `index` ends; rounding may leave that at its start. */
static TksWide logarithmic_edge(const TksHistogramRequest *request, guint index)
{
    long double shift = request->shift;
    long double low = request->lengths.min + shift;
    long double edge =
        low * powl((request->lengths.max + shift + 1) / low, (index + 1.0L) / request->max_bars) -
        shift;

    if (index + 1 == request->max_bars)
        return ((TksWide)request->lengths.max / request->quantum + 1) * request->quantum;
    return (TksWide)roundl(edge / request->quantum) * request->quantum;
}

GArray *tks_histogram_bin(const TksHistogramRequest *request, const TksJob *job, GError **error)
{
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(TksBar));
    Counter counter = {request->runs, bars, {0}};
    TksWide width = request->is_logarithmic ? request->quantum : linear_width(request);
    TksWide from = request->lengths.min / width * width;

    for (guint i = 0; from <= request->lengths.max; i++) {
        TksWide to = request->is_logarithmic ? logarithmic_edge(request, i) : from + width;

        if (to <= from)
            continue;
        if (request->has_split && from <= request->split && request->split < to - 1) {
            if (!add_bar(&counter, (TksLengthRange){(TksLength)from, request->split}, job, error))
                return NULL;
            from = (TksWide)request->split + 1;
        }
        if (!add_bar(&counter,
                     (TksLengthRange){(TksLength)from, (TksLength)MIN(to - 1, G_MAXUINT64)}, job,
                     error))
            return NULL;
        from = to;
    }
    return g_steal_pointer(&bars);
}

static gboolean is_done(const Counter *counter, guint run)
{
    return counter->seen[run] == counter->runs[run].count;
}

GArray *tks_histogram_list(const TksHistogramRequest *request, const TksJob *job, GError **error)
{
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(TksBar));
    Counter counter = {request->runs, bars, {0}};

    /* Walking the values to find that there are too many would cost more than the histogram. */
    for (guint run = 0; run < TKS_N_RUNS; run++)
        if (request->runs[run].count > 0 &&
            tks_distribution_least_variety(request->runs[run].lengths) > request->max_bars)
            return g_steal_pointer(&bars);
    while (!is_done(&counter, 0) || !is_done(&counter, 1)) {
        TksLength next[TKS_N_RUNS] = {G_MAXUINT64, G_MAXUINT64};
        TksLength length;

        if (bars->len == request->max_bars)
            return g_array_set_size(g_steal_pointer(&bars), 0);
        for (guint run = 0; run < TKS_N_RUNS; run++)
            if (!is_done(&counter, run) &&
                !tks_sample_select(&request->runs[run], counter.seen[run] + 1, &next[run], error))
                return NULL;
        length = MIN(next[0], next[1]);
        if (!add_bar(&counter, (TksLengthRange){length, length}, job, error))
            return NULL;
    }
    return g_steal_pointer(&bars);
}
