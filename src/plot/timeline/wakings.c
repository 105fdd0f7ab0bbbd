#include "plot/timeline/wakings.h"

#include "base/error.h"
#include "plot/draw/labels.h"
#include "plot/timeline/arrows.h"
#include "plot/timeline/span-shapes.h"

#define WEDGE_Y 4
#define ROOM_FOR_WEDGE 24 /* pixels to each waking, on average */

static guint count_wedges(const TksRowView *row)
{
    const GArray *wakings = row->strip->wakings;

    return wakings && (double)wakings->len * ROOM_FOR_WEDGE <= row->band.area.width ? wakings->len
                                                                                    : 0;
}

static const TksWaking *waking_at(const TksRowView *row, guint index)
{
    return &g_array_index(row->strip->wakings, TksWaking, index);
}

/* NAN if it is not on view. */
static double wedge_x(const TksRowView *row, const TksWaking *waking)
{
    double x = tks_band_x(&row->band, waking->time);

    return x >= row->band.area.x && x <= tks_area_right(row->band.area) ? round(x) + 0.5 : NAN;
}

void tks_wakings_paint(const TksRowView *row)
{
    TksPainter *painter = row->band.painter;

    for (guint i = 0; i < count_wedges(row); i++)
        if (!isnan(wedge_x(row, waking_at(row, i))))
            tks_draw_arrow(painter, wedge_x(row, waking_at(row, i)), row->band.area.y + WEDGE_Y, 0,
                           1, painter->theme->text);
}

static char *describe(const TksRowView *row, const TksWaking *waking)
{
    g_autofree char *name = tks_label_lane(row->band.recording, waking->waker);

    return g_strdup_printf(
        waking->in_interrupt ? _("woken by an interrupt during %s") : _("woken by %s"), name);
}

static const TksWaking *find_waking(const TksRowView *row, TksWide time)
{
    for (guint i = 0; row->strip->wakings && i < row->strip->wakings->len; i++)
        if (waking_at(row, i)->time == time)
            return waking_at(row, i);
    return NULL;
}

char *tks_wakings_describe(const TksRowView *row, TksWide time)
{
    const TksWaking *waking = find_waking(row, time);

    return waking ? describe(row, waking) : NULL;
}

gboolean tks_wakings_hit(const TksRowView *row, double x, double y, TksHit *hit)
{
    const TksWaking *nearest = NULL;
    double least = TKS_REACH;
    g_autofree char *waker = NULL;
    g_autofree char *time = NULL;

    for (guint i = 0; i < count_wedges(row); i++) {
        if (fabs(wedge_x(row, waking_at(row, i)) - x) <= least &&
            y <= row->band.area.y + 2 * WEDGE_Y + 1) {
            least = fabs(wedge_x(row, waking_at(row, i)) - x);
            nearest = waking_at(row, i);
        }
    }
    if (!nearest)
        return FALSE;
    waker = describe(row, nearest);
    time = tks_format_time(&row->band.clock, nearest->time);
    hit->kind = TKS_HIT_WAKING;
    hit->range = (TksRange){nearest->time, nearest->time};
    hit->lane = nearest->waker;
    hit->title = g_strdup_printf("%s · %s", row->strip->track->name, waker);
    hit->detail = g_strdup_printf(_("at %s\nClick to go to the waker"), time);
    return TRUE;
}

/* The waker's own row, else that of its CPU, else NULL. */
static const TksTrackRow *find_source(const GPtrArray *shown, const TksWaking *waking)
{
    const TksTrackRow *source = NULL;

    for (guint i = 0; i < shown->len; i++) {
        const TksTrackRow *row = shown->pdata[i];

        if (row->track->drawing == TKS_DRAW_THREAD && row->track->lane == waking->waker)
            return row;
        if (row->track->drawing == TKS_DRAW_CPU && row->track->cpu == waking->cpu)
            source = row;
    }
    return source;
}

void tks_wakings_paint_arrows(const TksTimeline *timeline, TksPainter *painter)
{
    g_autoptr(GPtrArray) shown = tks_timeline_list_shown(timeline);

    tks_draw_clip(painter, tks_timeline_tracks_area(timeline));
    for (guint i = 0; timeline->has_highlight && i < shown->len; i++) {
        TksRowView row;
        const TksWaking *waking = tks_row_view_init(&row, timeline, painter, shown->pdata[i])
                                      ? find_waking(&row, timeline->highlight.from)
                                      : NULL;
        const TksTrackRow *source = waking ? find_source(shown, waking) : NULL;

        if (source && !isnan(wedge_x(&row, waking)))
            tks_paint_arrow(painter,
                            tks_spans_area_of(source->track, source->depth,
                                              tks_timeline_row_area(timeline, source)),
                            wedge_x(&row, waking), tks_spans_area(&row), wedge_x(&row, waking),
                            painter->theme->text);
    }
    cairo_restore(painter->cr);
}
