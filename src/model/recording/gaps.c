#include "model/recording/gaps.h"

#include "store/sources.h"

/* A scope is all of one source, one CPU or one lane. Its gaps are open ranges, in order and apart.
 */
#define SCOPE_SOURCE(source) ((guint64)(source))
#define SCOPE_CPU(cpu) ((guint64)1 << 32 | (cpu))
#define SCOPE_LANE(lane) ((guint64)2 << 32 | (lane))

struct TksGapIndex {
    const TksCatalog *catalog;
    TksIntMap by_scope;
    GPtrArray *ranges; /* GArray of TksRange */
};

static void add_gap(TksGapIndex *index, guint64 scope, const TksGap *gap)
{
    gboolean is_instant = gap->from == gap->to;
    TksRange range = {(TksWide)gap->from - is_instant, (TksWide)gap->to + is_instant};
    guint32 at = tks_int_map_get(&index->by_scope, scope);
    GArray *ranges;

    if (at == TKS_NONE) {
        at = index->ranges->len;
        tks_int_map_set(&index->by_scope, scope, at);
        g_ptr_array_add(index->ranges, g_array_new(FALSE, FALSE, sizeof(TksRange)));
    }
    ranges = index->ranges->pdata[at];
    while (ranges->len > 0 && g_array_index(ranges, TksRange, ranges->len - 1).to > range.from) {
        TksRange last = g_array_index(ranges, TksRange, ranges->len - 1);

        range = (TksRange){MIN(range.from, last.from), MAX(range.to, last.to)};
        g_array_set_size(ranges, ranges->len - 1);
    }
    g_array_append_val(ranges, range);
}

TksGapIndex *tks_gap_index_new(const TksCatalog *catalog, gboolean any_cpu)
{
    TksGapIndex *index = g_new0(TksGapIndex, 1);

    index->catalog = catalog;
    index->ranges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < catalog->gaps->len; i++) {
        const TksGap *gap = &g_array_index(catalog->gaps, TksGap, i);

        if (gap->lane != TKS_NONE)
            add_gap(index, SCOPE_LANE(gap->lane), gap);
        else
            add_gap(index,
                    gap->cpu == TKS_NO_CPU || any_cpu ? SCOPE_SOURCE(tks_source_of_gap(catalog, i))
                                                      : SCOPE_CPU(gap->cpu),
                    gap);
    }
    return index;
}

void tks_gap_index_free(TksGapIndex *index)
{
    tks_int_map_clear(&index->by_scope);
    g_ptr_array_unref(index->ranges);
    g_free(index);
}

static gboolean scope_overlaps(const TksGapIndex *index, guint64 scope, TksTime start, TksTime end)
{
    guint32 at = tks_int_map_get(&index->by_scope, scope);
    GArray *ranges;
    guint low = 0;

    if (at == TKS_NONE)
        return FALSE;
    ranges = index->ranges->pdata[at];
    for (guint high = ranges->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(ranges, TksRange, middle).to <= start)
            low = middle + 1;
        else
            high = middle;
    }
    return low < ranges->len && g_array_index(ranges, TksRange, low).from < end;
}

gboolean tks_gap_index_overlaps(const TksGapIndex *index, TksTime start, TksTime end, guint32 lane,
                                guint16 cpu)
{
    return index->ranges->len > 0 &&
           (scope_overlaps(index, SCOPE_SOURCE(tks_source_of_lane(index->catalog, lane)), start,
                           end) ||
            scope_overlaps(index, SCOPE_CPU(cpu), start, end) ||
            scope_overlaps(index, SCOPE_LANE(lane), start, end));
}
