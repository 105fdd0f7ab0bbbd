#include "model/timeline/blocks.h"

static TksWide last_end(const TksCell *cell, TksWide end)
{
    return cell->last_extent == TKS_EXTENT_OPEN ? end
                                                : (TksWide)cell->last_start + cell->last_extent;
}

TksLength *tks_busy_of(const TksSeries *series, const TksGrid *grid, TksWide end)
{
    TksLength *busy = g_new(TksLength, grid->n_bins);
    TksWide width = (TksWide)1 << grid->shift;
    TksWide reach = series->before.count > 0 ? last_end(&series->before, end) : grid->from;

    for (guint bin = 0; bin < grid->n_bins; bin++) {
        const TksCell *cell = &series->cells[bin];
        TksWide from = tks_grid_edge(grid, bin);
        TksWide covered = CLAMP(reach - from, 0, width);

        if (cell->count > 0) {
            TksWide own_end = last_end(cell, end);

            covered += cell->sum - MAX(own_end - from - width, 0);
            if (cell->last_extent == TKS_EXTENT_OPEN)
                covered += own_end - cell->last_start;
            reach = MAX(reach, own_end);
        }
        busy[bin] = (TksLength)CLAMP(covered, 0, width);
    }
    return busy;
}

typedef struct {
    GArray *blocks;
    double min_length;
    gint64 run_max; /* the longest span of the last block, if that is a run */
} Folder;

static void add_short(Folder *folder, TksBlock block, gint64 max)
{
    GArray *blocks = folder->blocks;
    TksBlock *run = blocks->len > 0 ? &g_array_index(blocks, TksBlock, blocks->len - 1) : NULL;

    if (!run || !run->is_short ||
        (double)(block.range.from - run->range.to) >= folder->min_length) {
        g_array_append_val(blocks, block);
        folder->run_max = max;
        return;
    }
    run->count += block.count;
    run->range.to = MAX(run->range.to, block.range.to);
    run->is_open = block.is_open;
    if (max > folder->run_max) {
        run->label = block.label;
        folder->run_max = max;
    }
}

static TksBlock last_span(const Folder *folder, const TksCell *cell, TksWide end)
{
    TksRange range = {cell->last_start, last_end(cell, end)};

    return (TksBlock){range, 1, cell->last_label,
                      (double)(range.to - range.from) < folder->min_length,
                      cell->last_extent == TKS_EXTENT_OPEN};
}

static void add_cell(Folder *folder, const TksCell *cell, TksWide from, TksWide end)
{
    TksBlock last = last_span(folder, cell, end);

    if (!last.is_short) {
        if (cell->count > 1)
            add_short(folder,
                      (TksBlock){{from, last.range.from}, cell->count - 1, TKS_NONE, TRUE, FALSE},
                      -1);
        g_array_append_val(folder->blocks, last);
        return;
    }
    if (cell->count > 1)
        last = (TksBlock){{from, last.range.to}, cell->count, cell->max_label, TRUE, last.is_open};
    add_short(folder, last, cell->max);
}

GArray *tks_blocks_of(const TksSeries *series, const TksGrid *grid, TksWide end, double min_length)
{
    Folder folder = {g_array_new(FALSE, FALSE, sizeof(TksBlock)), min_length, -1};
    TksBlock carried = last_span(&folder, &series->before, end);

    if (series->before.count > 0 && carried.range.to > grid->from)
        g_array_append_val(folder.blocks, carried);
    for (guint bin = 0; bin < grid->n_bins; bin++)
        if (series->cells[bin].count > 0)
            add_cell(&folder, &series->cells[bin], tks_grid_edge(grid, bin), end);
    return folder.blocks;
}
