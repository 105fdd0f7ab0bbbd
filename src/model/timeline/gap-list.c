#include "model/timeline/gap-list.h"

#include "store/sources.h"

GArray *tks_gap_runs_of(const TksCatalog *catalog, const TksGrid *grid)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(TksGapRun));
    g_auto(TksIntMap) latest = {0};
    TksWide end = tks_grid_edge(grid, grid->n_bins);

    for (guint i = 0; i < catalog->gaps->len; i++) {
        const TksGap *gap = &g_array_index(catalog->gaps, TksGap, i);
        guint source = tks_source_of_gap(catalog, i);
        guint64 place = (guint64)source << 48 | (guint64)gap->cpu << 32 | gap->lane;
        guint32 index;
        TksGapRun *run;

        if (gap->from >= end)
            break;
        if (gap->to < grid->from)
            continue;
        index = tks_int_map_get(&latest, place);
        run = index == TKS_NONE ? NULL : &g_array_index(runs, TksGapRun, index);
        if (run && (TksWide)gap->from - run->gap.to < (TksWide)1 << grid->shift) {
            run->gap.to = MAX(run->gap.to, gap->to);
            run->is_counted &=
                gap->lost > 0 && g_uint64_checked_add(&run->gap.lost, run->gap.lost, gap->lost);
            run->count++;
        } else {
            tks_int_map_set(&latest, place, runs->len);
            g_array_append_vals(
                runs, &(TksGapRun){*gap, 1, gap->lost > 0, source, tks_own_cpu(catalog, gap->cpu)},
                1);
        }
    }
    return runs;
}
