#include "import/formats/recorder/lanes.h"

void tks_open_lanes_init(TksOpenLanes *lanes, TksTrackers *trackers, TksSpans *spans)
{
    *lanes = (TksOpenLanes){trackers, spans, g_array_new(FALSE, FALSE, sizeof(TksOpenLane)),
                            .everywhere.latest = G_MININT64};
}

void tks_open_lanes_clear(TksOpenLanes *lanes)
{
    g_array_unref(lanes->lanes);
}

TksOpenLane *tks_open_lanes_get(TksOpenLanes *lanes, guint32 lane)
{
    if (lane == TKS_NONE)
        return &lanes->everywhere;
    while (lanes->lanes->len <= lane)
        g_array_append_vals(lanes->lanes, &(TksOpenLane){.latest = G_MININT64}, 1);
    return &g_array_index(lanes->lanes, TksOpenLane, lane);
}

void tks_open_lanes_lose(TksOpenLanes *lanes, guint32 lane, guint64 count)
{
    TksOpenLane *open = tks_open_lanes_get(lanes, lane);

    open->has_loss = TRUE;
    open->lost += MIN(count, G_MAXUINT64 - open->lost);
}

static void add_gap(const TksOpenLanes *lanes, const TksOpenLane *open, guint32 lane, TksTime to)
{
    if (open->has_loss)
        tks_import_add_gap(lanes->trackers->sink.import, lane, open->latest, to,
                           lanes->everywhere.latest, open->lost);
}

/* What was open is made to reach a tick into the gap, so that no statistic takes it. */
static void end_loss(TksOpenLanes *lanes, guint32 lane, TksTime to)
{
    TksOpenLane *open = tks_open_lanes_get(lanes, lane);
    TksTime cut = open->latest + (open->latest < to);

    if (!open->has_loss)
        return;
    add_gap(lanes, open, lane, to);
    *open = (TksOpenLane){.latest = open->latest};
    tks_spans_cut(lanes->spans, lane, cut);
    if (lane == TKS_NONE)
        tks_sched_cut(lanes->trackers->sched, TKS_NO_CPU, cut);
}

void tks_open_lanes_reach(TksOpenLanes *lanes, guint32 lane, TksTime time)
{
    end_loss(lanes, TKS_NONE, time);
    end_loss(lanes, lane, time);
    tks_open_lanes_get(lanes, lane)->latest = time;
    lanes->everywhere.latest = MAX(lanes->everywhere.latest, time);
}

void tks_open_lanes_finish(const TksOpenLanes *lanes)
{
    add_gap(lanes, &lanes->everywhere, TKS_NONE, G_MAXINT64);
    for (guint32 lane = 0; lane < lanes->lanes->len; lane++)
        add_gap(lanes, &g_array_index(lanes->lanes, TksOpenLane, lane), lane, G_MAXINT64);
}
