/* A timeline as a figure: as many rows as fit, and a line that says how to read them. */
#include "base/error.h"
#include "model/timeline/frame-contents.h"
#include "plot/draw/axis.h"
#include "plot/figure/contents.h"

enum {
    USUAL_WIDTH = 1280,
    NARROWEST = 720, /* anything narrower is this, shrunk */
    USUAL_MAX_HEIGHT = 1400,
    FOOT_HEIGHT = 26,
};

#define MIN_STRETCH 0.75
#define MAX_STRETCH 2.0

struct TksTimelineFigure {
    TksTrackList *tracks;
    TksFrame *frame;
    TksMarker *markers;
    TksTrail *trail; /* these two are nullable */
    char *path_length;
    TksTimeline timeline;
    guint n_left_out;
};

/* Sets the timeline's height to whole rows within `room`. */
static void fit_rows(TksTimelineFigure *figure, double room, gboolean may_stretch)
{
    TksTimeline *timeline = &figure->timeline;
    guint n_rows;
    const TksTrackRow *rows = tks_track_list_rows(figure->tracks, &n_rows);
    double top = tks_timeline_tracks_top(timeline);
    double needed = MAX(tks_track_list_height(figure->tracks), 40);
    double stretch = (room - top) / needed;
    guint end;

    timeline->stretch = may_stretch && stretch >= MIN_STRETCH ? MIN(stretch, MAX_STRETCH) : 1;
    end = tks_track_list_row_at(figure->tracks, (room - top + 0.5) / timeline->stretch);
    while (end > 0 && end < n_rows && !rows[end - 1].track && rows[end].track)
        end--;
    if (end < n_rows)
        needed = rows[end].y;
    if (may_stretch && needed > 0)
        timeline->stretch = MIN((room - top) / needed, MAX_STRETCH);
    timeline->height = top + round(needed * timeline->stretch);
    for (guint i = end; i < n_rows; i++)
        figure->n_left_out += rows[i].track != NULL;
}

static void copy_markers(TksTimelineFigure *figure, const TksPlotRequest *request)
{
    figure->markers = g_new(TksMarker, request->n_markers);
    for (guint i = 0; i < request->n_markers; i++)
        figure->markers[i] =
            (TksMarker){request->markers[i].time, g_strdup(request->markers[i].name)};
    figure->timeline.markers = figure->markers;
    figure->timeline.n_markers = request->n_markers;
}

static void take_trail(TksTimelineFigure *figure, const TksPlotRequest *request)
{
    TksTimeline *timeline = &figure->timeline;
    TksClock clock = tks_track_list_recording(request->tracks)->clock;

    timeline->trail = figure->trail = tks_trail_ref(request->trail);
    if (request->show_ticks && clock.kind != TKS_TICK_TIME)
        clock.ticks = 0;
    timeline->has_highlight = request->trail->is_path;
    timeline->highlight = request->trail->range;
    timeline->highlight_label = figure->path_length =
        tks_format_length(&clock, request->trail->interval.length);
}

TksTimelineFigure *tks_timeline_figure_new(const TksPlotRequest *request, TksRange range,
                                           TksPage *page, const TksJob *job, GError **error)
{
    TksTimelineFigure *figure = g_new0(TksTimelineFigure, 1);
    TksRange bounds = tks_timeline_bounds(tks_track_list_recording(request->tracks)->catalog);
    g_autoptr(TksFrameRequest) frame_request = NULL;

    page->width = page->width ? page->width : USUAL_WIDTH;
    page->zoom = MIN((double)page->width / NARROWEST, 1);
    figure->tracks = tks_track_list_copy(request->tracks, NULL);
    figure->timeline = (TksTimeline){
        .tracks = figure->tracks,
        .view = tks_viewport_of(range),
        .width = page->width / page->zoom,
        .header_width = page->width < 1000 ? TKS_HEADER_WIDTH - 30 : TKS_HEADER_WIDTH,
        .has_overview = range.from > bounds.from || range.to < bounds.to,
    };
    copy_markers(figure, request);
    if (request->trail)
        take_trail(figure, request);
    fit_rows(figure,
             (page->height ? page->height : USUAL_MAX_HEIGHT) / page->zoom - page->top -
                 FOOT_HEIGHT,
             page->height != 0);
    if (!page->height)
        page->height =
            (int)MAX(ceil((page->top + figure->timeline.height + FOOT_HEIGHT) * page->zoom),
                     TKS_PLOT_MIN_HEIGHT);
    frame_request = tks_timeline_request(&figure->timeline);
    tks_frame_request_mark_causes(frame_request, request->causes);
    figure->timeline.frame = figure->frame = tks_frame_compute(frame_request, job, error);
    if (!figure->frame)
        g_clear_pointer(&figure, tks_timeline_figure_free);
    return figure;
}

void tks_timeline_figure_free(TksTimelineFigure *figure)
{
    for (guint i = 0; i < figure->timeline.n_markers; i++)
        g_free((char *)figure->markers[i].name);
    g_free(figure->markers);
    g_free(figure->path_length);
    g_clear_pointer(&figure->trail, tks_trail_unref);
    g_clear_pointer(&figure->frame, tks_frame_unref);
    tks_track_list_free(figure->tracks);
    g_free(figure);
}

void tks_timeline_figure_draw(const TksTimelineFigure *figure, TksPainter *painter)
{
    const TksTimeline *timeline = &figure->timeline;
    TksClock clock = tks_painter_clock(painter, figure->frame->recording);
    g_autofree char *bin = tks_format_length(&clock, (TksLength)1 << figure->frame->grid.shift);
    g_autofree char *key = g_strdup_printf(
        figure->frame->gaps->len > 0 ? _("Each bar covers %s. Data is missing where it is hatched.")
                                     : _("Each bar covers %s."),
        bin);
    g_autofree char *count = tks_format_count(figure->n_left_out);
    g_autofree char *left_out = g_strdup_printf(
        ngettext("%s more row does not fit.", "%s more rows do not fit.", figure->n_left_out),
        count);
    double y = timeline->height + FOOT_HEIGHT / 2.0;
    double taken = 0;

    tks_timeline_paint(timeline, painter, painter->cr);
    tks_draw_line(painter, 0, timeline->height - 1, timeline->width, timeline->height - 1,
                  painter->theme->border);
    if (figure->n_left_out > 0)
        taken = tks_draw_text(painter, left_out, timeline->width - TKS_PLOT_MARGIN, y,
                              (TksPen){TKS_FONT_SMALL, painter->theme->text, 1, 0});
    tks_draw_text(painter, key, TKS_PLOT_MARGIN, y,
                  (TksPen){TKS_FONT_SMALL, painter->theme->dim_text, 0,
                           timeline->width - taken - 3 * TKS_PLOT_MARGIN});
}
