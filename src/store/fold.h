/* Adds a batch's records to cells. It is inline so that each user's way of finding a cell is too.
 */
#pragma once

#include "store/batch.h"

#define TKS_FOLD_BLOCK 256

/* Some of a route's targets, among the fold's. */
typedef struct {
    guint32 first;
    guint32 count;
} TksFoldTargets;

typedef struct {
    const TksBatch *batch;
    TksTarget *targets;
    guint32 *routes; /* by target */
    guint32 n_targets;
    TksFoldTargets *counting;  /* by route */
    TksFoldTargets *measuring; /* by route: those that do more than count */
    gboolean has_counts;
    gboolean has_measures;
    guint32 *counts; /* by route; all 0 between cells */
    guint32 *totals; /* by route, over all cells */
    guint16 *seen;
} TksFold;

static inline TksFold tks_fold_for(const TksBatch *batch)
{
    TksFold fold = {
        .batch = batch,
        .targets = g_new(TksTarget, (gsize)batch->n_routes * TKS_MAX_TARGETS),
        .routes = g_new(guint32, (gsize)batch->n_routes * TKS_MAX_TARGETS),
        .counting = g_new(TksFoldTargets, batch->n_routes),
        .measuring = g_new(TksFoldTargets, batch->n_routes),
        .counts = g_new0(guint32, batch->n_routes),
        .totals = g_new0(guint32, batch->n_routes),
        .seen = g_new0(guint16, batch->n_routes + 1),
    };
    guint32 n = 0;

    for (guint i = 0; i < batch->n_routes; i++) {
        const TksRoute *route = &batch->routes[i];
        guint32 first = n;

        for (guint t = 0; t < route->n_targets; t++)
            if (route->targets[t].kind == TKS_KIND_CHECKPOINT)
                fold.targets[n++] = route->targets[t];
        fold.counting[i] = (TksFoldTargets){first, n - first};
        first = n;
        for (guint t = 0; t < route->n_targets; t++)
            if (route->targets[t].kind != TKS_KIND_CHECKPOINT)
                fold.targets[n++] = route->targets[t];
        fold.measuring[i] = (TksFoldTargets){first, n - first};
        for (guint t = 0; t < TKS_MAX_TARGETS; t++)
            fold.routes[fold.n_targets + t] = i;
        fold.n_targets = n;
        fold.has_counts |= fold.counting[i].count > 0;
        fold.has_measures |= fold.measuring[i].count > 0;
    }
    return fold;
}

static inline void tks_fold_clear(TksFold *fold)
{
    g_free(fold->targets);
    g_free(fold->routes);
    g_free(fold->counting);
    g_free(fold->measuring);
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

/* Lists the targets, each with `number` in the upper half. Routes differ in how many they have, so
 * a loop over each route's own would mispredict at nearly every record. */
static inline guint64 *tks_fold_list(guint64 *list, TksFoldTargets targets, guint64 number)
{
    for (guint t = 0; t < TKS_MAX_TARGETS; t++)
        list[t] = (number << 32 | targets.first) + t;
    return list + targets.count;
}

/* tks_cell_add() for a closed span, without a branch. */
static inline void tks_fold_span(TksCell *cell, guint32 label, TksTime time, gint64 extent)
{
    gint64 if_empty = -(gint64)(cell->count == 0);
    gint64 min = cell->min | (if_empty & G_MAXINT64);
    gint64 max = cell->max | if_empty;

    cell->max_label ^= (cell->max_label ^ label) & -(guint32)(extent > max);
    cell->min = MIN(min, extent);
    cell->max = MAX(max, extent);
    cell->count++;
    cell->sum += (guint64)extent;
    cell->last_start = time;
    cell->last_extent = extent;
    cell->last_label = label;
}

typedef TksCell *(*TksFoldCellFunc)(gpointer data, guint32 track);

/* Records are counted by route first, backwards, so that the route of the latest record comes last
 * and leaves its label. */
static inline __attribute__((always_inline)) void
tks_fold_counts(TksFold *fold, gsize from, gsize to, TksFoldCellFunc cell_of, gpointer data)
{
    const guint16 *route_of = fold->batch->route_of;
    guint32 *counts = fold->counts;
    guint16 *seen = fold->seen;
    guint64 list[TKS_FOLD_BLOCK * TKS_MAX_TARGETS];
    guint n_seen = 0;

    for (gsize i = to; i-- > from;) {
        seen[n_seen] = route_of[i];
        n_seen += counts[route_of[i]]++ == 0;
    }
    while (n_seen > 0) {
        guint64 *end = list;

        for (guint left = MIN(n_seen, TKS_FOLD_BLOCK); left > 0; left--) {
            guint route = seen[--n_seen];

            end = tks_fold_list(end, fold->counting[route], counts[route]);
            fold->totals[route] += counts[route];
            counts[route] = 0;
        }
        for (const guint64 *item = list; item < end; item++) {
            const TksTarget *target = &fold->targets[(guint32)*item];
            TksCell *cell = cell_of(data, target->track);

            cell->count += *item >> 32;
            cell->last_label = target->label;
        }
    }
}

/* The records [from, to) all belong in the cells that `cell_of` gives, which start out zeroed. */
static inline __attribute__((always_inline)) void
tks_fold_cell(TksFold *fold, gsize from, gsize to, TksFoldCellFunc cell_of, gpointer data)
{
    const TksBatch *batch = fold->batch;
    guint64 list[TKS_FOLD_BLOCK * TKS_MAX_TARGETS];

    if (fold->has_counts)
        tks_fold_counts(fold, from, to, cell_of, data);
    for (gsize i = from; !fold->has_counts && i < to; i++)
        fold->totals[batch->route_of[i]]++;
    while (fold->has_measures && from < to) {
        guint64 *end = list;

        for (gsize stop = MIN(to, from + TKS_FOLD_BLOCK); from < stop; from++)
            end = tks_fold_list(end, fold->measuring[batch->route_of[from]], from);
        for (const guint64 *item = list; item < end; item++) {
            const TksTarget *target = &fold->targets[(guint32)*item];
            TksCell *cell = cell_of(data, target->track);
            gsize i = *item >> 32;

            if (target->kind == TKS_KIND_SPAN)
                tks_fold_span(cell, target->label, batch->times[i], batch->extents[i]);
            else
                tks_cell_add(cell, target, batch->times[i], batch->extents[i]);
        }
    }
}
