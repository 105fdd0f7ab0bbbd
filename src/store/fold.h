/* Adds a batch's records to cells. It is inline so that each user's way of finding a cell is too.
 */
#pragma once

#include "store/batch.h"

typedef struct {
    const TksBatch *batch;
    gboolean has_measures; /* some target does more than count */
    guint32 *counts;       /* by route; all 0 between cells */
    guint32 *totals;       /* by route, over all cells */
    guint16 *seen;
} TksFold;

static inline TksFold tks_fold_for(const TksBatch *batch)
{
    TksFold fold = {batch, FALSE, g_new0(guint32, batch->n_routes),
                    g_new0(guint32, batch->n_routes), g_new0(guint16, batch->n_routes + 1)};

    for (const TksRoute *route = batch->routes; route < batch->routes + batch->n_routes; route++)
        for (guint t = 0; t < route->n_targets; t++)
            fold.has_measures |= route->targets[t].kind != TKS_KIND_CHECKPOINT;
    return fold;
}

static inline void tks_fold_clear(TksFold *fold)
{
    g_free(fold->counts);
    g_free(fold->totals);
    g_free(fold->seen);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TksFold, tks_fold_clear)

/* The end of the records from `from` that agree with it above the low `shift` bits of their time.
 */
static inline gsize tks_fold_cell_end(const TksFold *fold, gsize from, gsize to, guint shift)
{
    const TksTime *times = fold->batch->times;
    TksTime last = times[from] | (TksTime)(((guint64)1 << shift) - 1);
    gsize reach = 1;

    for (; from + reach < to && times[from + reach] <= last; reach *= 2)
        from += reach;
    return from + tks_times_lower_bound(times + from, MIN(reach, to - from), (TksWide)last + 1);
}

/* The records [from, to) all belong in the cells that `cell_of` gives. They are counted by route
 * first, backwards, so that the route of the latest record comes last and leaves its label. */
static inline __attribute__((always_inline)) void
tks_fold_cell(TksFold *fold, gsize from, gsize to,
              TksCell *(*cell_of)(gpointer data, guint32 track), gpointer data)
{
    const TksBatch *batch = fold->batch;
    guint n_seen = 0;

    for (gsize i = to; i-- > from;) {
        fold->seen[n_seen] = batch->route_of[i];
        n_seen += fold->counts[batch->route_of[i]]++ == 0;
    }
    while (n_seen-- > 0) {
        guint number = fold->seen[n_seen];
        const TksRoute *route = &batch->routes[number];
        guint32 count = fold->counts[number];

        for (const TksTarget *target = route->targets; target < route->targets + route->n_targets;
             target++) {
            if (target->kind == TKS_KIND_CHECKPOINT) {
                TksCell *cell = cell_of(data, target->track);

                cell->count += count;
                cell->last_label = target->label;
            }
        }
        fold->totals[number] += count;
        fold->counts[number] = 0;
    }
    for (gsize i = from; fold->has_measures && i < to; i++) {
        const TksRoute *route = &batch->routes[batch->route_of[i]];

        for (const TksTarget *target = route->targets; target < route->targets + route->n_targets;
             target++)
            if (target->kind != TKS_KIND_CHECKPOINT)
                tks_cell_add(cell_of(data, target->track), target, batch->times[i],
                             batch->extents[i]);
    }
}
