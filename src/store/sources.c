#include "store/sources.h"

guint tks_source_of_event(const TksCatalog *catalog, guint32 event)
{
    guint source = 0;

    while (source + 1 < catalog->sources->len &&
           tks_catalog_source(catalog, source + 1)->first_event <= event)
        source++;
    return source;
}

guint tks_source_of_lane(const TksCatalog *catalog, guint32 lane)
{
    guint source = 0;

    while (source + 1 < catalog->sources->len &&
           tks_catalog_source(catalog, source + 1)->first_lane <= lane)
        source++;
    return source;
}

guint tks_source_of_cpu(const TksCatalog *catalog, guint16 cpu)
{
    guint source = 0;

    while (source + 1 < catalog->sources->len &&
           tks_catalog_source(catalog, source + 1)->first_cpu <= cpu)
        source++;
    return source;
}

guint tks_source_of_gap(const TksCatalog *catalog, guint gap)
{
    return gap < catalog->gap_sources->len ? catalog->gap_sources->data[gap] : 0;
}

guint16 tks_source_first_cpu(const TksCatalog *catalog, guint source)
{
    return source > 0 ? tks_catalog_source(catalog, source)->first_cpu : 0;
}

guint16 tks_own_cpu(const TksCatalog *catalog, guint16 cpu)
{
    return cpu == TKS_NO_CPU ? cpu
                             : cpu - tks_source_first_cpu(catalog, tks_source_of_cpu(catalog, cpu));
}

gint64 tks_merged_id(guint source, gint64 own_id)
{
    return own_id == TKS_NO_ID ? own_id : (gint64)((guint64)own_id + source * TKS_SOURCE_ID_STEP);
}

gint64 tks_own_id(guint source, gint64 merged_id)
{
    return merged_id == TKS_NO_ID ? merged_id
                                  : (gint64)((guint64)merged_id - source * TKS_SOURCE_ID_STEP);
}

const char *tks_source_format(const TksCatalog *catalog, guint source)
{
    return catalog->sources->len > 0 ? tks_catalog_source(catalog, source)->format
                                     : catalog->format;
}

gboolean tks_source_is_linux(const TksCatalog *catalog, guint source)
{
    return (catalog->sources->len > 0 ? tks_catalog_source(catalog, source)->task_state_mask
                                      : catalog->task_state_mask) != 0;
}

gboolean tks_source_is_ftrace(const TksCatalog *catalog, guint source)
{
    return catalog->sources->len > 0 ? tks_catalog_source(catalog, source)->is_kernel_trace
                                     : catalog->is_kernel_trace;
}

/* A bit for the source, and for each that it is tied through. */
static guint64 way_to_axis(const TksCatalog *catalog, guint32 source)
{
    guint64 way = 0;

    for (; source < catalog->sources->len && !(way >> source & 1);
         source = tks_catalog_source(catalog, source)->tied_to)
        way |= (guint64)1 << source;
    return way;
}

TksCrossing tks_sources_crossing(const TksCatalog *catalog, guint a, guint b)
{
    guint64 between = way_to_axis(catalog, a) ^ way_to_axis(catalog, b);
    TksCrossing crossing = {TKS_TIE_AXIS, 0, a};

    for (guint i = 0; i < catalog->sources->len; i++) {
        const TksMergedSource *source = tks_catalog_source(catalog, i);

        if (!(between >> i & 1))
            continue;
        crossing.uncertainty += MIN(source->uncertainty, G_MAXUINT64 - crossing.uncertainty);
        if (source->tie > crossing.tie) {
            crossing.tie = source->tie;
            crossing.weakest = i;
        }
    }
    return crossing;
}

void tks_crossing_take_worse(TksCrossing *worst, TksCrossing other)
{
    TksLength uncertainty = MAX(worst->uncertainty, other.uncertainty);

    if (other.tie > worst->tie)
        *worst = other;
    worst->uncertainty = uncertainty;
}

const char *tks_tie_key(TksTie tie)
{
    static const char *const keys[TKS_N_TIES] = {"axis",    "same-instant", "both-ways",
                                                 "one-way", "wall-clock",   "offset"};

    return keys[tie];
}
