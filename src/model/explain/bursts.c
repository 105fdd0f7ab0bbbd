#include "model/explain/bursts.h"

enum {
    FEWEST = 3,
    STALL = 16, /* times the other distances, a distance ends a burst */
};

TksBursts tks_bursts_begin(const TksFacts *marks, guint32 lane, TksStretch within)
{
    guint32 first = tks_facts_after(marks, MAX(within.from, G_MININT64 + 1) - 1);

    return (TksBursts){marks, lane, first, within.to, {G_MININT64, G_MININT64}, TKS_NONE};
}

static guint64 count_in_lane(TksBurstFinder *finder, guint32 lane, guint32 event)
{
    GArray *streams = finder->plan->recording->catalog->streams;
    guint32 place;

    for (guint i = 0, n = finder->stream_of.count == 0 ? streams->len : 0; i < n; i++) {
        const TksStream *stream = &g_array_index(streams, TksStream, i);

        if (stream->kind == TKS_KIND_CHECKPOINT)
            tks_int_map_set(&finder->stream_of, (guint64)stream->lane << 32 | stream->event, i);
    }
    place = tks_int_map_get(&finder->stream_of, (guint64)lane << 32 | event);
    return place == TKS_NONE ? 0 : g_array_index(streams, TksStream, place).count;
}

static gboolean is_faster_than_elsewhere(TksBurstFinder *finder, const TksBursts *bursts, guint n)
{
    const TksCatalog *catalog = finder->plan->recording->catalog;
    double length = (double)tks_stretch_length(bursts->stretch);
    double others = (double)count_in_lane(finder, bursts->lane, bursts->event) - n;

    return (n - 1) * ((double)tks_time_distance(catalog->first, catalog->end) - length) >
           2 * others * length;
}

static double mean_distance(const TksFact *first, const TksFact *last)
{
    return MAX((double)tks_time_distance(first->stretch.from, last->stretch.from) /
                   (double)(last - first),
               1);
}

void tks_bursts_reach(TksBursts *bursts, TksBurstFinder *finder, TksTime time)
{
    const TksFacts *marks = bursts->marks;

    while (bursts->stretch.to <= time) {
        const TksFact *first;
        const TksFact *last;

        if (bursts->next >= marks->count || marks->items[bursts->next].stretch.from > bursts->end) {
            bursts->stretch = (TksStretch){G_MAXINT64, G_MAXINT64};
            return;
        }
        last = first = &marks->items[bursts->next];
        while (
            ++bursts->next < marks->count && last[1].event == first->event &&
            last[1].stretch.from <= bursts->end &&
            (last == first || mean_distance(last, last + 1) <= STALL * mean_distance(first, last)))
            last++;
        if (last - first >= 2 &&
            mean_distance(first, first + 1) > STALL * mean_distance(first + 1, last))
            first++;
        bursts->stretch = (TksStretch){first->stretch.from, last->stretch.from};
        bursts->event = first->event;
        if (last - first + 1 < FEWEST || finder->plan->event_roles[first->event] ||
            !is_faster_than_elsewhere(finder, bursts, (guint)(last - first + 1)))
            bursts->stretch.to = G_MININT64;
    }
}
