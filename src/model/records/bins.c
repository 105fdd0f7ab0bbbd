#include "model/records/bins.h"

#include "base/error.h"
#include "model/records/rows.h"

TksBins *tks_bins_count(TksFilter *filter, TksRange range, guint64 n_bins, const TksJob *job,
                        GError **error)
{
    g_autoptr(TksRows) rows = NULL;
    g_autoptr(TksBins) bins = NULL;

    if (n_bins < 1 || n_bins > TKS_MAX_BINS) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_LIMIT,
                    _("The number of bins must be from 1 to 1,000,000."));
        return NULL;
    }
    bins = g_new0(TksBins, 1);
    bins->n_bins = (guint)n_bins;
    bins->edges = g_new(TksWide, n_bins + 1);
    bins->counts = g_new0(guint64, n_bins + 1);
    for (guint i = 0; i <= n_bins; i++)
        bins->edges[i] = tks_range_edge(range, i, bins->n_bins);
    if (!(rows = tks_rows_new(filter, job, error)) ||
        !tks_rows_rank(rows, bins->edges, bins->counts, n_bins + 1, job, error))
        return NULL;
    bins->below = bins->counts[0];
    bins->above = tks_rows_count(rows) - bins->counts[n_bins];
    for (guint i = 0; i < n_bins; i++)
        bins->counts[i] = bins->counts[i + 1] - bins->counts[i];
    return g_steal_pointer(&bins);
}

void tks_bins_free(TksBins *bins)
{
    g_free(bins->edges);
    g_free(bins->counts);
    g_free(bins);
}
