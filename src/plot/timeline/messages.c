/* Messages between sources, as arrows from lane to lane. */
#include "model/timeline/messages.h"
#include "plot/timeline/arrows.h"
#include "plot/timeline/parts.h"

/* Closer arrows would hide the rows that they cross. */
#define PIXELS_EACH 16

static const TksTrackRow *find_lane(const GPtrArray *shown, guint32 lane)
{
    for (guint i = 0; i < shown->len; i++) {
        const TksTrackRow *row = shown->pdata[i];

        if (row->track && row->track->lane == lane && row->track->drawing != TKS_DRAW_COUNTER &&
            row->track->drawing != TKS_DRAW_WAVEFORM)
            return row;
    }
    return NULL;
}

void tks_paint_messages(const TksTimeline *timeline, TksPainter *painter)
{
    const GArray *messages = timeline->frame ? timeline->frame->messages : NULL;
    TksArea area = tks_timeline_tracks_area(timeline);
    g_autoptr(GPtrArray) shown = NULL;

    if (!messages || messages->len > area.width / PIXELS_EACH)
        return;
    shown = tks_timeline_list_shown(timeline);
    tks_draw_clip(painter, area);
    for (guint i = 0; i < messages->len; i++) {
        const TksMessage *message = &g_array_index(messages, TksMessage, i);
        const TksTrackRow *from = find_lane(shown, message->from_lane);
        const TksTrackRow *to = find_lane(shown, message->to_lane);

        if (from && to)
            tks_paint_arrow(painter, tks_timeline_row_area(timeline, from),
                            tks_time_x(timeline->view, area, message->left_at),
                            tks_timeline_row_area(timeline, to),
                            tks_time_x(timeline->view, area, message->arrived_at),
                            painter->theme->dim_text);
    }
    cairo_restore(painter->cr);
}
